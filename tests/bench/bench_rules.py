# SPDX-License-Identifier: MIT
"""How many algebraic rules does `prove` decide, how fast, and how many wrong ones does it refute?

Usage: bench_rules.py [-j N] [--report FOLDER] [table] [mutants]

table    All of Mesa's rules, without the cache and then with it. --report counts an earlier run.
mutants  The rules of mutated_rules.py. A mutant counts if its original is proved at every size. It
         is taken to be wrong unless it is proved too, or can never match.
"""

import argparse
import collections
import json
import os
import re
import subprocess
import sys
import tempfile
from pathlib import Path

import harness

FLOAT_OPCODE = re.compile(r"\([~!]?(f(?!ind_lsb)|[iub]2f|s(lt|ge|eq|ne)\b|b\w*_f|ldexp|cube|"
                          r"(un)?pack_(half|[su]norm))")
LEAST_DECIDED = {"integer and Boolean": 95, "float": 70}
LEAST_REFUTED = 95
MOST_CPU_SECONDS = 2 * 20 * 60


def prove(program, folder, jobs):
    """The cases, and the CPU seconds that they took."""
    before = os.times()
    subprocess.run([program, "prove", "-j", jobs, "--output", folder / "out"], check=False,
                   env={**os.environ, "NIRCHECK_CACHE": str(folder / "cache")},
                   stdout=subprocess.DEVNULL)
    seconds = sum(os.times()[2:4]) - sum(before[2:4])
    return read_cases(folder / "out"), seconds


def read_cases(folder):
    return json.loads((folder / "report.json").read_text())["cases"]


def count_table(cases):
    met = True
    for kind, least in LEAST_DECIDED.items():
        chosen = [case for case in cases if case["status"] != "Skip" and
                  bool(FLOAT_OPCODE.search(case["name"])) == (kind == "float")]
        counts = collections.Counter(case["status"] for case in chosen)
        counts["Fail"] += counts["ExpectedFail"]
        share = 100 * (counts["Pass"] + counts["Fail"]) / len(chosen)
        print(f"{kind}: {counts['Pass']} proved, {counts['Fail']} refuted, {counts['Warn']} "
              f"unknown: {share:.1f}% of {len(chosen)} decided")
        reasons = collections.Counter(case["reason"] for case in chosen if case["reason"])
        for reason, count in reasons.most_common():
            print(f"{count:8}  {reason}")
        met &= share >= least
    return met


def table(args, folder):
    if args.report:
        return count_table(read_cases(args.report))
    cases, seconds = prove(harness.product(), folder, args.j)
    _, cached = prove(harness.product(), folder, args.j)
    print(f"{seconds:.0f} CPU s, and {cached:.1f} with the cache")
    return count_table(cases) and seconds <= MOST_CPU_SECONDS


def mutants(args, folder):
    program = Path(os.environ["NIRCHECK_BUILD"]) / "tests" / "nircheck-mutated-rules"
    passes = collections.defaultdict(list)
    for case in prove(program, folder, args.j)[0]:
        passes[case["name"].split("/")[0]].append(case)

    totals = collections.Counter()
    for name, cases in passes.items():
        kind, number = name.rsplit("_", 1)
        of_original = {case["status"] for case in passes[f"original_{number}"]}
        if kind == "original" or of_original != {"Pass"}:
            continue
        statuses = {case["status"] for case in cases}
        outcome = "refuted" if "Fail" in statuses else "missed" if "Warn" in statuses else "right"
        totals.update([outcome, (kind, outcome)])
        if outcome != "refuted":
            case = max(cases, key=lambda case: case["status"] == "Warn")
            print(f"{outcome}: {case['name']}  {case['reason']}")
    for key in sorted(key for key in totals if isinstance(key, tuple)):
        print(f"{totals[key]:4}  {key[0]}: {key[1]}")
    wrong = totals["refuted"] + totals["missed"]
    print(f"refuted {totals['refuted']} of {wrong} wrong mutants; {totals['right']} more are right")
    return 100 * totals["refuted"] >= LEAST_REFUTED * wrong


def main():
    parser = argparse.ArgumentParser()
    parser.add_argument("-j", default="2")
    parser.add_argument("--report", type=Path)
    parser.add_argument("parts", nargs="*")
    args = parser.parse_args()

    met = True
    for part in (table, mutants):
        if part.__name__ in args.parts or not args.parts:
            with tempfile.TemporaryDirectory() as folder:
                met &= part(args, Path(folder))
    return not met


if __name__ == "__main__":
    sys.exit(main())
