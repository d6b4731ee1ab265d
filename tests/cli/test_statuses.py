# SPDX-License-Identifier: MIT
"""Exit status 0 means checked: Warn, Missing, unexpected skips, and what is left out."""

import json
import xml.etree.ElementTree as ET

import harness
import reporting
from reporting import AND, PLAIN, XOR

NO_STORE = "kernel void k(global int *p) { int x = p[0] + 1; }"
QUIET = "generic/quiet.cl/k"


def junit(run):
    root = ET.parse(run.output / "junit.xml").getroot()
    return {case.get("name"): [part.tag for part in case] for case in root.iter("testcase")}


class Warn(reporting.TestCase):
    def setUp(self):
        super().setUp()
        self.write("in/quiet.cl", NO_STORE)

    def test_a_case_with_nothing_compared(self):
        run = self.chain("", "--checks", "all", "--tap", status=0)
        self.assertEqual(run.statuses, {PLAIN: "Pass", AND: "Pass", XOR: "Pass", QUIET: "Warn"})
        self.assertIn("no step was compared: ", run.cases[QUIET]["reason"])
        self.assertIn(f"\nok 4 - {QUIET}\n# Warn: no step was compared", run.stdout)
        self.assertIn("3 Pass, 1 Warn", run.stdout)
        self.assertEqual(junit(run)[QUIET], ["system-out"])
        self.assertNotIn(QUIET, (run.output / "failures.csv").read_text())
        self.assertNotIn(QUIET, self.nircheck("baseline", run.output, status=0).stdout)
        self.chain("", "--checks", "all", "--baseline", run.output / "results.csv",
                   "--output", "again", status=0)

    def test_every_case_that_ran(self):
        self.write("in/broken.cl", "kernel void k( {")
        run = self.chain("", "--checks", "all", "--skips", self.write("skips", "k.cl/"),
                         "--baseline", self.write("fails", "generic/broken.cl,BadInput"), status=2)
        self.assertIn("nothing was compared", run.stderr)
        self.nircheck("merge", run.output, "--output", "merged", status=2)

    def test_not_where_no_check_runs_shaders(self):
        self.assertEqual(self.chain("", status=0).statuses[QUIET], "Pass")

    def test_a_miscompile_is_not_fixed_where_nothing_was_compared(self):
        baseline = self.write("fails", f"{QUIET},Crash,miscompile-a-b,crash-a-b\n")
        run = self.chain("", "--checks", "all", "--baseline", baseline, status=1)
        self.assertEqual((run.statuses[QUIET], run.report["fixed"]),
                         ("UnexpectedPass", ["crash-a-b"]))

    def test_fuzzing(self):
        run = self.nircheck("fuzz", "in/quiet.cl", "--sources", "vary", "--passes",
                            "change_honestly", "--runs", 4, "-j", 1, "--checks", "miscompile",
                            program=harness.faulty(), status=2)
        self.assertIn("Warn", run.statuses.values())


class Missing(reporting.TestCase):
    def out_of_time(self, *options):
        """The file z.cl comes after a case that never ends."""
        self.write("in/z.cl", reporting.KERNELS)
        for seconds in 0.5, 2, 8, 32, 128:
            run = self.chain("wait_for_ever", "--time", seconds, *options, status=None)
            if (self.tmp / "marker").exists():
                break
        self.assertEqual(run.status, 2, run)
        return run

    def test_what_time_leaves_undone(self):
        run = self.out_of_time("--tap", "--baseline", self.write("fails", f"{XOR},Fail,memory-a"),
                               "--flakes", self.write("flakes", "."))
        self.assertEqual(run.statuses, {PLAIN: "Pass", AND: "Pass", XOR: "Missing",
                                        "generic/z.cl": "Missing"})
        self.assertEqual((run.report["run"]["undone"], run.report["fixed"]), (2, []))
        self.assertIn(f"\nnot ok 3 - {XOR}\n# Missing: the time ran out", run.stdout)
        self.assertEqual(junit(run)[XOR], ["error"])
        self.assertNotIn("Missing", (run.output / "failures.csv").read_text())
        self.nircheck("baseline", run.output, "-o", "fails", status=0)
        self.assertEqual((self.tmp / "fails").read_text(), f"{XOR},Fail,memory-a\n")

    def test_a_file_that_no_shard_read_is_missing_once(self):
        for shard in 1, 2:
            self.chain("", "--time", 1e-9, "--fraction", 2, "--fraction-start", shard,
                       "--output", f"shard-{shard}", status=2)
        merged = self.nircheck("merge", "shard-1", "shard-2", status=2)
        self.assertEqual(merged.report["statuses"]["Missing"], len(merged.cases))

    def test_enough_time(self):
        self.assertEqual(self.chain("", "--time", 1e5, status=0).report["statuses"]["Pass"], 3)


class Skips(reporting.TestCase):
    """With invalid-ir off, a case that break_xor makes invalid is skipped."""

    def skipping(self, *options, status):
        return self.chain("break_xor", "--checks", "alignment", *options, status=status)

    def test_a_case_that_the_baselines_run_checked(self):
        self.chain("", "--output", "before", status=0)
        self.assertEqual(self.skipping(status=0).statuses[XOR], "Skip")
        self.skipping("--baseline", "nircheck-out", "--output", "same", status=0)
        self.nircheck("merge", "nircheck-out", "--baseline", "before", "--output", "all", status=1)

        for baseline in "before", "before/results.csv":
            run = self.skipping("--baseline", baseline, "--flakes", self.write("flakes", "."),
                                "--tap", status=1)
            self.assertEqual((run.statuses[XOR], run.cases[XOR]["unexpected"]), ("Skip", True))
        self.assertRegex(run.stdout, f"not ok 3 - {XOR}\n# Skip: .*the baseline expects it to run")
        self.assertEqual(junit(run)[XOR], ["failure"])
        self.nircheck("merge", run.output, "--output", "all", status=1)
        self.skipping("--baseline", "before", "--skips", self.write("skips", "xor"), status=0)

    def test_a_case_that_the_baseline_lists(self):
        run = self.skipping("--baseline", self.write("fails", f"{XOR},Fail\n"), status=1)
        self.assertIn(f"Skip {XOR}", run.stdout)
        self.nircheck("baseline", run.output, "-o", "fails", status=0)
        self.assertEqual((self.tmp / "fails").read_text(), f"{XOR},Skip\n")
        self.skipping("--baseline", "fails", status=0)

    def test_a_whole_file(self):
        self.write("in/other.cl", reporting.KERNELS)
        self.chain("", "--output", "before", status=0)
        self.write("in/k.cl", "/*!\n[config]\nrequire_device_extensions: cl_no_such\n!*/"
                   + reporting.KERNELS)
        self.assertEqual(self.chain("", status=0).statuses["generic/k.cl"], "Skip")
        self.chain("", "--baseline", "before", "--filter", "other", status=0)
        self.chain("", "--baseline", "before", "--skips", self.write("skips", "k.cl/"), status=0)
        self.chain("", "--baseline", "before", "--filter", "xor$", status=1)

        self.chain("", "--baseline", self.write("fails", f"{XOR},Fail\n{AND},Crash\n"), status=1)
        self.nircheck("baseline", "nircheck-out", "-o", "fails", status=0)
        self.assertEqual((self.tmp / "fails").read_text(), "generic/k.cl,Skip\n")


class BadFiles(reporting.TestCase):
    def test_no_choice_of_cases_hides_one(self):
        self.write("in/broken.cl", "kernel void k( {")
        for choice in ("--filter", "/a_plain$"), ("--entry", "a_plain"):
            run = self.chain("", *choice, status=2)
            self.assertEqual(run.statuses, {PLAIN: "Pass", "generic/broken.cl": "BadInput"})
        self.chain("", "--skips", self.write("skips", "broken"), status=0)

    def test_expected_ones_alone_are_no_success(self):
        self.write("in/k.cl", "kernel void k( {")
        run = self.chain("", "--baseline", self.write("fails", "generic/k.cl,BadInput"), status=2)
        self.assertIn("no case ran", run.stderr)


class Causes(reporting.TestCase):
    def setUp(self):
        super().setUp()
        run = self.chain("break_xor", status=1)
        self.coarse = run.findings[0]["signature"]
        self.fine = f"{self.coarse}..why"
        self.write("fine/report.json", json.dumps(run.report).replace(self.coarse, self.fine))

    def judge(self, line, status):
        return self.nircheck("merge", "fine", "--baseline", self.write("fails", line),
                             status=status)

    def test_a_signature_without_a_cause_accepts_every_cause(self):
        for name in "*", XOR:
            self.assertEqual(self.judge(f"{name},Fail,{self.coarse}", 0).report["fixed"], [])
        self.nircheck("baseline", "fine", "-o", "fails", status=0)
        self.assertEqual((self.tmp / "fails").read_text(), f"{XOR},Fail,{self.fine}\n")

    def test_another_cause_is_another_finding(self):
        for other in f"{self.coarse}..other", self.coarse[:-1]:
            self.assertEqual(self.judge(f"{XOR},Fail,{other}", 1).report["fixed"], [other])


class LeftOut(reporting.TestCase):
    def test_it_is_counted_everywhere(self):
        name = "picky_pass"
        run = self.chain("leave_out_a_pass", "--focus", name, status=2)
        self.assertIn(f"{name}: 0 ran, 0 changed a shader, 0 compared, 3 left out", run.stdout)
        self.assertRegex(run.stdout, f"for want of a precondition:\n +3  {name}")
        merged = self.nircheck("merge", run.output, "--output", "all", status=2)
        self.assertEqual({p["pass"]: p["left_out"] for p in merged.report["passes"]
                          if p["left_out"]}, {name: 3})
        self.assertNotIn("left out", self.chain("try(nir_opt_dce)", status=0).stdout)


if __name__ == "__main__":
    harness.main()
