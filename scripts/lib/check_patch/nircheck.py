# SPDX-License-Identifier: MIT

"""Running one program's commands, and reading what they report."""

import itertools
import json
import math
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Optional

from .process import Word, attempt

Json = dict[str, Any]

# --filter takes 2,000 characters.
LONGEST_FILTER = 1900

# CPU seconds after which a case of the corpus hangs. The slowest takes a tenth of that.
CORPUS_TIMEOUT = "10"


def fault_of(signature: str) -> str:
    """A signature's check and pass.

    Its kind may be an assertion's text or an opcode, which a harmless patch can change. So on one
    and the same input, two findings are the same if these are. An endless loop that allocates ends
    at whichever limit it meets first, so to run out of memory is to hang.
    """
    signature = re.sub(r"^crash(?=-.*-out-of-memory$)", "hang", signature)
    found = re.match(r"(invalid-ir|\w+)-\w+", signature)
    return found[0] if found else signature


def filters_for(names: Iterable[str], ending: str = "$") -> Iterator[str]:
    """Expressions for --filter that together match these names."""
    patterns: list[str] = []
    for name in names:
        start = name[:LONGEST_FILTER // 2]
        pattern = re.sub(r"[][(){}.*+?^$|\\]", r"\\\g<0>", start) + ending * (start == name)
        if patterns and sum(map(len, patterns)) + len(patterns) + len(pattern) > LONGEST_FILTER:
            yield f"^({'|'.join(patterns)})"
            patterns = []
        patterns.append(pattern)
    if patterns:
        yield f"^({'|'.join(patterns)})"


@dataclass
class Output:
    """Of one command. `report` is empty if that wrote none."""
    folder: Path
    report: Json
    errors: str

    def items(self, member: str) -> list[Json]:
        return list(self.report.get(member, []))

    def signatures_by_case(self) -> dict[str, list[str]]:
        """Of the cases that ran. To miss a test's expected values counts as a finding here."""
        cases = {case["name"]: list(case.get("findings", [])) for case in self.items("cases")
                 if case["status"] not in ("Missing", "BadInput") and not case.get("own_failure")}
        for fault in self.items("kernel_faults"):
            if fault["kind"] == "expected-values" and fault["case"] in cases:
                cases[fault["case"]].append(fault["kind"])
        return cases


class Nircheck:
    numbers = itertools.count(1)

    def __init__(self, program: Path, scratch: Path, jobs: int) -> None:
        self.program, self.scratch, self.jobs = program, scratch, jobs

    def new_folder(self) -> Path:
        return self.scratch / str(next(self.numbers))

    def run(self, *words: Word, seconds: float, env: Optional[dict[str, str]] = None) -> Output:
        folder = self.new_folder()
        limit = ["--time", f"{max(seconds, 0.001):.3f}"] if seconds < math.inf else []
        done = attempt(self.program, *words, f"-j{self.jobs}", "--output", folder, *limit, env=env)
        path = folder / "report.json"
        return Output(folder, json.loads(path.read_bytes()) if path.exists() else {},
                      done.stderr.strip() or f"it ended with status {done.returncode}")

    def replay(self, path: Path) -> Optional[list[str]]:
        """The signatures that a reproducer gives, or None if its step is never reached."""
        done = attempt(self.program, "replay", "--timeout", CORPUS_TIMEOUT, path)
        if done.returncode not in (0, 1):
            return None
        return re.findall(r"^  signature: (\S+)$", done.stdout, re.M)

    def shows(self, path: Path, signature: str) -> bool:
        return fault_of(signature) in map(fault_of, self.replay(path) or [])
