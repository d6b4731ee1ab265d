# SPDX-License-Identifier: MIT

"""Whether one build of nircheck shows the finding that scripts/bisect-mesa is after.

Not seeing the finding proves nothing if the case ended before the guilty step, so a commit with
some other fatal failure counts as clean only if that step was passed."""

import json
import re
import subprocess
from dataclasses import dataclass, field
from pathlib import Path
from typing import IO, Optional

ENDS_A_CASE = {"crash", "hang", "invalid-ir"}


@dataclass
class Subject:
    """What is run at each commit."""
    file: str
    options: list[str]
    targets: list[str]
    reproduces: Optional[str]  # the signature, if the file is a reproducer


@dataclass
class Finding:
    signature: str
    ends_case: bool = True
    cases: set[str] = field(default_factory=set)
    step: str = ""
    history: list[str] = field(default_factory=list)  # its case's steps that changed the shader


@dataclass
class Observation:
    unusable: Optional[str] = None  # why this commit tells us nothing
    findings: dict[str, Finding] = field(default_factory=dict)
    ran: set[str] = field(default_factory=set)  # the cases that were neither skipped nor refused


@dataclass
class Wanted:
    finding: Finding
    at_bad: set[str]  # the signatures at either end
    at_good: set[str]


def read_subject(file: str, options: list[str]) -> Subject:
    path = Path(file).absolute()
    text = "" if path.is_dir() else path.read_text(encoding="utf-8", errors="replace")
    header = dict(re.findall(r"^# (\w+): (.*?)\s*$", text, re.MULTILINE)[::-1])
    is_reproducer = path.suffix == ".nir" and "signature" in header and "target" in header

    targets = [header["target"]] if is_reproducer else []
    for option, value in zip(options, [*options[1:], ""]):
        if option == "--target" or option.startswith("--target="):
            targets.append(option.partition("=")[2] or value)
    names = sorted({target.partition(":")[0] for target in targets}) or ["generic"]
    return Subject(str(path), options, names, header["signature"] if is_reproducer else None)


def read_report(path: Path) -> Observation:
    report = json.loads(path.read_text(encoding="utf-8"))
    observation = Observation()
    for case in report["cases"]:
        if case["status"] not in ("Skip", "BadInput") and not case.get("own_failure"):
            observation.ran.add(case["name"])
    if not observation.ran:
        reasons = [case["reason"] for case in report["cases"]]
        return Observation(unusable=f"no case ran: {reasons[0] if reasons else 'none was chosen'}")

    for entry in report["findings"]:
        observation.findings[entry["signature"]] = Finding(
            entry["signature"], entry["check"] in ENDS_A_CASE, set(entry["cases"]), entry["step"])
    for example in report["examples"]:
        observation.findings[example["signature"]].history = [s for s, _ in example["history"]]
    return observation


def observe(subject: Subject, nircheck: Path, output: Path, log: IO[str]) -> Observation:
    report = output / "report.json"
    report.unlink(missing_ok=True)
    command = ["replay", subject.file, *subject.options]
    if not subject.reproduces:
        command = ["run", subject.file, *subject.options, "--output", str(output)]
    process = subprocess.run([str(nircheck), *command], stdout=subprocess.PIPE,
                             stderr=subprocess.STDOUT, text=True, errors="replace")
    log.write(process.stdout)

    if report.exists():
        return read_report(report)
    if not subject.reproduces or process.returncode not in (0, 1):
        return Observation(unusable=f"nircheck says: {process.stdout.strip()}")
    if process.returncode == 0:
        return Observation()
    if "different finding" in process.stdout:
        return Observation(findings={"a different finding": Finding("a different finding")})
    return Observation(findings={subject.reproduces: Finding(subject.reproduces)})


def hides(other: Finding, wanted: Wanted) -> bool:
    """Whether `other` may have ended the case before the wanted finding could show."""
    finding = wanted.finding
    if not other.ends_case or not finding.cases <= other.cases:
        return False
    if other.signature in wanted.at_bad | wanted.at_good:
        return False
    return other.step == finding.step or finding.step not in other.history


def judge(observation: Observation, wanted: Wanted) -> tuple[Optional[bool], str]:
    """Whether the finding shows, or None if there is no telling; and that in words."""
    if observation.unusable:
        return None, observation.unusable
    if wanted.finding.signature in observation.findings:
        return True, "the finding shows"
    if wanted.finding.cases and not wanted.finding.cases & observation.ran:
        return None, "the case did not run"
    for other in observation.findings.values():
        if hides(other, wanted):
            return None, f"{other.signature} is in the way"
    return False, "the finding does not show"
