# SPDX-License-Identifier: MIT
"""A Fossilize archive that is fifty times as large takes at most a tenth more memory.

Usage: bench_archive_memory.py [PIPELINES]. Each has a module of its own, padded to half a megabyte.
The memory is the most that any one process holds. bench_scale.py has the cost of very many cases.
"""

import random
import struct
import subprocess
import sys
import tempfile
from pathlib import Path

import fossilize as foz
import harness

SOURCE = "layout(binding = 0) buffer Data { uint data; }; void main() { data++; }"
OP_SOURCE, OP_SOURCE_EXTENSION = 3, 4
STRING_WORDS = 0xf000
# A process starts with the peak of the one that made it, so a small one stands between.
LAUNCHER = """
import os, sys
_, status, usage = os.wait4(os.posix_spawn(sys.argv[1], sys.argv[1:], os.environ), 0)
print(usage.ru_maxrss, usage.ru_utime + usage.ru_stime)
sys.exit(os.waitstatus_to_exitcode(status))
"""


def padded(code, strings):
    at = 20
    while (word := struct.unpack_from("<I", code, at)[0]) & 0xffff != OP_SOURCE:
        at += 4 * (word >> 16)
    text = random.Random(1).randbytes(2 * STRING_WORDS - 2).hex().encode() + bytes(4)
    string = struct.pack("<I", (STRING_WORDS + 1) << 16 | OP_SOURCE_EXTENSION) + text
    return code[:at] + string * strings + code[at:]


def measure(count, code):
    """The archive's size, the peak memory and the CPU seconds."""
    module = foz.module(0, code, deflate=False)
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "large.foz"
        with path.open("wb") as file:
            file.write(foz.archive(foz.layout(1, foz.binding(0, 7))))
            for i in range(2, count + 2):
                payload = module[foz.HEADER_SIZE:].replace(foz.name(0).encode(),
                                                           foz.name(i).encode(), 1)
                file.write(foz.raw_entry(4, i, payload, deflate=False))
                file.write(foz.compute(i, 1, foz.stage("comp", i)))

        run = subprocess.run([sys.executable, "-S", "-c", LAUNCHER, harness.product(), "run", path,
                              "--passes", "nir_opt_dce", "--checks", "invalid-ir", "-j", "1"],
                             cwd=folder, stdout=subprocess.PIPE, text=True, check=True)
        peak, seconds = run.stdout.splitlines()[-1].split()
        return path.stat().st_size, int(peak) * 1024, float(seconds)


def main():
    most = int(sys.argv[1]) if sys.argv[1:] else 1000
    code = padded(foz.compile_glsl("comp", SOURCE), 2)
    peaks = []
    for count in max(most // 50, 1), most:
        size, peak, seconds = measure(count, code)
        print(f"{count} pipelines in {size / 1e6:.1f} MB: {peak / 1e6:.1f} MB, {seconds:.1f} s")
        peaks.append(peak)
    print(f"{peaks[1] / peaks[0]:.2f} times the memory")
    return peaks[1] > 1.1 * peaks[0]


if __name__ == "__main__":
    sys.exit(main())
