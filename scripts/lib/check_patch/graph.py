# SPDX-License-Identifier: MIT

"""How a build folder makes nircheck: the edges of build.ninja, with their dependency files.

A node is a file's absolute path. Links in it are not followed, and Mesa's sources are always
spelled as under subprojects/.
"""

import functools
import json
import os
import re
from dataclasses import dataclass, field
from pathlib import Path
from typing import Optional

from .process import NoVerdict, output_of


def mesa_folder(build: Path) -> Optional[Path]:
    """The subproject that a build folder is configured with, if it is one of nircheck's."""
    try:
        text = (build / "compile_commands.json").read_bytes()
    except OSError:
        return None
    found = re.search(rb'"file": "([^"]*subprojects/[^"/]*)/src/compiler/nir/nir\.c"', text)
    return Path(os.path.normpath(build / os.fsdecode(found[1]))) if found else None


@dataclass(eq=False)
class Edge:
    target: str  # its first output, as ninja names it
    rule: str
    outputs: list[str]
    inputs: list[str]
    order_only: list[str]
    read: set[str] = field(default_factory=set)  # by its dependency file

    @property
    def compiles(self) -> bool:
        return "_COMPILER" in self.rule

    @property
    def generates(self) -> bool:
        return self.rule.startswith("CUSTOM_COMMAND")

    @functools.cached_property
    def needs(self) -> set[str]:
        return {*self.inputs, *self.read}


class Graph:
    def __init__(self, build: Path) -> None:
        mesa = mesa_folder(build)
        if not mesa:
            raise NoVerdict(f"{build} is no build folder of nircheck's")
        self.build, self.mesa = build, mesa
        self.program = str(build / "nircheck")
        self.mesa_outputs = f"{build}/subprojects/{mesa.name}/"
        self._tree = f"{mesa.resolve()}/"
        self.node = functools.cache(self._node)

        text = (build / "build.ninja").read_text(encoding="utf-8", errors="surrogateescape")
        self._statements = {
            self.node(output): (outputs, rest)
            for outputs, rest in re.findall(r"^build ((?:[^:$\n]|\$.)*): (.*)", text, re.M)
            for output in self._words(outputs)}
        self.maker: dict[str, Edge] = {}
        self._add(self.program)
        self._read_dependency_files()
        configure = self._statements.get(str(build / "build.ninja"), ("", ""))[1]
        self.configuration = {self.node(word) for word in self._words(configure)[1:]}
        self.edges = list(dict.fromkeys(self.maker.values()))
        self.sources = set().union(*(edge.needs for edge in self.edges)) - self.maker.keys()
        # By this, Meson makes git_sha1.h always out of date.
        self.sources.discard(self.node("PHONY"))

    def _node(self, name: str) -> str:
        path = os.path.normpath(os.path.join(self.build, name))
        return f"{self.mesa}/{path[len(self._tree):]}" if path.startswith(self._tree) else path

    @staticmethod
    def _words(text: str) -> list[str]:
        if "$" not in text:
            return text.split()
        return [re.sub(r"\$(.)", r"\1", word) for word in re.findall(r"(?:[^ $]|\$.)+", text)]

    def _add(self, node: str) -> None:
        if node in self.maker or node not in self._statements:
            return
        outputs, rest = self._statements[node]
        needed, _, order_only = rest.partition(" || ")
        rule, *inputs = self._words(needed)
        if rule == "phony" and not inputs:
            return
        names = [name for name in self._words(outputs) if name != "|"]
        edge = Edge(names[0], rule, [self.node(name) for name in names],
                    [self.node(name) for name in inputs if name != "|"],
                    [self.node(name) for name in self._words(order_only)])
        self.maker.update(dict.fromkeys(edge.outputs, edge))
        for other in edge.inputs + edge.order_only:
            self._add(other)

    def _read_dependency_files(self) -> None:
        targets = [edge.target for edge in dict.fromkeys(self.maker.values())]
        listing = output_of("ninja", "-t", "deps", *targets, cwd=self.build)
        for target, names in re.findall(r"^(\S.*): #deps .*((?:\n    .*)*)", listing, re.M):
            self.maker[self.node(target)].read = set(map(self.node, names.split("\n    ")[1:]))

    def in_tree(self, node: str) -> Optional[str]:
        """Its name in Mesa's tree, if it is a file of that."""
        prefix = f"{self.mesa}/"
        return node[len(prefix):] if node.startswith(prefix) else None

    def name_of(self, node: str) -> str:
        """A generated file is named as if it lay in the tree."""
        return self.in_tree(node) or node.removeprefix(self.mesa_outputs)

    def is_mesas(self, node: str) -> bool:
        return node.startswith((self.mesa_outputs, f"{self.mesa}/"))

    def command(self, edge: Edge) -> str:
        if edge.rule.endswith("_RSP"):  # Only this tool puts a response file's words in.
            text = output_of("ninja", "-t", "compdb", "-x", edge.rule, cwd=self.build)
            return str({item["output"]: item["command"] for item in json.loads(text)}[edge.target])
        return output_of("ninja", "-t", "commands", "-s", edge.target, cwd=self.build).strip()

    @functools.cached_property
    def levels(self) -> list[list[Edge]]:
        """An edge needs only those of the levels before its own."""
        @functools.cache
        def depth(edge: Edge) -> int:
            earlier = (edge.needs | {*edge.order_only}) & self.maker.keys()
            return max((depth(self.maker[node]) + 1 for node in earlier), default=0)

        levels: list[list[Edge]] = [[] for _ in range(max(map(depth, self.edges)) + 1)]
        for edge in self.edges:
            levels[depth(edge)].append(edge)
        return levels

    def stale_sources(self) -> Optional[set[str]]:
        """Those that are newer than what was made of them; None if the last build did not end."""
        @functools.cache
        def time_of(node: str) -> float:
            return os.stat(node).st_mtime_ns if os.path.exists(node) else float("inf")

        linked = time_of(self.program)
        units = [edge for edge in self.edges if edge.compiles]
        if not os.path.exists(self.program) or any(time_of(u.outputs[0]) > linked for u in units):
            return None
        stale = {node for node in self.sources if time_of(node) > linked}
        stale |= {node for node in self.configuration
                  if time_of(node) > time_of(str(self.build / "build.ninja"))}
        oldest = min(time_of(unit.outputs[0]) for unit in units)
        recent = {node for node in self.sources if time_of(node) > oldest}
        return stale | {node for unit in units for node in unit.needs & recent
                        if time_of(node) > time_of(unit.outputs[0])}
