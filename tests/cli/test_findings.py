# SPDX-License-Identifier: MIT

"""Each reproducer in tests/data/findings/ still shows its bug in the Mesa that it was made with,
and no longer does with the fix of the same name in tests/past-bugs/fixes/."""

import os
import re
import subprocess

import harness
from mesa_build import MesaBuild

FIXES = harness.ROOT / "tests" / "past-bugs" / "fixes"
MANUAL = harness.ROOT / "docs" / "findings.md"
NAME = r"`([a-z0-9]+(?:-[a-z0-9]+)+)`"

INDIRECT_CALL = """
decl_function main () (entrypoint)
impl main {
   64 %0 = load_const (0)
   32 %1 = load_const (0)
   1 %2 = load_const (false)
   64 %3 = iadd %0, %0
   64 %4 = iadd %3, %0
   if %2 {
      call callee (indirect %0) %1
   }
}
decl_function callee (32)
"""


class Findings(harness.TestCase):
    def test_each_still_shows(self):
        version = self.nircheck("--version", status=0).stdout
        paths = sorted((harness.DATA / "findings").glob("*.nir"))
        self.assertTrue(paths)
        for path in paths:
            header = dict(re.findall(r"^# (\w+): (.*)$", path.read_text(), re.MULTILINE))
            with self.subTest(path.name):
                if f"Mesa {header['mesa']})" not in version:
                    self.skipTest("another Mesa")
                self.require_target(header["target"].split(":")[0])
                self.assertIn(header["signature"], self.nircheck("replay", path, status=1).text)

    def test_a_shader_that_serialization_changed_already_is_not_blamed_on_an_inner_step(self):
        if "Mesa 26.1.6)" not in self.nircheck("--version", status=0).stdout:
            self.skipTest("another Mesa")
        run = self.nircheck("run", self.write("k.nir", INDIRECT_CALL), "-j", 1, "--passes",
                            "nir_opt_reassociate_loop", status=1)
        self.assertEqual(run.blamed, {("contract", "input")})

    def test_the_manual_lists_each_and_marks_those_with_a_fix(self):
        listed = dict(re.findall(f"{NAME}( †)?", MANUAL.read_text("utf-8")))
        self.assertEqual(listed.keys(), {p.stem for p in (harness.DATA / "findings").glob("*.nir")})
        self.assertEqual({name for name, mark in listed.items() if mark},
                         {p.stem for p in FIXES.glob("*.patch")})

    def test_each_fix_cures_its_finding(self):
        for fix in sorted(FIXES.glob("*.patch")):
            with self.subTest(fix.stem):
                path = harness.DATA / "findings" / f"{fix.stem}.nir"
                self.require_target(re.search(r"# target: (\w+)", path.read_text())[1])
                self.nircheck("replay", path, program=harness.with_bug("fixed"), status=0)

    def test_twenty_fixes_cure_a_valid_program_and_bring_it_no_other_finding(self):
        fixed = harness.with_bug("fixed")
        shown = [found.groups() for fix in sorted(FIXES.glob("*.patch")) if
                 (found := re.search(r"Shown by: nircheck (.*)\nSignature: (.*)", fix.read_text()))]
        self.assertGreaterEqual(len(shown), 20)
        for command, signature in shown:
            with self.subTest(command):
                *words, path = command.split()
                self.require_target(re.search(r"--target (\w+)|$", command)[1] or "generic")
                before, after = (
                    {finding["signature"] for finding in
                     self.nircheck(*words, harness.ROOT / path, program=program).findings}
                    for program in (harness.product(), fixed))
                self.assertIn(signature, before)
                self.assertLessEqual(after, before - {signature})

    def test_what_mesa_knows_or_intends_is_not_counted(self):
        if self.mesa_version() != harness.PINNED_MESA:
            self.skipTest("another Mesa")
        rows = [(re.findall(NAME, line.split(" | ")[0]), bool(re.search("Known to|Intended", line)))
                for line in MANUAL.read_text("utf-8").splitlines() if line.startswith("| `")]
        marks = {(name, mark) for names, mark in rows for name in names}
        self.assertEqual(len(marks), len(dict(marks)), "a name is marked in only some of its rows")

        last = self.nircheck("list", "known-bugs", status=0).stdout.splitlines()[-1]
        for count, wanted in zip(map(int, re.findall(r"\d+", last)), (False, True), strict=True):
            alone = {names[0] for names, mark in rows if mark == wanted and len(names) == 1}
            self.assertTrue(len(alone) <= count <= sum(mark == wanted for _, mark in rows), last)

    def test_git_applies_each_fix_alone_and_all_together(self):
        harness.with_bug("fixed")  # skips for another Mesa
        mesa = MesaBuild(os.environ["NIRCHECK_BUILD"]).source
        fixes = sorted(FIXES.glob("*.patch"))
        for fix in fixes:
            (name,) = re.findall(r"^\+\+\+ b/(.*)$", fix.read_text(), re.MULTILINE)
            self.write(name, (mesa / name).read_bytes())
        subprocess.run(["git", "init", "-q"], cwd=self.tmp, check=True)
        for option in "--check", "--whitespace=error":
            for fix in fixes:
                subprocess.run(["git", "apply", option, fix], cwd=self.tmp, check=True)


if __name__ == "__main__":
    harness.main()
