# SPDX-License-Identifier: MIT
"""Does a program with a mistake in one pass blame that pass, with a finding that the product does
not have? The searches go from the quickest to the slowest, and end at the first such finding."""

import collections
import contextlib
import json
import os
import re
import resource
import shutil
import subprocess
import time
from pathlib import Path

import harness

# So much of the fuzzing comes first, and without corpus shaders, which take seconds to load.
FIRST_SECONDS = 5
MOST_CAMPAIGNS = 4
# A campaign on a machine that is busier than this gets less than its CPU time.
MOST_SLOWDOWN = 20
LEAST_NESTED = 5
# Of the failing cases with a signature that the product has too: those judged after each campaign.
MOST_JUDGED = 24


def cpu_seconds():
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def cpu_seconds_under(pid):
    """Of a process that is running, and of all that it has started."""
    ticks, children = collections.Counter(), collections.defaultdict(list)
    for other in map(int, filter(str.isdigit, os.listdir("/proc"))):
        with contextlib.suppress(OSError):  # it may have ended since
            fields = Path(f"/proc/{other}/stat").read_text().rpartition(")")[2].split()
            ticks[other] = sum(map(int, fields[11:15]))
            children[int(fields[1])].append(other)
    family = [pid]
    for member in family:
        family += children[member]
    return sum(ticks[member] for member in family) / os.sysconf("SC_CLK_TCK")


def run(program, *args):
    return subprocess.run([program, *map(str, args)], stdin=subprocess.DEVNULL,
                          capture_output=True, text=True, errors="replace")


def report_of(program, output, *args):
    shutil.rmtree(output, ignore_errors=True)
    done = run(program, *args, "--output", output)
    if not (output / "report.json").exists():
        raise RuntimeError(f"{program} {args} wrote no report:\n{done.stderr}")
    return json.loads((output / "report.json").read_text())


def reports_from(process, path, seconds):
    """Each report that a campaign writes, up to its last. It is stopped at that CPU time."""
    written, running, stopped = None, True, False
    while running:
        time.sleep(0.4)
        if written and not stopped and cpu_seconds_under(process.pid) >= seconds:
            process.terminate()
            stopped = True
        running = process.poll() is None
        if path.exists() and path.stat().st_mtime_ns != written:
            written = path.stat().st_mtime_ns
            yield json.loads(path.read_text())
    if not written:
        raise RuntimeError(f"{process.args} wrote no report")


def blaming(report, name):
    return [finding for finding in report["findings"] if finding["pass"] == name]


def survey_corpus(folder, targets):
    """For each target and file of the corpus, its seconds and what each pass did to it."""
    rows = []
    for target in targets:
        path = folder / f"corpus-{target}.json"
        if not path.exists():
            found = []
            for file in sorted(path for path in harness.KERNELS.rglob("*") if path.is_file()):
                report = report_of(harness.product(), folder / "out", "run", "-j", 1, "--checks",
                                   "contract", "--target", target, file)
                found.append({"target": target, "file": str(file.relative_to(harness.KERNELS)),
                              "seconds": sum(report["seconds"]["cases"]),
                              "changed": {p["pass"]: p["changed"] for p in report["passes"]
                                          if p["steps"]}})
            path.write_text(json.dumps(found))
        rows += json.loads(path.read_text())
    return rows


class Trial:
    """Each search returns what it has caught the mistake with, or None."""

    def __init__(self, program, name, folder, jobs, seed, callees=(), unmutated=harness.product):
        """`unmutated` gives a program that is compiled as `program`, without the mistake."""
        self.unmutated = unmutated
        self.program, self.name, self.jobs, self.seed = program, name, jobs, seed
        self.folder = Path(folder)
        self.output, self.failures = self.folder / "out", self.folder / "failures"
        self.callees = set(callees) - {name}  # the passes that its file runs as steps
        self.in_doubt = False
        self.known = set()  # signatures that the product has too
        self.cases, self.lines_run, self.lines = 0, set(), set()

    def caught(self, how, finding):
        return {"by": how, "signature": finding["signature"], "case": finding["cases"][0],
                "message": finding["message"]}

    def reference(self, finding):
        """The product would not see an index out of bounds that Mesa itself has."""
        return self.unmutated() if "-fsanitize=bounds" in finding["message"] else harness.product()

    def fuzz(self, seconds, *options):
        """For so much CPU time in each job. A campaign has one reproducer for a signature, so if
        that proves nothing, another campaign starts."""
        end = cpu_seconds() + seconds * int(self.jobs)
        for campaigns_left in reversed(range(MOST_CAMPAIGNS)):
            if (left := end - cpu_seconds()) <= 0:
                break
            self.in_doubt = False
            caught = self.campaign(left, bool(campaigns_left), options)
            if caught or not self.in_doubt:
                return caught
        return None

    def fuzz_command(self, *options):
        return ["fuzz", "-j", self.jobs, "--focus", self.name, "--seed", self.seed, *options]

    def campaign(self, seconds, may_restart, options):
        """Each finding is judged as it comes, while the campaign goes on."""
        self.seed += 1
        judged = set()
        baseline = self.folder / "known.csv"
        baseline.write_text("".join(f"*,Fail,{signature}\n" for signature in self.known))
        shutil.rmtree(self.output, ignore_errors=True)
        shutil.rmtree(self.failures, ignore_errors=True)
        command = [self.program, *self.fuzz_command(
            "--time", MOST_SLOWDOWN * seconds, "--baseline", baseline, "--reduce-time", 0.2,
            *options, "--save-failures", self.failures, "--output", self.output)]
        with subprocess.Popen(list(map(str, command)), stdin=subprocess.DEVNULL,
                              stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as process:
            try:
                for report in reports_from(process, self.output / "report.json", seconds):
                    caught = self.judge(report, judged) or self.judge_nested(report, judged)
                    if caught or (self.in_doubt and may_restart):
                        break
            finally:
                process.terminate()

        self.cases += sum(report["statuses"].values())
        for function in report.get("coverage", []):
            self.lines_run.update(function["ran"])
            self.lines.update(function["ran"] + function["not_run"])
        return caught or self.judge_each_case(report)

    def judge_each_case(self, report):
        """A signature that the product has too may stand for two faults. So, as in check-patch, the
        product is given the failing cases themselves, each signature in turn."""
        findings = {finding["signature"]: finding for finding in blaming(report, self.name)}
        turns, cases = collections.Counter(), []
        for path in sorted(self.failures.glob("*.nir"), reverse=True):
            found = re.search(r"^# signature: (\S+)", path.read_text(errors="replace"), re.M)
            if found and found[1] in findings and not found[1].startswith("hang-"):
                turns[found[1]] += 1
                cases.append((turns[found[1]], path, findings[found[1]]))
        for _, path, finding in sorted(cases, key=lambda case: case[0])[:MOST_JUDGED]:
            if (run(self.reference(finding), "replay", path).returncode == 0 and
                    run(self.program, "replay", path).returncode == 1):
                shutil.copy(path, self.folder / "caught.nir")
                return self.caught("fuzz, case by case", finding)
        return None

    def judge(self, report, judged):
        """Feedback would lead the product to other cases, so it is given the reproducer. If it
        fails on that in another way, even once that is reduced, the finding proves nothing."""
        for finding in blaming(report, self.name):
            if "reproducer" in finding and finding["signature"] not in judged:
                judged.add(finding["signature"])
                path = self.output / finding["reproducer"]
                plain = run(self.reference(finding), "replay", path)
                if "a different finding" in plain.stdout:
                    small = self.folder / "small"
                    shutil.rmtree(small, ignore_errors=True)
                    run(self.program, "reduce", path, "--time", 5, "--output", small)
                    path = small / finding["reproducer"]
                    plain = run(self.reference(finding), "replay", path)
                if plain.returncode == 0 and run(self.program, "replay", path).returncode == 1:
                    return self.caught("fuzz", finding)
                if plain.returncode == 1 and "a different finding" not in plain.stdout:
                    self.known.add(finding["signature"])
                else:
                    self.in_doubt = True
        return None

    def judge_nested(self, report, judged):
        """A step that the pass runs has the mistake in its input already, so the product fails on
        its reproducer too. It counts if it is frequent, and the product's campaign lacks it."""
        for finding in report["findings"]:
            signature = finding["signature"]
            if (finding["pass"] in self.callees and not finding.get("chain") and
                    len(finding["cases"]) >= LEAST_NESTED and signature not in judged):
                judged.add(signature)
                runs = sum(report["statuses"].values())
                plain = report_of(harness.product(), self.folder / "plain", *self.fuzz_command(
                    "--runs", runs, "--no-reduce", "--no-coverage"))
                if all(other["signature"] != signature for other in plain["findings"]):
                    return self.caught("fuzz, in a nested step", finding)
        return None

    def run_files(self, files, *options):
        command = ["run", "-j", self.jobs, "--root", harness.KERNELS, "--timeout", 10, *options]
        for finding in blaming(report_of(self.program, self.output, *command, *files), self.name):
            case = "^" + re.sub(r"[][.+*?(){}|^$\\]", r"\\\g<0>", finding["cases"][0]) + "$"
            plain = report_of(self.reference(finding), self.folder / "plain", *command,
                              "--filter", case, *files)
            if plain["cases"] and all(f["signature"] != finding["signature"]
                                      for f in plain["findings"]):
                return self.caught("corpus", finding)
        return None

    def corpus(self, rows):
        """In batches that double, as most of a short run is its start."""
        for target in dict.fromkeys(row["target"] for row in rows):
            files = [harness.KERNELS / row["file"] for row in
                     sorted(rows, key=lambda row: row["seconds"]) if row["target"] == target]
            size = 8
            while files:
                batch, files, size = files[:size], files[size:], size * 2
                if caught := self.run_files(batch, "--target", target):
                    return caught
        return None

    def search(self, seconds, survey, spent=0):
        """Only the corpus files in which the pass runs; first those that it changes. An earlier
        search has `spent` so many of the seconds."""
        rows = [row for row in survey if self.name in row["changed"]]
        first = min(seconds, FIRST_SECONDS)
        return (self.fuzz(first - spent, "--sources", "generate,vary") or
                self.corpus([row for row in rows if row["changed"][self.name]]) or
                self.fuzz(seconds - max(first, spent)) or
                self.corpus([row for row in rows if not row["changed"][self.name]]))
