# SPDX-License-Identifier: MIT

"""Says what a patch to Mesa breaks or fixes, and which of its lines never ran.

The patch is all that differs between BASE and the working tree, untracked files included. The
passes, rules and drivers that it touches get the bundled corpus, the solver and the fuzzer. A
finding is new only if BASE does not show it on the same input. Nothing is written in the tree.
"""

import argparse
import math
import os
from pathlib import Path

EPILOG = """exit status:
  0  no new finding, and changed code ran
  1  a new finding
  2  no verdict: the patch does not compile, changes no code that nircheck runs,
     or its new code never ran; or --time ran out

example:
  scripts/check-patch --mesa ~/mesa
"""


def positive(text: str) -> float:
    if not 0 < float(text) < math.inf:
        raise ValueError(text)
    return float(text)


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="scripts/check-patch", description=__doc__, epilog=EPILOG,
                                     formatter_class=argparse.RawDescriptionHelpFormatter,
                                     allow_abbrev=False)
    add = parser.add_argument
    add("base", metavar="BASE", nargs="?",
        help="the commit to compare with (default: the merge base with the upstream branch)")
    add("--mesa", metavar="DIR", type=Path,
        help="your Mesa tree (default: the one that you are in, or else the build's)")
    add("--build", metavar="DIR", type=Path,
        help="nircheck's build for that tree (default: one that there is, or else a new one)")
    add("--output", metavar="DIR", type=Path,
        help="for reports and reproducers (default: nircheck-out, or in the build if that would "
             "be in the tree)")
    add("--cpu-time", metavar="SECONDS", type=positive, default=400,
        help="the most CPU time for the search, which ends sooner once all changed lines have run "
             "and it reaches nothing new (default 400)")
    add("--time", metavar="SECONDS", type=positive,
        help="give up the search, with no verdict, after this elapsed time (default: never)")
    add("--seed", metavar="N", type=int, default=1, help="of the fuzzed cases (default 1)")
    add("-j", "--jobs", metavar="N", type=int, default=len(os.sched_getaffinity(0)),
        help="workers (default all cores)")
    add("--record-build", action="store_true", help=argparse.SUPPRESS)
    args = parser.parse_args()
    if args.jobs < 1 or args.seed < 0:
        parser.error("-j takes a number from 1 up, and --seed one from 0 up")
    return args
