# SPDX-License-Identifier: MIT
"""Ten times the cases: at most 11 times the CPU time, and 2 KB a case in the main process.

Usage: bench_scale.py [CASES]. Each case is a file of its own, which is the worst for memory.
"""

import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import harness

SHADER = "%a = load_const (8)\n64 %p = load_const (0x1000)\n@store_global (%a, %p)\n"


def peak_bytes(pid):
    for line in Path(f"/proc/{pid}/status").read_text().splitlines():
        if line.startswith("VmHWM:"):
            return int(line.split()[1]) * 1024
    return 0


def measure(count):
    """The CPU seconds of all processes, and the main one's peak memory."""
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        for i in range(count):
            path = folder / "in" / f"theme-{i // 500}" / f"generated-kernel-{i}.nir"
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(SHADER)

        process = subprocess.Popen([harness.product(), "run", "in", "--passes", "nir_opt_dce",
                                    "--checks", "invalid-ir", "-j", "1"],
                                   cwd=folder, stdout=subprocess.DEVNULL)
        peak = 0
        while not (ended := os.wait4(process.pid, os.WNOHANG))[0]:
            peak = max(peak, peak_bytes(process.pid))
            time.sleep(0.01)
        process.returncode = os.waitstatus_to_exitcode(ended[1])
        if process.returncode:
            sys.exit(f"nircheck exited with {process.returncode}")
        return ended[2].ru_utime + ended[2].ru_stime, peak


def main():
    count = int(sys.argv[1]) if sys.argv[1:] else 50000
    # The machine's speed drifts, so the small run is made on both sides of the large one.
    few = [measure(count // 10) for _ in range(5)]
    seconds, size = measure(count)
    few += [measure(count // 10) for _ in range(5)]
    few_seconds, few_bytes = map(statistics.mean, zip(*few, strict=True))
    ratio, growth = seconds / few_seconds, (size - few_bytes) / (count - count // 10)
    print(f"{count // 10} cases: {few_seconds:.1f} s, {few_bytes / 1e6:.1f} MB")
    print(f"{count} cases: {seconds:.1f} s, {size / 1e6:.1f} MB")
    print(f"{ratio:.1f} times the time (at most 11), {growth:.0f} bytes a case (at most 2048)")
    return ratio > 11 or growth > 2048


if __name__ == "__main__":
    sys.exit(main())
