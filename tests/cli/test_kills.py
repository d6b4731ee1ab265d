# SPDX-License-Identifier: MIT
"""`run`, `reduce` and `fuzz` are killed at random moments, alone and two at once in one folder.

The seed chooses the commands, the signals and how far into a command each comes. What is asserted
holds wherever a kill lands. NIRCHECK_KILL_SEEDS=N tries N seeds.
"""

import json
import os
import random
import signal
import subprocess
import time
import xml.etree.ElementTree as ET

import harness
import reporting

PASSES = ["--passes", "assert_no_and,break_xor", "--checks", "invalid-ir", "-j", 1]
COMMANDS = {
    "run": ["run", "in", *PASSES, "--reduce"],
    "reduce": ["reduce", harness.DATA / "reducer" / "tangle.cl", "--passes", "break_xor",
               "--checks", "invalid-ir"],
    "fuzz": ["fuzz", "--sources", "generate", *PASSES, "--runs", 100],
}
FILES = ["issue.md", "repro.nir", "repro.spvasm", "test.cpp"]
ROUNDS = 18


class Kills(reporting.TestCase):
    def faulty(self, *args, status=None):
        return self.nircheck(*args, program=harness.faulty(), status=status)

    def uninterrupted(self):
        self.whole, self.seconds = {}, {}
        for name, command in COMMANDS.items():
            start = time.monotonic()
            self.whole[name] = self.faulty(*command, "--output", f"whole-{name}",
                                           status=int(name != "reduce"))
            self.seconds[name] = time.monotonic() - start

    def kill_some(self, rng, folder):
        names = rng.choices(list(COMMANDS), k=rng.choice([1, 2]))
        processes = [subprocess.Popen(
            self.command(*COMMANDS[name], "--output", folder, program=harness.faulty()),
            cwd=self.tmp, start_new_session=True, stdout=subprocess.DEVNULL,
            stderr=subprocess.PIPE, text=True) for name in names]
        for name, process in zip(names, processes):
            time.sleep(rng.uniform(0, 1.1) * self.seconds[name])
            rng.choice([os.kill, os.killpg])(
                process.pid, rng.choice([signal.SIGKILL, signal.SIGKILL, signal.SIGINT]))
        for process in processes:
            said = process.communicate()[1]
            if process.returncode == 2:
                self.assertIn("another nircheck is using", said)
            else:
                self.assertIn(process.returncode, (0, 1, 130, -signal.SIGKILL, -signal.SIGINT))

    def check_reports(self, folder):
        if (folder / "junit.xml").exists():
            ET.parse(folder / "junit.xml")
        if (folder / "index.html").exists():
            self.assertTrue((folder / "index.html").read_text().endswith("</html>\n"))
        for path in folder.glob("*.csv"):
            self.assertIn(path.read_text()[-1:], ("", "\n"))
        if (folder / "report.json").exists():
            for finding in json.loads((folder / "report.json").read_text())["findings"]:
                self.assertTrue((folder / finding.get("reproducer", "")).exists(), finding)
            self.faulty("baseline", folder, status=0)

    def check_findings(self, folder, kept, replayed):
        """Adds to `kept` the files that may never change again."""
        files = {name: data for name, data in reporting.contents(folder).items()
                 if name.startswith("findings/") and "/.unfinished/" not in name}
        self.assertEqual({name: files.get(name) for name in kept}, kept)
        for name, data in files.items():
            if not (folder / name).with_name(".unfinished").exists():
                kept[name] = data
            if name.endswith("/repro.nir") and data not in replayed:
                self.assertNotIn("different", self.faulty("replay", folder / name, status=1).stdout)
                replayed.add(data)
        return {name.split("/")[1] for name in files}

    def check_resuming(self, folder):
        for unfinished in sorted(folder.glob("findings/**/.unfinished")):
            reproducer = unfinished.with_name("repro.nir")
            if reproducer.exists() and "/fuzz/" not in reproducer.read_text():
                run = self.faulty("reduce", reproducer, "--output", folder, status=0)
                resumed = self.tmp / run.stdout.split("nircheck replay ")[-1].strip()
                self.assertLessEqual(set(FILES), set(os.listdir(resumed.parent)), run)

        for name, whole in self.whole.items():
            run = self.faulty(*COMMANDS[name], "--output", folder, status=whole.status)
            found = {finding["signature"]: finding for finding in run.findings}
            for finding in whole.findings:
                self.assertEqual((folder / found[finding["signature"]]["reproducer"]).read_text(),
                                 (whole.output / finding["reproducer"]).read_text())
            if name != "reduce":
                self.assertEqual(run.cases, whole.cases)
        self.assertFalse((folder / "campaign").exists())

    def test_no_result_is_lost_or_torn(self):
        self.uninterrupted()
        for seed in range(int(os.environ.get("NIRCHECK_KILL_SEEDS", 1))):
            rng, folder = random.Random(seed), self.tmp / f"out-{seed}"
            folder.mkdir()
            kept, replayed, signatures, had_report = {}, set(), set(), False
            for _ in range(ROUNDS):
                self.kill_some(rng, folder)
                self.check_reports(folder)
                self.assertGreaterEqual((folder / "report.json").exists(), had_report)
                had_report = (folder / "report.json").exists()
                now = self.check_findings(folder, kept, replayed)
                self.assertLessEqual(signatures, now)
                signatures = now

                reproducers = sorted(folder.glob("findings/**/repro.nir"))
                if rng.random() < 0.25 and reproducers:
                    edited = random.Random(seed).choice(reproducers)
                    edited.write_text(edited.read_text() + "# mine\n")
                    kept[str(edited.relative_to(folder))] = edited.read_bytes()

            self.check_resuming(folder)
            self.check_findings(folder, kept, replayed)


if __name__ == "__main__":
    harness.main()
