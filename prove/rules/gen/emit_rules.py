#!/usr/bin/env python3
# SPDX-License-Identifier: MIT

"""Writes the algebraic rules of a Mesa tree as the table in prove/rules/table.h."""

import argparse
import importlib
import json
import re
import struct
import sys
import zlib
from pathlib import Path
from types import SimpleNamespace
from typing import Any

sys.dont_write_bytecode = True

import mesa_rules  # noqa: E402
import options  # noqa: E402
from patterns import Patterns, is_expression, is_variable, swizzle_of, walk  # noqa: E402

LONGEST_TEXT = 400
READ = ["nir_opcodes.py", "nir_algebraic.py", "nir_search_helpers.h"]


def pattern_text(pattern: Any) -> str:
    if hasattr(pattern, "sources"):  # an older Mesa wraps some patterns in an object
        pattern = (pattern.opcode, *pattern.sources)
    if isinstance(pattern, (tuple, list)):
        return f"({' '.join(map(pattern_text, pattern))})"
    return str(pattern)


def rule_text(transform: Any) -> str:
    text = f"{pattern_text(transform[0])} => {pattern_text(transform[1])}"
    if len(transform) > 2 and transform[2] != "true":
        text += " if " + " ".join(transform[2].split())
    if len(text) > LONGEST_TEXT:
        text = f"{text[:LONGEST_TEXT]} ... {zlib.crc32(text.encode()):08x}"
    return text


def array(declaration: str, items: list[str]) -> str:
    rows = "".join(f"   {item},\n" for item in items or ["{0}"])
    return f"{declaration}[] = {{\n{rows}}};\n"


class Table:
    def __init__(self, nir_dir: Path) -> None:
        self.algebraic = mesa_rules.use_tree(nir_dir)
        self.opcodes = importlib.import_module("nir_opcodes").opcodes
        self.is_older = not hasattr(self.algebraic.Expression, "fp_math_ctrl_exclude")
        self.helpers = (nir_dir / "nir_search_helpers.h").read_text(encoding="utf-8")
        self.conditions = SimpleNamespace(expression_cond={}, variable_cond={})
        self.rendered = {"next_index": 0}
        self.seen: set[int] = set()
        self.rules: list[str] = []
        self.nodes: list[str] = []
        self.sizes: list[int] = []
        self.values: list[str] = []
        self.variants: dict[str, str] = {}

    def search_flags(self, value: Any, search: Any) -> list[str]:
        flags = [name for name in ("nsz", "nnan", "ninf") if getattr(value, name, False)]
        if value.inexact or getattr(value, "contract", False):
            flags.append("inexact")
        if self.is_older and any(getattr(other, "inexact", False) for other in walk(search)):
            flags.append("inexact")
            flags += ["nsz", "nnan", "ninf"] if value is search and value.inexact else []
        return flags

    def node(self, value: Any, patterns: Patterns, in_search: bool, seen: set[int]) -> str:
        flags, index, data, condition = [], "0", 0, getattr(value, "cond_index", -1)
        if is_expression(value):
            kind, index, data = "EXPRESSION", value.c_opcode(), swizzle_of(value) + 1
            flags = self.search_flags(value, patterns.search) if in_search else []
        elif is_variable(value):
            kind, index = "VARIABLE", str(value.index)
            for i, component in enumerate(re.findall(r"\d+", value.swizzle())):
                data |= (i if in_search else int(component)) << 4 * i
            if self.is_older and value.index in seen:  # it tests only the first use
                condition = -1
            elif value.is_constant:
                flags = ["constant"]
            seen.add(value.index)
        elif isinstance(value.value, float):
            kind, data = "FLOAT", struct.unpack("Q", struct.pack("d", value.value))[0]
        else:
            kind, data = "INTEGER", int(value.value) % 2**64
        mask = " | ".join(f"NC_RULE_{flag.upper()}" for flag in sorted(set(flags))) or "0"
        return (f"{{NC_RULE_{kind}, {patterns.bit_size(value)}, {patterns.components[id(value)]}, "
                f"{mask}, {index}, {condition}, {data:#x}}}")

    def variants_of(self, condition: str) -> str:
        items = [f"{{{' | '.join(v.tested_modes) or 0}, {' | '.join(v.set_modes) or 0}, "
                 f'"{v.options}"}}' for v in options.variants(condition)]
        return self.variants.setdefault(", ".join([*items, "{0}"]), f"variants{len(self.variants)}")

    def add(self, rule: mesa_rules.Rule, file: str) -> None:
        text = rule_text(rule.transform)
        number = zlib.crc32(f"{rule.pass_name}/{text}".encode())
        if number in self.seen:  # the same rule again
            return
        self.seen.add(number)
        parsed = self.algebraic.SearchAndReplace(rule.transform, self.conditions)
        patterns = Patterns(self.opcodes, parsed.search, parsed.replace)
        instances = patterns.instances()
        self.values += [parsed.search.render(self.rendered), parsed.replace.render(self.rendered)]
        names = dict.fromkeys(v.var_name for v in walk(parsed.search) if is_variable(v))
        self.rules.append(
            f'{{{number:#x}, "{rule.pass_name}", {json.dumps(text)}, "{" ".join(names)}", '
            f"{json.dumps(file)}, {rule.line}, {self.variants_of(parsed.condition)}, "
            f"{len(self.nodes)}, {len(self.sizes)}, {len(patterns.classes)}, {len(instances)}, "
            f"{parsed.search.array_index}, {parsed.replace.array_index}}}")
        self.sizes += [size for instance in instances for size in instance]
        for root in (parsed.search, parsed.replace):
            seen: set[int] = set()
            self.nodes += [self.node(value, patterns, root is parsed.search, seen)
                           for value in walk(root)]

    def is_helper(self, name: str) -> bool:
        """Whether nir_search_helpers.h defines it, perhaps with a macro. A driver may have its own.
        """
        if re.search(rf"^(?:static inline bool )?{name}\(", self.helpers, re.M):
            return True
        made = re.findall(r"^(?:MULTIPLE|RELATION\w*)\((\w+)", self.helpers, re.M)
        return any(name == prefix + end for end in made
                   for prefix in ("is_", "is_a_number_", "is_unsigned_multiple_of_"))

    def condition_arrays(self, kind: str) -> str:
        names = [name.strip("()") for name in getattr(self.conditions, f"{kind}_cond")]
        return (array(f"const char *const nc_{kind}_condition_names",
                      [json.dumps(name) for name in names] + ["NULL"]) +
                array(f"const nir_search_{kind}_cond nc_{kind}_conditions",
                      [name if self.is_helper(name) else "NULL" for name in names] + ["NULL"]))

    def text(self) -> str:
        return "\n".join([
            "/* Generated by prove/rules/gen/emit_rules.py. */\n",
            '#pragma GCC diagnostic ignored "-Wmissing-field-initializers"\n',
            '#include "prove/rules/table.h"\n\n#include "nir_search_helpers.h"\n',
            *(f"static const struct nc_rule_variant {name}[] = {{{items}}};"
              for items, name in self.variants.items()),
            array("const struct nc_algebraic_rule nc_algebraic_rules", self.rules),
            f"const unsigned nc_num_algebraic_rules = {len(self.rules)};\n",
            array("const struct nc_rule_node nc_algebraic_nodes", self.nodes),
            f"const uint8_t nc_algebraic_sizes[] = {{{', '.join(map(str, self.sizes + [0]))}}};\n",
            f"const nir_search_value_union nc_search_values[] = {{\n{''.join(self.values)}}};\n",
            self.condition_arrays("expression"), self.condition_arrays("variable")])


def main() -> None:
    parser = argparse.ArgumentParser(description="Write Mesa's algebraic rules as a C table.")
    parser.add_argument("--nir-dir", type=Path, required=True, help="Mesa's src/compiler/nir")
    parser.add_argument("--output", type=Path, required=True)
    parser.add_argument("--depfile", type=Path)
    parser.add_argument("scripts", type=Path, nargs="*", help="in place of the tree's own")
    args = parser.parse_args()

    nir_dir = args.nir_dir.resolve()
    common = nir_dir / "nir_opt_algebraic.py"
    scripts = args.scripts or [common, *mesa_rules.driver_scripts(nir_dir)]
    table = Table(nir_dir)
    for script in scripts:
        file = script.name if args.scripts else str(script.relative_to(nir_dir.parents[2]))
        try:
            for rule in mesa_rules.collect(nir_dir, script):
                table.add(rule, file)
        except Exception as error:
            # A driver that is not built must not stop the build. It becomes a rule without nodes.
            if script == common or args.scripts:
                raise
            text = json.dumps(f"its script fails: {error!r}".replace("??", "?"))
            table.rules.append(f'{{.pass = "{script.stem}", .text = {text}, .file = "{file}"}}')

    args.output.write_text(table.text(), encoding="utf-8")
    if args.depfile:
        sources = [*scripts, *(nir_dir / name for name in READ)]
        paths = (str(path).replace(" ", "\\ ") for path in sources)
        args.depfile.write_text(f"{args.output}: {' '.join(paths)}\n", encoding="utf-8")


if __name__ == "__main__":
    main()
