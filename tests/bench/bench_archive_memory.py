# SPDX-License-Identifier: MIT
"""A Fossilize archive whose modules are a thousand times as large takes at most 8 MB more memory.

Usage: bench_archive_memory.py [PIPELINES]. Each has a module of its own, padded with debug strings.
The memory is the most that any one process holds. bench_scale.py has the cost of more cases.
"""

import os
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

        process = subprocess.Popen([harness.product(), "run", path, "--passes", "nir_opt_dce",
                                    "--checks", "invalid-ir", "-j", "1"],
                                   cwd=folder, stdout=subprocess.DEVNULL)
        _, status, usage = os.wait4(process.pid, 0)
        process.returncode = os.waitstatus_to_exitcode(status)
        if process.returncode:
            sys.exit(f"nircheck exited with {process.returncode}")
        return path.stat().st_size, usage.ru_maxrss * 1024, usage.ru_utime + usage.ru_stime


def main():
    count = int(sys.argv[1]) if sys.argv[1:] else 1000
    code = foz.compile_glsl("comp", SOURCE)
    results = [measure(count, padded(code, strings)) for strings in (0, 2)]
    for size, peak, seconds in results:
        print(f"{count} pipelines in {size / 1e6:.1f} MB: {peak / 1e6:.1f} MB, {seconds:.1f} s")
    return results[1][1] - results[0][1] > 8e6


if __name__ == "__main__":
    sys.exit(main())
