# SPDX-License-Identifier: MIT

"""Gets a nircheck for the patch and one for its base, from a build of any version of the tree.

ninja runs only if an overlay will not do. A record says which version it last built.
"""

import functools
import hashlib
import json
import os
import shutil
import subprocess
from pathlib import Path
from typing import Optional

from .graph import Graph, mesa_folder
from .overlay import C_SUFFIXES, Contents, DoesNotCompile, DoesNotFit, Overlay, TooWide
from .process import NoVerdict, say, shown
from .tree import Tree, Version

WORK = "check-patch"

# With more files than this that differ from the build and are no part of the patch, as after a
# rebase, it is brought up to date once, rather than overlaid each time.
MOST_OTHER_FILES = 20


def stamp_of(build: Path) -> list[int]:
    return [path.stat().st_mtime_ns if path.exists() else 0
            for path in (build / "nircheck", build / "build.ninja")]


def record_build(graph: Graph, tree: Tree) -> None:
    """Notes what the tree holds, if ninja has just brought the build up to date with that."""
    head, build = tree.commit("HEAD"), graph.build
    if not head or graph.stale_sources() != set():
        return
    edits = {name: text if text is None else text.decode("latin-1")
             for name, old in tree.version_at(head).items()
             if old is not None or name.endswith((*C_SUFFIXES, ".py", ".build"))
             for text in [tree.read(name)]}
    (build / WORK).mkdir(exist_ok=True)
    (build / WORK / "built.json").write_text(
        json.dumps({"stamp": stamp_of(build), "commit": head, "edits": edits}))


def recorded_version(build: Path, tree: Tree) -> Optional[Version]:
    try:
        record = json.loads((build / WORK / "built.json").read_bytes())
    except (OSError, ValueError):
        return None
    if record["stamp"] != stamp_of(build) or not tree.commit(record["commit"]):
        return None
    version = tree.version_at(record["commit"])
    version.update({name: text if text is None else text.encode("latin-1")
                    for name, text in record["edits"].items()})
    return {name: text for name, text in version.items() if text != tree.read(name)}


class Programs:
    def __init__(self, build: Path, tree: Tree, commit: str, base: Version, jobs: int) -> None:
        self.build, self.tree, self.jobs = build, tree, jobs
        self.commit, self.base_version = commit, base
        self.work = build / WORK
        self.graph = Graph(build)
        self._base: Optional[Overlay] = None
        self._built = self._built_contents()
        if self._built is None or self._is_far_behind(self._built):
            self._run_ninja()

    def _nodes(self, version: Version) -> Contents:
        return {f"{self.graph.mesa}/{name}": text for name, text in version.items()}

    def _built_contents(self) -> Optional[Contents]:
        """Where the build differs from the working tree; None if in more than Mesa's files."""
        stale = self.graph.stale_sources()
        if stale is None or not all(map(self.graph.in_tree, stale)):
            return None
        version = recorded_version(self.build, self.tree)
        if version is not None:
            return {node: text for node, text in self._nodes(version).items()
                    if node in self.graph.sources or node in self.graph.configuration}
        linked, configured = stamp_of(self.build)
        if configured > linked:
            return None
        record_build(self.graph, self.tree)
        return dict.fromkeys(stale)

    def _is_far_behind(self, built: Contents) -> bool:
        others = built.keys() - self._nodes(self.base_version).keys()
        # Meson also reads some sources, such as nir.h, but only to see which features Mesa has.
        build_files = self.graph.configuration - self.graph.sources
        return bool(built.keys() & build_files) or len(others) > MOST_OTHER_FILES

    def _run_ninja(self) -> None:
        self._keep_base()
        say(f"bringing {shown(self.build)} up to date")
        done = subprocess.run(["ninja", "-C", self.build, f"-j{self.jobs}", "nircheck"],
                              stdin=subprocess.DEVNULL, stdout=2)
        if done.returncode:
            raise DoesNotCompile("see ninja's messages above")
        self.graph, self._built, self._base = Graph(self.build), {}, None
        record_build(self.graph, self.tree)
        self.__dict__.pop("base_key", None)

    @functools.cached_property
    def base_key(self) -> str:
        """Changes with the base, and with nircheck's own sources, corpus and options."""
        root = self.graph.mesa.parents[1]
        ours = [Path(node) for node in self.graph.sources | self.graph.configuration
                if not self.graph.is_mesas(node) and not Path(node).is_relative_to(self.build)]
        ours = [path for path in ours if path.is_relative_to(root)]
        ours += (root / "corpus" / "kernels").rglob("*")
        times = sorted((str(path), path.stat().st_mtime_ns) for path in ours if path.exists())
        options = self.build / "meson-private" / "cmd_line.txt"
        text = repr([self.commit, times, options.exists() and options.read_bytes()])
        return hashlib.sha256(text.encode()).hexdigest()

    def _differences_from_base(self) -> Contents:
        base = self._nodes(self.base_version)
        built = dict(self._built or {})
        for node in base.keys() & self.graph.sources:
            name = self.graph.in_tree(node) or ""
            built.setdefault(node, self.tree.read(name))
        # A file that the patch adds stays in the base's program, where nothing calls it.
        return {node: text for node, text in built.items()
                if node not in base or base[node] not in (None, text)}

    def _keep_base(self) -> None:
        """A base that the build has now might take a whole build to get back."""
        if self._built is not None and not self._differences_from_base():
            self._make_base()

    def _make_base(self) -> Overlay:
        overlay = Overlay(self.graph, self.tree, self.base_version, self.work / "base", self.jobs)
        key = overlay.folder / "key"
        differences = self._differences_from_base()
        if not key.exists() or key.read_text() != self.base_key:
            if differences:
                say("building the base")
            try:
                if differences:
                    overlay.build(differences)
                else:
                    overlay.clear()
                    shutil.copy2(self.graph.program, overlay.program)
            except (DoesNotCompile, TooWide) as error:
                raise NoVerdict("the base cannot be made from this build; with the base checked "
                                f"out, run scripts/setup --build {shown(self.build)}\n{error}")
            self._keep_generated(overlay)
            key.write_text(self.base_key)
        return overlay

    def _keep_generated(self, overlay: Overlay) -> None:
        """The build's own copies are replaced when it moves on."""
        for edge in self.graph.edges:
            for node in edge.outputs if edge.generates else []:
                kept = self._kept(node)
                if node.endswith(C_SUFFIXES) and os.path.isfile(overlay.current(node)):
                    kept.parent.mkdir(parents=True, exist_ok=True)
                    shutil.copyfile(overlay.current(node), kept)

    def _kept(self, node: str) -> Path:
        return self.work / "base" / "generated" / os.path.relpath(node, self.build)

    def base(self) -> Path:
        self._base = self._base or self._make_base()
        return self._base.program

    def _generated_by(self, nodes: set[str]) -> set[str]:
        outputs: set[str] = set()
        for edge in (edge for level in self.graph.levels for edge in level if edge.generates):
            if edge.needs & (nodes | outputs):
                outputs.update(node for node in edge.outputs if node.endswith(C_SUFFIXES))
        return outputs

    def patched(self, names: list[str]) -> tuple[Overlay, Contents]:
        """Also returns the base's contents of each node that differs, generated ones included."""
        old = self._nodes({name: self.base_version[name] for name in names})
        for node in self._generated_by({*old}):
            self.base()
            old[node] = self._kept(node).read_bytes() if self._kept(node).exists() else None

        overlay = Overlay(self.graph, self.tree, {}, self.work / "patched", self.jobs)
        try:
            overlay.build(self._built or {}, old)
        except TooWide:
            if not self._built:
                raise NoVerdict("this build has commands that cannot run in another folder")
            self._run_ninja()
            return self.patched(names)
        except DoesNotFit:
            if not (self._built or {}).keys() & self.graph.configuration:
                raise
            self._run_ninja()
            return self.patched(names)
        return overlay, {node: text for node, text in old.items() if text != overlay.read(node)}


def builds_of(root: Path) -> dict[Path, Path]:
    """The tree of each build folder beside our sources."""
    folders = {path.parent: mesa_folder(path.parent) for path in sorted(root.glob("*/build.ninja"))}
    return {build: mesa.resolve() for build, mesa in folders.items() if mesa}
