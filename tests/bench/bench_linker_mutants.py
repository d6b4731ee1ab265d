# SPDX-License-Identifier: MIT
"""Of mechanical mistakes in the passes of GL's linker, how many are blamed on their step?

Usage: bench_linker_mutants.py [--seed N] [--count N] [-j N] [--folder DIR] [--list]
                               [--only MUTANT] [PATH...]

The paths are shader tests; by default, our own. A pass is drawn from those that change one of their
shaders, and then one of its edits. The folder keeps each mutant's diff, to judge the survivors by.
One that makes the linker refuse a program is caught only if its test says `link success`; the
tests in refused/ are for those that make it accept one.
"""

import argparse
import os
import sys
from pathlib import Path

import harness
from mutants import drivers, trial
from mutants.sample import relink


def main():
    build = relink.Build(Path(os.environ["NIRCHECK_BUILD"]).absolute(), harness.product())
    parser = argparse.ArgumentParser()
    drivers.add_arguments(parser, 5, build.folder / "linker-mutants")
    parser.add_argument("paths", nargs="*", default=[harness.KERNELS / "opengl"])
    args = parser.parse_args()
    if not drivers.has_target(build, "r600-gl"):
        print("this build has no r600-gl target")
        return 77
    folder = args.folder = args.folder.resolve()
    folder.mkdir(parents=True, exist_ok=True)

    def report_of(program):
        return trial.report_of(program, folder / "out", "run", "-j", args.j, "--target", "r600-gl",
                               "--timeout", 10, *args.paths)

    plain = report_of(build.program)
    known = {finding["signature"] for finding in plain["findings"]}
    mutants = drivers.draw(build, r"/src/compiler/glsl/gl_nir_",
                           {row["pass"] for row in plain["passes"] if row["changed"]}, args.seed)

    def search(mutant, program):
        report = report_of(program)
        new = [finding for finding in report["findings"] if finding["signature"] not in known]
        right = [finding for finding in new if finding["pass"] == mutant.name]
        refused = report["statuses"].get("Skip", 0) > plain["statuses"].get("Skip", 0)
        return ("caught" if right else "misplaced" if new else "no link" if refused else "survived",
                " ".join(finding["signature"] for finding in (right or new)[:2]))

    drivers.measure(build, mutants, search, args)
    return 0


if __name__ == "__main__":
    sys.exit(main())
