# SPDX-License-Identifier: MIT
"""How many lines of the passes in the table does fuzzing reach? At least 90% in ten minutes.

Usage: bench_coverage.py [--time SECONDS] [-j N] [--work DIR] [OPTION OF FUZZ...]

The time is CPU time, for each job.
The files that define the passes are compiled again with gcov's counters, in DIR, by default
BUILD/coverage. The lines are those of every function in them that nircheck links. Files whose
passes are only for graphics are counted apart: no compute shader has work for them. DIR/missed.txt
then has the lines that never ran, less those that no compute shader can reach (out_of_reach.py).
Those still count against the figure; one without them is given apart.
"""

import argparse
import json
import os
import re
import shlex
import shutil
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import harness
from mutants import trial
from mutants.sample import relink
from out_of_reach import is_out_of_reach

sys.path.insert(0, str(harness.ROOT / "passes" / "table" / "gen"))
import graphics_rows  # noqa: E402
import rows  # noqa: E402

BUILD = Path(os.environ["NIRCHECK_BUILD"])
LINKER_SCRIPT = """SECTIONS {
   .counters (NOLOAD) : ALIGN(4096) {
      counters_start = .; *(.bss.__gcov0.*) . = ALIGN(4096); counters_end = .;
   }
} INSERT BEFORE .bss;
"""


def output_of(*command):
    return subprocess.run(list(map(str, command)), cwd=BUILD, check=True, text=True,
                          stdout=subprocess.PIPE).stdout


def functions_in(path):
    return set(re.findall(r" [Tt] (\w+)", output_of("nm", "--defined-only", path)))


def files_of(passes):
    """Each compile command of Mesa's NIR library that defines passes, with their names."""
    for entry in json.loads((BUILD / "compile_commands.json").read_text(encoding="utf-8")):
        if "/libnir.a.p/" in entry["output"]:
            if defined := passes & functions_in(entry["output"]):
                yield entry, defined


def instrument(work, entry):
    output = work / Path(entry["output"]).name
    if not output.exists() or output.stat().st_mtime < (BUILD / entry["output"]).stat().st_mtime:
        words = shlex.split(entry["command"])
        output_of(*words[:words.index("-MD")], "-Og", "-g0", "--coverage", "-fdata-sections",
                  "-c", entry["file"], "-o", output)
    return output


def link(work, objects):
    (work / "counters.ld").write_text(LINKER_SCRIPT)
    words = relink.Build(BUILD.absolute(), BUILD.absolute() / "nircheck").link_words
    output_of("cc", "-c", Path(__file__).with_name("shared_counters.c"), "-o", work / "shared.o")
    rest = words[words.index("-o") + 2:]
    output_of(words[0], "-o", work / "nircheck", "--coverage", "-Wl,--strip-debug",
              f"-Wl,-T,{work / 'counters.ld'}", work / "shared.o", *objects, *rest,
              "-fuse-ld=bfd")  # mold takes no such script


def lines_of(entry, instrumented, linked):
    """For each line of the file that is part of the program, its function and whether it ran."""
    report = json.loads(output_of("gcov", "--json-format", "--stdout", instrumented))
    lines = {}
    for file in report["files"]:
        if Path(file["file"]).name == Path(entry["file"]).name:
            dropped = functions_in(instrumented) - linked
            for line in file["lines"]:
                if line.get("function_name") not in dropped:
                    number = line["line_number"]
                    ran = line["count"] > 0 or lines.get(number, ("", False))[1]
                    lines[number] = (line.get("function_name", ""), ran)
    return lines


def write_missed(out, entry, lines):
    """Returns how many lines it left out."""
    name, left_out = Path(entry["file"]).name, 0
    source = (BUILD / entry["file"]).read_text(encoding="utf-8").split("\n")
    for number, (function, ran) in sorted(lines.items()):
        if not ran and is_out_of_reach(name, source, number, function):
            left_out += 1
        elif not ran:
            print(f"{name}:{number}:{function}: {source[number - 1].strip()}", file=out)
    return left_out


def print_share(what, files):
    hit, total = (sum(file[i] for file in files) for i in (0, 1))
    print(f"{what}: {hit} of {total} lines in {len(files)} files, {hit / total:.1%}")
    return hit / total


def main():
    parser = argparse.ArgumentParser()
    parser.add_argument("--time", default="600")
    parser.add_argument("-j", default="2")
    parser.add_argument("--work", type=Path, default=BUILD / "coverage")
    args, options = parser.parse_known_args()

    work = args.work.resolve()
    passes = set(re.findall(r"^\w+", output_of(harness.product(), "list", "passes"), re.M))
    files = list(files_of(passes))
    work.mkdir(exist_ok=True)
    for old in work.glob("*.gcda"):
        old.unlink()
    shutil.rmtree(work / "out", ignore_errors=True)  # or the campaign would resume
    with ThreadPoolExecutor(int(args.j)) as pool:
        objects = list(pool.map(lambda file: instrument(work, file[0]), files))
    link(work, objects)

    with open(work / "fuzz.log", "w", encoding="utf-8") as log:
        seconds = float(args.time) * int(args.j)
        command = [work / "nircheck", "fuzz", "--time", str(trial.MOST_SLOWDOWN * seconds),
                   "-j", args.j, *options, "--output", work / "out"]
        with subprocess.Popen(command, stdout=log, stderr=log) as process:
            while process.poll() is None and trial.cpu_seconds_under(process.pid) < seconds:
                time.sleep(1)
            process.terminate()

    linked = functions_in(work / "nircheck")
    graphics_only = {*rows.NOT_FOR_COMPUTE,
                     *(row.name for row in graphics_rows.ROWS + rows.METADATA)}
    compute, graphics, out_of_reach = [], [], 0
    with open(work / "missed.txt", "w", encoding="utf-8") as missed:
        for (entry, defined), instrumented in zip(files, objects):
            lines = lines_of(entry, instrumented, linked)
            file = (sum(ran for _, ran in lines.values()), len(lines), Path(entry["file"]).name)
            (graphics if defined <= graphics_only else compute).append(file)
            if not defined <= graphics_only:
                out_of_reach += write_missed(missed, entry, lines)

    print("the ten worst:")
    for hit, total, name in sorted(compute, key=lambda file: file[0] / file[1])[:10]:
        print(f"  {name:48} {hit:4} of {total:4}  {hit / total:4.0%}")
    print_share("with the passes for graphics", compute + graphics)
    first = Path(__file__).with_name("first_files.txt").read_text(encoding="utf-8").splitlines()
    print_share("the files of first_files.txt", [f for f in compute + graphics if f[2] in first])
    hit, total = (sum(file[i] for file in compute) for i in (0, 1))
    print(f"without {out_of_reach} lines that no compute shader can reach: "
          f"{hit / (total - out_of_reach):.1%}")
    return print_share("passes for compute (at least 90%)", compute) < 0.9


if __name__ == "__main__":
    sys.exit(main())
