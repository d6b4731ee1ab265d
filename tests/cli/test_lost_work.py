# SPDX-License-Identifier: MIT
"""No command destroys a result."""

import re
import shutil

import harness
import reporting
from reporting import XOR, contents

FILES = ["issue.md", "repro.nir", "repro.spvasm", "test.cpp"]
TANGLE = harness.DATA / "reducer" / "tangle.cl"


class TestCase(reporting.TestCase):
    def faulty(self, *args, status):
        return self.nircheck(*args, program=harness.faulty(), status=status)

    def reduce(self, *args, status=0):
        """Returns the reproducer that the report names."""
        run = self.faulty("reduce", *args, status=status)
        return run.output / run.findings[0]["reproducer"]

    def assert_kept(self, before, folder):
        now = contents(folder)
        self.assertEqual({name: now.get(name) for name in before}, before)


class Reproducers(TestCase):
    def test_they_survive_every_later_command(self):
        run = self.chain("break_xor", "--reduce", status=1)
        reproducer = run.output / run.findings[0]["reproducer"]
        reproducer.write_text(reproducer.read_text() + "# mine\n")
        self.write(reproducer.with_name("notes.txt"), "mine")
        self.write(reproducer.with_name("2"), "mine")
        self.chain("break_xor", "--reduce", "--output", "other", status=1)

        for command, status in [
                (self.arguments(""), 0), (self.arguments("break_xor", "--reduce"), 1),
                (["reduce", TANGLE, "--passes", "break_xor", "--time", 1e-6], 0),
                (["fuzz", "in", "--entry", "c_xor", "--sources", "vary", "--passes", "break_xor",
                  "--runs", 8, "-j", 1], 1),
                (["reduce", reproducer], 0), (["merge", "other"], 1)]:
            with self.subTest(command[:2]):
                before = contents(run.output / "findings")
                later = self.faulty(*command, status=status)
                self.assert_kept(before, run.output / "findings")
                for finding in later.findings:
                    self.assertNotEqual(run.output / finding["reproducer"], reproducer)
                    self.faulty("replay", run.output / finding["reproducer"], status=1)

    def test_the_same_result_is_not_kept_twice(self):
        for command in self.arguments("break_xor", "--reduce"), ["merge", "nircheck-out"]:
            output = ["--output", "all"] * (command[0] == "merge")
            first = self.faulty(*command, *output, status=1)
            before = first.findings, reporting.files_in(first.output)
            again = self.faulty(*command, *output, status=1)
            self.assertEqual((again.findings, reporting.files_in(again.output)), before)

    def test_an_edited_unfinished_one_stays(self):
        options = "in/k.cl", "--entry", "c_xor", "--passes", "break_xor"
        for name in "repro.nir", "issue.md":
            partial = self.reduce(*options, "--time", 1e-6, "--output", name)
            self.write(partial.with_name(name), partial.with_name(name).read_text() + "# mine\n")
            before = contents(partial.parent)
            self.assertNotEqual(self.reduce(partial, "--output", name), partial)
            self.assertNotEqual(self.reduce(*options, "--output", name), partial)
            self.assert_kept(before, partial.parent)


class Resuming(TestCase):
    def assert_whole(self, reproducer, whole):
        self.assertEqual(reporting.files_in(reproducer.parent), FILES)
        for name in "repro.nir", "repro.spvasm", "test.cpp":
            self.assertEqual(*(re.sub(r" *%\d+", "%", path.with_name(name).read_text())
                               for path in (reproducer, whole)))
        self.assertIn("## SPIR-V that reaches it", reproducer.with_name("issue.md").read_text())

    def test_it_ends_as_an_uninterrupted_reduction_does(self):
        for number, passes in enumerate(["nir_opt_cse,xor_to_or", "hidden_pipeline"]):
            with self.subTest(passes):
                options = "in/k.cl", "--entry", "c_xor", "--passes", passes
                whole = self.reduce(*options, "--output", f"whole-{number}")
                partial = self.reduce(*options, "--time", 1e-6, "--output", f"part-{number}")
                alone = shutil.copy(partial, self.tmp / "alone.nir")
                self.assert_whole(self.reduce(alone, "--output", f"copy-{number}"), whole)

                for limit in ["--time", 1e-6], []:
                    self.assertEqual(self.reduce(partial, *limit, "--output", f"part-{number}"),
                                     partial)
                self.assert_whole(partial, whole)

    def test_a_finding_that_needs_the_launch_in_a_header(self):
        self.write("k.cl", """/*!
            [test]
            kernel_name: k
            global_size: 1 0 0
            arg_in: 0 buffer uint[3] 3 5 0x13572468
            !*/
            kernel void k(global uint *p) { if (p[2] * p[2] * p[2] == 0x13572468u * 0x13572468u
                                                * 0x13572468u) p[0] ^= p[1]; }""")
        partial = self.reduce("k.cl", "--passes", "xor_to_or", "--time", 1e-6)
        self.assertEqual(reporting.files_in(self.reduce(partial).parent), FILES)

    def test_the_same_command_finishes_it_too(self):
        options = "in/k.cl", "--entry", "c_xor", "--passes", "break_xor"
        partial = self.reduce(*options, "--time", 1e-6)
        self.assertEqual(self.reduce(*options), partial)
        self.assertEqual(reporting.files_in(partial.parent), FILES)


class ReportOfReduce(TestCase):
    def test_in_a_new_folder(self):
        run = self.faulty("reduce", "in/k.cl", "--passes", "break_xor", status=0)
        self.assertEqual((run.report["run"]["command"], run.statuses), ("reduce", {XOR: "Fail"}))
        self.assertLess(run.findings[0]["instructions"], run.findings[0]["instructions_before"])
        self.assertLessEqual(set(reporting.REPORTS), set(reporting.files_in(run.output)))

    def test_a_runs_report_stays_and_gains_the_reproducer(self):
        run = self.chain("break_xor", status=1)
        cases, failures = run.cases, (run.output / "failures.csv").read_text()
        for passes in "break_xor", "assert_no_and":
            self.faulty("reduce", "in/k.cl", "--passes", passes, status=0)
        self.assertEqual((run.cases, (run.output / "failures.csv").read_text()), (cases, failures))
        self.assertEqual([(f["pass"], f["novelty"], "reproducer" in f) for f in run.findings],
                         [("assert_no_and", "new", True), ("break_xor", "new", True)])

    def test_a_report_that_cannot_be_read_stays(self):
        report = self.write("nircheck-out/report.json", '{"format": 9, "nircheck": "9"}')
        run = self.faulty("reduce", "in/k.cl", "--passes", "break_xor", status=2)
        self.assertIn("newer", run.stderr)
        self.assertIn('"9"', report.read_text())


class Refusals(TestCase):
    def setUp(self):
        super().setUp()
        run = self.chain("break_xor", "--reduce", status=1)
        self.output, self.reproducer = run.output, run.output / run.findings[0]["reproducer"]
        (self.tmp / "link").symlink_to("nircheck-out")
        (self.tmp / "link.csv").symlink_to("nircheck-out/failures.csv")

    def refused(self, commands, *, saying=""):
        before = contents(self.output)
        for command in commands:
            with self.subTest(command):
                self.assertIn(saying, self.faulty(*command, status=2).stderr)
                self.assertEqual(contents(self.output), before)

    def test_mistakes(self):
        (self.tmp / "empty").mkdir()
        self.chain("", "--output", "other", status=0)
        self.refused([["run", "typo"], ["run", "in", "typo"], ["exec", "typo"], ["run", "empty"],
                      ["run", self.write("notes.txt", "")], ["reduce", "typo"],
                      ["merge", "typo"], ["merge", "other", "typo"],
                      ["fuzz", "--runs", 1, "--sources", "generate", "typo"],
                      *(self.arguments("", option, "typo") for option in (
                          "--filter", "--entry", "--baseline", "--skips", "--target", "--passes",
                          "--root"))])
        self.write("needs.cl", '#include "mine.h"')
        self.refused([["run", "needs.cl", "-I", "typo"]], saying="-I typo")
        self.nircheck("run", "typo", "--output", "new", status=2)
        self.assertFalse((self.tmp / "new").exists())

    def test_a_baseline_that_would_be_overwritten(self):
        self.chain("", "--output", "other", status=0)
        self.refused([*(self.arguments("", "--baseline", baseline) for baseline in (
                          "nircheck-out", "./nircheck-out/", "link", "link.csv", self.output,
                          "nircheck-out/failures.csv", "link/results.csv")),
                      *(self.arguments("", "--baseline", "nircheck-out", "--output", output)
                        for output in ("link", "in/../nircheck-out", "new/../nircheck-out")),
                      ["merge", "other", "--baseline", "link"],
                      ["fuzz", "--runs", 1, "--sources", "generate", "--baseline", "link"]],
                     saying="would overwrite the baseline")
        beside = shutil.copy(self.tmp / "link.csv", self.output / "mine.csv")
        self.chain("break_xor", "--baseline", beside, status=0)

    def test_merging_into_an_input(self):
        self.refused([["merge", "nircheck-out"], ["merge", "nircheck-out", "--output", "link"]],
                     saying="one of the folders to merge")

    def test_output_files(self):
        results = ["link.csv", "link/results.csv", "link/report.json", self.reproducer,
                   self.reproducer.with_name("repro.spvasm")]
        opt = ["opt", "in/k.cl", "--entry", "c_xor", "--passes", ""]
        self.refused([[*command, "-o", path] for command in (["baseline", "link"], opt)
                      for path in results] + [[*opt, "-o", "in/k.cl"]], saying="overwritten")
        self.assertEqual((self.tmp / "in/k.cl").read_text(), reporting.KERNELS)

        mine = self.write(self.output / "mine.nir", "mine")
        self.refused([[*opt, "--print-changed", "--stop-after", "typo", "-o", mine]])
        self.faulty(*opt, "-o", mine, status=0)


class ShardsOfOtherInputs(TestCase):
    def shard(self, number, folder="in"):
        self.nircheck("run", folder, "--passes", "@chain", "--checks", "invalid-ir", "-j", 1,
                      "--fraction", 2, "--fraction-start", number, "--output", number, status=0)

    def test_they_are_refused_wherever_the_same_ones_lie(self):
        self.write("in/h.cl", '#include "h.h"\nkernel void k(global int *p) { *p = N; }')
        self.write("in/h.h", "#define N 1")
        self.write("chain", "nir_opt_dce")
        self.shard(1)
        shutil.copytree(self.tmp / "in", self.tmp / "same")
        self.shard(2, "same")
        before = self.nircheck("merge", 1, 2, status=0).report

        for number, (name, text) in enumerate([
                ("more.cl", reporting.KERNELS), ("k.cl", reporting.KERNELS.replace("+", "-")),
                ("h.h", "#define N 2"), ("../chain", "nir_opt_cse")]):
            with self.subTest(name):
                shutil.copytree(self.tmp / "in", self.tmp / f"in-{number}")
                self.write(f"in-{number}/{name}", text)
                self.shard(2, f"in-{number}")
                run = self.nircheck("merge", 1, 2, status=2)
                self.assertIn("their inputs differ", run.stderr)
                self.assertEqual(run.report, before)


if __name__ == "__main__":
    harness.main()
