#!/usr/bin/env python3
# SPDX-License-Identifier: MIT

"""Writes nc_prover_version, a hash of the source that a verdict depends on besides its rule."""

import argparse
import hashlib
from pathlib import Path

OURS = ["prove", "runner/rules", "interp/alu"]
MESAS = ["nir_opcodes.py", "nir_constant_expressions.py", "nir_algebraic.py", "nir_search.c",
         "nir_search_helpers.h"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--nir-dir", type=Path, required=True, help="Mesa's src/compiler/nir")
    parser.add_argument("--output", type=Path, required=True)
    parser.add_argument("--depfile", type=Path, required=True)
    args = parser.parse_args()

    root = Path(__file__).resolve().parents[3]
    sources = sorted(path for folder in OURS for path in (root / folder).rglob("*")
                     if path.suffix in (".c", ".h", ".py"))
    sources += [args.nir_dir / name for name in MESAS]
    version = hashlib.sha256(b"".join(path.read_bytes() for path in sources)).hexdigest()
    args.output.write_text(f'const char nc_prover_version[] = "{version}";\n', encoding="utf-8")
    paths = (str(path).replace(" ", "\\ ") for path in sources)
    args.depfile.write_text(f"{args.output}: {' '.join(paths)}\n", encoding="utf-8")


if __name__ == "__main__":
    main()
