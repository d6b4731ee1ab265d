# SPDX-License-Identifier: MIT

"""The executor against Oclgrind: the same kernels and launches, on one thread.

Each side is timed as a whole process, in CPU seconds, and must give the value worked out here.
nircheck's time includes its OpenCL front end, with the SPIR-V already in its cache. It is
the mean of as many runs as take about as long as Oclgrind's one, as a machine's speed drifts.
"""

import re
import resource
import struct
import subprocess
import sys
import tempfile
from pathlib import Path

import harness

TARGET = 25
GLOBAL_SIZE = 1024
LOCAL_SIZE = 64

SIGNATURE = "kernel void k(global uint *first, global uint *all, uint n)"
RESULT = "all[get_global_id(0)] = r; if (get_global_id(0) == 0) first[0] = r;"

INTEGER_LOOP = """
   uint r = get_global_id(0) + 1;
   for (uint i = 0; i < n; i++) {
      r ^= r << 13;
      r ^= r >> 17;
      r = r * 2654435761u + i;
   }"""

FLOAT_LOOP = """
   #pragma OPENCL FP_CONTRACT OFF
   float x = get_global_id(0), y = 0.0f;
   for (uint i = 0; i < n; i++) {
      x = x * 0.5f + 3.0f;
      y = y < 1000.0f ? y + x : y * 0.25f;
   }
   uint r = as_uint(y);"""

REDUCTION = """
   local uint part[64];
   uint id = get_local_id(0), r = 0;
   for (uint i = 0; i < n; i++) {
      part[id] = id + i;
      for (uint step = 32; step; step >>= 1) {
         barrier(CLK_LOCAL_MEM_FENCE);
         if (id < step)
            part[id] += part[id + step];
      }
      barrier(CLK_LOCAL_MEM_FENCE);
      r += part[0];
      barrier(CLK_LOCAL_MEM_FENCE);
   }"""


def integer_loop(n):
    r = 1
    for i in range(n):
        r ^= r << 13 & 0xffffffff
        r ^= r >> 17
        r = (r * 2654435761 + i) & 0xffffffff
    return r


def float_loop(n):
    def single(value):
        return struct.unpack("f", struct.pack("f", value))[0]

    x = y = 0.0
    for _ in range(n):
        x = single(x * 0.5 + 3)
        y = single(y + x if y < 1000 else y * 0.25)
    return struct.unpack("I", struct.pack("f", y))[0]


def reduction(n):
    return sum(lane + i for i in range(n) for lane in range(LOCAL_SIZE))


KERNELS = [
    ("integer loop", INTEGER_LOOP, integer_loop, 4000),
    ("float loop", FLOAT_LOOP, float_loop, 4000),
    ("local reduction", REDUCTION, reduction, 400),
]


def timed(command, folder):
    """The CPU seconds of a command that must succeed, and its output."""
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    output = subprocess.run(command, cwd=folder, check=True, capture_output=True, text=True).stdout
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime, output


def measure(folder, body, expected, n):
    (folder / "k.cl").write_text(f"""/*!
[config]
kernel_name: k
dimensions: 1
global_size: {GLOBAL_SIZE} 0 0
local_size: {LOCAL_SIZE} 0 0
[test]
name: bench
arg_out: 0 buffer uint[1] {expected}
arg_in: 1 buffer uint[{GLOBAL_SIZE}] repeat 0
arg_in: 2 uint {n}
!*/
{SIGNATURE} {{{body}
{RESULT} }}
""")
    (folder / "k.sim").write_text(
        f"k.cl\nk\n{GLOBAL_SIZE} 1 1\n{LOCAL_SIZE} 1 1\n<size=4 fill=0 dump>\n"
        f"<size={4 * GLOBAL_SIZE} fill=0>\n<size=4> {n}\n")

    theirs, output = timed(["oclgrind-kernel", "--num-threads", "1", "k.sim"], folder)
    if not re.search(rf"first\[0\] = {expected}\b", output):
        sys.exit(f"Oclgrind does not give {expected}:\n{output}")

    command = [harness.product(), "exec", "k.cl", "-j", "1"]
    timed(command, folder)
    return sum(timed(command, folder)[0] for _ in range(TARGET)) / TARGET, theirs


def main():
    ratios = []
    for name, body, reference, n in KERNELS:
        with tempfile.TemporaryDirectory() as folder:
            ours, theirs = measure(Path(folder), body, reference(n), n)
        ratios.append(theirs / ours)
        print(f"{name}: nircheck {ours:.2f} s, Oclgrind {theirs:.2f} s, {ratios[-1]:.1f} times")
    return 0 if min(ratios) >= TARGET else 1


if __name__ == "__main__":
    sys.exit(main())
