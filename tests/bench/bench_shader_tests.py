# SPDX-License-Identifier: MIT
"""On piglit's shader tests, r600-gl compares 70% of changed steps and gives 90% of the colours.

Usage: bench_shader_tests.py [--seed N] [--plain N] [--doubles N] [--colours N] [-j N]
                             [--target NAME:CHIP] [--folder DIR] [PIGLIT]

PIGLIT is a folder from `scripts/fetch-corpus piglit-glsl`. Three samples are drawn from it: tests
without doubles and tests with them, for `run`, and tests that draw a rectangle and probe a colour,
for `exec`. A test that OpenGL does not take on this chip is replaced by the next. The folder keeps
the reports.
"""

import argparse
import collections
import os
import random
import re
import sys
from pathlib import Path

import harness
from mutants import trial

DOUBLES = re.compile(r"^[^#/*\n]*\b(double|dvec\d|dmat\d(x\d)?)[ (]", re.M)
RECTANGLE = re.compile(r"^\s*draw (instanced )?rect.*^\s*(relative )?probe (all |rect )?rgb",
                       re.M | re.S)
NOT_TAKEN = re.compile("it requires|assembly program|SPIR-V|has no shader")


def run_sample(args, name, command, files, count):
    """The reports, and the cases that OpenGL took, of so many of the files."""
    reports, cases, taken = [], [], set()
    while batch := [next(files) for _ in range(count - len(taken))]:
        reports.append(trial.report_of(
            harness.product(), args.folder / f"{name}-{len(reports)}", command, "-j", args.j,
            "--target", args.target, "--root", args.piglit, *batch))
        cases += [case for case in reports[-1]["cases"]
                  if case["status"] != "Skip" or not NOT_TAKEN.search(case["reason"])]
        taken = {case["name"].partition(".shader_test")[0] for case in cases}
    return reports, cases


def print_counts(counts):
    for what, count in counts.most_common():
        print(f"{count:8}  {what}")


def measure_steps(args, name, files, count):
    reports, cases = run_sample(args, name, "run", files, count)
    changed, compared = (sum(case[key] for case in cases) for key in ("changed", "compared"))
    own = sum("own_failure" in case for case in cases)
    print(f"{name}: {len(cases)} cases, {own} failures of nircheck's own, {compared} of {changed} "
          f"changed steps compared ({compared / changed:.1%})")
    print_counts(collections.Counter(case["status"] for case in cases))
    reasons, findings = collections.Counter(), collections.Counter()
    for report in reports:
        reasons.update({row["reason"]: row["steps"] for row in report["not_compared"]})
        findings.update({row["signature"]: len(row["cases"]) for row in report["findings"]})
    print("  cases, by finding:")
    print_counts(findings)
    print("  steps not compared, by reason:")
    print_counts(reasons)
    return not own and compared >= 0.7 * changed


def measure_colours(args, files):
    _, cases = run_sample(args, "colours", "exec", files, args.colours)
    rest = [case for case in cases if case["status"] != "Pass"]
    share = 1 - len(rest) / len(cases)
    print(f"colours: {len(cases) - len(rest)} of {len(cases)} cases are right ({share:.1%})")
    print_counts(collections.Counter(
        f"{case['status']}: {case['reason']}" + f" ({case['name']})" * (case["status"] != "Skip")
        for case in rest))
    return share >= 0.9


def main():
    parser = argparse.ArgumentParser()
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--plain", type=int, default=400)
    parser.add_argument("--doubles", type=int, default=100)
    parser.add_argument("--colours", type=int, default=200)
    parser.add_argument("-j", default="2")
    parser.add_argument("--target", default="r600-gl")
    parser.add_argument("--folder", type=Path,
                        default=Path(os.environ["NIRCHECK_BUILD"]) / "shader-tests")
    parser.add_argument("piglit", nargs="?", type=Path)
    args = parser.parse_args()
    if not args.piglit:
        print("this needs a folder with piglit's shader tests")
        return 77
    paths = sorted(args.piglit.rglob("*.shader_test"))
    args.folder.mkdir(parents=True, exist_ok=True)

    def draw(name, pattern, wanted=True):
        order = random.Random(f"{args.seed} {name}").sample(paths, len(paths))
        yield from (path for path in order
                    if bool(pattern.search(path.read_text(errors="replace"))) == wanted)
        sys.exit(f"{args.piglit} has too few tests for the sample '{name}'")

    met = [measure_steps(args, name, draw(name, DOUBLES, name == "doubles"), count)
           for name, count in (("plain", args.plain), ("doubles", args.doubles)) if count]
    if args.colours:
        met.append(measure_colours(args, draw("colours", RECTANGLE)))
    return 0 if all(met) else 1


if __name__ == "__main__":
    sys.exit(main())
