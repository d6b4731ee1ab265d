# SPDX-License-Identifier: MIT
"""Is each mistake in tests/planted-bugs/ found without its trigger, within two minutes?

Usage: bench_planted.py [--time SECONDS] [--seed N] [-j N] [--no-corpus] [BUG...]

The bundled corpus runs first, on the generic target and with the script's options. Then
`fuzz --focus` has the rest of the time. A finding counts if it blames the script's pass, and
unmodified Mesa does not give it. The algebraic rule is left out: nothing makes up its constants.
"""

import argparse
import shlex
import sys
import tempfile
import time

import harness
from mutants import trial

SCRIPTS = harness.ROOT / "tests" / "planted-bugs"
NEEDS_ITS_TRIGGER = {"rule-forgets-wrap"}


def search(bug, args, folder):
    header = harness.bug_header(SCRIPTS / f"{bug}.sed")
    attempt = trial.Trial(harness.with_bug(bug), header["pass"], folder, args.j, args.seed * 1000)
    deadline = time.monotonic() + args.time
    options = shlex.split(header.get("options", ""))
    return (not args.no_corpus and attempt.run_files([harness.KERNELS], *options) or
            attempt.fuzz(deadline - time.monotonic()))


def main():
    parser = argparse.ArgumentParser()
    parser.add_argument("--time", type=float, default=120)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("-j", default="2")
    parser.add_argument("--no-corpus", action="store_true")
    parser.add_argument("bugs", nargs="*")
    args = parser.parse_args()

    bugs = args.bugs or sorted({path.stem for path in SCRIPTS.glob("*.sed")} - NEEDS_ITS_TRIGGER)
    found = 0
    for bug in bugs:
        start, cpu = time.monotonic(), trial.cpu_seconds()
        with tempfile.TemporaryDirectory() as folder:
            caught = search(bug, args, folder)
        found += bool(caught)
        cpu = trial.cpu_seconds() - cpu
        print(f"{bug:30} {time.monotonic() - start:4.0f} s, {cpu:4.0f} CPU s ",
              "{by}: {signature}".format(**caught) if caught else "not found", flush=True)
    print(f"found {found} of {len(bugs)}")
    return found < len(bugs)


if __name__ == "__main__":
    sys.exit(main())
