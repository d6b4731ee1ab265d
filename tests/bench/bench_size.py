# SPDX-License-Identifier: MIT
"""Large shaders and modules, on r600.

Ten times the shader may cost nircheck's own code at most 12 times the CPU time. A module of 400,000
SPIR-V instructions runs within 2 GB a process, and a finding in one of its entry points reduces.
"""

import os
import re
import subprocess
import sys
import tempfile
from pathlib import Path

import harness

PREAMBLE = """OpCapability Addresses
OpCapability Kernel
OpCapability Int64
OpMemoryModel Physical32 OpenCL
{entries}
%void = OpTypeVoid
%bool = OpTypeBool
%uint = OpTypeInt 32 0
%ulong = OpTypeInt 64 0
%long4 = OpTypeVector %ulong 4
%pointer = OpTypePointer CrossWorkgroup %uint
%signature = OpTypeFunction %void %pointer %long4
{constants}
"""

# Twelve instructions: a load, arithmetic, a branch with a store in it, and a phi.
PIECE = """%{n}p = OpPtrAccessChain %pointer %{k}data %c{slot}
%{n}a = OpLoad %uint %{n}p Aligned 4
%{n}b = OpIMul %uint %{last} %c{odd}
%{n}c = OpBitwiseXor %uint %{n}b %{n}a
%{n}t = OpULessThan %bool %{n}c %{n}a
OpBranchConditional %{n}t %{n}then %{n}join
%{n}then = OpLabel
%{n}d = OpIAdd %uint %{n}c %c{slot}
OpStore %{n}p %{n}d Aligned 4
OpBranch %{n}join
%{n}join = OpLabel
%{n}x = OpPhi %uint %{n}d %{n}then %{n}c %{block}
"""
PIECE_SIZE = PIECE.count("\n")


def kernel(name, size, reads_long4):
    """r600 misaligns the second half of a long4 argument."""
    text = [f"%{name} = OpFunction %void None %signature\n"
            f"%{name}data = OpFunctionParameter %pointer\n"
            f"%{name}wide = OpFunctionParameter %long4\n%{name}start = OpLabel\n"]
    last, block = "c1", f"{name}start"
    if reads_long4:
        text += [f"%{name}{i} = OpCompositeExtract %ulong %{name}wide {i}\n" for i in (0, 3)]
        text.append(f"%{name}sum = OpIAdd %ulong %{name}0 %{name}3\n"
                    f"%{name}low = OpUConvert %uint %{name}sum\n")
        last = f"{name}low"
    for i in range(size // PIECE_SIZE):
        piece = f"{name}_{i}"
        text.append(PIECE.format(n=piece, k=name, last=last, block=block, slot=i % 64,
                                 odd=i % 31 * 2 + 3))
        last, block = f"{piece}x", f"{piece}join"
    return "".join(text) + f"OpStore %{name}data %{last} Aligned 4\nOpReturn\nOpFunctionEnd\n"


def write_module(path, entries, size, faulty=None):
    names = [f"k{i}_" for i in range(entries)]
    path.write_text(
        PREAMBLE.format(entries="\n".join(f'OpEntryPoint Kernel %{n} "{n}"' for n in names),
                        constants="\n".join(f"%c{i} = OpConstant %uint {i}" for i in range(64))) +
        "".join(kernel(name, size, i == faulty) for i, name in enumerate(names)))
    return path


def measure(folder, *command):
    """What it printed, its CPU seconds, and the bytes of its largest process."""
    process = subprocess.Popen(list(map(str, command)), cwd=folder, text=True,
                               stdout=subprocess.PIPE, stderr=subprocess.STDOUT)
    text = process.stdout.read()
    usage = os.wait4(process.pid, 0)[2]
    return text, usage.ru_utime + usage.ru_stime, usage.ru_maxrss * 1024


def own_seconds(folder, size):
    path = write_module(folder / "one.spvasm", 1, size)
    runs = 9 if size < 5000 else 3
    plain = min(measure(folder, os.environ["NIRCHECK_PLAIN"], "r600", path)[1] for _ in range(runs))
    text, whole, _ = min((measure(folder, harness.product(), "run", "--target", "r600", path)
                          for _ in range(runs)), key=lambda run: run[1])
    print(f"{size} instructions: {whole:.2f} s, of which Mesa alone takes {plain:.2f} s;",
          re.search(r"steps: .*", text)[0], flush=True)
    return whole - plain


def main(folder):
    small = own_seconds(folder, 1000)
    growth = own_seconds(folder, 10000) / small
    print(f"our own share grows {growth:.1f} times (at most 12)", flush=True)

    module = write_module(folder / "many.spvasm", 200, 2000, faulty=123)
    text, seconds, size = measure(folder, harness.product(), "run", "--target", "r600", module)
    print(re.search(r"\d+ cases on .*", text)[0])
    print(f"400,000 instructions: {seconds:.0f} s, {size / 1e6:.0f} MB (at most 2 GB)", flush=True)
    ran = "199 Pass, 1 Fail" in text

    text, seconds, _ = measure(folder, harness.product(), "reduce", "--target", "r600",
                               "--entry", "k123_", module)
    reductions = re.findall(r"reduced .*? to \d+", text)
    print(*reductions, f"in {seconds:.0f} s", sep="\n")
    return growth > 12 or size > 2e9 or not ran or len(reductions) != 2


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        sys.exit(main(Path(scratch)))
