# SPDX-License-Identifier: MIT

"""Says what a patch to Mesa breaks or fixes, and which of its lines never ran.

The patch is all that differs between BASE and the working tree, untracked files included. The
passes, rules and drivers that it touches get the bundled corpus, the solver and the fuzzer. A
finding is new only if BASE does not show it on the same input. Nothing is written in the tree.
"""

import argparse
import fcntl
import hashlib
import math
import os
import shlex
import shutil
import signal
import subprocess
import time
from pathlib import Path
from typing import Optional

from . import summary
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

# Of --time, for reducing a finding that comes late.
RESERVE = 0.1

EPILOG = """exit status:
  0  no new finding, and changed code ran
  1  a new finding
  2  no verdict: the patch does not compile, changes no code that nircheck runs,
     or its new code never ran

example:
  scripts/check-patch --mesa ~/mesa
"""


def positive(text: str) -> float:
    if not 0 < float(text) < math.inf:
        raise ValueError(text)
    return float(text)


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="scripts/check-patch", description=__doc__, epilog=EPILOG,
                                     formatter_class=argparse.RawDescriptionHelpFormatter,
                                     allow_abbrev=False)
    add = parser.add_argument
    add("base", metavar="BASE", nargs="?",
        help="the commit to compare with (default: the merge base with the upstream branch)")
    add("--mesa", metavar="DIR", type=Path,
        help="your Mesa tree (default: the one that you are in, or else the build's)")
    add("--build", metavar="DIR", type=Path,
        help="nircheck's build for that tree (default: one that there is, or else a new one)")
    add("--output", metavar="DIR", type=Path,
        help="for reports and reproducers (default: nircheck-out, or in the build if that would "
             "be in the tree)")
    add("--time", metavar="SECONDS", type=positive, default=300,
        help="end within this time, not counting a full build (default 300)")
    add("--cpu-time", metavar="SECONDS", type=positive,
        help="how much CPU time a search that finds nothing gets (default: 3/4 of --time)")
    add("--seed", metavar="N", type=int, default=1, help="of the fuzzed cases (default 1)")
    add("-j", "--jobs", metavar="N", type=int, default=len(os.sched_getaffinity(0)),
        help="workers (default all cores)")
    add("--record-build", action="store_true", help=argparse.SUPPRESS)
    args = parser.parse_args()
    if args.jobs < 1 or args.seed < 0:
        parser.error("-j takes a number from 1 up, and --seed one from 0 up")
    return args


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
    build = (given or next(iter(existing), ROOT / f"build-{name}")).resolve()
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
    say(f"making a build for this tree in {shown(build)}, which --time does not count")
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
    say(f"{shown(tree.path)} against {tree.describe(commit)}, {why}")
    base = tree.version_at(commit)
    if not base:
        raise NoVerdict("the tree does not differ from that; name another BASE, such as HEAD~")
    names = changed_code(tree, base)
    if not tree_of(build):
        set_up(build, tree)

    start = time.monotonic()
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
        deadline = start + programs.ninja_seconds + args.time
        judge = Judge(programs, Nircheck(overlay.program, scratch, args.jobs), scope.callers,
                      deadline - RESERVE / 3 * args.time)
        search = Search(scope, judge, args.cpu_time or 0.75 * args.time,
                        deadline - RESERVE * args.time, args.seed)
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


def main() -> int:
    args, start = parse_arguments(), time.monotonic()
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
