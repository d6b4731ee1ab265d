# SPDX-License-Identifier: MIT

"""Decides which findings are the patch's, and reduces those.

No signature is ever taken for known. Each failing input goes to the base, and is the patch's doing
only if the base does not fail on it in the same check and pass.
"""

import functools
import json
import re
import shlex
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Optional

from .budget import Budget, elapsed_for
from .nircheck import Json, Nircheck, Output, fault_of, filters_for
from .process import Word, in_parallel, say
from .programs import Programs

# One mistake often gives many findings, and the first few tell all that there is to tell.
MOST_NEW = 3
# In CPU seconds. A finding is still reduced for a while after --time has run out.
MOST_REDUCING_SECONDS, LEAST_REDUCING_SECONDS = 90, 10


@dataclass
class NewFinding:
    source: Output  # the report that lists it, and has its reproducer
    finding: Json
    remark: str = ""
    slips: bool = False  # to a fault of the base's, when it is reduced


def signature_in(path: Path) -> str:
    found = re.search(r"^# signature: (\S+)", path.read_text("utf-8", "replace"), re.M)
    return found[1] if found else ""


class Judge:
    def __init__(self, programs: Programs, patched: Nircheck, callers: Sequence[str],
                 budget: Budget) -> None:
        self.programs, self.patched, self.callers = programs, patched, callers
        self.budget = budget
        self.new: dict[str, NewFinding] = {}   # by fault_of()
        self.unreduced: dict[str, NewFinding] = {}  # new too, but a better input may yet come
        self.wrong_values: list[str] = []      # cases that now miss their test's values
        self.fixed: dict[str, list[str]] = {}  # what showed each signature
        self.old: Counter[str] = Counter()     # failing inputs, by signature
        self.undecided: Counter[str] = Counter()

    @property
    def has_found(self) -> bool:
        return bool(self.new or self.wrong_values)

    def finish(self) -> None:
        """What could not be reduced is shown only if nothing else was found."""
        if not self.has_found:
            self.new = self.unreduced

    def _add(self, signature: str, new: NewFinding) -> None:
        fault = fault_of(signature)
        if not new.slips:
            self.new[fault] = new
        elif new.finding["instructions"] <= self.unreduced.get(fault, new).finding["instructions"]:
            self.unreduced[fault] = new

    @functools.cached_property
    def base(self) -> Nircheck:
        return Nircheck(self.programs.base(), self.patched.scratch, self.patched.jobs)

    def _rank(self, signature: str) -> int:
        """Findings in what the patch touches come first."""
        return next((rank for rank, name in enumerate(self.callers)
                     if fault_of(signature).endswith(f"-{name}")), len(self.callers))

    def _is_wanted(self, signature: str) -> bool:
        if fault_of(signature) in self.new or len(self.new) >= MOST_NEW:
            return False
        return all(self._rank(signature) <= max(self._rank(fault), len(self.callers) - 1)
                   for fault in self.new)

    def _reduce(self, words: Sequence[Word], signature: str,
                seconds: float) -> Optional[NewFinding]:
        output = self.patched.run("reduce", *words, "--signature", signature, "--nir-only",
                                  seconds=seconds)
        return next((NewFinding(output, finding) for finding in output.items("findings")
                     if "reproducer" in finding), None)

    def _base_shows(self, new: NewFinding) -> bool:
        return self.base.shows(new.source.folder / new.finding["reproducer"],
                               new.finding["signature"])

    def _reduced(self, words: Sequence[Word], signature: str) -> tuple[Optional[NewFinding], bool]:
        """Also says whether the base's step fails too, when it is given the same shader."""
        if fault_of(signature) not in self.unreduced:
            say(f"reducing {signature}")
        new = self._reduce(words, signature, max(self.budget.limit(MOST_REDUCING_SECONDS),
                                                 elapsed_for(LEAST_REDUCING_SECONDS)))
        if not new or not self._base_shows(new):
            return new, False
        whole = self._reduce(words, signature, 0)
        if not whole or self._base_shows(whole):
            return new, True
        whole.finding["reducer_note"] = "to reduce it leads to another fault, which the base has"
        whole.slips = True
        return whole, False

    def take_failures(self, paths: Iterable[Path]) -> None:
        """Each is a reproducer that the patched program has failed on."""
        signatures = {path: signature_in(path) for path in paths}
        waiting = sorted(signatures, key=lambda p: (self._rank(signatures[p]), p.stat().st_size))
        while waiting and not self.new:
            batch, waiting = waiting[:8], waiting[8:]
            if self.budget.is_late:
                self.undecided.update(signatures[path] for path in batch)
                continue
            base = self.base
            shown = in_parallel(lambda path: base.shows(path, signatures[path]), batch, base.jobs)
            for path, is_old in zip(batch, shown):
                self._take_failure(path, signatures[path], is_old)

    def _take_failure(self, path: Path, signature: str, is_old: bool) -> None:
        if not is_old and self._is_wanted(signature):
            # Where the step is as wrong in the base, the patch has only made other input for it.
            new, is_old = self._reduced([path], signature)
            if not new:
                self.undecided[signature] += 1
            elif not is_old:
                self._add(signature, new)
        if is_old:
            self.old[signature] += 1

    def take_reproducers(self, paths: Sequence[Path]) -> None:
        """Each once showed a finding, in some version of Mesa."""
        answers = in_parallel(self.patched.replay, paths, self.patched.jobs)
        for path, signatures in zip(paths, answers):
            own = signature_in(path)
            for signature in signatures or []:
                self._take_failure(path, signature, self.base.shows(path, signature))
            if signatures == [] and self.base.shows(path, own):
                self.fixed.setdefault(own, []).append(str(path))

    def take_rules(self, output: Output, prove_base: Callable[[], Output]) -> None:
        for finding in output.items("findings"):
            new = NewFinding(output, finding)
            # A rule that no chain can call has no reproducer that two programs share.
            is_old = (self._base_shows(new) if "reproducer" in finding else finding["signature"] in
                      (other["signature"] for other in prove_base().items("findings")))
            if is_old:
                self.old[finding["signature"]] += len(finding["cases"])
            else:
                self.new[finding["signature"]] = new

    @functools.cached_property
    def _cache(self) -> dict[str, dict[str, list[str]]]:
        """The base's signatures, by options and case. It goes with the base's program."""
        path = self.base.program.with_name("results.json")
        try:
            return dict(json.loads(path.read_bytes()))
        except (OSError, ValueError):
            return {}

    def _base_results(self, options: Sequence[str], cases: Iterable[str]) -> dict[str, list[str]]:
        results = self._cache.setdefault(shlex.join(options), {})
        for pattern in filters_for([case for case in cases if case not in results]):
            output = self.base.run("run", *options, "--filter", pattern,
                                   seconds=self.budget.limit())
            results.update(output.signatures_by_case())
            if not output.report and "unknown pass" in output.errors:
                results.update({case: [] for case in cases})
            self.base.program.with_name("results.json").write_text(json.dumps(self._cache))
        return results

    def take_corpus(self, options: Sequence[str], output: Output) -> None:
        failing = {case: found for case, found in output.signatures_by_case().items() if found}
        results = self._base_results(options, failing) if failing else {}
        fresh = set()
        for case, signatures in failing.items():
            for signature in signatures:
                if case not in results:
                    self.undecided[signature] += 1
                elif fault_of(signature) in map(fault_of, results[case]):
                    self.old[signature] += 1
                elif signature == "expected-values":
                    self.wrong_values.append(case)
                else:
                    fresh.add((case, signature))

        examples = [example for example in output.items("examples")
                    if (example["case"], example["signature"]) in fresh]
        for example in sorted(examples, key=lambda example: self._rank(example["signature"])):
            if self._is_wanted(example["signature"]):
                self._take_example(options, output, example, results[example["case"]])

    def _take_example(self, options: Sequence[str], output: Output, example: Json,
                      in_base: list[str]) -> None:
        signature = example["signature"]
        new, is_old = self._reduced([example["path"], "--entry", example["entry"], *options],
                                    signature)
        # The base may never have come so far, and a slow compile is no sure thing.
        if is_old and (in_base or signature.startswith("hang-")):
            self.old[signature] += 1
            return
        if not new and signature.startswith("hang-"):
            self.undecided[signature] += 1
            return
        new = new or next(NewFinding(output, finding) for finding in output.items("findings")
                          if finding["signature"] == signature)
        if is_old:
            new.remark = ("the base's pass fails on this input too, but only with the patch does "
                          f"{example['case']} lead there")
        self._add(signature, new)

    def look_for_fixes(self, options: Sequence[str], output: Output) -> None:
        skipped = {case["name"] for case in output.items("cases") if case["status"] == "Skip"}
        now = {case: found for case, found in output.signatures_by_case().items()
               if case not in skipped}
        results = self._base_results(options, now)
        for case, signatures in now.items():
            for signature in results.get(case, []):
                if fault_of(signature) not in map(fault_of, signatures):
                    self.fixed.setdefault(signature, []).append(case)
