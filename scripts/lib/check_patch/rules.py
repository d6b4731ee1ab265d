# SPDX-License-Identifier: MIT

"""Which algebraic rules a patch concerns, from the table that prove/rules/gen/ writes."""

import json
import re
from dataclasses import dataclass, field
from typing import Optional

TABLE = "prove/rules/rule_table.c"

STRING = r'("(?:\\.|[^"\\])*")'
ROW = re.compile(rf'^ +{{0x\w+, "(\w+)", {STRING}, "[^"]*", {STRING}, (\d+), (variants\d+),', re.M)


@dataclass(frozen=True)
class Rule:
    pass_name: str
    text: str
    condition: str
    file: str = field(compare=False)
    line: int = field(compare=False)

    @property
    def name(self) -> str:
        """That of its cases, less their bit sizes."""
        return f"{self.pass_name}/{self.text}"

    def has_case(self, case: str) -> bool:
        return case == self.name or case.startswith(f"{self.name} [")


def read_table(table: Optional[bytes]) -> list[Rule]:
    text = (table or b"").decode(errors="replace")
    conditions = dict(re.findall(r"(variants\d+)\[\] = (.*)", text))
    return [Rule(name, json.loads(rule), conditions[variants], json.loads(file), int(line))
            for name, rule, file, line, variants in ROW.findall(text)]


@dataclass
class Rules:
    new: list[Rule]      # or changed
    gone: list[Rule]
    related: list[Rule]  # unchanged, with an opcode or a condition that has changed


def compare(old: Optional[bytes], new: Optional[bytes], functions: set[str]) -> Rules:
    before, after = read_table(old), read_table(new)
    kept = {*before} & {*after}
    # nir_constant_expressions.c has a function for each opcode.
    names = {name.removeprefix("evaluate_") for name in functions}
    return Rules([rule for rule in after if rule not in kept],
                 [rule for rule in before if rule not in kept],
                 [rule for rule in after
                  if rule in kept and names & {*re.findall(r"\w{2,}", rule.text)}])
