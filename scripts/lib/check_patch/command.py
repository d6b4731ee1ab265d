# SPDX-License-Identifier: MIT

"""The order of things: find the tree, the build and the base; build; search; conclude."""

import argparse
import fcntl
import hashlib
import os
import shlex
import shutil
import signal
import subprocess
import time
from pathlib import Path
from typing import Optional

from . import summary
from .budget import Budget
from .graph import Graph, mesa_folder
from .judge import Judge
from .nircheck import Nircheck
from .overlay import DoesNotCompile
from .process import NoVerdict, counted, cpu_seconds, say, shown, some
from .programs import WORK, Programs, builds_of, record_build
from .scope import Scope, changes_code, scope_of
from .search import Search
from .tree import Tree, Version, is_mesa

ROOT = Path(__file__).resolve().parents[3]
KNOWN_BUGS = ROOT / "tests" / "data" / "findings"


def tree_of(build: Path) -> Optional[Path]:
    mesa = mesa_folder(build)
    return mesa.resolve() if mesa else None


def find_tree(args: argparse.Namespace) -> Tree:
    around = next(filter(is_mesa, [Path.cwd(), *Path.cwd().parents]), None)
    path = args.mesa or (args.build and tree_of(args.build.resolve())) or around
    if path:
        return Tree(path)
    trees = {tree for tree in builds_of(ROOT).values() if (tree / ".git").exists()}
    if len(trees) != 1:
        raise NoVerdict("name your Mesa tree with --mesa DIR, or run this from inside it")
    return Tree(trees.pop())


def find_build(given: Optional[Path], tree: Tree) -> Path:
    existing = [build for build, its_tree in builds_of(ROOT).items() if its_tree == tree.path]
    name = hashlib.sha256(os.fsencode(tree.path)).hexdigest()[:8]
    build = (given or [*existing, ROOT / f"build-{name}"][0]).resolve()
    if build.is_relative_to(tree.path):
        raise NoVerdict(f"the build folder must be outside {tree.path}")
    if tree_of(build) not in (None, tree.path):
        raise NoVerdict(f"{shown(build)} is a build for {tree_of(build)}; give another --build")
    return build


def find_output(given: Optional[Path], tree: Tree, build: Path) -> Path:
    output = (given or Path("nircheck-out")).resolve()
    if not output.is_relative_to(tree.path):
        return output
    if given:
        raise NoVerdict(f"the output folder must be outside {tree.path}")
    return build / WORK / "out"


def set_up(build: Path, tree: Tree) -> None:
    say(f"making a build for this tree in {shown(build)}")
    if subprocess.run([ROOT / "scripts" / "setup", "--mesa", tree.path, "--build", build],
                      stdout=2).returncode:
        raise NoVerdict("scripts/setup failed")


def changed_code(tree: Tree, base: Version) -> list[str]:
    names = [name for name, old in base.items() if changes_code(name, old, tree.read(name))]
    if not names:
        raise NoVerdict(f"only comments and spacing differ, in {some(base)}")
    return names


def files_in_build(programs: Programs, names: list[str]) -> list[str]:
    graph = programs.graph
    used = {name for name in names if f"{graph.mesa}/{name}" in graph.sources}
    # A new header is in no dependency file yet.
    included = b"".join(programs.tree.read(name) or b"" for name in used)
    used |= {name for name in names if programs.base_version[name] is None and
             name.endswith(".h") and os.fsencode(Path(name).name) in included}
    others = [name for name in names if name not in used and not name.endswith("meson.build")]
    if not used:
        raise NoVerdict(f"the patch touches nothing that this build runs: {some(names)}")
    if others:
        say(f"not checked, as this build does not use them: {some(others)}")
    return sorted(used)


def announce(scope: Scope) -> None:
    parts = [some(scope.passes + ["others"] * bool(scope.more_passes), 9) or some(scope.callers, 3)]
    if scope.rules.new:
        parts.append(counted(len(scope.rules.new), "new or changed rule"))
    targets = f", on {', '.join(scope.targets)}" if scope.targets else ""
    if any(parts):
        say(f"it touches {' and '.join(filter(None, parts))}{targets}")


def check(args: argparse.Namespace, tree: Tree, build: Path, output: Path) -> tuple[int, str]:
    commit, why = tree.choose_base(args.base)
    say(f"{tree.path} against {tree.describe(commit)}, {why}")
    base = tree.version_at(commit)
    if not base:
        raise NoVerdict("the tree does not differ from that; name another BASE, such as HEAD~")
    names = changed_code(tree, base)
    if not tree_of(build):
        set_up(build, tree)

    (build / WORK).mkdir(exist_ok=True)
    with open(build / WORK / "lock", "w", encoding="utf-8") as lock:
        try:
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            raise NoVerdict(f"another check-patch is using {shown(build)}") from None
        programs = Programs(build, tree, commit, base, args.jobs)
        overlay, old = programs.patched(files_in_build(programs, names))
        scope = scope_of(overlay, old)
        announce(scope)

        scratch = build / WORK / "scratch"
        shutil.rmtree(scratch, ignore_errors=True)
        budget = Budget(args.cpu_time, args.time)
        judge = Judge(programs, Nircheck(overlay.program, scratch, args.jobs), scope.callers,
                      budget)
        search = Search(scope, judge, budget, args.seed)
        if scope.targets or scope.rules.new:
            search.run(sorted(output.glob("findings/*/**/repro.nir")),
                       sorted(KNOWN_BUGS.glob("*.nir")))

        print()
        has_results = bool(search.totals.last or judge.new)
        if has_results:
            settings = shlex.join(["--mesa", str(tree.path), commit[:12]])
            summary.show_findings(search, summary.write_reports(search, output, settings), output)
        verdict = summary.conclude(search)
        if has_results:
            print(f"report: {shown(output / 'index.html')}")
        shutil.rmtree(scratch, ignore_errors=True)
        return verdict


def main(args: argparse.Namespace) -> int:
    start = time.monotonic()
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        tree = find_tree(args)
        build = find_build(args.build, tree)
        if args.record_build:
            record_build(Graph(build), tree)
            return 0
        status, verdict = check(args, tree, build, find_output(args.output, tree, build))
        verdict += f" ({time.monotonic() - start:.0f} s, {cpu_seconds():.0f} CPU s)"
    except DoesNotCompile as error:
        summary.show(str(error))
        status, verdict = summary.NO_VERDICT, "no verdict: the patch does not compile"
    except (NoVerdict, OSError) as error:
        status, verdict = summary.NO_VERDICT, f"no verdict: {error}"
    except KeyboardInterrupt:
        status, verdict = 130, "interrupted"
    summary.show(f"check-patch: {verdict}")
    return status
