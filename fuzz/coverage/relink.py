# SPDX-License-Identifier: MIT
"""Runs a command of nircheck in a copy of the program in which the pass in focus has edge coverage.

Usage: relink.py BUILD PROGRAM PASS COMMAND [ARGUMENT...]

The file that defines PASS is compiled again, by its own command in BUILD but with -O0,
-fsanitize-coverage=trace-pc,trace-cmp and -fsanitize=bounds. That object is linked ahead of Mesa's
archives, where it replaces the original. The copy is kept in BUILD/focus/ until something that went
into it changes, and beside it is a table of its blocks and their lines, for edges.c. If there can
be no copy, PROGRAM itself runs.
"""

import fcntl
import functools
import json
import os
import re
import shlex
import shutil
import signal
import subprocess
import sys
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path

CALLBACK = "__sanitizer_cov_trace_pc"
OUT_OF_BOUNDS = "__ubsan_handle_out_of_bounds"  # in bounds.c


class Failure(Exception):
    """Why there can be no copy."""


@dataclass
class Unit:
    """An entry of compile_commands.json. Its paths are as seen from the build folder."""
    file: str
    output: str
    command: str


@dataclass
class Block:
    """`offset` is where in its function the call to CALLBACK returns to."""
    offset: int
    lines: set[tuple[str, int]] = field(default_factory=set)


def stripping_options(link_words: list[str]) -> list[str]:
    """Debug information is most of a link's time, but mold drops the symbols along with it."""
    choice = [word for word in link_words if word.startswith("-fuse-ld")]
    version = subprocess.run([link_words[0], *choice, "-Wl,--version"], capture_output=True)
    return [] if b"mold" in version.stdout else ["-Wl,--strip-debug"]


class Build:
    """A build folder, and how it makes one of its programs."""

    def __init__(self, folder: Path, program: Path) -> None:
        self.folder = folder
        self.program = program

    def run(self, *words: str | Path) -> str:
        try:
            done = subprocess.run(words, cwd=self.folder, stdin=subprocess.DEVNULL,
                                  capture_output=True, text=True, errors="replace",
                                  env={**os.environ, "LC_ALL": "C"})
        except OSError as error:
            raise Failure(f"{words[0]}: {error.strerror}") from error
        if done.returncode:
            lines = done.stderr.splitlines() or [f"{words[0]} failed"]
            raise Failure(next((line for line in lines if "error" in line), lines[0]))
        return done.stdout

    @functools.cached_property
    def link_words(self) -> list[str]:
        target = self.program.relative_to(self.folder)
        words = shlex.split(self.run("ninja", "-t", "commands", "-s", target))
        if words and words[-1].startswith("@"):
            # Meson puts a long command in a response file, which only compdb can expand.
            rule = self.run("ninja", "-t", "query", target).split("input:")[1].split()[0]
            entries = json.loads(self.run("ninja", "-t", "compdb", "-x", rule))
            words = next(shlex.split(entry["command"]) for entry in entries
                         if entry["output"] == str(target))
        if "-o" not in words:
            raise Failure(f"ninja does not link {target}")
        return words

    @functools.cached_property
    def units(self) -> list[Unit]:
        """The program's own objects, then those of archives that the linker only picks from."""
        archives, whole = set(), False
        for word in self.link_words:
            whole = word == "-Wl,--whole-archive" or whole and word != "-Wl,--no-whole-archive"
            if not whole:
                archives.add(word + ".p")
        entries = json.loads((self.folder / "compile_commands.json").read_bytes())
        units = [Unit(entry["file"], entry["output"], entry["command"]) for entry in entries]
        return ([unit for unit in units if unit.output in self.link_words] +
                [unit for unit in units if os.path.dirname(unit.output) in archives])

    def units_defining(self, name: str) -> list[Unit]:
        """Several, if they each have a static function of that name."""
        # Mesa's definitions start in the first column, and their bodies mostly on the next line.
        definition = re.compile(
            rf"^(\w[^\n(;]*\W)?{re.escape(name)}(_impl)?\s*\([^;{{]*\)\s*{{".encode(), re.M)
        found = [unit for unit in self.units if unit.file.endswith((".c", ".cpp"))
                 and name.encode() in (text := (self.folder / unit.file).read_bytes())
                 and definition.search(text)]
        if not found:
            listing = self.run("nm", "-AC", "--defined-only", *(u.output for u in self.units))
            symbol = rf"^(.*):\w+ [Tt] (?:.*::)?{re.escape(name)}(?:[(.].*)?$"
            outputs = re.findall(symbol, listing, re.M)
            found = [unit for unit in self.units if unit.output in outputs]
        found = found or [unit for unit in self.units if Path(unit.file).stem == name]
        if not found:
            raise Failure(f"no file of Mesa's in this build defines {name}")
        return [unit for unit in found if unit.output in self.link_words] or found

    def compile(self, unit: Unit, output: Path, source: Path | None = None) -> list[Path]:
        """Compiles the unit, or `source` in its place. Returns the files that it reads."""
        words = shlex.split(unit.command)
        words = words[Path(words[0]).name in ("ccache", "sccache"):words.index("-MD")]
        is_clang = "clang" in self.run(words[0], "--version")
        depfile = output.with_suffix(".d")
        # With DWARF 5, objdump 2.40 takes the first header's lines for the source file's.
        self.run(*words, "-O0", "-gdwarf-4", "-g1", "-w", "-fno-lto", "-fdiagnostics-color=never",
                 "-ffunction-sections", "-fdata-sections", "-iquote", os.path.dirname(unit.file),
                 "-fsanitize-coverage=" + ("bb,no-prune," if is_clang else "") +
                 "trace-pc,trace-cmp",
                 "-fsanitize=bounds", "-MMD", "-MF", depfile, "-o", output,
                 "-c", source or unit.file)
        names = shlex.split(depfile.read_text().replace("\\\n", " "))[1:]
        return [self.folder / name for name in names]

    def link(self, objects: dict[str, Path], output: Path) -> None:
        """`objects` has the new object for each that it replaces."""
        words = [word for word in self.link_words if word not in objects]
        at = words.index("-o")
        self.run(*words[:at], "-o", output, *objects.values(), *words[at + 2:],
                 *stripping_options(words))


def functions_of_pass(build: Build, path: Path, name: str) -> dict[str, int]:
    """The sizes of the object's functions that `name` can reach: of all, if it is none of them."""
    row = re.compile(r"^\w+ (.{7}) (\S+)\t(\w+) +(?:\.hidden )?(\S+)$", re.M)
    symbols = row.findall(build.run("objdump", "-t", path))
    section_of = {symbol: section for _, section, _, symbol in symbols if section != "*UND*"}
    uses: dict[str, set[str]] = {}
    for part in build.run("objdump", "-r", path).split("RELOCATION RECORDS FOR [")[1:]:
        targets = re.findall(r"^\w+ R_\w+ +([^\s+-]+)", part, re.M)
        uses[part[:part.index("]")]] = {section_of.get(target, target) for target in targets}

    functions = {symbol: int(size, 16) for flags, _, size, symbol in symbols if "F" in flags}
    spelled = re.compile("|".join(rf"{re.escape(word)}$|_Z.*\D{len(word)}{re.escape(word)}"
                                  for word in (name, name + "_impl")))
    waiting = [section_of[symbol] for symbol in functions if spelled.match(symbol)]
    reached = set(waiting)
    while waiting:
        fresh = uses.get(waiting.pop(), set()) - reached
        reached |= fresh
        waiting += fresh
    return {symbol: size for symbol, size in functions.items()
            if not reached or section_of[symbol] in reached}


def blocks_in(disassembly: str) -> Iterator[Block]:
    """Without optimisation, a block's code lies between its call to CALLBACK and its first jump."""
    instruction = re.compile(r"^(\S.*):(\d+)(?: \(discriminator \d+\))?$|"
                             r"^ +(\w+):\t(.*)(?:\n\t+\w+: R_\w+\t([^\s+-]+).*)?", re.M)
    place, block, called, ended = ("", 0), None, False, False
    for file, line, offset, text, target in instruction.findall(disassembly):
        if file:
            place = os.path.normpath(file), int(line)
            continue
        if called:
            block, called, ended = Block(int(offset, 16)), False, False
            yield block
        if target == CALLBACK:
            called = True
        elif block and target == "__assert_fail":
            block.lines.clear()  # It is not meant to run.
            ended = True
        elif block and block.lines and target == OUT_OF_BOUNDS:
            ended = False  # GCC's jump over this call is inside the block.
        elif block and not ended:
            block.lines.add(place)
            ended = not target and "+0x" in text and "#" not in text


def sources_of(folder: Path, functions: dict[tuple[str, str], list[int]],
               name_of: Callable[[str], str]) -> dict[str, dict[str, tuple[int, str]]]:
    """From the lines that have code, by file and function: each one's first line and its text."""
    sources: dict[str, dict[str, tuple[int, str]]] = {}
    texts = {file: (folder / file).read_text(encoding="utf-8", errors="replace").split("\n")
             for file in {file for file, _ in functions} if (folder / file).is_file()}
    for (file, function), numbers in functions.items():
        lines, first, last = texts.get(file, []), min(numbers), max(numbers)
        if last > len(lines):
            continue
        while first > 1 and not re.search(r"^\s*$|^#|[;}]\s*$|\*/\s*$", lines[first - 2]):
            first -= 1
        text = "\n".join(lines[first - 1:last]).replace("\0", "")
        sources.setdefault(name_of(file), {})[function] = first, text
    return sources


def write_table(build: Build, objects: Iterable[Path], name: str, program: Path,
                output: Path) -> None:
    """Lists the blocks of the pass's own file, and not those of functions from headers."""
    rows = [row.split() for row in build.run("nm", "-S", "--defined-only", program).splitlines()]
    # The size tells static functions of one name apart.
    addresses = {(row[3], int(row[1], 16)): int(row[0], 16) for row in rows if len(row) == 4}
    origin = next((start for (symbol, _), start in addresses.items() if symbol == CALLBACK), None)
    if origin is None:
        raise Failure("the linker has stripped the program's symbols")

    blocks: list[int] = []
    lines: dict[tuple[str, int], tuple[str, list[int]]] = {}
    for path in objects:
        functions = functions_of_pass(build, path, name)
        names = dict(zip(functions, build.run("c++filt", "-p", "--", *functions).splitlines()))
        parts = re.split(r"^\w+ <(\S+)>:$",
                         build.run("objdump", "-dlr", "--no-show-raw-insn", path), flags=re.M)
        for symbol, disassembly in zip(parts[1::2], parts[2::2]):
            start = addresses.get((symbol, functions.get(symbol, -1)))
            for block in list(blocks_in(disassembly)) if start else []:
                own = [place for place in block.lines if place[0].endswith((".c", ".cpp"))]
                for place in own:
                    lines.setdefault(place, (names[symbol], []))[1].append(len(blocks))
                if own and start:
                    blocks.append(start + block.offset - origin)
    if not blocks:
        raise Failure(f"{name} is not a function of its own in this program")

    spans: dict[tuple[str, str], list[int]] = {}
    for (file, line), (function, _) in lines.items():
        spans.setdefault((file, function), []).append(line)
    output.write_text(json.dumps({
        "pass": name,
        "sources": sources_of(build.folder, spans, os.path.basename),
        "blocks": blocks,
        "lines": [[os.path.basename(file), function, line, numbers]
                  for (file, line), (function, numbers) in sorted(lines.items())],
    }))


def times_of(paths: Iterable[Path]) -> dict[str, int]:
    return {str(path): path.stat().st_mtime_ns if path.exists() else 0 for path in paths}


def make_copy(build: Build, name: str, copy: Path) -> list[Path]:
    """Returns the files that went into it."""
    units = build.units_defining(name)
    print(f"nircheck: compiling {', '.join(Path(unit.file).name for unit in units)} for coverage",
          file=sys.stderr)
    inputs = [build.program, Path(__file__)]
    inputs += [build.folder / word for word in build.link_words if word.endswith((".a", ".o"))]
    objects = {unit.output: copy.with_name(f"{i}.o") for i, unit in enumerate(units)}
    for unit in units:
        source, *headers = build.compile(unit, objects[unit.output])
        inputs += [source, *headers]
        # The rest of the program would have other ideas of what such a header declares.
        for header in headers:
            if header.stat().st_mtime > build.program.stat().st_mtime:
                raise Failure(f"{header.name} is newer than {build.program.name}; build it again")

    # A campaign may still be running in the last copy.
    new = copy.with_suffix(".new")
    build.link(objects, new)
    write_table(build, objects.values(), name, new, copy.with_suffix(".blocks"))
    new.replace(copy)
    return inputs


def is_current(folder: Path) -> bool:
    try:
        times = json.loads((folder / "inputs.json").read_bytes())
    except (OSError, ValueError):
        return False
    return bool(times == times_of(map(Path, times)))


def find_copy(build: Build, name: str) -> Path:
    top = build.folder / "focus"
    folder = top / re.sub(r"[^\w-]", "_", f"{build.program.name}-{name}")
    top.mkdir(exist_ok=True)
    with open(top / "lock", "w", encoding="utf-8") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if not is_current(folder):
            for old in top.iterdir():
                if old.is_dir() and not is_current(old):
                    shutil.rmtree(old)
            folder.mkdir()
            inputs = make_copy(build, name, folder / "nircheck")
            (folder / "inputs.json").write_text(json.dumps(times_of(inputs)))

        built = build.program.stat().st_mtime_ns
        for path, time in json.loads((folder / "inputs.json").read_bytes()).items():
            if path.endswith((".c", ".cpp")) and time > built:
                print(f"nircheck: fuzzing {Path(path).name} as it is now; build "
                      f"{build.program.name} again before you replay a finding", file=sys.stderr)
    return folder / "nircheck"


def main() -> None:
    folder, program, name, verb, *arguments = sys.argv[1:]
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    try:
        command = [str(find_copy(Build(Path(folder), Path(program)), name)), verb]
    except (Failure, OSError) as why:
        print(f"nircheck: no edge coverage: {why}", file=sys.stderr)
        command = [program, verb, "--no-coverage"]
    signal.signal(signal.SIGPIPE, signal.SIG_DFL)
    os.execv(command[0], command + arguments)


if __name__ == "__main__":
    main()
