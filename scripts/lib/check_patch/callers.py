# SPDX-License-Identifier: MIT

"""Which passes and targets can reach a function, by the symbols and relocations of the objects."""

import functools
import re
import tempfile
from collections import deque
from collections.abc import Iterable
from dataclasses import dataclass, field

from .overlay import Overlay
from .process import output_of

# The search upward from a helper that all of Mesa calls ends after so many objects.
MOST_OBJECTS = 80


@dataclass
class Sections:
    """Of one object, which has a section for each function and variable."""
    section_of: dict[str, str] = field(default_factory=dict)
    functions: dict[str, list[str]] = field(default_factory=dict)
    exported: dict[str, list[str]] = field(default_factory=dict)
    users: dict[str, set[str]] = field(default_factory=dict)  # of a section or an outside symbol


def plain_name(symbol: str) -> str:
    """Without the compiler's suffixes and C++'s namespaces and parameters."""
    symbol = symbol.partition(".")[0]
    rest, name = re.sub(r"^_ZN?K?L?", "", symbol), symbol
    while symbol.startswith("_Z") and (length := re.match(r"L?(\d+)", rest)):
        end = length.end() + int(length[1])
        name, rest = rest[length.end():end], rest[end:]
        if not symbol.startswith("_ZN"):
            break
    return name


class Callers:
    def __init__(self, overlay: Overlay) -> None:
        self.overlay, self.graph = overlay, overlay.graph
        objects = [edge.outputs[0] for edge in self.graph.edges if edge.compiles]
        node_of = {overlay.current(node): node for node in objects}
        self.definer: dict[str, str] = {}
        self.importers: dict[str, list[str]] = {}
        self.imports: dict[str, list[str]] = {node: [] for node in objects}
        listing = output_of("nm", "-APg", "--quiet", *node_of)
        for path, symbol, kind in re.findall(r"^(.*): (\S+) (\w)", listing, re.M):
            symbol = symbol.removeprefix("__real_")
            if kind == "U":
                self.importers.setdefault(symbol, []).append(node_of[path])
                self.imports[node_of[path]].append(symbol)
            elif kind not in "WVwv":
                self.definer.setdefault(symbol, node_of[path])
        self.sections = functools.cache(self._sections)

    def _sections(self, node: str) -> Sections:
        with tempfile.NamedTemporaryFile() as copy:  # Most relocations are the debugger's.
            output_of("objcopy", "--strip-debug", self.overlay.current(node), copy.name)
            table, *parts = output_of("objdump", "-tr", copy.name).split("RELOCATION RECORDS FOR [")

        sections = Sections()
        for flags, section, symbol in re.findall(r"^\w+ (.{7}) (\S+)\t\w+ +(?:\.hidden )?(\S+)$",
                                                 table, re.M):
            if section == "*UND*":
                continue
            sections.section_of[symbol] = section
            if "F" in flags:
                sections.functions.setdefault(section, []).append(plain_name(symbol))
            if flags[0] != "l":
                sections.exported.setdefault(section, []).append(symbol)
        for part in parts:
            user = part[:part.index("]")]
            for target in re.findall(r"^\w+ R_\w+ +([^\s+-]+)", part, re.M):
                sections.users.setdefault(sections.section_of.get(target, target), set()).add(user)
        return sections

    def above(self, start: Iterable[tuple[str, str]], passes: set[str]) -> list[str]:
        """The functions of Mesa's that lead to these objects' symbols, the nearest first.

        Whatever calls one of `passes` is left out.
        """
        waiting = deque((node, self.sections(node).section_of.get(symbol, ""))
                        for node, symbol in start)
        seen, objects, names = set(waiting), set[str](), []
        while waiting:
            node, section = waiting.popleft()
            if node not in objects and len(objects) >= MOST_OBJECTS:
                continue
            objects.add(node)
            sections = self.sections(node)
            names += sections.functions.get(section, [])
            if passes.intersection(sections.functions.get(section, [])):
                continue
            users = [(node, user) for user in sorted(sections.users.get(section, []))]
            # An outside symbol stands for a section of the object that imports it.
            users += [(other, symbol) for symbol in sections.exported.get(section, [])
                      for other in self.importers.get(symbol, []) if self.graph.is_mesas(other)]
            waiting += [user for user in users if user not in seen]
            seen.update(users)
        return list(dict.fromkeys(names))

    def _reached_from(self, start: list[str]) -> set[str]:
        reached, waiting = set(start), list(start)
        while waiting:
            for symbol in self.imports[waiting.pop()]:
                node = self.definer.get(symbol)
                if node and node not in reached and self.graph.is_mesas(node):
                    reached.add(node)
                    waiting.append(node)
        return reached

    def targets_with(self, objects: set[str], targets: Iterable[str]) -> list[str]:
        """A driver's target is a library of ours, and `generic` is in the main one."""
        def objects_of(target: str) -> list[str]:
            library = "" if target == "generic" else "_" + target.replace("-", "[-_]")
            return list(filter(re.compile(rf"/libnircheck{library}\.a\.p/").search, self.imports))

        return [target for target in targets
                if objects & self._reached_from(objects_of(target) or objects_of("generic"))]
