# SPDX-License-Identifier: MIT

"""Each reproducer in tests/data/findings/ still shows its bug in the Mesa that it was made with,
and no longer does with the fix of the same name in tests/past-bugs/fixes/."""

import re

import harness

FIXES = harness.ROOT / "tests" / "past-bugs" / "fixes"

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
        listed = dict(re.findall(r"`([a-z0-9]+(?:-[a-z0-9]+)+)`( †)?",
                                 (harness.ROOT / "docs" / "findings.md").read_text("utf-8")))
        self.assertEqual(listed.keys(), {p.stem for p in (harness.DATA / "findings").glob("*.nir")})
        self.assertEqual({name for name, mark in listed.items() if mark},
                         {p.stem for p in FIXES.glob("*.sed")})

    def test_each_fix_cures_its_finding(self):
        fixes = sorted(FIXES.glob("*.sed"))
        self.assertGreaterEqual(len(fixes), 5)
        for fix in fixes:
            with self.subTest(fix.stem):
                path = harness.DATA / "findings" / f"{fix.stem}.nir"
                self.require_target(re.search(r"# target: (\w+)", path.read_text())[1])
                self.nircheck("replay", path, program=harness.with_bug(f"fixed-{fix.stem}"),
                              status=0)


if __name__ == "__main__":
    harness.main()
