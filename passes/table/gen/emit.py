#!/usr/bin/env python3
# SPDX-License-Identifier: MIT

"""Writes the rows of the pass table as C.

Every function in nir.h that takes only a shader gets a row, and rows.py adds the rest. A row calls
adapt_NAME if an adapter file defines that, and otherwise the pass itself. The adapters that are
used go into the output twice: as code, and as a string for exported tests. So an adapter is
written in the C that is also C++, and calls nothing but Mesa and other adapters. A line
`OBJECT.FIELD = VALUE; /* newer Mesa */`, or `older`, sets nothing in a Mesa that lacks the field.
"""

import argparse
import json
import posixpath
import re
import sys
from dataclasses import replace
from pathlib import Path

sys.dont_write_bytecode = True

import preconditions  # noqa: E402
import rows  # noqa: E402
from model import Param, Precondition, Row  # noqa: E402
from sources import Adapters, Mesa  # noqa: E402


def c_string(text: str) -> str:
    return json.dumps(text) if text else "NULL"


def stage_mask(stages: str) -> str:
    return " | ".join(f"1u << MESA_SHADER_{stage.upper()}" for stage in stages.split()) or "0"


def precondition(name: str, condition: Precondition) -> str:
    if not condition.is_cited():
        sys.exit(f"{name}: the precondition '{condition.prop}' must cite the line of Mesa that "
                 "states it, as FILE:LINE and the words there")
    path = posixpath.normpath(f"src/compiler/nir/{condition.source}")
    source = f"Mesa {preconditions.CITED_MESA} {path}"
    return (f"{{NC_PROPERTY_{condition.prop.upper()}, {c_string(source)}, "
            f"{c_string(condition.quote)}, .modes = {condition.modes or 0}, "
            f".argument = {c_string(condition.argument)}, .bits = {condition.bits}, "
            f".stages = {stage_mask(condition.stages)}}}")


def arguments(row: Row) -> list[str]:
    return [f"(const {p.c_type}[]){{{', '.join(p.symbols.values())}}}[args[{i}]]"
            if p.kind == "preset" else f"args[{i}]" for i, p in enumerate(row.params)]


class Table:
    def __init__(self, mesa: Mesa, adapters: Adapters) -> None:
        self.mesa = mesa
        self.adapters = adapters
        self.shader_only = mesa.shader_only_passes()
        self.used: dict[str, None] = {}
        self.functions: list[str] = []

    def definitions(self, name: str) -> str:
        """Marks an adapter as used, and returns its source as a C string."""
        names = self.adapters.closure(name)
        self.used.update(dict.fromkeys(names))
        return c_string("".join(self.adapters.definitions[n].text + "\n" for n in names))

    def symbols(self, param: Param) -> dict[str, str]:
        if not param.prefix:
            return param.symbols
        return {name.removeprefix(param.prefix): name for name in self.mesa.constants(param.c_type)
                if not (param.omit and re.search(param.omit, name))}

    def param(self, param: Param, more: str = "") -> str:
        symbols = self.symbols(param)
        # A preset's value is its position.
        values = {name: str(i) if param.kind == "preset" else source
                  for i, (name, source) in enumerate(symbols.items())}
        chosen = list(values) if param.initial == ["all"] else param.initial
        initial = " | ".join(values.get(name, name) for name in chosen) or "0"
        kind = "choice" if param.kind == "preset" else param.kind
        text = (f'{{"{param.name}", NC_PARAM_{kind.upper()}, {initial}, {param.maximum}u, '
                f".c_type = {c_string(param.c_type)}, .fixed = {int(param.fixed)}, "
                f".fuzzed_on = {int(param.fuzzed_on)}{more}")
        if symbols:
            items = "".join(f'\n      {{"{name}", "{source}", {values[name]}}},'
                            for name, source in symbols.items())
            text += (f", .num_symbols = {len(symbols)}, "
                     f".symbols = (const struct nc_enum_name[]){{{items} {{0}}}}")
        if param.kind == "preset":
            texts = ", ".join(self.definitions(source) for source in symbols.values())
            text += f", .definitions = (const char *const[]){{{texts}}}"
        return text + "}"

    def specification(self, row: Row, callee: str) -> list[str]:
        """A copy of the adapter gives the specification what the adapter gives Mesa."""
        function = f"nc_specify_{row.name}"
        if callee != row.name:
            text = self.adapters.definitions[callee].text
            text = re.sub(rf"\b{row.name}\(", f"{function}(", text)
            function = f"specify_{callee}"
            text = re.sub(rf"bool\s+{callee}", f"enum nc_specified\n{function}", text)
            self.functions.append(text.replace("bool progress", "enum nc_specified progress"))
        call = f"{function}({', '.join(['shader', *arguments(row)])})"
        self.functions.append(f"static enum nc_specified\nspecify_{row.name}(nir_shader *shader, "
                              f"const uint32_t *args)\n{{\n   return {call};\n}}\n")
        return [f".specify = specify_{row.name}",
                f".specifies_state = {int(row.specified == 'results')}",
                f".observe = {f'nc_observe_{row.name}' if row.specified == 'effect' else 'NULL'}"]

    def entry_point(self, row: Row, callee: str) -> str:
        """The initializer that says how the row is called."""
        shaders = ["producer", "consumer"] if row.links else ["shader"]
        call = f"{callee}({', '.join(shaders + arguments(row))})"
        if row.silent:
            hashes = " + 3 * ".join(f"nc_shader_hash({shader})" for shader in shaders)
            body = f"const uint64_t before = {hashes};\n   {call};\n   return {hashes} != before;"
        elif self.shader_only.get(row.name) == "void":
            body = f"return nc_run_void_pass(shader, {row.name});"
        elif row.params or row.links:
            body = f"return {call};"
        else:
            return f".plain = {callee}"
        parameters = "".join(f"nir_shader *{shader}, " for shader in shaders)
        self.functions.append(f"static bool\ncall_{row.name}({parameters}"
                              f"UNUSED const uint32_t *args)\n{{\n   {body}\n}}\n")
        return f".{'link' if row.links else 'adapter'} = call_{row.name}"

    def row(self, row: Row) -> str:
        adapter = f"adapt_{row.name}"
        callee = adapter if adapter in self.adapters.definitions else row.name
        fields = [f'.name = "{row.name}"', self.entry_point(row, callee),
                  f".phase = NC_PHASE_{row.phase.upper()}", f".stages = {stage_mask(row.stages)}"]
        if row.applies_state or row.phase == "state":
            fields.append(".applies_state = true")
        if row.specified:
            fields += self.specification(row, callee)
        if row.followed:
            fields.append(f".follow = nc_follow_{row.name}")
        conditions = preconditions.PRECONDITIONS.get(row.name, [])
        if row.name not in preconditions.ANY_CONTROL_FLOW:
            conditions = [preconditions.STRUCTURED, *conditions]
        if conditions:
            items = ",\n     ".join(precondition(row.name, item) for item in conditions)
            fields += [f".num_preconditions = {len(conditions)}",
                       f".preconditions = (const struct nc_precondition[]){{\n     {items}}}"]
        if self.shader_only.get(row.name) != "void" or callee == adapter:
            fields += [f'.callee = "{callee}"', f".definitions = {self.definitions(callee)}"]
        if row.params:
            params = ",\n     ".join(self.param(param) for param in row.params)
            fields += [f".num_params = {len(row.params)}",
                       f".params = (const struct nc_param[]){{\n     {params}}}"]
        return "   {" + ",\n    ".join(fields) + "},\n"

    def compiler_option(self, c_type: str, name: str) -> str:
        if c_type in ("bool", "unsigned"):
            param = Param(name, "bool" if c_type == "bool" else "number", [], 0xffffffff)
        elif c_type == "nir_variable_mode":
            param = replace(rows.VARIABLE_MODES, name=name, initial=[])
        elif c_type == "nir_io_options":
            param = Param(name, "flags", [], c_type=c_type, prefix="nir_io_")
        elif c_type.startswith("nir_lower_"):
            param = Param(name, "flags", [], c_type=c_type, prefix="nir_lower_",
                          omit="full_software")
        else:
            return ""
        offset = f", .offset = offsetof(nir_shader_compiler_options, {name})"
        return f"   {self.param(param, offset)},\n"

    def can_call(self, row: Row) -> bool:
        """A pass that takes only a shader in one Mesa may take more in another."""
        return row.name in self.mesa.functions and (
            bool(row.params) or row.links or row.name in self.shader_only or
            f"adapt_{row.name}" in self.adapters.definitions)

    def text(self) -> str:
        table = {name: Row(name) for name in self.shader_only if name not in rows.NOT_PASSES}
        table |= {row.name: row for row in rows.ROWS if self.can_call(row)}
        passes = "".join(self.row(table[name]) for name in sorted(table)
                         if table[name].needs in self.mesa.text)
        options = "".join(self.compiler_option(*field) for field in self.mesa.compiler_options())
        adapters = [self.adapters.definitions[name] for name in self.used]
        return "\n".join([
            "/* Generated by passes/table/gen/emit.py. */\n",
            '#include "passes/table/rows.h"\n',
            *(f"#line {d.line} {c_string(str(d.path))}\n{d.text}" for d in adapters),
            '#line 1 "generated pass rows"',
            *self.functions,
            f"const struct nc_pass nc_generated_passes[] = {{\n{passes}}};",
            "const unsigned nc_num_generated_passes = ARRAY_SIZE(nc_generated_passes);\n",
            "const struct nc_precondition nc_structured_control_flow =",
            f"   {precondition('every pass', preconditions.STRUCTURED)};\n",
            f"const struct nc_param nc_compiler_options[] = {{\n{options}}};",
            "const unsigned nc_num_compiler_options = ARRAY_SIZE(nc_compiler_options);\n"])


def main() -> None:
    parser = argparse.ArgumentParser(description="Write the rows of the pass table as C.")
    parser.add_argument("--nir-h", type=Path, required=True)
    parser.add_argument("--library", type=Path, required=True, help="Mesa's libnir.a")
    parser.add_argument("--output", type=Path, required=True)
    parser.add_argument("adapters", type=Path, nargs="+")
    args = parser.parse_args()
    mesa = Mesa(args.nir_h, args.library)
    table = Table(mesa, Adapters(args.adapters, mesa))
    args.output.write_text(table.text(), encoding="utf-8")


if __name__ == "__main__":
    main()
