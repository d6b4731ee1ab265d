# SPDX-License-Identifier: MIT
"""For each bug in tests/graphics-bugs/: how soon does `fuzz --focus` find it without the corpus?

Usage: bench_graphics_recall.py [--time SECONDS] [--runs N] [--seed N] [-j N] [BUG...]

The fuzzer is told the script's pass and nothing else. It goes without edge coverage, which would
compile the pass from Mesa's unmodified source. A finding counts as in bench_recall.py. At least 11
in 15 must be found.
"""

import argparse
import sys
import tempfile
from pathlib import Path

import harness
from bench_recall import by_fuzzing

SCRIPTS = harness.ROOT / "tests" / "graphics-bugs"


def main():
    parser = argparse.ArgumentParser()
    parser.add_argument("--time", type=float, default=60)
    parser.add_argument("--runs", default="1000000000")
    parser.add_argument("--seed", default="1")
    parser.add_argument("-j", default="2")
    parser.add_argument("bugs", nargs="*")
    args = parser.parse_args()

    bugs = args.bugs or sorted(script.stem for script in SCRIPTS.glob("*.sed"))
    found = 0
    for bug in bugs:
        name = harness.bug_header(SCRIPTS / f"{bug}.sed")["pass"]
        options = ["-j", args.j, "--target", "generic", "--focus", name, "--no-coverage"]
        with tempfile.TemporaryDirectory() as folder:
            hit = by_fuzzing(bug, name, options, args, Path(folder))
        found += bool(hit)
        print(f"{bug:32}", "{}, run {}, {:.0f} CPU s".format(*hit) if hit else "no", flush=True)
    print(f"the fuzzer found {found} of {len(bugs)}")
    return found * 15 < len(bugs) * 11


if __name__ == "__main__":
    sys.exit(main())
