#!/usr/bin/env python3
# SPDX-License-Identifier: MIT

"""Builds reader.c with libFuzzer and AddressSanitizer, and runs it.

ir/ is instrumented, and so are the parts of Mesa that the reader leans on. The rest of Mesa comes
from the build folder. What the fuzzer finds is kept in BUILD/fuzz-reader, and a later run goes on
from there.
"""

import argparse
import re
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
sys.path.insert(0, str(ROOT / "tests" / "cli"))

from mesa_build import MesaBuild  # noqa: E402

MESA_SOURCES = ["compiler/glsl_types.c", "compiler/nir/nir.c", "compiler/nir/nir_control_flow.c",
                "compiler/nir/nir_validate.c", "util/ralloc.c"]
WRAPPED = ["abort", "__assert_fail", "nir_print_shader_annotated", "ralloc_context",
           "nir_block_cf_tree_next", "nir_block_unstructured_next", "nir_cf_node_get_function",
           "nir_index_blocks", "nir_instr_insert"]


def build_fuzzer(build, work, clang):
    mesa = MesaBuild(build)
    sources = [ROOT / "tests/fuzz/reader.c", *sorted((ROOT / "ir").glob("*.c")),
               *sorted((ROOT / "ir" / "text").rglob("*.c")),
               *(mesa.source / "src" / name for name in MESA_SOURCES)]
    objects = [work / f"{source.parent.name}-{source.stem}.o" for source in sources]
    newest_header = max(path.stat().st_mtime for path in (ROOT / "ir").rglob("*.h"))
    common = [clang, "-fsanitize=fuzzer,address", "-O1", "-g", "-ffunction-sections"]

    for source, output in zip(sources, objects):
        changed = max(source.stat().st_mtime, newest_header if ROOT / "ir" in source.parents else 0)
        if not output.exists() or output.stat().st_mtime < changed:
            subprocess.run([*common, "-w", f"-I{ROOT}", f"-I{build}", *mesa.flags,
                            "-c", source, "-o", output], check=True)
    subprocess.run([*common, *objects, *(f"-Wl,--wrap={name}" for name in WRAPPED),
                    *mesa.libraries, "-o", work / "reader"], check=True)


def write_dictionary(path):
    """The reader's keywords are its short string literals."""
    words = set()
    for source in (ROOT / "ir" / "text").rglob("*.c"):
        words.update(re.findall(r'"([^"\\%\s]{2,30})"', source.read_text(encoding="utf-8")))
    path.write_text("".join(f'"{word}"\n' for word in sorted(words)), encoding="utf-8")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--build", type=Path, default=ROOT / "build", help="Meson's build folder")
    parser.add_argument("--seconds", type=int, default=600)
    parser.add_argument("--clang", default="clang")
    options = parser.parse_args()

    work = options.build / "fuzz-reader"
    (work / "corpus").mkdir(parents=True, exist_ok=True)
    build_fuzzer(options.build, work, options.clang)
    write_dictionary(work / "dictionary")
    return subprocess.run([work / "reader", f"-max_total_time={options.seconds}", "-timeout=20",
                           "-max_len=8192", f"-dict={work / 'dictionary'}",
                           f"-artifact_prefix={work}/", work / "corpus",
                           ROOT / "tests" / "data" / "text"]).returncode


if __name__ == "__main__":
    sys.exit(main())
