# SPDX-License-Identifier: MIT

"""Shares out the CPU time among proofs, the corpus and campaigns, until there is a new finding.

Without one, it ends with the budget, or when all changed lines have run and it has gone dry.
Each kind of work is a task that runs in slices of a few seconds. The next slice goes to the task
that is furthest behind its share. Shares are of CPU time, so a busy machine slows all alike.
"""

import math
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Optional

from .budget import Budget
from .judge import Judge, signature_in
from .nircheck import CORPUS_TIMEOUT, Json, Output, fault_of, filters_for
from .process import NoVerdict, cpu_seconds
from .rules import Rule
from .scope import Scope

SHARDS = 8
FIRST_RUNS = 200
LEAST_SLICE, LONGEST_CAMPAIGN, LONGEST_SHARD = 10, 20, 60  # CPU seconds
# A task is taken to have used this much already, so that those with a small share start late.
HEAD_START = 2
MOST_STEPS = 3

# Shares. Those of the passes are divided among them.
FIRST_TARGET, OTHER_TARGET, IDLE_TARGET = 1.0, 0.35, 0.05
FOCUSED_CORPUS, FUZZ, FUZZ_IN_DRIVERS, BASE, RELATED_RULES = 0.6, 2.0, 0.3, 0.3, 1.0
# The part of a pass that only calls into the changed files, against one that is in them.
OTHER_PASS = 0.25
# Mutating the corpus, against generating shaders.
MUTATION = 0.25


@dataclass
class Task:
    share: float
    slices: Iterator[None] = field(default_factory=lambda: iter(()))
    used: float = HEAD_START
    must_end: bool = False  # even if the search has gone dry


@dataclass
class Totals:
    """Of all that the patched program has run."""
    passes: dict[str, Counter[str]] = field(default_factory=dict)
    statuses: Counter[str] = field(default_factory=Counter)
    not_compared: Counter[str] = field(default_factory=Counter)
    shards: Counter[str] = field(default_factory=Counter)  # of the corpus, by target
    corpus_cases: int = 0
    fuzzed_cases: int = 0
    rules: dict[Rule, list[Json]] = field(default_factory=dict)  # each one's cases
    notes: list[str] = field(default_factory=list)
    own_failures: list[str] = field(default_factory=list)
    last: Json = field(default_factory=dict)

    def add(self, output: Output) -> None:
        self.last = output.report
        self.statuses.update(output.report["statuses"])
        for item, seconds in zip(output.items("passes"), output.report["seconds"]["passes"]):
            counts = self.passes.setdefault(item["pass"], Counter())
            counts.update({**{key: n for key, n in item.items() if key != "pass"},
                           "seconds": seconds})
        self.not_compared.update({item["reason"]: item["steps"]
                                  for item in output.items("not_compared")})
        self.own_failures += [f"{case['name']}: {case['reason']}" for case in output.items("cases")
                              if case.get("own_failure")]


class Search:
    def __init__(self, scope: Scope, judge: Judge, budget: Budget, seed: int) -> None:
        self.scope, self.judge, self.patched = scope, judge, judge.patched
        self.budget, self.seed = budget, seed * 1000
        self.totals = Totals()
        self.tasks: list[Task] = []
        self.was_cut_short = False                         # by --time
        self.passes = list(scope.passes)                   # with those found inside drivers
        self._corpus_done: list[tuple[list[str], Output]] = []  # not yet run in the base

    def _limit(self, seconds: float = math.inf) -> float:
        return self.budget.limit(min(seconds, max(self.budget.left, LEAST_SLICE)))

    def _add(self, share: float, slices: Iterator[None]) -> None:
        self.tasks.append(Task(share, slices))

    def _take(self, output: Output) -> None:
        self.totals.add(output)
        ran = {(item["file"], line) for item in output.items("coverage") for line in item["ran"]}
        if ran - self.scope.coverage.ran:
            self.budget.note_news()
        self.scope.coverage.ran |= ran

    def _prove(self, rules: Sequence[Rule], limit: Callable[[], float]) -> Iterator[None]:
        # The cache goes by a rule's text, and a rule's condition is no part of that.
        env = {"NIRCHECK_CACHE": str(self.patched.new_folder())}
        for pattern in filters_for([rule.name for rule in rules], r"( \[|$)"):
            words = ["prove", "--filter", pattern]
            output = self.patched.run(*words, seconds=limit(), env=env)
            if not output.report:
                raise NoVerdict(f"nircheck prove failed: {output.errors}")
            self.totals.last = output.report
            self.totals.statuses.update(output.report["statuses"])
            for rule in rules:
                self.totals.rules.setdefault(rule, []).extend(
                    case for case in output.items("cases") if rule.has_case(case["name"]))
            self.judge.take_rules(output, lambda: self.judge.base.run(
                *words, seconds=self.budget.limit()))
            yield

    def _prove_gone(self) -> Iterator[None]:
        """A rule that the base refutes is fixed if its reproducer now runs clean."""
        for pattern in filters_for([rule.name for rule in self.scope.rules.gone], r"( \[|$)"):
            output = self.judge.base.run("prove", "--filter", pattern, seconds=self._limit())
            for finding in output.items("findings"):
                if "reproducer" in finding and not self.patched.replay(
                        output.folder / finding["reproducer"]):
                    self.judge.fixed[finding["signature"]] = finding["cases"]
            yield

    def _shards(self, options: list[str]) -> Iterator[Output]:
        options = [*options, "--timeout", CORPUS_TIMEOUT]
        for shard in range(1, SHARDS + 1):
            # If case after case hangs, the first is enough.
            for seconds in LONGEST_SHARD, math.inf:
                output = self.patched.run(
                    "run", *options, "--coverage", f"--fraction={SHARDS}",
                    f"--fraction-start={shard}", seconds=self._limit(seconds))
                if not output.report:
                    raise NoVerdict(f"nircheck run failed: {output.errors}")
                self.judge.take_corpus(options, output)
                if (not output.report["run"]["undone"] or self.judge.has_found or
                        self.budget.is_late or not self.budget.left):
                    break
            self._take(output)
            self.totals.corpus_cases += len(output.signatures_by_case())
            if "--focus" not in options or "--passes" in options:
                self._corpus_done.append((options, output))
            yield output

    def _corpus(self, target: str, task: Task) -> Iterator[None]:
        share, is_idle = task.share, True
        for output in self._shards(["--target", target]):
            self.totals.shards[target] += not output.report["run"]["undone"]
            steps = {item["pass"] for item in output.items("passes") if item["steps"]}
            is_idle &= not (steps & {*self.passes} or
                            any(item["ran"] for item in output.items("coverage")))
            task.must_end = not is_idle or len(self.scope.targets) == 1
            task.share = share if task.must_end else IDLE_TARGET
            if not self.scope.passes:
                self._follow_steps(target, steps)
            yield

    def _follow_steps(self, target: str, steps: set[str]) -> None:
        """A driver's own pass is in no list. It is a caller that has turned out to be a step."""
        for name in [name for name in self.scope.callers if name in steps][:MOST_STEPS]:
            if name not in self.passes and len(self.passes) < MOST_STEPS:
                self.passes.append(name)
                self._add_fuzzing(FUZZ / 2, name, [target])
                self._add(FOCUSED_CORPUS / 2, self._focused_corpus(name, target))

    def _focused_corpus(self, name: str, target: str) -> Iterator[None]:
        for output in self._shards(["--target", target, "--focus", name]):
            if not any(item["pass"] == name for item in output.items("passes")):
                return
            yield

    def _chain_corpus(self, name: str, target: str) -> Iterator[None]:
        """A pipeline may never call the pass, or never with work for it."""
        for _ in self._shards(["--target", target, "--focus", name, "--passes", f"try({name})"]):
            yield

    def _add_fuzzing(self, share: float, name: Optional[str], targets: list[str],
                     used: float = HEAD_START) -> None:
        """Each campaign that mutates first lowers the corpus, so those are few, long and late."""
        runs = FIRST_RUNS if targets == ["generic"] else FIRST_RUNS // 4
        self.tasks.append(Task(share, self._fuzz(name, targets, "generate,vary", runs, 2), used))
        self.tasks.append(Task(MUTATION * share, self._fuzz(
            name, targets, "mutate,vary", 8 * runs, LONGEST_CAMPAIGN), 3 * HEAD_START))

    def _fuzz(self, name: Optional[str], targets: list[str], sources: str, runs: int,
              seconds: float) -> Iterator[None]:
        options = [word for target in targets for word in ("--target", target)]
        options += ["--focus", name] if name else []
        options += ["--sources", sources]
        while True:
            self.seed += 1
            failures, start = self.patched.new_folder(), cpu_seconds()
            output = self.patched.run(
                "fuzz", *options, f"--seed={self.seed}", f"--runs={runs}", "--no-reduce",
                "--save-failures", failures, seconds=self._limit(2 * LONGEST_CAMPAIGN))
            if not output.report:
                self.totals.notes.append(output.errors.replace("nircheck: ", "not fuzzed: "))
                return
            made, used = sum(output.report["statuses"].values()), cpu_seconds() - start
            self.totals.fuzzed_cases += made
            self._take(output)
            self.judge.take_failures(failures.glob("*.nir"))
            yield
            seconds = max(min(2 * seconds, LONGEST_CAMPAIGN, self.budget.left), 1)
            runs = max(int(made * seconds / max(used, 0.1)), 10)

    def _base_corpus(self) -> Iterator[None]:
        while True:
            if self._corpus_done:
                self.judge.look_for_fixes(*self._corpus_done.pop(0))
            yield

    def _plan(self) -> None:
        scope, passes = self.scope, self.scope.passes
        targets = list(scope.targets)
        chips = [f"{target}:{chip}" for target, own in scope.targets.items() for chip in own]
        weights = {name: 1 if name in scope.own_passes else OTHER_PASS for name in passes}
        for name in passes:
            part = weights[name] / sum(weights.values())
            home = [target for target in targets if name.startswith(f"{target}_")] or targets[:1]
            # Most mistakes show in a pass's first campaign, which needs no corpus compiled.
            self._add_fuzzing(FUZZ * part, name, home,
                              0 if weights[name] == max(weights.values()) else HEAD_START)
            self._add(FOCUSED_CORPUS * part, self._chain_corpus(name, home[0]))
            self._add(FOCUSED_CORPUS * part / 2, self._focused_corpus(name, home[0]))
        for target in targets:
            task = Task(FIRST_TARGET if target == targets[0] else OTHER_TARGET, must_end=True)
            task.slices = self._corpus(target, task)
            self.tasks.insert(len(self.tasks) if passes else 0, task)
        if "generic" in targets and (not passes or scope.more_passes):
            self._add_fuzzing(FUZZ / 2, None, ["generic"])
        if chips:
            share = FUZZ_IN_DRIVERS if "generic" in targets else FUZZ / 2
            self._add_fuzzing(share, None, chips)
        self._add(RELATED_RULES, self._prove(scope.rules.related, self._limit))
        self._add(RELATED_RULES, self._prove_gone())

    def _next_task(self, base: Task) -> Optional[Task]:
        if self.judge.has_found or not self.budget.left:
            return None
        tasks = self.tasks + [base] * bool(self._corpus_done)
        if self.budget.is_dry and all(self.scope.coverage.has_run(line.witnesses)
                                      for line in self.scope.lines if line.witnesses):
            tasks = [task for task in tasks if task.must_end]
        return min(tasks, key=lambda task: task.used / task.share) if tasks else None

    def run(self, earlier: Sequence[Path], listed: Sequence[Path]) -> None:
        """Starts with the reproducers of an earlier run, and those of Mesa's known bugs."""
        self.judge.take_reproducers(earlier)
        # Every new rule is tried, whatever the budget. The solver has a limit for each.
        for _ in self._prove(self.scope.rules.new, self.budget.limit):
            if self.judge.has_found:
                break
        self._plan()
        base = Task(BASE, self._base_corpus(), used=2 * HEAD_START)
        self.tasks.append(Task(BASE, self._listed(listed), must_end=True))

        while task := self._next_task(base):
            if self.budget.is_late:
                self.was_cut_short = True
                break
            before = cpu_seconds()
            if next(task.slices, task) is task:
                self.tasks.remove(task)
            task.used += cpu_seconds() - before
        self.judge.finish()

    def _listed(self, paths: Sequence[Path]) -> Iterator[None]:
        ends = tuple(f"-{name}" for name in self.passes + self.scope.callers)
        self.judge.take_reproducers([path for path in paths
                                     if fault_of(signature_in(path)).endswith(ends)])
        yield
