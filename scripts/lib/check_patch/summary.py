# SPDX-License-Identifier: MIT

"""What check-patch prints, its exit status, and the reports that it writes."""

import itertools
import json
import re
import shutil
from collections import Counter
from pathlib import Path

from .judge import NewFinding
from .lines import ChangedLine, any_ran
from .nircheck import Json
from .process import NoVerdict, attempt, counted, shown, some
from .rules import Rule
from .search import SHARDS, Search

MOST_DETAIL_LINES = 24
MOST_SHADER_LINES = 30
MOST_LINES_NOT_RUN = 60

FOUND, NO_VERDICT = 1, 2


def show(text: str, prefix: str = "", limit: int = 1000) -> None:
    lines = re.sub(r"[\x00-\x08\x0b-\x1f\x7f]", lambda c: f"\\x{ord(c[0]):02x}", text).splitlines()
    for line in lines[:limit]:
        print(prefix + line)
    if len(lines) > limit:
        print(f"{prefix}(and {counted(len(lines) - limit, 'more line')})")


def write_reports(search: Search, output: Path, settings: str) -> Json:
    """Joins the new findings and the totals in one report, which `nircheck merge` writes out."""
    totals, staging = search.totals, search.patched.new_folder()
    staging.mkdir(parents=True)
    findings, examples, cases = [], [], dict[str, Json]()
    for new in search.judge.new.values():
        signature = new.finding["signature"]
        findings.append(new.finding)
        examples += [item for item in new.source.items("examples")
                     if item["signature"] == signature]
        for case in new.source.items("cases"):
            if signature in case.get("findings", []):
                listed = cases.setdefault(case["name"], {**case, "findings": {}})
                listed["findings"][signature] = "new"
        if "reproducer" in new.finding:
            folder = Path(new.finding["reproducer"]).parent
            shutil.copytree(new.source.folder / folder, staging / folder)

    # A case that fails as it does in the base is expected to.
    statuses = Counter({status: totals.statuses[status] for status in
                        ("Pass", "Warn", "Skip", "BadInput", "UnexpectedPass", "Flake")})
    failed = sum(totals.statuses[status] for status in ("Fail", "Crash", "Timeout"))
    statuses.update(Fail=0, Crash=0, Timeout=0, ExpectedFail=max(failed - len(cases), 0))
    statuses.update(case["status"] for case in cases.values())
    last = totals.last or next(new.source.report for new in search.judge.new.values())
    scope = search.scope
    (staging / "report.json").write_text(json.dumps({
        "format": 1, "mesa": last["mesa"], "targets": list(scope.targets) or ["generic"],
        "run": {"command": "check-patch", "settings": settings, "fraction": 1, "fraction_start": 1,
                "undone": 0, "interrupted": False, "missing_shards": []},
        "findings": findings, "examples": examples, "cases": list(cases.values()),
        "kernel_faults": [], "statuses": statuses, "fixed": sorted(search.judge.fixed),
        "passes": [{"pass": name, **counts} for name, counts in totals.passes.items()],
        "not_compared": [{"reason": reason, "steps": steps}
                         for reason, steps in totals.not_compared.items()],
        "coverage": scope.coverage.for_report({place for line in scope.lines
                                               for place in line.witnesses}),
        "seconds": {"passes": [counts["seconds"] for counts in totals.passes.values()]}}))

    done = attempt(search.patched.program, "merge", staging, "--output", output)
    if "\nreport: " not in done.stdout:
        raise NoVerdict(done.stderr.strip().removeprefix("nircheck: "))
    return dict(json.loads((output / "report.json").read_bytes()))


def show_finding(new: NewFinding, finding: Json, program: Path, output: Path) -> None:
    place = f"  ({finding['location']})" if finding["location"] else ""
    show(f"NEW {finding['check']}  {finding['pass']}{place}   {some(finding['cases'], 1)}")
    show(finding.get("reduced_detail", finding["detail"]), "  ", MOST_DETAIL_LINES)
    show(finding.get("reduced_message", finding["message"]), "  ")
    show(new.remark, "  ")
    if "reducer_note" in finding:
        show(f"  not {'minimal' if 'reproducer' in finding else 'reduced'}: "
             f"{finding['reducer_note']}")
    if "reproducer" in finding:
        path = output / finding["reproducer"]
        text = path.read_text("utf-8", "replace")
        code = re.findall(r"^decl_var [^\n]*|^impl .*?^}", text, re.M | re.S)
        if code:
            before = finding["instructions_before"]
            size = f", reduced from {before} instructions to {finding['instructions']}"
            show(f"  before the step{size if before else ''}:")
            show("\n".join(code), "    ", MOST_SHADER_LINES)
        show(f"  {shown(program)} replay {shown(path)}")
    elif "command" in finding:
        show(f"  {shown(program)}{finding['command'].removeprefix('nircheck')}")
    print()


def show_findings(search: Search, report: Json, output: Path) -> None:
    judge, written = search.judge, {item["signature"]: item for item in report["findings"]}
    for new in judge.new.values():
        show_finding(new, written[new.finding["signature"]], judge.patched.program, output)
    if judge.wrong_values:
        show(f"NEW expected-values   {some(sorted({*judge.wrong_values}), 3)}\n"
             "  The first shader now misses its test's values, so the front end or an opcode is "
             "wrong.\n"
             f"  {shown(judge.patched.program)} exec --filter '{judge.wrong_values[0]}' "
             f"--target {judge.wrong_values[0].partition('/')[0]}\n\n")
    for signature, cases in sorted(judge.fixed.items()):
        names = dict.fromkeys(shown(Path(case)) if case[0] == "/" else case for case in cases)
        show(f"FIXED {signature}   {some(names, 1)}")
    if judge.fixed:
        print()


def show_lines_not_run(search: Search, lines: list[ChangedLine]) -> None:
    coverage = search.scope.coverage
    text = []
    for (node, owner), group in itertools.groupby(lines, lambda line: (line.place[0], line.owner)):
        for index, line in enumerate(group):
            source = coverage.differences[node].lines if node in coverage.differences else None
            if not index:
                text.append(f"{coverage.graph.name_of(node)}:{line.place[1]}: in {owner}")
            if source:
                text.append(f"{line.place[1]:7}  {source[line.place[1]].rstrip()}" +
                            "   (no code of this program)" * (not line.witnesses))
    show("\n".join(text), "  ", MOST_LINES_NOT_RUN)


def outcome_of(cases: list[Json]) -> str:
    """Of one rule, at all its sizes."""
    statuses = {case["status"] for case in cases}
    if all(case["status"] == "Skip" or "never fires" in case["reason"] for case in cases):
        return "never fires" if cases else "was not tried"
    return ("refuted" if statuses & {"Fail", "Crash", "Timeout"} else
            "was not tried" if "Missing" in statuses else
            "unknown" if "Warn" in statuses else "proved")


def show_rules(outcomes: dict[Rule, str], cases: dict[Rule, list[Json]]) -> None:
    counts = Counter(outcomes.values())
    show(f"{counted(len(outcomes), 'new or changed rule')}: " +
         ", ".join(f"{count} {outcome}" for outcome, count in counts.most_common()))
    show("\n".join(
        f"{rule.file}:{rule.line}: {rule.text}: " + next(
            (case["reason"] for case in cases.get(rule, []) if case["reason"]), outcome)
        for rule, outcome in outcomes.items() if outcome not in ("proved", "refuted")),
        "  ", MOST_LINES_NOT_RUN)


def show_work(search: Search) -> None:
    totals, judge = search.totals, search.judge
    for name in search.passes:
        counts = totals.passes.get(name, Counter())
        if judge.has_found and not counts["changed"] and not counts["analysed"]:
            continue
        show(f"{name}: {counts['analysed']:,} answers, {counts['tested']:,} tested by a run"
             if counts["analysed"] else
             f"{name}: changed a shader in {counted(counts['changed'], 'step')}; "
             f"{counts['compared']:,} compared, {counts['proved']:,} of them proved")
    shards = (target if totals.shards[target] == SHARDS else
              f"{target} ({totals.shards[target]}/{SHARDS})" for target in search.scope.targets)
    if search.scope.targets:
        show(f"corpus: {counted(totals.corpus_cases, 'case')} on {', '.join(shards)}; "
             f"fuzzed: {counted(totals.fuzzed_cases, 'case')}")
    if judge.old:
        show(f"left out: {counted(sum(judge.old.values()), 'failure')} that the base has too")
    if judge.undecided:
        show(f"undecided: {counted(sum(judge.undecided.values()), 'failure')} that did not show "
             f"again, or that there was no time for: {some(judge.undecided, 3)}")
    for note in dict.fromkeys(totals.notes):
        show(note)
    if totals.own_failures:
        show(f"nircheck itself failed on {counted(len(totals.own_failures), 'case')}, "
             f"such as {totals.own_failures[0]}", limit=3)


def conclude(search: Search) -> tuple[int, str]:
    """Prints how well the patch was tested. Returns the exit status, and the reason for it."""
    scope, judge = search.scope, search.judge
    outcomes = {rule: outcome_of(search.totals.rules.get(rule, [])) for rule in scope.rules.new}
    not_run = [line for line in scope.lines if not scope.coverage.has_run(line.witnesses)]
    if not_run:
        show(f"{len(not_run)} of {counted(len(scope.lines), 'changed line')} " +
             ("had not run by then:" if judge.has_found else "never ran:"))
        show_lines_not_run(search, not_run)
    elif scope.lines:
        show(f"every changed line ran ({len(scope.lines)})")
    if outcomes:
        show_rules(outcomes, search.totals.rules)
    show_work(search)

    if judge.has_found:
        return FOUND, counted(len(judge.new) + bool(judge.wrong_values), "new finding")
    if search.was_cut_short:
        return NO_VERDICT, "no verdict: --time ran out before the search had ended"
    has_tried_a_rule = {"proved", "unknown"} & {*outcomes.values()}
    if not any_ran(scope.lines, scope.coverage) and not has_tried_a_rule:
        return NO_VERDICT, ("no verdict: the patch's new code never ran" if scope.lines or outcomes
                            else "no verdict: the patch changes no line that has code")
    gap = f", but {counted(len(not_run), 'changed line')} never ran" if not_run else ""
    if judge.undecided:
        gap += f"; {counted(sum(judge.undecided.values()), 'failure')} undecided"
    return 0, f"no new finding{gap}"
