# SPDX-License-Identifier: MIT
"""`reduce` against C-Vise, on the r600 failure in GEGL's bilateral-filter-fast.cl.

Usage: bench_reduce.py GEGL_DIR, a folder from `scripts/fetch-corpus gegl`. It needs cvise, and
takes some minutes. C-Vise gets two jobs, and a test that is as cheap as nircheck can make it.
"""

import os
import re
import resource
import shlex
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import harness

KERNEL = "bilateral-filter-fast.cl"
SKIPPED = 77


def timed(command, folder):
    """What the command printed, its CPU time and its elapsed time."""
    def used():
        usage = resource.getrusage(resource.RUSAGE_CHILDREN)
        return usage.ru_utime + usage.ru_stime

    cpu, start = used(), time.monotonic()
    # A cache of its own, so that each command pays for compiling the kernel.
    cache = tempfile.mkdtemp(dir=folder)
    output = subprocess.run(list(map(str, command)), cwd=folder, check=True, text=True,
                            env={**os.environ, "NIRCHECK_CACHE": cache}, stdout=subprocess.PIPE,
                            stderr=subprocess.DEVNULL).stdout
    return output, used() - cpu, time.monotonic() - start


def main(kernel, folder):
    shutil.copy(kernel, folder)
    options = ["--target", "r600", "--checks", "invalid-ir", KERNEL]
    reduce = [harness.product(), "reduce", *options]
    nir, *nir_times = timed([*reduce, "--nir-only"], folder)
    both, *both_times = timed(reduce, folder)
    size = int(re.search(r"reduced from \d+ instructions to (\d+)", nir)[1])
    print(*re.findall(r"reduced .*? to \d+", both), sep="\n")
    print("NIR: {:.2f} s of CPU, {:.2f} s elapsed".format(*nir_times))
    print("NIR and SPIR-V: {:.2f} s of CPU, {:.2f} s elapsed".format(*both_times), flush=True)

    signature = re.search(r"signature: (\S+)", nir)[1]
    run = shlex.join([str(harness.product()), "run", "-j", "1", *options])
    test = folder / "test.sh"
    test.write_text(f"#!/bin/sh\n{run} >/dev/null 2>&1\n"
                    f"grep -qF {signature} nircheck-out/report.json\n")
    test.chmod(0o755)
    _, *peer_times = timed(["cvise", "-n", 2, test, KERNEL], folder)
    lines = len((folder / KERNEL).read_text().splitlines())
    print("C-Vise: {:.0f} s of CPU, {:.0f} s elapsed,".format(*peer_times), f"{lines} lines left")

    met = size <= 8
    for what, times, target in ("NIR", nir_times, 100), ("NIR and SPIR-V", both_times, 10):
        cpu, elapsed = (peer / ours for peer, ours in zip(peer_times, times))
        print(f"{what}: {cpu:.0f} times as fast by CPU time, {elapsed:.0f} by elapsed time "
              f"(target {target})")
        met &= min(cpu, elapsed) >= target
    return 0 if met else 1


if __name__ == "__main__":
    found = sorted(Path(sys.argv[1]).rglob(KERNEL)) if len(sys.argv) > 1 else []
    if not found or not shutil.which("cvise"):
        print(__doc__)
        sys.exit(SKIPPED)
    with tempfile.TemporaryDirectory(prefix="nircheck-bench-") as scratch:
        sys.exit(main(found[0], Path(scratch)))
