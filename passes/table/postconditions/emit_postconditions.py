#!/usr/bin/env python3
# SPDX-License-Identifier: MIT

"""Writes the rows of promises.py and the tables beside it that this Mesa bears out, as C. Lists the
others in a comment.
"""

import argparse
import importlib
import json
import re
import sys
from pathlib import Path

sys.dont_write_bytecode = True
sys.path.append(str(Path(__file__).parents[1] / "gen"))

import rows  # noqa: E402
from arithmetic import ARITHMETIC  # noqa: E402
from gathered_info import GATHERED_INFO  # noqa: E402
from gone import Gone  # noqa: E402
from limits import LIMITS  # noqa: E402
from optimisations import OPTIMISATIONS  # noqa: E402
from promises import POSTCONDITIONS  # noqa: E402

HEADERS = ["nir/nir.h", "nir/nir_defines.h",
           "nir/nir_shader_compiler_options.h", "shader_enums.h", "shader_info.h"]
VARIABLE_NAMES = {"intrinsic": "intr", "variable": "var"}


class Mesa:
    def __init__(self, nir_dir: Path) -> None:
        self.nir_dir = nir_dir
        sys.path.insert(0, str(nir_dir))
        intrinsics = importlib.import_module("nir_intrinsics")
        self.opcodes = {"alu": list(importlib.import_module("nir_opcodes").opcodes),
                        "intrinsic": list(intrinsics.INTR_OPCODES)}
        headers = [nir_dir.parent / name for name in HEADERS]
        self.names = {*re.findall(r"\w+", "".join(self.read(path) for path in headers)),
                      *(f"nir_op_{name}" for name in self.opcodes["alu"]),
                      *(f"nir_intrinsic_{name}" for name in self.opcodes["intrinsic"]),
                      *(f"nir_intrinsic_{index.name}" for index in intrinsics.INTR_INDICES)}

    @staticmethod
    def read(path: Path) -> str:
        return path.read_text(encoding="utf-8") if path.exists() else ""

    def citation(self, file: str, row: Gone) -> str:
        """Returns "" if this Mesa does not make the promise."""
        source = self.read(self.nir_dir / file)
        used = re.findall(r"(?<![$\w])(?:nir|mesa|ACCESS)_\w+|(?<=options->)\w+|(?<=info\.)\w+|"
                          r"(?<=tex->)\w+", row.when)
        if row.quote not in source or not self.names.issuperset(used):
            return ""
        line = source.count("\n", 0, source.index(row.quote)) + 1
        return f'{file}:{line}: "{row.quote}"'


def condition(name: str, row: Gone) -> str:
    params = [param.name for found in rows.ROWS if found.name == name for param in found.params]
    return re.sub(r"\$(\w+)", lambda match: f"q->args[{params.index(match[1])}]", row.when)


def test(function: str, name: str, row: Gone, mesa: Mesa) -> str:
    """The C of a function that says whether the row is about something."""
    local = VARIABLE_NAMES.get(row.kind, row.kind)
    parameter = {"variable": ", nir_variable *var", "shader": ""}.get(row.kind,
                                                                      ", nir_instr *instr")
    lines = ["UNUSED const nir_shader_compiler_options *options = q->options;"]
    if row.kind not in ("instr", "variable", "shader"):
        lines += [f"if (instr->type != nir_instr_type_{row.kind}) return false;",
                  f"UNUSED nir_{row.kind}_instr *{local} = nir_instr_as_{row.kind}(instr);"]
    if row.names and row.names != ".*":
        opcode, prefix = ("alu->op", "op") if row.kind == "alu" else ("intr->intrinsic", row.kind)
        cases = "".join(f"case nir_{prefix}_{op}: " for op in mesa.opcodes[row.kind]
                        if re.fullmatch(row.names, op))
        lines += [f"switch ({opcode}) {{ {cases}break; default: return false; }}" if cases
                  else "return false;"]
    body = "".join(f"   {line}\n" for line in [*lines, f"return ({condition(name, row)}) != 0;"])
    return (f"static bool\n{function}(const struct nc_postcondition_query *q{parameter})\n"
            f"{{\n{body}}}\n")


def main() -> None:
    parser = argparse.ArgumentParser(description="Write the postconditions of passes as C.")
    parser.add_argument("--nir-dir", type=Path, required=True)
    parser.add_argument("--output", type=Path, required=True)
    args = parser.parse_args()

    mesa = Mesa(args.nir_dir)
    functions: list[str] = []
    table = ""
    tables = [ARITHMETIC, POSTCONDITIONS, LIMITS, GATHERED_INFO, *OPTIMISATIONS]
    for name, (file, promises) in sorted((item for each in tables for item in each.items()),
                                         key=lambda item: item[0]):
        for row in promises:
            if not (citation := mesa.citation(file, row)):
                table += f"   // Not in this Mesa: {name}, {file}: {row.quote}\n"
                continue
            function = f"test_{len(functions)}"
            functions.append(test(function, name, row, mesa))
            member = row.kind if row.kind in ("variable", "shader") else "instr"
            table += (f'   {{"{name}", {json.dumps(citation)}, {json.dumps(row.what)}, '
                      f"NC_RULE_{row.rule}, .{member} = {function}}},\n")

    args.output.write_text("\n".join([
        "/* Generated by passes/table/postconditions/emit_postconditions.py. */\n",
        '#include "passes/table/postconditions/tests.h"\n',
        *functions,
        f"const struct nc_postcondition nc_postconditions[] = {{\n{table}}};",
        "const unsigned nc_num_postconditions = ARRAY_SIZE(nc_postconditions);\n",
    ]), encoding="utf-8")


if __name__ == "__main__":
    main()
