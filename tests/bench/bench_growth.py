# SPDX-License-Identifier: MIT
"""Ten times the kernel may cost nircheck at most 15 times its share of the CPU time.

Each shape of kernel is run on r600 with all checks, and then a finding in it is reduced. The share
is all but the time in Mesa's pipelines, which are far from linear: see pipeline_clock.c. It
includes the copies of shaders that nircheck has Mesa make, and is also given without those. A
kernel of size 1 gives the cost of starting up, which is taken off both sides, lest it hide growth.
Times are means: the quickest of many short runs would meet a lull that no long one does.

The larger kernels do not fit the processor's cache, so the same work takes longer on them. With
--instructions, callgrind counts what `run` executes in place of timing it. That tells the two
apart, and does not depend on the machine's load.
"""

import argparse
import math
import os
import re
import resource
import statistics
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path

TARGET = 15
SMALL_RUNS = 10  # in a round, for each large one


def each(line, n):
    return "".join(f"   {line.format(i=i)}\n" for i in range(n))


# The smaller size, and the bodies of the kernels. clang nests at most 256 braces.
SHAPES = {
    "pointer-chain": (100, lambda n: [
        "   global const uint *p = in;\n" + each("p += v & 1; v ^= *p;", n)]),
    "nested-ifs": (25, lambda n: [
        each("if (v != {i}) {{ v = v * 3 + 1;", n) + each("out[1] = v; }}", n)]),
    "sequential-ifs": (100, lambda n: [
        each("if (v & 1) out[1] = v + {i}; v = v * 3 + (v >> 7);", n)]),
    "switch": (50, lambda n: [
        f"   switch (v % {n}) {{\n" + each("case {i}: out[1] = v * {i}; break;", n) + "   }\n"]),
    # With one element, the result would not depend on the argument that has the finding.
    "zeroed-array": (200, lambda n: [
        "   uint a[{0}] = {{0}};\n   a[v % {0}] = 5;\n   v = a[(v >> 8) % {0}];\n"
        .format(max(n, 2))]),
    "entry-points": (30, lambda n: [f"   v = v * 3 + {i};\n" for i in range(n)]),
}


def kernel(number, body, faulty):
    """r600 misaligns the second half of a long4 argument."""
    argument, term = (", long4 wide", " + (uint)(wide.x + wide.w)") if faulty else ("", "")
    return (f"kernel void k{number}(global uint *out, global const uint *in{argument})\n{{\n"
            f"   uint v = in[get_global_id(0)]{term};\n{body}   out[get_global_id(0)] = v;\n}}\n")


@dataclass
class Cost:
    ours: float
    own_code: float
    mesa: float
    output: str


def mean(costs):
    return Cost(*(statistics.mean(getattr(cost, field) for cost in costs)
                  for field in ("ours", "own_code", "mesa")), costs[-1].output)


def program():
    return Path(os.environ["NIRCHECK_CLOCKED"]).absolute()


def measure(folder, *args):
    def used():
        usage = resource.getrusage(resource.RUSAGE_CHILDREN)
        return usage.ru_utime + usage.ru_stime

    with tempfile.TemporaryDirectory() as output:
        start = used()
        text = subprocess.run([program(), *args, "--target", "r600", "--output", output],
                              cwd=folder, text=True,
                              stdout=subprocess.PIPE, stderr=subprocess.STDOUT).stdout
        whole = used() - start
    clocks = re.search(r"in pipelines: (\S+) s, in copies: (\S+) s", text)
    mesa, copies = map(float, clocks.groups())
    return Cost(whole - mesa, whole - mesa - copies, mesa, text)


def count_instructions(folder, name):
    # Counting stops in a pipeline, goes on in its observers, and stops again in Mesa's validator.
    toggles = ["nc_pipeline_run", "begin_step", "end_step", "nc_validate_surveyed"]
    with tempfile.TemporaryDirectory() as output:
        subprocess.run(["valgrind", "--tool=callgrind", f"--callgrind-out-file={output}/%p.out",
                        *(f"--toggle-collect={function}" for function in toggles),
                        "--collect-atstart=yes", "--zero-before=nc_watchdog_start",
                        program(), "run", name, "--target", "r600",
                        "-j", "1", "--timeout", "3600", "--output", f"{output}/reports"],
                       cwd=folder, capture_output=True, check=True)
        return sum(int(re.search(r"^totals: (\d+)", path.read_text(), re.MULTILINE)[1])
                   for path in Path(output).glob("*.out"))


def write_kernels(folder, shape, size, faulty):
    bodies = SHAPES[shape][1](size)
    name = f"k{size}.cl"
    (folder / name).write_text("".join(kernel(i, body, faulty and i == len(bodies) // 2)
                                       for i, body in enumerate(bodies)))
    # This puts the SPIR-V in the cache.
    measure(folder, "run", name, "--filter", "no such case")
    return name, len(bodies)


def prepare(folder, command, shape, size):
    """Returns a function that measures the command once."""
    reduces = command == "reduce"
    name, count = write_kernels(folder, shape, size, reduces)

    def once():
        cost = measure(folder, command, name, *([] if reduces else ["-j", "1"]))
        # A run that gives up would be cheap.
        done = (len(re.findall(r"reduced .*? to \d+", cost.output)) == 2 if reduces
                else f": {count} Pass" in cost.output)
        if not done:
            sys.exit(f"{command} of {shape} at size {size} does not end as it should:\n"
                     f"{cost.output}")
        return cost

    return once


def one_round(start, small, large):
    """The machine's speed drifts, so the small runs come on both sides of the large one."""
    before = [(start(), small()) for _ in range(SMALL_RUNS // 2)]
    middle = large()
    after = [(start(), small()) for _ in range(SMALL_RUNS // 2)]
    return *map(mean, zip(*before, *after)), middle


def ratio_of(costs, field):
    start, small, large = (getattr(cost, field) for cost in costs)
    return (large - start) / (small - start) if small > start else math.inf


def growth(folder, command, shape, options):
    size = round(SHAPES[shape][0] * options.scale)
    runs = [prepare(folder, command, shape, n) for n in (1, size, 10 * size)]
    rounds = [one_round(*runs) for _ in range(options.rounds)]
    start, small, large = costs = list(map(mean, zip(*rounds)))
    ratio = ratio_of(costs, "ours")
    print(f"{command} {shape}, {size} to {10 * size}: {ratio:.1f} times (at most {TARGET}), "
          f"{ratio_of(costs, 'own_code'):.1f} without the copies"
          f"{'' if ratio <= TARGET else '  MISSED'}\n"
          f"   by round {', '.join(format(ratio_of(one, 'ours'), '.1f') for one in rounds)}; "
          f"ours {start.ours:.3f}, {small.ours:.3f} and {large.ours:.2f} s; "
          f"Mesa's {small.mesa:.2f} and {large.mesa:.2f} s", flush=True)
    for steps in re.findall(r"steps: .*", small.output + large.output):
        print(f"   {steps}")
    return ratio


def growth_of_instructions(folder, shape, options):
    size = round(SHAPES[shape][0] * options.scale)
    start, small, large = (count_instructions(folder, write_kernels(folder, shape, n, False)[0])
                           for n in (1, size, 10 * size))
    ratio = (large - start) / (small - start)
    print(f"run {shape}, {size} to {10 * size}: {ratio:.1f} times the instructions (at most "
          f"{TARGET}){'' if ratio <= TARGET else '  MISSED'}\n"
          f"   ours {start / 1e6:.0f}, {small / 1e6:.0f} and {large / 1e6:.0f} million", flush=True)
    return ratio


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--shape", action="append", choices=SHAPES)
    parser.add_argument("--command", action="append", choices=["run", "reduce"])
    parser.add_argument("--scale", type=float, default=1, help="a factor for all sizes")
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--instructions", action="store_true", help="needs valgrind")
    options = parser.parse_args()
    shapes = options.shape or SHAPES
    with tempfile.TemporaryDirectory() as folder:
        if options.instructions:
            ratios = [growth_of_instructions(Path(folder), shape, options) for shape in shapes]
        else:
            ratios = [growth(Path(folder), command, shape, options)
                      for command in options.command or ["run", "reduce"] for shape in shapes]
    return max(ratios) > TARGET


if __name__ == "__main__":
    sys.exit(main())
