# SPDX-License-Identifier: MIT
"""Runs a command of nircheck in a copy of the program that has the passes of the user's files.

Usage: load_passes.py BUILD PROGRAM PASS FILE... -- COMMAND [ARGUMENT...]

Each FILE is compiled as Mesa compiles its passes, and each function `bool NAME(nir_shader *)` that
it exports becomes a row of the pass table. PASS, unless it is empty, gets edge coverage as in
relink.py. The copy is kept in BUILD/loaded/ until something that went into it changes.
"""

import contextlib
import fcntl
import hashlib
import json
import os
import re
import shlex
import shutil
import signal
import subprocess
import sys
from pathlib import Path

from relink import Build, Failure, Unit, is_current, times_of, write_table

PASS = re.compile(r"\bbool\s+(\w+)\s*\(\s*(?:UNUSED\s+)?(?:struct\s+)?nir_shader\s*\*\s*\w*\s*\)")


def commands_of(build: Build) -> dict[Path, str]:
    entries = json.loads((build.folder / "compile_commands.json").read_bytes())
    return {Path(os.path.normpath(build.folder / entry["file"])): entry["command"]
            for entry in entries}


def unit_for(build: Build, source: Path) -> Unit:
    """The file's own command if the build has one, and otherwise one like that of nir.c."""
    if source.suffix not in (".c", ".cpp", ".cc"):
        raise Failure(f"{source} is not a .c or .cpp file")
    commands = commands_of(build)
    command = commands.get(source)
    if not command:
        nir = next(path for path in commands if path.match("compiler/nir/nir.c"))
        command = commands[nir]
        if source.suffix != ".c":
            includes = shlex.join(word for word in shlex.split(command) if word.startswith("-I"))
            command = next(text for path, text in commands.items()
                           if path.suffix == ".cpp" and path.is_relative_to(nir.parents[2]))
            command = command.replace(" -MD ", f" {includes} -MD ")
    return Unit(str(source), str(source), command)


def compile_plain(build: Build, unit: Unit, output: Path) -> list[Path]:
    """Returns the files that it reads. The compiler's messages are the user's to see."""
    words = shlex.split(unit.command)
    depfile = output.with_suffix(".d")
    quiet = ["-Wno-missing-prototypes"] if unit.file.endswith(".c") else []
    if subprocess.run([*words[:words.index("-MD")], *quiet, "-Wno-missing-declarations",
                       "-fdiagnostics-color=auto", "-MMD", "-MF", str(depfile), "-o", str(output),
                       "-c", unit.file], cwd=build.folder, stdin=subprocess.DEVNULL).returncode:
        raise Failure(f"{unit.file} does not compile")
    names = re.findall(r"(?:\\.|\S)+", depfile.read_text().replace("\\\n", " "))[1:]
    return [build.folder / re.sub(r"\\([ #])|\$(\$)", r"\1\2", name) for name in names]


def passes_in(build: Build, source: Path, path: Path) -> dict[str, str]:
    """The symbol of each pass that the object defines."""
    declared = PASS.findall(source.read_text(encoding="utf-8", errors="replace"))
    symbols = re.findall(r"^\w+ T (\S+)$", build.run("nm", "--defined-only", path), re.M)
    found = {name: symbol for name in declared for symbol in symbols
             if symbol in (name, f"_Z{len(name)}{name}P10nir_shader")}
    if not found:
        raise Failure(f"{source} defines no function `bool NAME(nir_shader *)` that is not static; "
                      "add one that calls a pass with its other arguments")
    return found


def c_string(text: str | Path) -> str:
    return '"' + "".join(f"\\{byte:03o}" for byte in os.fsencode(text)) + '"'


def registration(program: Path, sources: list[Path], passes: dict[str, str]) -> str:
    """A C file whose constructor adds the rows."""
    lines = ['#include "passes/table/loaded.h"']
    lines += [f'bool pass{i}(nir_shader *) __asm__("{symbol}");'
              for i, symbol in enumerate(passes.values())]
    lines += [f"static const char *const files[] = {{{', '.join(map(c_string, sources))}, NULL}};",
              "__attribute__((constructor)) static void load(void) {",
              f"nc_loaded = (struct nc_loaded){{{c_string(program)}, files}};"]
    for i, (name, symbol) in enumerate(passes.items()):
        declaration = ('extern "C" ' if name == symbol else "") + f"bool {name}(nir_shader *);\n\n"
        lines.append(f'nc_load_pass("{name}", pass{i}, {c_string(declaration)});')
    return "\n".join(lines) + "\n}\n"


def make_copy(build: Build, sources: list[Path], covered: str, copy: Path) -> list[Path]:
    """Returns the files that went into it."""
    inputs = [build.program, Path(__file__), *sources]
    objects: dict[str, Path] = {}
    passes: dict[str, str] = {}
    to_cover = []
    for i, source in enumerate(sources):
        unit = unit_for(build, source)
        objects[unit.output] = copy.with_name(f"{i}.o")
        inputs += compile_plain(build, unit, objects[unit.output])
        own = passes_in(build, source, objects[unit.output])
        passes |= own
        if covered in own:
            to_cover.append(unit)

    # Where there can be no coverage, the program says so when it finds no table.
    if covered and not to_cover:
        with contextlib.suppress(Failure):
            to_cover = build.units_defining(covered)
    for unit in to_cover:
        path = objects.setdefault(unit.output, copy.with_name(f"{len(objects)}.o"))
        inputs += build.compile(unit, path)

    rows = copy.with_name("rows.c")
    rows.write_text(registration(build.program, sources, passes))
    ours = next(text for path, text in commands_of(build).items() if path.match("table/loaded.c"))
    objects["rows"] = rows.with_suffix(".o")
    compile_plain(build, Unit(str(rows), "rows", ours), objects["rows"])

    build.link(objects, copy)
    if to_cover:
        with contextlib.suppress(Failure):
            write_table(build, [objects[unit.output] for unit in to_cover], covered, copy,
                        copy.with_suffix(".blocks"))
    return inputs


def find_copy(build: Build, sources: list[Path], covered: str) -> Path:
    top = build.folder / "loaded"
    key = ascii((build.program, sources, covered)).encode()
    folder = top / hashlib.sha256(key).hexdigest()[:16]
    top.mkdir(exist_ok=True)
    with open(top / "lock", "w", encoding="utf-8") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if not is_current(folder):
            for old in top.iterdir():
                if old.is_dir() and not is_current(old):
                    shutil.rmtree(old)
            folder.mkdir()
            inputs = make_copy(build, sources, covered, folder / "nircheck")
            (folder / "inputs.json").write_text(json.dumps(times_of(inputs)))
    return folder / "nircheck"


def main() -> None:
    folder, program, covered, *rest = sys.argv[1:]
    sources = sorted(set(map(Path, rest[:rest.index("--")])))
    arguments = rest[rest.index("--") + 1:]
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    try:
        copy = find_copy(Build(Path(folder), Path(program)), sources, covered)
    except (Failure, OSError) as why:
        print(f"nircheck: --load: {why}", file=sys.stderr)
        sys.exit(2)
    signal.signal(signal.SIGPIPE, signal.SIG_DFL)
    os.execv(copy, [str(copy), *arguments])


if __name__ == "__main__":
    main()
