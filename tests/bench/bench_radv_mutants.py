# SPDX-License-Identifier: MIT
"""Of mechanical mistakes in AMD's NIR passes, how many are blamed on their step?

Usage: bench_radv_mutants.py [--seed N] [--count N] [--time SECONDS] [-j N] [--folder DIR] [--list]
                             [--only MUTANT]

A pass is drawn from those that change a bundled Vulkan shader on a chip of any of six generations,
and then one of its edits. The mutant gets those shaders on the chips where the pass has work, and
then so much CPU time of `fuzz --focus`. The folder keeps each mutant's diff, to judge the survivors
by; --list only writes those. --only leaves out the rest of the sample.
"""

import argparse
import functools
import json
import os
import sys
from pathlib import Path

import harness
from mutants import drivers, trial
from mutants.sample import relink

TARGETS = [f"radv:{chip}" for chip in ("navi21", "vega10", "gfx1201", "polaris10", "navi31-wave32",
                                       "navi10", "vega10-static", "navi21-static",
                                       "rembrandt-dynamic")]
THEMES = [harness.KERNELS / theme for theme in ("amd", "vulkan", "graphics")]


class RadvTrial(trial.Trial):
    def __init__(self, targets, *args):
        super().__init__(*args)
        self.targets = targets

    def fuzz_command(self, *options):
        return super().fuzz_command(*(f"--target={target}" for target in self.targets), *options)


def run_theme(program, target, theme, args):
    return trial.report_of(program, args.folder / "out", "run", "-j", args.j, "--target", target,
                           "--timeout", 10, "--root", harness.KERNELS, theme)


def survey(program, args):
    """For each target and theme, the passes that change a shader, and the findings' signatures."""
    path = args.folder / "survey.json"
    if not path.exists() or path.stat().st_mtime < program.stat().st_mtime:
        rows = []
        for theme in THEMES:
            for target in TARGETS:
                report = run_theme(program, target, theme, args)
                rows.append([target, str(theme),
                             [row["pass"] for row in report["passes"] if row["changed"]],
                             [finding["signature"] for finding in report["findings"]]])
        path.write_text(json.dumps(rows))
    return json.loads(path.read_text())


def search(build, rows, args, mutant, program):
    """Returns the outcome, and a signature that shows it."""
    rows = [row for row in rows if mutant.name in row[2]]
    elsewhere = []
    for target, theme, _, known in rows:
        for finding in run_theme(program, target, theme, args)["findings"]:
            if finding["signature"] in known:
                continue
            if finding["pass"] == mutant.name:
                return "caught", finding["signature"]
            elsewhere.append(finding["signature"])
    if elsewhere:
        return "misplaced", elsewhere[0]

    relink.write_table(build, [args.folder / "kept.o"], mutant.name, program,
                       program.with_suffix(".blocks"))
    attempt = RadvTrial(sorted({row[0] for row in rows}), program, mutant.name, args.folder, args.j,
                        args.seed * 1000)
    caught = attempt.fuzz(args.time, "--sources", "generate")
    if caught:
        return "caught", f"{caught['signature']}, by fuzzing"
    never_ran = mutant.line in attempt.lines - attempt.lines_run
    return "survived", "no fuzzed case ran its line" if never_ran else ""


def main():
    build = relink.Build(Path(os.environ["NIRCHECK_BUILD"]).absolute(), harness.product())
    parser = argparse.ArgumentParser()
    drivers.add_arguments(parser, 10, build.folder / "radv-mutants")
    parser.add_argument("--time", type=float, default=30)
    args = parser.parse_args()
    if not drivers.has_target(build, "radv"):
        print("this build has no radv target")
        return 77
    args.folder = args.folder.resolve()
    args.folder.mkdir(parents=True, exist_ok=True)

    rows = survey(build.program, args)
    mutants = drivers.draw(build, r"/src/amd/(common|vulkan)/nir/",
                           {name for row in rows for name in row[2]}, args.seed)
    drivers.measure(build, mutants, functools.partial(search, build, rows, args), args)
    return 0


if __name__ == "__main__":
    sys.exit(main())
