# SPDX-License-Identifier: MIT
"""What nircheck 1.0.0 wrote opens whole. tests/data/released-1.0.0 is never edited."""

import gzip
import json
import shutil

import harness
import reporting

SIGNATURE = "miscompile-nir_opt_uub-imax"
REPRODUCER = f"findings/{SIGNATURE}/repro.nir"


class Released(harness.TestCase):
    def setUp(self):
        super().setUp()
        shutil.copytree(harness.DATA / "released-1.0.0", self.tmp, dirs_exist_ok=True)
        for path in list(self.tmp.rglob("*.gz")):
            path.with_suffix("").write_bytes(gzip.decompress(path.read_bytes()))
            path.unlink()

    def require_the_bug(self):
        version = json.loads((self.tmp / "run/report.json").read_text())["mesa"]
        if f"(Mesa {version})" not in self.nircheck("--version").stdout:
            self.skipTest(f"the samples show a bug of Mesa {version}")

    def test_an_output_folder(self):
        merged = self.nircheck("merge", "run", status=1)
        old = {**reporting.timeless(self.tmp / "run"), "nircheck": merged.report["nircheck"]}
        self.assertEqual(reporting.members_of(old, merged.report), old)
        self.assertEqual(reporting.contents(merged.output / "findings"),
                         reporting.contents(self.tmp / "run/findings"))
        self.assertEqual(self.nircheck("baseline", "run", status=0).stdout,
                         (self.tmp / "baseline.txt").read_text())

    def test_shards(self):
        merged = self.nircheck("merge", "shard-1", "shard-2", status=1)
        self.assertEqual(sorted(merged.statuses.values()), ["BadInput", "Fail", "Pass", "Pass"])

    def test_baselines(self):
        self.require_the_bug()
        for baseline in "baseline.txt", "run", "run/failures.csv", "run/results.csv":
            run = self.nircheck("run", "kernels", "--baseline", baseline, "-j", 1, status=0)
            self.assertEqual((run.report["statuses"]["ExpectedFail"], run.report["fixed"]), (2, []))

    def test_reproducers_replay_and_outlive_a_run(self):
        self.require_the_bug()
        for folder in "run", "reduce", "fuzz":
            before = reporting.contents(self.tmp / folder / "findings")
            run = self.nircheck("replay", f"{folder}/{REPRODUCER}", status=1)
            self.assertNotIn("different finding", run.stdout)
            self.nircheck("reduce", f"{folder}/{REPRODUCER}", "--output", folder, status=0)
            self.nircheck("run", "kernels", "--checks", "invalid-ir", "--output", folder, status=2)
            self.assertLessEqual(before.items(),
                                 reporting.contents(self.tmp / folder / "findings").items())

    def test_a_killed_campaign_is_not_resumed(self):
        self.require_pass("nir_opt_uub")
        before = reporting.contents(self.tmp / "fuzz")
        run = self.nircheck("fuzz", "kernels/k.cl", "--entry", "bound", "--sources", "vary",
                            "--passes", "nir_opt_uub", "--runs", 9, "--output", "fuzz", status=2)
        self.assertRegex(run.stderr, "another build.*nircheck merge fuzz/campaign")
        self.assertEqual(reporting.contents(self.tmp / "fuzz"), before)

    def test_a_killed_campaign_is_left_as_it_is_and_gives_its_findings(self):
        before = reporting.contents(self.tmp / "fuzz")
        self.assertEqual(json.loads(before["report.json"])["findings"], [])
        for number, folder in enumerate(["fuzz", "fuzz/campaign"]):
            merged = self.nircheck("merge", folder, "--output", number, status=1)
            [finding] = merged.findings
            self.assertEqual((finding["signature"], finding["check"], finding["cases"]),
                             (SIGNATURE, "miscompile", ["generic/fuzz/1/000001"]))
            self.assertEqual((merged.output / finding["reproducer"]).read_bytes(),
                             before[REPRODUCER])
            self.assertTrue(merged.report["run"]["interrupted"])
            self.assertIn(f"*,Fail,{SIGNATURE}", self.nircheck("baseline", folder, status=0).stdout)
            self.nircheck("merge", folder, "--output", "fuzz", status=2)
        self.assertEqual(reporting.contents(self.tmp / "fuzz"), before)

    def test_a_damaged_log_gives_what_comes_before_the_damage(self):
        log = self.tmp / "fuzz/campaign/log"
        whole, found = log.read_bytes(), set()
        for at in range(0, len(whole), 23):
            for damaged in whole[:at], whole[:at] + b"\xff" + whole[at + 1:]:
                log.write_bytes(damaged)
                found.add(SIGNATURE in self.nircheck("baseline", "fuzz", status=0).stdout)
        self.assertEqual(found, {False, True})


if __name__ == "__main__":
    harness.main()
