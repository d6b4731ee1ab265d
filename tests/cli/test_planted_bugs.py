# SPDX-License-Identifier: MIT

"""Each mistake in tests/planted-bugs/ shows on its trigger, as the kind of fault and in the pass
that the script's header names. With unmodified Mesa the trigger is clean."""

import shlex

import harness

SCRIPTS = harness.ROOT / "tests" / "planted-bugs"
CHECKS = {"false-claim": "claims"}  # where a header's kind is not the name of its check


class PlantedBugs(harness.TestCase):
    def check(self, script):
        program = harness.with_bug(script.stem)
        header = harness.bug_header(script)
        command = ["run", "-j", 1, "--focus", header["pass"], SCRIPTS / header["trigger"],
                   *shlex.split(header.get("options", ""))]

        self.assertEqual(self.nircheck(*command, status=0).findings, [])
        buggy = self.nircheck(*command, "--output", "buggy", program=program, status=1)
        self.assertIn((CHECKS.get(header["kind"], header["kind"]), header["pass"]), buggy.blamed, buggy)
        self.assertEqual({name for _, name in buggy.blamed}, {header["pass"]}, buggy)


for path in SCRIPTS.glob("*.sed"):
    setattr(PlantedBugs, "test_" + path.stem.replace("-", "_"),
            lambda self, script=path: self.check(script))

if __name__ == "__main__":
    harness.main()
