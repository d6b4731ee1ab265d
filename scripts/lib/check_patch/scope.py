# SPDX-License-Identifier: MIT

"""What a patch touches: its lines, its rules, and the passes and targets that lead to them."""

import ast
import re
from dataclasses import dataclass, field
from pathlib import Path
from typing import Optional

from . import rules
from .c_source import Difference
from .callers import Callers
from .coverage import Coverage, short_name
from .lines import ChangedLine, changed_lines
from .overlay import C_SUFFIXES, Contents, Overlay
from .process import output_of

MOST_PASSES = 8


def changes_code(name: str, old: Optional[bytes], new: Optional[bytes]) -> bool:
    """False if only comments or spacing differ."""
    if name.endswith(C_SUFFIXES):
        return not Difference(old, new).is_empty
    try:
        return not name.endswith(".py") or (ast.dump(ast.parse(old or b"")) !=
                                            ast.dump(ast.parse(new or b"")))
    except (SyntaxError, ValueError):
        return True


def algebraic_passes(text: Optional[bytes]) -> set[str]:
    """Those that a file of nir_algebraic.py's defines. Its tables are compared as rules."""
    if not text or b"nir_algebraic_impl(" not in text:
        return set()
    return {name.decode() for name in re.findall(rb"^(\w+)\(\s*nir_shader \*shader", text, re.M)}


def built_targets(program: Path) -> dict[str, list[str]]:
    """Each with its chips, the default first."""
    listing = output_of(program, "list", "targets")
    return {name: re.findall(r"[\w.-]+", chips.replace("(default)", ""))
            for name, text, chips in re.findall(r"^(\S+) +(.*)(?:\n +chips: (.*))?", listing, re.M)
            if "not built" not in text}


@dataclass
class Scope:
    coverage: Coverage
    lines: list[ChangedLine]
    rules: rules.Rules
    callers: list[str] = field(default_factory=list)  # the nearest first
    passes: list[str] = field(default_factory=list)   # the callers that a chain can name
    own_passes: set[str] = field(default_factory=set)  # those in the changed objects
    more_passes: int = 0                              # than MOST_PASSES
    targets: dict[str, list[str]] = field(default_factory=dict)


def differences_of(overlay: Overlay, old: Contents) -> tuple[dict[str, Difference], dict[str, str]]:
    """Those of Mesa's C files; and the file of each algebraic pass whose file has changed."""
    differences, algebraic = {}, {}
    for node, text in old.items():
        if overlay.graph.is_mesas(node) and node.endswith(C_SUFFIXES):
            new = overlay.read(node)
            passes = set() if overlay.graph.in_tree(node) else algebraic_passes(new)
            algebraic.update(dict.fromkeys(passes, node))
            if not passes:
                differences[node] = Difference(text, new)
    return differences, algebraic


def scope_of(overlay: Overlay, old: Contents) -> Scope:
    differences, algebraic = differences_of(overlay, old)
    table = overlay.graph.node(rules.TABLE)
    functions = {name for difference in differences.values() for name in difference.functions}
    changed = rules.compare(old.get(table, overlay.read(table)), overlay.read(table), functions)
    with_rules = {rule.pass_name for rule in changed.new + changed.gone} & algebraic.keys()
    wanted = with_rules or {*algebraic}

    coverage = Coverage(overlay, differences, wanted)
    scope = Scope(coverage, list(changed_lines(coverage)), changed)
    entries = [function for function in coverage.functions if short_name(function.name) in wanted]
    # With no new rule to prove, it is the pass that must run.
    scope.lines += [ChangedLine(min(function.places), function.name, function.places)
                    for function in entries if not changed.new]
    needed = {place for function in entries for place in function.places}
    needed.update(place for line in scope.lines for place in line.witnesses)
    coverage.write_table(needed)

    # What was left out of a function, as under `if (0)`, still leads to its pass.
    touched = [function for function in coverage.functions
               if function.places & needed or short_name(function.name) in functions]
    start = [(node, function.symbol) for function in touched for node in function.objects]
    callers = Callers(overlay)
    listed = set(re.findall(r"^\w+$", output_of(overlay.program, "list", "passes"), re.M))
    scope.callers = callers.above(start, listed)
    passes = [name for name in scope.callers if name in listed]
    scope.passes, scope.more_passes = passes[:MOST_PASSES], len(passes[MOST_PASSES:])

    objects = {node for node, _ in start}
    scope.own_passes = {name for node in objects for names in
                        callers.sections(node).functions.values() for name in names} & listed
    built = built_targets(overlay.program)
    targets = callers.targets_with(objects, built)
    is_common = any(re.search(r"/src/(compiler/(?!glsl/)|util/)", node) for node in objects)
    if not is_common and targets != ["generic"]:
        targets = [target for target in targets if target != "generic"]
    scope.targets = {target: built[target] for target in targets}
    return scope
