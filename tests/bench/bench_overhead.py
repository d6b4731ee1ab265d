# SPDX-License-Identifier: MIT
"""What the checks cost on r600, against the same pipeline with only Mesa's own validation.

Usage: bench_overhead.py [PIGLIT_DIR]. It takes every 12th file of a folder from
`scripts/fetch-corpus piglit`, or else our own corpus. Times are CPU times with a warm cache, and
each figure is a median.
"""

import json
import os
import resource
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import harness

# With the target and the number of rounds. The first leaves little room for noise.
CHECKS = [("invalid-ir,alignment", 1.2, 41), ("invalid-ir,alignment,miscompile,memory", 4, 7),
          ("all", 6, 7)]


def seconds(*command):
    """CPU time and elapsed time."""
    def used():
        usage = resource.getrusage(resource.RUSAGE_CHILDREN)
        return usage.ru_utime + usage.ru_stime

    cpu, start = used(), time.monotonic()
    subprocess.run(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    return used() - cpu, time.monotonic() - start


def read_afresh(program):
    """A program's page faults cost up to thrice as much, by how the linker's writes were cached."""
    with open(program, "rb") as file:
        os.fsync(file.fileno())
        os.posix_fadvise(file.fileno(), 0, 0, os.POSIX_FADV_DONTNEED)
        file.read()


def verdict(what, value, limit, at_least=False):
    met = value >= limit if at_least else value <= limit
    print(f"{what}: {value:.2f} (target {limit}){'' if met else '  MISSED'}", flush=True)
    return met


def main(output):
    piglit = Path(sys.argv[1]) if len(sys.argv) > 1 else None
    files = sorted((piglit or harness.KERNELS).rglob("*.cl"))[::12 if piglit else 1]
    run = [harness.product(), "run", "--target", "r600", "--output", output]
    for program in harness.product(), os.environ["NIRCHECK_PLAIN"]:
        read_afresh(program)
    seconds(*run, *files, "--passes", "", "--checks", "invalid-ir")
    plain = [os.environ["NIRCHECK_PLAIN"], "r600", *files]
    seconds(*plain)

    # The machine's speed drifts, so each run is held against the baselines before and after it.
    met, bases = [], [seconds(*plain)[0]]
    for checks, limit, rounds in CHECKS:
        ratios = []
        for _ in range(rounds):
            cpu = seconds(*run, *files, "-j1", "--checks", checks)[0]
            bases.append(seconds(*plain)[0])
            ratios.append(cpu / statistics.mean(bases[-2:]))
        cases = json.loads((Path(output) / "report.json").read_text())["cases"]
        share = sum(c["compared"] for c in cases) / sum(c["changed"] for c in cases)
        low, median, high = statistics.quantiles(ratios)
        met.append(verdict(f"--checks {checks} ({share:.1%} compared; quartiles {low:.2f} and "
                           f"{high:.2f})", median, limit))
    print(f"baseline: {1000 * statistics.median(bases) / len(cases):.1f} ms for each of "
          f"{len(cases)} cases")

    speedups = [seconds(*run, *files, "-j1")[1] / seconds(*run, *files, "-j2")[1] for _ in range(3)]
    met.append(verdict("two workers against one", statistics.median(speedups), 1.8, at_least=True))

    small = harness.KERNELS / "io" / "fill.cl"
    times = [seconds(*run, small)[1] for _ in range(11)]
    met.append(verdict("one small kernel, in ms", 1000 * statistics.median(times), 50))
    return 0 if all(met) else 1


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        sys.exit(main(folder))
