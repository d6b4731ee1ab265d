# SPDX-License-Identifier: MIT

"""The table of basic blocks that fuzz/coverage/edges.c reads, for all the files of a patch."""

import json
import os
import re
from collections.abc import Iterable
from dataclasses import dataclass, field

import relink

from .c_source import Difference
from .graph import Edge
from .overlay import Overlay
from .process import in_parallel, output_of

MOST_BLOCKS = 16384  # NC_MAX_BLOCKS

# A node, and the number of a line in it.
Place = tuple[str, int]


@dataclass
class Function:
    """One that is in the program. Objects that include it from a header each have a copy."""
    symbol: str
    name: str
    objects: list[str]
    addresses: list[int]
    blocks: list[relink.Block] = field(default_factory=list)

    @property
    def places(self) -> set[Place]:
        return {place for block in self.blocks for place in block.lines}


def short_name(name: str) -> str:
    return re.sub(r"<.*>", "", name).rpartition("::")[2].lstrip("~")


class Coverage:
    def __init__(self, overlay: Overlay, differences: dict[str, Difference],
                 wanted: set[str]) -> None:
        """Has all the functions of a changed source file, and of other files those that have
        changed, use what has changed, or are `wanted`."""
        self.overlay, self.graph, self.differences = overlay, overlay.graph, differences
        self.wanted = wanted.union(*(difference.functions for difference in differences.values()))
        self.ran: set[tuple[str, int]] = set()  # by the names in reports

        self._addresses: dict[tuple[str, int], list[int]] = {}
        for row in map(str.split, output_of("nm", "-S", "--defined-only",
                                            overlay.program).splitlines()):
            if len(row) == 4:  # The size tells static functions of one name apart.
                self._addresses.setdefault((row[3], int(row[1], 16)), []).append(int(row[0], 16))

        self._found: dict[tuple[str, int], Function] = {}
        units = [unit for unit in overlay.compiled if self.graph.is_mesas(unit.outputs[0])]
        fresh = [(unit, self._choose(unit)) for unit in units]
        in_parallel(lambda pair: self._disassemble(*pair), fresh, overlay.jobs)
        self.functions = [function for function in self._found.values() if function.blocks]

    def _is_whole(self, unit: Edge) -> bool:
        if unit.inputs[0] in self.differences and self.graph.in_tree(unit.inputs[0]):
            return True
        # No symbol tells where a macro, a variable or a function that is always inlined is used.
        return any(node in unit.needs and (difference.declared or any(
            re.search(r"always_inline", change.item.text.partition("{")[0], re.I)
            for change in difference.changes)) for node, difference in self.differences.items())

    def _choose(self, unit: Edge) -> list[Function]:
        """Its functions that are of interest, and that no earlier unit has."""
        listing = output_of("nm", "-S", "--defined-only", self.overlay.current(unit.outputs[0]))
        keys = [(symbol, int(size, 16))
                for size, symbol in re.findall(r"^\w+ (\w+) [TtWw] (\S+)$", listing, re.M)]
        keys = [key for key in keys if key in self._addresses]
        names = output_of("c++filt", "-p", "--", *(symbol for symbol, _ in keys)).splitlines()
        fresh, is_whole = [], self._is_whole(unit)
        for key, name in zip(keys, names):
            if not is_whole and short_name(name) not in self.wanted:
                continue
            if key not in self._found:
                self._found[key] = Function(key[0], name, [], self._addresses[key])
                fresh.append(self._found[key])
            self._found[key].objects.append(unit.outputs[0])
        return fresh

    def _node(self, file: str) -> str:
        return self.graph.node(os.path.normpath(file).removeprefix(f"{self.overlay.folder}/root"))

    def _disassemble(self, unit: Edge, functions: list[Function]) -> None:
        if not functions:
            return
        by_symbol = {function.symbol: function for function in functions}
        sections = [] if self._is_whole(unit) else [f"-j.text.{symbol}" for symbol in by_symbol]
        text = output_of("objdump", "-dlr", "--no-show-raw-insn", *sections,
                         self.overlay.current(unit.outputs[0]))
        parts = re.split(r"^\w+ <(\S+)>:$", text, flags=re.M)
        for symbol, disassembly in zip(parts[1::2], parts[2::2]):
            for block in list(relink.blocks_in(disassembly)) if symbol in by_symbol else []:
                places = {(self._node(file), line) for file, line in block.lines}
                block.lines = {(node, line) for node, line in places
                               if node in self.differences or node == unit.inputs[0]}
                if block.lines:
                    by_symbol[symbol].blocks.append(block)

    def write_table(self, needed: set[Place]) -> None:
        """Keeps the functions with a `needed` line, and as many of the changed files' as fit."""
        origin = next(addresses[0] for (symbol, _), addresses in self._addresses.items()
                      if symbol == relink.CALLBACK)
        blocks: list[int] = []
        lines: dict[Place, tuple[str, list[int]]] = {}
        kept = []
        for function in sorted(self.functions, key=lambda function: not function.places & needed):
            if (len(blocks) + len(function.blocks) * len(function.addresses) > MOST_BLOCKS or
                    not any(place in needed or place[0] in self.differences
                            for place in function.places)):
                continue
            kept.append(function)
            for block in function.blocks:
                numbers = range(len(blocks), len(blocks) + len(function.addresses))
                blocks += [address + block.offset - origin for address in function.addresses]
                for place in block.lines:
                    lines.setdefault(place, (function.name, []))[1].extend(numbers)

        self.functions = kept
        self._lines = {place: name for place, (name, _) in sorted(lines.items())}
        if blocks:
            self.overlay.program.with_suffix(".blocks").write_text(json.dumps({
                "blocks": blocks,
                "lines": [[self.graph.name_of(node), name, line, numbers]
                          for (node, line), (name, numbers) in sorted(lines.items())]}))

    def has_run(self, places: Iterable[Place]) -> bool:
        return any((self.graph.name_of(node), line) in self.ran for node, line in places)

    def for_report(self, changed: set[Place]) -> list[dict[str, object]]:
        """The member `coverage` of report.json, for the functions with a changed line."""
        spans: dict[tuple[str, str], list[int]] = {}
        for (node, line), name in self._lines.items():
            spans.setdefault((node, name), []).append(line)
        items: list[dict[str, object]] = []
        for (node, name), lines in spans.items():
            if not any((node, line) in changed for line in lines):
                continue
            item: dict[str, object] = {
                "file": self.graph.name_of(node), "function": name,
                "ran": [line for line in lines if self.has_run([(node, line)])],
                "not_run": [line for line in lines if not self.has_run([(node, line)])]}
            sources = relink.sources_of(self.graph.build,
                                        {(self.overlay.current(node), name): lines}, str)
            for source in sources.values():
                item["source_line"], item["source"] = source[name]
            items.append(item)
        return items
