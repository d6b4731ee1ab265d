# SPDX-License-Identifier: MIT
"""--baseline, --skips, --flakes and `nircheck baseline`."""

import harness
import reporting
from reporting import AND, PLAIN, XOR


class Baselines(reporting.TestCase):
    def against(self, text, passes, *options, status):
        return self.chain(passes, "--baseline", self.write("fails.txt", text), *options,
                          status=status)

    def signature(self, passes):
        return self.chain(passes, status=1).findings[0]["signature"]

    def test_an_expected_failure(self):
        run = self.against(f"# why\n\n{XOR},Fail\ngeneric/elsewhere.cl/k,Crash\n", "break_xor",
                           status=0)
        self.assertEqual(run.statuses[XOR], "ExpectedFail")
        self.assertIn("0 new, 0 fixed, 1 known", run.stdout)

    def test_an_unexpected_pass(self):
        signature = self.signature("break_xor")
        run = self.against(f"{XOR},Fail,{signature}\n", "", status=1)
        self.assertEqual((run.statuses[XOR], run.report["fixed"]), ("UnexpectedPass", [signature]))
        self.assertIn(f"UnexpectedPass {XOR}", run.stdout)
        self.assertIn("0 new, 1 fixed, 0 known", run.stdout)

    def test_another_status_is_unexpected(self):
        run = self.against(f"{XOR},Fail\n", "assert_no_xor", status=1)
        self.assertEqual(run.statuses[XOR], "Crash")
        self.assertIn("the baseline expects Fail", run.stdout)

    def test_another_signature_is_unexpected(self):
        line = f"{XOR},Crash,{self.signature('assert_no_xor')}\n"
        self.against(line, "assert_no_xor", status=0)
        run = self.against(line, "segfault_on_xor", status=1)
        self.assertIn("the baseline expects a different Crash", run.stdout)
        self.assertIn("1 new, 1 fixed, 0 known", run.stdout)

    def test_a_star_accepts_one_signature_anywhere(self):
        line = f"*,Fail,{self.signature('break_xor')}\n"
        [other] = self.add_copies(["other"])
        run = self.against(line, "assert_no_and,break_xor", status=1)
        self.assertEqual(run.statuses, {PLAIN: "Pass", AND: "Crash", XOR: "ExpectedFail",
                                        other: "ExpectedFail"})
        self.against(line, "", status=0)

    def test_an_earlier_folder_says_what_a_patch_broke(self):
        self.chain("assert_no_and", "--output", "before", status=1)
        self.chain("assert_no_and", "--baseline", "before", status=0)
        run = self.chain("assert_no_and,break_xor", "--baseline", "before", status=1)
        self.assertEqual([(f["pass"], f["novelty"]) for f in run.findings],
                         [("break_xor", "new"), ("assert_no_and", "known")])
        self.chain("assert_no_and", "--baseline", "before/results.csv", status=0)
        self.assertIn("no output folder", self.chain("", "--baseline", "in", status=2).stderr)

    def test_expected_bad_input(self):
        self.write("in/broken.cl", "kernel void k( {")
        self.against("generic/broken.cl,BadInput\n", "", status=0)

    def test_a_file_from_windows(self):
        run = self.against(f"\ufeff{XOR} , Fail \r\n\r\n", "break_xor", "--skips",
                           self.write("skips", "\ufeffplain$ \r\n\r\n# and\r\n"), status=0)
        self.assertEqual(run.statuses, {PLAIN: "Skip", AND: "Pass", XOR: "ExpectedFail"})

    def test_a_bad_file_stops_the_run_before_it_starts(self):
        for option, text, cause in [("--baseline", "# x\nname,Broken\n", "bad:2: 'Broken'"),
                                    ("--baseline", "# nircheck baseline, format 2\n", "newer"),
                                    ("--skips", "\n\na(\n", "bad:3: 'a('"),
                                    ("--flakes", "[a\n", "bad:1: '[a'")]:
            with self.subTest(cause):
                run = self.chain("", option, self.write("bad", text), status=2)
                self.assertIn(cause, run.stderr)
                self.assertFalse(run.output.exists())
        self.assertIn("absent", self.chain("", "--baseline", "absent", status=2).stderr)


class Flakes(reporting.TestCase):
    def test_a_crash_that_does_not_repeat_is_a_crash(self):
        run = self.chain("crash_once", status=1)
        self.assertEqual((run.statuses[XOR], run.findings[0]["novelty"]), ("Crash", "new"))

    def test_a_flake_in_the_baseline_may_fail_or_pass(self):
        baseline = "--baseline", self.write("fails", f"{XOR},Flake\n")
        for status in "ExpectedFail", "Pass":
            self.assertEqual(self.chain("crash_once", *baseline, status=0).statuses[XOR], status)

    def test_a_listed_flake_excuses_only_itself(self):
        flakes = self.write("flakes", "k\\.cl/c_\\w+$\n")
        self.assertEqual(self.chain("break_xor", "--flakes", flakes, status=0).statuses[XOR],
                         "Flake")
        self.assertEqual(self.chain("", "--flakes", flakes, status=0).statuses[XOR], "Pass")
        self.chain("assert_no_and", "--flakes", flakes, status=1)


class Writing(reporting.TestCase):
    def update(self):
        run = self.nircheck("baseline", "nircheck-out", "-o", "fails.txt", status=0)
        return (self.tmp / "fails.txt").read_text(), run.stderr

    def test_what_is_written_is_accepted_whatever_the_names(self):
        self.add_copies(reporting.ODD_NAMES)
        self.chain("break_xor", status=1)
        text, _ = self.update()
        self.assertEqual(self.nircheck("baseline", "nircheck-out", status=0).stdout, text)
        self.chain("break_xor", "--baseline", "fails.txt", status=0)
        self.assertEqual(self.update(), (text, "fails.txt: 0 added, 0 changed, 0 removed\n"))

    def test_an_update_keeps_comments_and_what_did_not_run(self):
        [added] = self.add_copies(["new"])
        self.write("fails.txt", f"# fixed\n{PLAIN},Fail\n\n# holds\n{AND}, Crash\n# differs\n"
                                f"{XOR},Crash\nr600/k.cl/k,Fail\n*,Fail,memory-x\n# last")
        run = self.chain("assert_no_and,break_xor", "--baseline", "fails.txt", status=1)
        [signature] = run.cases[XOR]["findings"]
        self.assertEqual(self.update(), (
            f"# fixed\n\n# holds\n{AND}, Crash\n# differs\n{XOR},Fail,{signature}\n"
            f"r600/k.cl/k,Fail\n*,Fail,memory-x\n# last\n{added},Fail,{signature}\n",
            "fails.txt: 1 added, 1 changed, 1 removed\n"))

    def test_a_file_that_is_no_baseline_is_left_alone(self):
        self.chain("", status=0)
        self.nircheck("baseline", "nircheck-out", "-o", "in/k.cl", status=2)
        self.assertEqual((self.tmp / "in/k.cl").read_text(), reporting.KERNELS)


class FormatOne(harness.TestCase):
    """tests/data/report/format-1 is never edited: what it holds must stay readable."""

    SAMPLE = harness.DATA / "report" / "format-1"

    def test_the_report_gives_the_baseline(self):
        self.assertEqual(self.nircheck("baseline", self.SAMPLE, status=0).stdout,
                         (self.SAMPLE / "baseline.txt").read_text())

    def test_the_report_keeps_all_that_it_says(self):
        merged = self.nircheck("merge", self.SAMPLE, status=1).report
        for key, value in reporting.timeless(self.SAMPLE).items():
            if key != "nircheck":
                self.assertEqual(reporting.members_of(value, merged[key]), value)

    def test_the_baseline_excuses_the_report(self):
        run = self.nircheck("merge", self.SAMPLE, "--baseline", self.SAMPLE / "baseline.txt",
                            status=0)
        self.assertEqual({f["novelty"] for f in run.findings}, {"known"})


if __name__ == "__main__":
    harness.main()
