# SPDX-License-Identifier: MIT
"""--fraction and `nircheck merge`, and the GNU parallel command in docs/commands.md."""

import json
import os
import re
import shutil
import subprocess

import harness
import reporting
from reporting import AND, PLAIN, XOR

PASSES = "assert_no_and,break_xor"


class Shards(reporting.TestCase):
    def shards(self, count, *options, passes=PASSES):
        return [self.chain(passes, "--fraction", count, "--fraction-start", k, "--output",
                           f"shard-{k}", *options, status=None) for k in range(1, count + 1)]

    def edit(self, folder, change):
        path = self.tmp / folder / "report.json"
        report = json.loads(path.read_text())
        change(report)
        path.write_text(json.dumps(report))

    def test_merged_shards_are_one_run(self):
        self.add_copies("defgh")
        self.write("in/broken.cl", "kernel void k( {")
        options = "--baseline", self.write("fails", f"{AND},Crash\n{PLAIN},Fail,memory-gone\n")
        whole = self.chain(PASSES, *options, "--output", "whole", status=1)
        shards = self.shards(4, *options)
        self.assertGreater(sum(bool(shard.cases) for shard in shards), 2)

        merged = self.nircheck("merge", *(s.output for s in reversed(shards)), status=1)
        self.assertEqual(reporting.timeless(merged.output), reporting.timeless(whole.output))
        self.assertEqual(merged.stdout.replace("nircheck-out", "whole"), whole.stdout)

    def test_fuzzing(self):
        def fuzz(output, *options, status=None):
            return self.nircheck("fuzz", "--runs", 60, "--sources", "generate", "--passes", PASSES,
                                 "--checks", "invalid-ir", "--no-reduce", "-j", 1, "--output",
                                 output, *options, status=status, program=harness.faulty()).output
        shards = [fuzz(f"shard-{k}", "--fraction", 4, "--fraction-start", k) for k in (1, 2, 3, 4)]
        merged = self.nircheck("merge", *shards, status=1).output
        self.assertEqual(reporting.timeless(merged), reporting.timeless(fuzz("whole", status=1)))
        self.assertIn("give --baseline", self.nircheck("merge", *shards, "--baseline", merged,
                                                       status=2).stderr)

        self.nircheck("baseline", merged, "-o", "fails", status=0)
        self.assertIn("\n*,Crash,crash-assert_no_and-", (self.tmp / "fails").read_text())
        fuzz("known", "--baseline", "fails", status=0)

    def test_a_case_keeps_its_shard_and_an_empty_shard_is_fine(self):
        shards = self.shards(5, passes="")
        self.assertEqual([shard.status for shard in shards], [0] * 5)
        before = [set(shard.cases) for shard in shards]
        self.add_copies("abc")
        self.assertEqual([set(s.cases) & {PLAIN, AND, XOR} for s in self.shards(5, passes="")],
                         before)

    def test_reproducers_come_along(self):
        self.shards(2, "--reduce", passes="break_xor")
        [finding] = self.nircheck("merge", "shard-1", "shard-2", status=1).findings
        shutil.rmtree(self.tmp / "shard-1")
        shutil.rmtree(self.tmp / "shard-2")
        self.nircheck("replay", self.tmp / "nircheck-out" / finding["reproducer"],
                      program=harness.faulty(), status=1)

    def test_a_missing_shard(self):
        self.shards(3, passes="")
        self.nircheck("merge", "shard-1", "shard-2", "shard-3", status=0)
        run = self.nircheck("merge", "shard-1", "shard-3", status=2)
        self.assertIn("shard 2 is missing", run.stderr)
        self.assertEqual(run.report["run"]["missing_shards"], [2])
        shutil.rmtree(self.tmp / "shard-3")
        run = self.nircheck("merge", "shard-1", "shard-2", "shard-3", status=2)
        self.assertIn("shard 3 is missing", run.stderr)

    def test_shards_that_do_not_belong_together(self):
        self.shards(2, passes="")
        self.chain("nir_opt_dce", "--fraction", 2, "--output", "other", status=0)
        self.chain("", "--output", "whole", status=0)
        for folders, cause in [(["shard-1", "shard-1"], "both shard 1 of 2"),
                               (["other", "shard-2"], "not parts of one run"),
                               (["whole", "shard-2"], "not parts of one run"),
                               (["whole", "whole"], "in more than one")]:
            with self.subTest(folders):
                self.assertIn(cause, self.nircheck("merge", *folders, status=2).stderr)

        self.edit("shard-2", lambda report: report.update(mesa="19.0.1"))
        self.assertIn("shard-2 came from Mesa 19.0.1",
                      self.nircheck("merge", "shard-1", "shard-2", status=2).stderr)
        self.edit("shard-2", lambda report: report.update(format=2))
        self.assertIn("newer", self.nircheck("merge", "shard-2", status=2).stderr)

    def test_a_report_cannot_point_outside_its_folder(self):
        self.chain("break_xor", "--output", "shard", status=1)
        self.edit("shard", lambda report: report["findings"][0].update(reproducer="../in/k.cl"))
        self.assertIn("damaged", self.nircheck("merge", "shard", status=2).stderr)

    def check_documented_parallel_command(self, *command):
        if not shutil.which("parallel"):
            self.skipTest("GNU parallel is not installed")
        self.require_target("r600")
        manual = (harness.ROOT / "docs" / "commands.md").read_text()
        script = re.search(r"```sh\n(parallel .*?)```", manual, re.DOTALL)[1]
        (self.tmp / "in").rename(self.tmp / "kernels")
        (self.tmp / "bin").mkdir()
        (self.tmp / "bin" / "nircheck").symlink_to(harness.product())

        # ":" is GNU parallel's name for this machine, without ssh.
        script, count = re.subn(r"--sshlogin \S+", "--sshlogin :", script)
        self.assertEqual(count, 1)
        self.assertIn("nircheck run ", script)
        script = script.replace("nircheck run ", f"nircheck {' '.join(command)} ")
        done = subprocess.run(["sh", "-c", script], cwd=self.tmp, capture_output=True, text=True,
                              env={**os.environ, "PARALLEL_HOME": str(self.tmp / "bin"),
                                   "PATH": f"{self.tmp}/bin:{os.environ['PATH']}"})
        whole = self.nircheck(*command, "kernels", "--target", "r600", "--output", "whole", "-j", 1)
        self.assertEqual(done.returncode, whole.status, done.stderr)
        self.assertEqual(reporting.timeless(self.tmp / "all"), reporting.timeless(whole.output))

    def test_run_under_gnu_parallel(self):
        self.check_documented_parallel_command("run")

    def test_fuzz_under_gnu_parallel(self):
        self.check_documented_parallel_command("fuzz", "--runs", "64", "--no-reduce")


if __name__ == "__main__":
    harness.main()
