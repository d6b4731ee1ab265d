# SPDX-License-Identifier: MIT

"""Which functions, declarations and lines differ between two versions of a C or C++ file.

Comments, spacing and the order of functions make no difference.
"""

import difflib
import functools
import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Optional

STRING = r'"(?:\\.|[^"\\\n])*"|' r"'(?:\\.|[^'\\\n])*'"
DIRECTIVE = r"^[ \t]*#(?:.*\\\n)*.*"
# Such a line has no semicolon, and would otherwise be taken for the start of what follows.
MACRO_CALL = r"^[A-Z_][A-Z0-9_]*\(.*\)[ \t]*$(?!\s*\{)"
STRUCTURE = re.compile(f"{DIRECTIVE}|{MACRO_CALL}|{STRING}|[{{}};]", re.M)
TOKEN = re.compile(rf"{STRING}|\w+|[-+<>&|=!*/%^]=|--|\+\+|<<|>>|&&|\|\||\S")


@dataclass(frozen=True)
class Item:
    """Something at the top level. `function` is the name that it defines or declares, if any."""
    first_line: int
    text: str
    function: Optional[str]

    @property
    def lines(self) -> range:
        return range(self.first_line, self.first_line + self.text.count("\n") + 1)

    @property
    def is_definition(self) -> bool:
        return bool(self.function) and self.text.endswith("}")


def without_comments(text: str) -> str:
    """Lines keep their numbers."""
    return re.sub(rf"({STRING})|/\*(?s:.*?)\*/|//.*",
                  lambda match: match[1] or " " + "\n" * match[0].count("\n"), text)


def tokens(text: str) -> tuple[str, ...]:
    return tuple(TOKEN.findall(text.replace("\\\n", " ")))


def function_named(head: str) -> Optional[str]:
    """`head` is all before a body's brace, or a declaration's semicolon."""
    if not re.search(r"\)[\s\w]*$", head) or re.match(r"[^(]*=|typedef\b", head):
        return None
    for name, pointer in re.findall(r"(\w+)\s*\((\s*\*)?", head):
        if not name.isupper() and not name.startswith("__"):
            return None if pointer or name in ("static_assert", "_Static_assert") else str(name)
    return None


def spans(code: str) -> Iterator[tuple[int, int, Optional[str]]]:
    start, depth, head = 0, 0, ""
    for match in STRUCTURE.finditer(code):
        mark, function = match[0], None
        if mark == "{" and not depth:
            head = code[start:match.start()].strip()
            depth = 0 if re.fullmatch(r'namespace\b[\w\s:]*|extern\s*"C"', head) else 1
            if depth:
                continue
        elif depth:
            depth += (mark == "{") - (mark == "}")
            function = None if depth else function_named(head)
            if not function:
                continue
        elif mark == ";":
            text = code[start:match.start()].strip()
            function = None if "{" in text else function_named(text)
        elif mark != "}" and (mark[0] in "\"'" or code[start:match.start()].strip()):
            continue
        yield start, match.end(), function
        start = match.end()
    yield start, len(code), None


def items_of(code: str) -> list[Item]:
    items, line = [], 1
    for start, end, function in spans(code):
        text = code[start:end]
        if text.strip():
            items.append(Item(line + text.count("\n", 0, len(text) - len(text.lstrip())),
                              text.strip(), function))
        line += text.count("\n")
    return items


def declared_names(item: Item, lines: list[str]) -> set[str]:
    """The names by which other code uses the changed `lines` of what is no function."""
    macro = re.match(r"#\s*define\s+(\w+)", item.text)
    variable = re.match(r"(?:[^{=]|\{[^{}]*\})*?(\w+)\s*(?:\[[^]]*\]\s*)*=", item.text)
    if item.text.startswith("#"):
        return {macro[1]} if macro else set()
    if variable and not re.match(r"(typedef\s+)?(enum|class)\b[^=]*\{", item.text):
        return {variable[1]}
    return {name for line in lines
            for name in re.findall(r"([A-Za-z_]\w*)\s*(?:[;,=\[]|:\s*\d|$)", line)[:1]}


@dataclass
class Change:
    """To one item of the new version."""
    item: Item
    lines: list[int]  # that are new
    gaps: list[int]   # the line after each stretch that was only deleted


class Difference:
    def __init__(self, old: Optional[bytes], new: Optional[bytes]) -> None:
        old_code, code = (without_comments((text or b"").decode(errors="replace"))
                          for text in (old, new))
        self.lines = ["", *code.split("\n")]  # by number
        self.before, self.items = items_of(old_code), items_of(code)
        self.added = self._only_in(self.items, self.before)
        self.removed = self._only_in(self.before, self.items)

    @staticmethod
    def _only_in(items: list[Item], others: list[Item]) -> list[Item]:
        own, foreign = {item.text for item in items}, {item.text for item in others}
        respaced = {tokens(text) for text in foreign - own}
        return [item for item in items
                if item.text not in foreign and tokens(item.text) not in respaced]

    @functools.cached_property
    def is_in_functions(self) -> bool:
        """Whether a file that includes this one, and uses no changed function, stays the same."""
        def outline(items: list[Item]) -> list[tuple[str, ...]]:
            return [tokens(item.text) for item in items if not item.function]
        return outline(self.before) == outline(self.items)

    @property
    def is_empty(self) -> bool:
        return not self.added and not self.removed and self.is_in_functions

    @property
    def functions(self) -> set[str]:
        return {item.function for item in self.added + self.removed if item.function}

    @functools.cached_property
    def changes(self) -> list[Change]:
        return [self._change(item) for item in self.added]

    def _change(self, item: Item) -> Change:
        def rows(text: str) -> list[tuple[str, ...]]:
            return [row for row in map(tokens, text.split("\n")) if row]

        new = rows(item.text)
        numbers = [n for n, line in zip(item.lines, item.text.split("\n")) if tokens(line)]
        relatives = [rows(other.text) for other in self.removed
                     if other.is_definition == item.is_definition]
        # The likest, and not that of the same name, which may have been renamed or overloaded.
        old = max(relatives or [[]], key=lambda other: len({*other} & {*new}))
        change = Change(item, [], [])
        for verb, _, _, start, end in difflib.SequenceMatcher(None, old, new, False).get_opcodes():
            if verb == "delete":
                change.gaps.append(numbers[min(start, len(numbers) - 1)])
            elif verb != "equal":
                change.lines += numbers[start:end]
        return change

    def names_of(self, change: Change) -> set[str]:
        return declared_names(change.item, [self.lines[n] for n in change.lines + change.gaps])

    @functools.cached_property
    def declared(self) -> set[str]:
        """The macros, variables, members and enumerators that have changed."""
        return {name for change in self.changes if not change.item.function
                for name in self.names_of(change)}
