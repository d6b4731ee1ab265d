# SPDX-License-Identifier: MIT

"""For each changed line, the lines with code of which one must run for it to count as run.

Mostly that is the line itself. A deletion has the statement that follows it, and a table or a
macro has the lines that use it. A statement that the compiler or the linker left out has none.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from .c_source import Change, Difference
from .coverage import Coverage, Place

ENDS_A_STATEMENT = re.compile(r"[;{}:]\s*$|^\s*#|^\s*$|^\s*else\s*$")
CONDITION = re.compile(r"[\s}]*(else\s+)?(if|while|for|switch|case)\b")
DOES_SOMETHING = re.compile(r"(?!\s*static\b).*(\w\s*\(|=|\+\+|--|"
                            r"\b(return|break|continue|goto)\b)")
NOT_MEANT_TO_RUN = re.compile(r"\s*(UNREACHABLE|unreachable|assert\((!\"|0\)|false\))|"
                              r"STATIC_ASSERT|static_assert|#)")

# From a condition to its first statement, past comments and declarations.
MOST_LINES_TO_BODY = 8


@dataclass
class ChangedLine:
    place: Place
    owner: str  # the function or the name that it is part of
    witnesses: set[Place]
    is_condition: bool = False


def statement_around(lines: list[str], number: int, limits: range) -> range:
    def ends(at: int) -> bool:
        text = lines[at]
        is_head = CONDITION.match(text) and text.count("(") == text.count(")") > 0
        return bool(ENDS_A_STATEMENT.search(text) or is_head and text.rstrip().endswith(")"))

    first = last = number
    while first > limits.start and not ends(first - 1):
        first -= 1
    while last + 1 < limits.stop and not ends(last):
        last += 1
    return range(first, last + 1)


def lines_of_function(node: str, difference: Difference, change: Change,
                      with_code: set[Place]) -> list[ChangedLine]:
    item, lines = change.item, difference.lines
    owner = item.function or "a class"
    own = [number for number in item.lines if (node, number) in with_code]

    def standing_in(number: int) -> ChangedLine:
        nearest = [other for other in own if other >= number][:1] or own[-1:]
        return ChangedLine((node, number), owner, {(node, other) for other in nearest})

    found, without_code = [], []
    has_directive = bool(re.search(r"^\s*#\s*if", item.text, re.M))
    for number in change.lines:
        statement = statement_around(lines, number, item.lines)
        text = " ".join(lines[statement.start:statement.stop])
        witnesses = ({(node, number)} & with_code or
                     {(node, other) for other in statement} & with_code)
        if NOT_MEANT_TO_RUN.match(text) or not lines[number].strip("{}; \t"):
            without_code.append(number)
        elif re.match(r"\s*(case\b.*|default\s*):\s*{?\s*$", text) or (
                not witnesses and CONDITION.match(text) and not has_directive):
            # A condition that is a constant has no code, and is reached with what follows it.
            found.append(standing_in(number))
            found[-1].is_condition = True
        elif witnesses or (DOES_SOMETHING.match(text) and
                           (text.rstrip().endswith(";") or CONDITION.match(text))):
            found.append(ChangedLine((node, number), owner, witnesses, bool(CONDITION.match(text))))
        else:
            without_code.append(number)
    found += map(standing_in, change.gaps)
    return sorted(found or map(standing_in, without_code[:1]), key=lambda line: line.place)


def uses_of(names: set[str], coverage: Coverage, with_code: set[Place]) -> set[Place]:
    pattern = re.compile(rf"\b({'|'.join(map(re.escape, names))})\b")
    uses = set()
    for node in {node for node, _ in with_code}:
        text = Path(coverage.overlay.current(node)).read_text(encoding="utf-8", errors="replace")
        lines = ["", *text.split("\n")]
        for number, line in enumerate(lines):
            if pattern.search(line):
                uses |= {(node, other)
                         for other in statement_around(lines, number, range(len(lines)))}
    return uses & with_code


def changed_lines(coverage: Coverage) -> Iterator[ChangedLine]:
    with_code = {place for function in coverage.functions for place in function.places}
    for node, difference in coverage.differences.items():
        for change in difference.changes:
            item = change.item
            names = set() if item.function else difference.names_of(change)
            if item.is_definition or any((node, number) in with_code for number in change.lines):
                yield from lines_of_function(node, difference, change, with_code)
            elif names:
                yield ChangedLine((node, [*change.lines, *change.gaps, item.first_line][0]),
                                  ", ".join(sorted(names)), uses_of(names, coverage, with_code))


def any_ran(lines: list[ChangedLine], coverage: Coverage) -> bool:
    """A new condition that only ever leads past the new code under it does not count."""
    for line, following in zip(lines, [*lines[1:], None]):
        guards_new_code = (line.is_condition and following and following.owner == line.owner and
                           0 < following.place[1] - line.place[1] <= MOST_LINES_TO_BODY)
        if coverage.has_run(line.witnesses) and not guards_new_code:
            return True
    return False
