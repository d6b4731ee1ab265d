# SPDX-License-Identifier: MIT
"""For each bug in tests/past-bugs/: does the corpus find it, and how soon does the fuzzer?

Usage: bench_recall.py [--time SECONDS] [--runs N] [--seed N] [-j N] [--no-corpus] [BUG...]

The fuzzer is told the target and nothing else, and mutates no corpus kernel, so it cannot lean on
one that was written for the bug. A finding counts if it blames the script's pass, and unmodified
Mesa does not give it in the same runs. At least 11 in 14 must be found.
"""

import argparse
import json
import subprocess
import sys
import tempfile
from pathlib import Path

import harness
from mutants import trial

SCRIPTS = harness.ROOT / "tests" / "past-bugs"


def report_of(program, folder, *args):
    with tempfile.TemporaryDirectory(dir=folder) as output:
        subprocess.run([program, *map(str, args), "--output", output], capture_output=True)
        return json.loads((Path(output) / "report.json").read_text())


def blaming(report, name):
    return {f["signature"]: f for f in report["findings"] if f["pass"] == name}


def in_corpus(bug, name, options, folder):
    found = blaming(report_of(harness.with_bug(bug), folder, "run", *options), name)
    return bool(found.keys() - blaming(report_of(harness.product(), folder, "run", *options), name))


def run_number(case):
    return int(case.rsplit("/", 1)[1])


def by_fuzzing(bug, name, options, args, folder):
    """The check, the run and the CPU seconds up to the first finding of the bug; or None."""
    fuzz = ["fuzz", *options, "--sources", "generate,vary", "--seed", args.seed, "--no-reduce"]
    baseline = folder / f"{bug}.csv"
    known = set()
    while True:
        baseline.write_text("".join(f"*,Fail,{signature}\n" for signature in known))
        start = trial.cpu_seconds()
        report = report_of(harness.with_bug(bug), folder, *fuzz, "--time", args.time,
                           "--runs", args.runs,
                           "--until", f"-{name}-", "--baseline", baseline)
        seconds = trial.cpu_seconds() - start
        found = {s: f for s, f in blaming(report, name).items() if s not in known}
        if not found:
            return None

        last = max(min(map(run_number, finding["cases"])) for finding in found.values())
        unmodified = report_of(harness.product(), folder, *fuzz, "--runs", last + 1)
        known |= blaming(unmodified, name).keys()
        for signature in found.keys() - known:
            return found[signature]["check"], last, seconds


def main():
    parser = argparse.ArgumentParser()
    parser.add_argument("--time", type=float, default=300)
    parser.add_argument("--runs", default="1000000000")
    parser.add_argument("--seed", default="1")
    parser.add_argument("-j", default="2")
    parser.add_argument("--no-corpus", action="store_true")
    parser.add_argument("bugs", nargs="*")
    args = parser.parse_args()

    bugs = args.bugs or sorted(script.stem for script in SCRIPTS.glob("*.sed"))
    fuzzed = missed_by_corpus = 0
    for bug in bugs:
        header = harness.bug_header(SCRIPTS / f"{bug}.sed")
        options = ["-j", args.j, "--target", "r600" if "/r600/" in header["file"] else "generic"]
        with tempfile.TemporaryDirectory() as folder:
            corpus = args.no_corpus or in_corpus(bug, header["pass"], options, Path(folder))
            hit = by_fuzzing(bug, header["pass"], options, args, Path(folder))
        missed_by_corpus += not corpus
        fuzzed += bool(hit)
        print(f"{bug:36}", "" if args.no_corpus else f"corpus: {'yes' if corpus else 'no ':3} ",
              "fuzz: {}, run {}, {:.0f} CPU s".format(*hit) if hit else "fuzz: no", flush=True)
    print(f"the fuzzer found {fuzzed} of {len(bugs)}")
    return missed_by_corpus > 0 or fuzzed * 14 < len(bugs) * 11


if __name__ == "__main__":
    sys.exit(main())
