# SPDX-License-Identifier: MIT
"""What `run` and `exec` print and write, and their exit statuses."""

import os
import pty
import shlex
import subprocess
import xml.etree.ElementTree as ET

import harness
import reporting
from reporting import AND, PLAIN, XOR

WITH_HEADER = """/*!
[config]
kernel_name: twice
dimensions: 1
global_size: 1 0 0

[test]
name: right
arg_out: 0 buffer int[1] 6
arg_in: 1 int 3

[test]
name: wrong
arg_out: 0 buffer int[1] 7
arg_in: 1 int 3
!*/
kernel void twice(global int *out, int x) { *out = 2 * x; }
"""


class Formats(reporting.TestCase):
    def junit(self, run):
        path = run.output / "junit.xml"
        check = subprocess.run(["xmllint", "--noout", "--schema",
                                harness.DATA / "report" / "junit.xsd", path],
                               capture_output=True, text=True)
        self.assertEqual(check.returncode, 0, check.stderr)
        return ET.parse(path).getroot()

    def test_report_json(self):
        run = self.chain("break_xor", status=1)
        self.assertEqual(reporting.files_in(run.output), reporting.REPORTS)
        self.assertEqual(run.report["format"], 1)
        self.assertIn(f"(Mesa {run.report['mesa']})", self.nircheck("--version").stdout)
        self.assertEqual(run.statuses, {PLAIN: "Pass", AND: "Pass", XOR: "Fail"})
        self.assertEqual(list(run.cases[PLAIN]),
                         ["name", "status", "reason", "steps", "changed", "compared", "proved"])
        [finding] = run.findings
        self.assertEqual((finding["check"], finding["pass"], finding["cases"]),
                         ("invalid-ir", "break_xor", [XOR]))
        self.assertNotIn("reproducer", finding)
        for count in "steps", "changed", "compared":
            self.assertEqual(sum(p[count] for p in run.report["passes"]),
                             sum(c[count] for c in run.report["cases"]))

    def test_every_changed_step_is_compared_or_explained(self):
        for checks in "all", "invalid-ir":
            report = self.chain("break_xor", "--checks", checks, status=1).report
            changed, compared = (sum(c[k] for c in report["cases"])
                                 for k in ("changed", "compared"))
            self.assertEqual(compared > 0, checks == "all")
            self.assertEqual(changed - compared, sum(r["steps"] for r in report["not_compared"]))

    def test_the_terminal_shows_one_finding_for_many_kernels(self):
        self.add_copies(["more"])
        run = self.chain("break_xor", status=1)
        self.assertRegex(run.stdout, r"^FAIL invalid-ir  break_xor#1 .* 2 kernels: generic/")
        self.assertEqual(run.stdout.count("FAIL"), 1)
        self.assertIn(f"4 cases on generic with Mesa {run.report['mesa']}: 2 Pass, 2 Fail",
                      run.stdout)
        self.assertIn("findings: 1 new, 0 fixed, 0 known", run.stdout)
        self.assertEqual(run.stderr, "")

    def test_csv_and_junit_agree_with_the_report(self):
        self.write("in/broken.cl", "kernel void k( {")
        run = self.chain("break_xor", "--skips", self.write("skips", "b_and"), status=1)
        rows = reporting.results_csv(run.output)
        self.assertEqual({row[0]: row[-1] if len(row) > 3 else row[1] for row in rows},
                         run.statuses)
        self.assertTrue(all(float(row[2]) >= 0 for row in rows))

        suite = self.junit(run)[0]
        self.assertEqual([suite.get(key) for key in ("tests", "failures", "errors", "skipped")],
                         ["4", "1", "1", "1"])
        self.assertEqual({c.get("name"): [e.tag for e in c] for c in suite.iter("testcase")},
                         {PLAIN: [], AND: ["skipped"], XOR: ["failure"],
                          "generic/broken.cl": ["error"]})

    def test_odd_names_and_messages_survive(self):
        names = self.add_copies(reporting.ODD_NAMES)
        self.add_copies([os.fsdecode(b"latin\xe9")])
        names += ["generic/latin\\xe9.cl/c_xor", PLAIN, AND, XOR]
        run = self.chain("exit_with_markup", "--tap", status=1)

        self.assertCountEqual(run.cases, names)
        self.assertIn("</script><img", run.findings[0]["message"])
        self.assertCountEqual([row[0] for row in reporting.results_csv(run.output)], names)
        self.assertCountEqual([c.get("name") for c in self.junit(run).iter("testcase")],
                              [n.replace("\a", "\\x07").replace("\x1b", "\\x1b") for n in names])
        self.assertNotRegex(run.text, "[\a\x01\x1b]")
        self.assertEqual(len([line for line in run.stdout.splitlines() if line[0] != "#"]),
                         len(names) + 1)

    def test_tap(self):
        baseline = self.write("fails", f"{AND},Crash\n")
        run = self.chain("assert_no_and,break_xor", "--tap", "--baseline", baseline, "--skips",
                         self.write("skips", "plain"), status=1)
        lines = [line for line in run.stdout.splitlines() if not line.startswith("#")]
        self.assertEqual(lines[:2], ["1..3", f"ok 1 - {PLAIN} # SKIP listed in --skips"])
        self.assertRegex(lines[2], f"^not ok 2 - {AND} # TODO known crash-")
        self.assertEqual(lines[3:], [f"not ok 3 - {XOR}"])

    def test_workers_make_no_difference(self):
        self.add_copies("defgh")
        one = self.chain("assert_no_and,break_xor", status=1)
        report = reporting.timeless(one.output)
        many = self.chain("assert_no_and,break_xor", "-j", 4, status=1)
        self.assertEqual(reporting.timeless(many.output), report)
        self.assertEqual(many.stdout, one.stdout)

    def test_progress_shows_on_a_terminal(self):
        ours, theirs = pty.openpty()
        subprocess.run(self.command(*self.arguments("")), cwd=self.tmp, check=True,
                       stdout=subprocess.DEVNULL, stderr=theirs)
        shown = os.read(ours, 4096).decode()
        os.close(ours)
        os.close(theirs)
        self.assertIn("of 1 files, 1 case, 0 unexpected", shown)
        self.assertTrue(shown.endswith("\r\x1b[K"))

    def test_kernel_faults_fail_a_case_only_when_strict(self):
        self.write("in/k.cl", "kernel void k(global int *p) { volatile int a[2]; a[0] = 1;"
                              "p[get_global_id(0)] = a[2 + (p[0] & 1)]; }")
        run = self.chain("", "--checks", "all", status=2)
        self.assertEqual(run.statuses, {"generic/k.cl/k": "Warn"})
        self.assertEqual({(f["case"], f["invented_inputs"]) for f in run.report["kernel_faults"]},
                         {("generic/k.cl/k", True)})
        self.assertIn("kernel faults", run.stdout)
        run = self.chain("", "--checks", "all", "--strict-kernels", status=1)
        self.assertEqual((run.statuses, run.findings), ({"generic/k.cl/k": "Fail"}, []))


class Reducing(reporting.TestCase):
    def test_new_findings_are_reduced_and_known_ones_are_not(self):
        run = self.chain("assert_no_and,break_xor", "--reduce", "--output", "my out", "--baseline",
                         self.write("fails", f"{AND},Crash\n"), status=1)
        new, known = run.findings
        self.assertNotIn("reproducer", known)
        self.assertEqual(new["reproducer"], f"findings/{new['signature']}/repro.nir")
        self.assertLess(new["instructions"], new["instructions_before"])

        said, command = run.stdout.split(":  nircheck ", 1)
        self.assertTrue(said.endswith(f"instructions to {new['instructions']}"))
        self.nircheck(*shlex.split(command.splitlines()[0]), program=harness.faulty(), status=1)

    def test_workers_make_no_difference(self):
        def reduced(jobs):
            run = self.chain("assert_no_and,break_xor", "--reduce", "-j", jobs, status=1)
            return run.stdout, [(run.output / f["reproducer"]).read_text() for f in run.findings]
        self.assertEqual(reduced(1), reduced(3))

    def test_the_suggested_command_reduces_the_finding(self):
        (self.tmp / "in/k.cl").rename(self.tmp / "in/it's $HOME.cl")
        [finding] = self.chain("break_xor", status=1).findings
        self.nircheck(*shlex.split(finding["command"])[1:], program=harness.faulty(), status=0)
        self.assertTrue((self.tmp / "nircheck-out/findings" / finding["signature"]).is_dir())


class ExitStatus(reporting.TestCase):
    def test_bad_input_is_2_and_loses_no_other_result(self):
        self.write("in/broken.cl", "kernel void k( {")
        run = self.chain("", status=2)
        self.assertRegex(run.stderr, r"BadInput generic/broken.cl\n.*broken.cl.*")
        self.assertEqual(list(run.statuses.values()), ["BadInput", "Pass", "Pass", "Pass"])

    def test_nothing_run_is_2(self):
        self.assertIn("no case", self.chain("", "--filter", "nothing", status=2).stderr)
        run = self.chain("", "--skips", self.write("skips", ".*"), status=2)
        self.assertIn("every case was skipped", run.stderr)
        self.assertRegex(run.stdout, r"skipped cases:\n +3  listed in --skips")
        (self.tmp / "in/k.cl").unlink()
        self.chain("", status=2)

    def test_filter(self):
        run = self.chain("break_xor", "--filter", "/(a|b)_", status=0)
        self.assertEqual(list(run.cases), [PLAIN, AND])

    def test_focus(self):
        run = self.chain("change_honestly", "--checks", "all", "--focus", "change_honestly",
                         status=0)
        self.assertIn("change_honestly: 3 ran, 3 changed a shader, 3 compared", run.stdout)
        run = self.chain("assert_no_xor", "--checks", "all", "--filter", "plain", "--focus",
                         "assert_no_xor", status=2)
        self.assertIn("assert_no_xor: 1 ran, 0 changed a shader, 0 compared", run.stdout)
        self.assertIn("never compared", run.stderr)


class Exec(harness.TestCase):
    def test_a_case_for_each_test(self):
        run = self.nircheck("exec", self.write("t.cl", WITH_HEADER), "-j", 1, status=1)
        self.assertEqual(run.statuses, {"generic/t.cl/right": "Pass", "generic/t.cl/wrong": "Fail"})
        self.assertIn(run.cases["generic/t.cl/wrong"]["reason"], run.stdout)
        self.nircheck("exec", "t.cl", "--baseline", run.output, "--output", "after", "-j", 1,
                      status=0)

    def test_only_the_front_end_runs_unless_a_pipeline_is_named(self):
        def steps(*options):
            run = self.nircheck("exec", self.write("t.cl", WITH_HEADER), "--filter", "right",
                                "-j", 1, *options, status=0)
            return run.cases["generic/t.cl/right"]["steps"]
        self.assertEqual(steps(), steps("--passes", ""))
        self.assertLess(steps(), steps("--target", "generic"))

    def test_no_header_is_no_success(self):
        run = self.nircheck("exec", self.write("k.cl", reporting.KERNELS), "-j", 1, status=2)
        self.assertIn("header", run.stderr)


if __name__ == "__main__":
    harness.main()
