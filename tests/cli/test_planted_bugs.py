# SPDX-License-Identifier: MIT

"""Each mistake in tests/planted-bugs/ shows on its trigger, as the kind of fault and in the pass
that the script's header names. With unmodified Mesa the trigger is clean."""

import shlex

import harness

SCRIPTS = harness.ROOT / "tests" / "planted-bugs"


class PlantedBugs(harness.TestCase):
    def check(self, script):
        program = harness.with_bug(script.stem)
        header = harness.bug_header(script)
        command = ["run", "-j", 1, "--focus", header["pass"], SCRIPTS / header["trigger"],
                   *shlex.split(header.get("options", ""))]

        # The exit status is not 0 where the right pass leaves the trigger as it is.
        clean = self.nircheck(*command)
        self.assertEqual((clean.findings, set(clean.statuses.values())), ([], {"Pass"}), clean)
        buggy = self.nircheck(*command, "--output", "buggy", program=program, status=1)
        self.assertIn((header["kind"], header["pass"]), buggy.blamed, buggy)
        self.assertEqual({name for _, name in buggy.blamed}, {header["pass"]}, buggy)


for path in SCRIPTS.glob("*.sed"):
    setattr(PlantedBugs, "test_" + path.stem.replace("-", "_"),
            lambda self, script=path: self.check(script))

if __name__ == "__main__":
    harness.main()
