# SPDX-License-Identifier: MIT

"""Campaigns: what they find, that they repeat, and that they resume."""

import signal
import subprocess
import time

import harness

RARE = ["--sources", "generate", "--passes", "break_short_products", "--checks", "invalid-ir"]


def outcome(run):
    """What must not depend on how a campaign was run."""
    return ([(c["name"], c["status"], c["steps"], c["changed"]) for c in run.report["cases"]],
            [(f["signature"], f["cases"]) for f in run.findings],
            [(p["pass"], p["steps"], p["changed"]) for p in run.report["passes"]])


class Fuzz(harness.TestCase):
    def fuzz(self, *options, status=None):
        return self.nircheck("fuzz", *options, program=harness.faulty(), status=status)

    def test_it_finds_and_reduces_a_miscompile_in_the_pass_in_focus(self):
        run = self.fuzz("--focus", "signed_minimum", "--sources", "generate,vary", "--runs", 2000,
                        "--until", "signed_minimum", "-j", 2, status=1)
        finding = min((f for f in run.findings if f["pass"] == "signed_minimum"),
                      key=lambda f: f["instructions"])
        self.assertLessEqual(finding["instructions"], 12)
        self.nircheck("replay", run.output / finding["reproducer"], program=harness.faulty(),
                      status=1)

    def test_a_right_pass_gives_no_finding_and_little_is_thrown_away(self):
        # The check `claims` would also show the mistakes in Mesa's analyses.
        run = self.fuzz("--sources", "generate", "--passes", "nir_opt_cse,nir_opt_dce", "--runs",
                        200, "--focus", "nir_opt_dce", "--checks",
                        "invalid-ir,alignment,contract,miscompile,memory", status=0)
        self.assertRegex(run.stdout, r"200 cases in .* a second; 0 findings; 2 of \d+ passes")
        self.assertRegex(run.stdout, r"thrown away: [0-4] unusable, [0-4] undefined")

    def test_passes_for_unusual_shaders_get_work_that_is_compared(self):
        listed = self.nircheck("list", "passes", status=0).stdout
        for name in ("nir_lower_cooperative_matrix_flexible_dimensions",
                     "nir_lower_atomics_to_ssbo", "nir_lower_bool_to_float"):
            with self.subTest(name):
                if name not in listed:
                    self.skipTest("another Mesa")
                run = self.fuzz("--focus", name, "--no-coverage", "--sources", "generate,vary",
                                "--no-reduce", "--runs", 15)
                counts = next(row for row in run.report["passes"] if row["pass"] == name)
                self.assertGreaterEqual(counts["compared"], 4)
                self.assertNotIn(name, [finding["pass"] for finding in run.report["findings"]])

    def test_passes_that_change_the_interface_are_compared(self):
        listed = self.nircheck("list", "passes", status=0).stdout
        for name in ("nir_lower_workgroup_size", "nir_lower_uniforms_to_ubo",
                     "nir_lower_cl_images"):
            with self.subTest(name):
                if name not in listed:
                    self.skipTest("another Mesa")
                run = self.fuzz("--focus", name, "--no-coverage", "--sources", "generate,vary",
                                "--no-reduce", "--runs", 70)
                counts = next(row for row in run.report["passes"] if row["pass"] == name)
                self.assertGreaterEqual(counts["compared"], 4)
                self.assertNotIn(("miscompile", name), run.blamed)

    def test_it_mutates_the_shaders_that_it_is_given(self):
        kernel = self.write("k.cl", "kernel void k(global short *p) { p[0] = p[1] ^ p[2]; }")
        options = [kernel, "--passes", "break_short_products", "--no-reduce", "--runs", 5000]
        self.fuzz(*options[:-1], 20, "--sources", "vary", *self.older_bugs(), status=0)
        self.fuzz(*options, "--sources", "mutate", "--until", "short", *self.older_bugs(), status=1)

    def test_a_choice_of_shaders_leaves_out_generated_ones(self):
        kernel = self.write("k.cl", """kernel void add(global int *p) { p[0] += p[1]; }
                                       kernel void flip(global int *p) { p[0] ^= p[1]; }""")
        for choice in (["--filter", "add"], ["--entry", "add"]):
            run = self.fuzz(kernel, *choice, "--passes", "nir_opt_dce", "--runs", 2, "--no-reduce")
            self.assertIn("--sources mutate,vary", run.report["run"]["settings"])
        run = self.fuzz(kernel, "--filter", "add", "--sources", "generate,vary", "--passes",
                        "nir_opt_dce", "--runs", 2, "--no-reduce")
        self.assertIn("--sources generate,vary", run.report["run"]["settings"])

    def test_workers_make_no_difference_but_the_seed_does(self):
        options = ["--sources", "generate,vary", "--checks", "invalid-ir", "--no-reduce"]
        one = outcome(self.fuzz(*options, "--runs", 400, "-j", 1))
        self.assertEqual(one, outcome(self.fuzz(*options, "--runs", 400, "-j", 3)))
        other = outcome(self.fuzz(*options, "--runs", 20, "--seed", 2))
        self.assertNotEqual([case[2:] for case in one[0][:20]], [case[2:] for case in other[0]])

    def stop_partway(self, how, *options):
        """Starts a campaign that would not end, and stops it once it has saved some cases."""
        command = self.command("fuzz", *options, "--runs", 10**9, program=harness.faulty())
        with subprocess.Popen(command, cwd=self.tmp, stdout=subprocess.DEVNULL,
                              stderr=subprocess.DEVNULL) as process:
            log = self.tmp / "nircheck-out" / "campaign" / "log"
            while not (log.exists() and log.stat().st_size > 10000) and process.poll() is None:
                time.sleep(0.01)
            process.send_signal(how)
        return process.returncode

    def test_it_resumes_with_nothing_lost(self):
        options = [*RARE, "-j", 1, "--no-reduce"]
        whole = outcome(self.fuzz(*options, "--runs", 700, "--output", "whole", status=1))
        for how, status in (signal.SIGINT, 130), (signal.SIGKILL, -signal.SIGKILL):
            with self.subTest(how.name):
                self.assertEqual(self.stop_partway(how, *options), status)
                resumed = self.fuzz(*options, "--runs", 700, status=1)
                self.assertIn("resuming", resumed.stderr)
                self.assertEqual(outcome(resumed), whole)

    def test_it_refuses_to_resume_anything_else(self):
        self.stop_partway(signal.SIGINT, *RARE)
        self.assertIn("other options", self.fuzz(*RARE, "--runs", 9, "--seed", 5, status=2).stderr)
        self.assertIn("other options",
                      self.fuzz(*RARE, "--runs", 9, "--timeout", 60, status=2).stderr)
        other_build = self.nircheck("fuzz", "--sources", "generate", "--runs", 9, status=2)
        self.assertIn("another build, of Mesa", other_build.stderr)
        for name in "log", "state":
            path = self.tmp / "nircheck-out" / "campaign" / name
            path.write_bytes(path.read_bytes()[:-40])
            self.assertIn(f"{name} is damaged", self.fuzz(*RARE, "--runs", 9, status=2).stderr)

    def test_a_users_file_in_the_campaigns_folder_stays(self):
        log = self.write("nircheck-out/campaign/log", "mine")
        self.assertIn("belongs to no campaign", self.fuzz(*RARE, "--runs", 1, status=2).stderr)
        self.assertEqual(log.read_text(), "mine")

    def test_wrong_usage(self):
        for options, complaint in (([], "--runs N or --time"),
                                   (["--runs", 1, "--seed", "-1"], "--seed"),
                                   (["--runs", 1, "--sources", "luck"], "--sources"),
                                   (["--runs", 1, "--focus", "nir_lower_bool_to_float",
                                     "--stages", "frag"],
                                    "hardware without integers"),
                                   (["--runs", 1, "missing.cl"], "missing.cl")):
            self.assertIn(complaint, self.fuzz(*options, status=2).stderr)

    def test_a_corpus_file_that_does_not_compile_is_bad_input(self):
        run = self.fuzz(self.write("bad.cl", "kernel void"), "--sources", "mutate", "--runs", 2,
                        status=2)
        self.assertIn("bad.cl", run.stderr)


if __name__ == "__main__":
    harness.main()
