# SPDX-License-Identifier: MIT

"""Builds nircheck for another version of the tree, with only the objects that differ.

An overlay is a folder with the layout of the build and its sources, made of links to them. The
build's own commands run there, and each replaces the links of its outputs. Unlike ninja, it goes
by contents: a generated file that comes out the same ends the chain, and a change to a header's
functions concerns only the objects that use them.
"""

import mmap
import os
import re
import shlex
import shutil
import tempfile
from collections.abc import Iterable
from pathlib import Path
from typing import Optional

import relink

from .c_source import Difference
from .graph import Edge, Graph
from .process import NoVerdict, attempt, counted, in_parallel, output_of, say
from .tree import Tree, Version

# Past this many objects, it is better to bring the build itself up to date.
MOST_OBJECTS = 150
# Of the objects that use a changed header, this many are compiled only to get their coverage.
MOST_USERS = 16

C_SUFFIXES = (".c", ".cc", ".cpp", ".h", ".hpp", ".inc", ".inl")

# What some nodes held in another version. None stands for contents that are absent or not known.
Contents = dict[str, Optional[bytes]]


class TooWide(Exception):
    """The change concerns more than MOST_OBJECTS, or a command that cannot be moved."""


class DoesNotCompile(NoVerdict):
    """With the compiler's words."""


class DoesNotFit(DoesNotCompile):
    """It is nircheck's own code that fails, with this version of Mesa."""


def mentions(path: str, words: Iterable[bytes]) -> bool:
    if not os.path.isfile(path) or not os.path.getsize(path):
        return False
    with open(path, "rb") as file, mmap.mmap(file.fileno(), 0, prot=mmap.PROT_READ) as data:
        return any(data.find(word) >= 0 for word in words)


class Overlay:
    def __init__(self, graph: Graph, tree: Tree, version: Version, folder: Path, jobs: int) -> None:
        self.graph, self.tree, self.version = graph, tree, version
        self.folder, self.jobs = folder, jobs
        self.program = folder / "nircheck"
        self.made: set[str] = set()
        self.generated: Contents = {}  # what the build has in each file that came out otherwise
        self.compiled: list[Edge] = []
        self._opened: set[Path] = set()

    def path(self, node: "str | Path") -> Path:
        return Path(f"{self.folder}/root{node}")

    def current(self, node: str) -> str:
        """The file that holds a node's contents in this version."""
        is_own = node in self.made or self.graph.in_tree(node) in self.version
        return str(self.path(node)) if is_own else node

    def read(self, node: str) -> Optional[bytes]:
        path = Path(self.current(node))
        return path.read_bytes() if path.is_file() else None

    def clear(self) -> None:
        """Leaves the links, which take longer to make and delete than a pass does to compile."""
        self.folder.mkdir(parents=True, exist_ok=True)
        for entry in self.folder.iterdir():
            if entry.is_file():
                entry.unlink()
            elif entry.name != "root":
                shutil.rmtree(entry)

    def _open_folder(self, folder: Path) -> None:
        """Makes it a folder of links, where it was a link itself or had an earlier run's files."""
        if folder in self._opened:
            return
        self._opened.add(folder)
        self._open_folder(folder.parent)
        own = self.path(folder)
        if own.is_symlink():
            own.unlink()
        own.mkdir(parents=True, exist_ok=True)
        if not any(map(folder.is_relative_to, (self.graph.build, self.graph.mesa.parents[1]))):
            return

        earlier = {entry.name: entry for entry in os.scandir(own)}
        for real in folder.iterdir():
            entry = earlier.get(real.name)
            if real in (self.graph.mesa, self.folder.parent) or (entry and entry.is_symlink()):
                continue
            if entry and entry.is_dir():
                self._open_folder(real)
            else:
                (own / real.name).unlink(missing_ok=True)
                (own / real.name).symlink_to(real)

    def _lay_out_tree(self) -> None:
        top = self.path(self.graph.mesa)
        names = {name.rstrip("/") for name in [*self.tree.files(), *self.version]}
        # Python looks for a script's modules beside the file that a link leads to.
        copies = {name: self.tree.read(name) for name in names if name.endswith(".py")}
        copies.update(self.version)

        right = set()
        for folder, _, files in os.walk(top):
            for own in (f"{folder}/{file}" for file in files):
                name = own[len(f"{top}/"):]
                if (name in names and name not in copies and
                        os.readlink(own) == f"{self.tree.path}/{name}" if os.path.islink(own)
                        else Path(own).read_bytes() == copies.get(name)):
                    right.add(name)
                else:
                    os.unlink(own)

        for name in names - right:
            path, text = top / name, copies.get(name)
            path.parent.mkdir(parents=True, exist_ok=True)
            if text is not None:
                path.write_bytes(text)
                path.chmod(0o755)
            elif name not in copies and not path.is_symlink():
                path.symlink_to(self.tree.path / name)

    def _moved(self, command: str) -> str:
        """With the overlay's folders for those that it names by absolute paths."""
        graph = self.graph
        places = {str(graph.build): graph.build, str(graph.mesa): graph.mesa,
                  str(self.tree.path): graph.mesa}
        pattern = "|".join(map(re.escape, sorted(places, key=len, reverse=True)))
        return re.sub(rf"(?:(?<![\w./-])|(?<=-I)|(?<=-isystem))({pattern})(?![\w.-])",
                      lambda match: str(self.path(places[match[1]])), command)

    def _command(self, edge: Edge, instrument: bool) -> str:
        command = self._moved(self.graph.command(edge))
        if edge.outputs == [self.graph.program]:
            return " ".join([command, *relink.stripping_options(shlex.split(command))])
        if not edge.compiles:
            return command

        words = shlex.split(command)
        words = words[Path(words[0]).name in ("ccache", "sccache"):words.index("-MD")]
        words += ["-O0", "-fno-lto", "-fdiagnostics-color=never", "-ffunction-sections",
                  "-fdata-sections"]
        if instrument and self.graph.is_mesas(edge.outputs[0]):
            is_clang = "clang" in output_of(words[0], "--version")
            words += ["-gdwarf-4", "-g1",
                      "-fsanitize-coverage=" + ("bb,no-prune,trace-pc" if is_clang else "trace-pc")]
        else:
            words += ["-g0", "-w"]
        source = os.path.relpath(edge.inputs[0], self.graph.build)
        return shlex.join([*words, "-o", edge.target, "-c", source])

    def _run(self, edges: list[Edge], instrument: bool) -> None:
        for node in (node for edge in edges for node in edge.outputs):
            self._open_folder(Path(node).parent)
            # Nothing may be written through a link, not even a dependency file.
            own = self.path(node)
            for path in own, own.with_suffix(".d"), Path(f"{own}.d"):
                path.unlink(missing_ok=True)

        def run(edge: Edge) -> None:
            command = self._command(edge, instrument)
            if "--unpickle" in command:  # Its paths are in a file of Meson's.
                raise TooWide
            with tempfile.NamedTemporaryFile() as script:  # It may be too long for an argument.
                Path(script.name).write_text(command, encoding="utf-8")
                done = attempt("sh", script.name, cwd=self.path(self.graph.build))
            if done.returncode:
                log = (done.stdout + done.stderr).replace(f"{self.folder}/root", "")
                for spelling in self.graph.mesa, os.path.relpath(self.graph.mesa, self.graph.build):
                    log = log.replace(f"{spelling}/", "")
                kind = DoesNotCompile if self.graph.is_mesas(edge.outputs[0]) else DoesNotFit
                raise kind("\n".join(log.splitlines()[-30:]))

        in_parallel(run, edges, self.jobs)
        self.made.update(node for edge in edges for node in edge.outputs)

    def _users(self, node: str, old: Optional[bytes], units: list[Edge],
               all_of: bool) -> list[Edge]:
        """The units whose code may change with the node. Unless `all_of`, a sample is enough."""
        own = [unit for unit in units if unit.inputs[0] == node]
        others = [unit for unit in units if node in unit.read and unit not in own]
        new = self.read(node)
        if old == new and old is not None:
            return []
        if not others or not node.endswith(C_SUFFIXES) or (all_of and old is None):
            return own + others

        difference = Difference(old, new)
        if all_of and not difference.is_in_functions:
            return own + others
        # An object's debug information names each inline function that went into it.
        names = [name.encode() for name in difference.functions | difference.declared]
        users = [unit for unit in others
                 if mentions(self.current(unit.inputs[0]), names) or
                 mentions(unit.outputs[0], [name + b"\0" for name in names]) or
                 not mentions(unit.outputs[0], [b".debug_info"])]
        if all_of:
            return own + users
        users = [unit for unit in users or others if self.graph.is_mesas(unit.outputs[0])]
        users.sort(key=lambda unit: "/compiler/nir/" not in unit.inputs[0])
        return own + users[:MOST_USERS]

    def build(self, built: Contents, watched: Optional[Contents] = None) -> None:
        """`built` has each source in which the build may differ from this version.

        With `watched`, the same for the base, Mesa's objects are compiled for coverage, and those
        that differ from the base's are compiled in any case.
        """
        self.clear()
        self._open_folder(self.graph.build)
        self._open_folder(self.graph.mesa.parent)
        self._lay_out_tree()
        is_patch = watched is not None
        changed = dict(built)
        for level in self.graph.levels:
            units = [edge for edge in level
                     if edge.compiles and os.path.exists(self.current(edge.inputs[0]))]
            due = [unit for node, old in changed.items() if not node.endswith((".o", ".a"))
                   for unit in self._users(node, old, units, True)]
            if is_patch and len({*due, *self.compiled}) > MOST_OBJECTS:
                raise TooWide
            due += [unit for node, old in (watched or {}).items() if self.graph.is_mesas(node)
                    for unit in self._users(node, old, units, False)]
            due = list(dict.fromkeys(due))
            if len(due) > MOST_USERS:
                say(f"compiling {counted(len(due), 'object')}")
            self.compiled += due

            # Our tables of Mesa's libraries only guide a search, so the base can keep the build's.
            due += [edge for edge in level if not edge.compiles and edge.rule != "phony" and
                    any(is_patch or not edge.generates or not node.endswith(".a")
                        for node in edge.needs & changed.keys())]
            self._run(due, is_patch)
            for edge in due:
                for node in edge.outputs:
                    if not edge.generates:
                        changed[node] = None
                    elif os.path.isfile(node) and Path(node).read_bytes() != self.read(node):
                        changed[node] = self.generated[node] = Path(node).read_bytes()

        if self.graph.program in self.made:
            self.path(self.graph.program).rename(self.program)
        else:
            shutil.copy2(self.graph.program, self.program)
