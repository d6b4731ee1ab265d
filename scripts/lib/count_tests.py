# SPDX-License-Identifier: MIT

"""Prints the totals of Meson's testlog.json. Meson's own summary counts programs; this counts what
they report through TAP. The last line is of the tests that someone wrote, and of every failure."""

import json
import re
import sys
from collections import Counter, defaultdict
from pathlib import Path

GENERATED = {"corpus": "corpus cases", "fuzz": "fuzz runs"}
TAP_LINE = re.compile(r"^(ok|not ok) \d+[^#\n]*(?:# (SKIP|TODO))?", re.MULTILINE | re.IGNORECASE)
TAP_OUTCOMES = {("ok", ""): "passed", ("ok", "SKIP"): "skipped", ("not ok", "TODO"): "expected"}
PROGRAM_OUTCOMES = {"OK": "passed", "SKIP": "skipped", "EXPECTEDFAIL": "expected"}


def outcomes(result: str, output: str) -> list[str]:
    """A program that reports nothing is one test, and one that fails has failed at least one."""
    found = [TAP_OUTCOMES.get((verdict, directive.upper()), "failed")
             for verdict, directive in TAP_LINE.findall(output)]
    whole = PROGRAM_OUTCOMES.get(result, "failed")
    return found + [whole] if not found or whole == "failed" and whole not in found else found


def main() -> None:
    totals: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for line in Path(sys.argv[1]).read_text(encoding="utf-8").splitlines():
        test = json.loads(line)
        suite = test["name"].split(" / ")[0].removeprefix("nircheck:")
        totals[suite if suite in GENERATED else "written"].update(
            outcomes(test["result"], test.get("stdout", "")))

    for name, what in GENERATED.items():
        if counts := totals[name]:
            print(f"{what}: {counts['passed']} clean, {counts['expected']} with known bugs of "
                  f"Mesa's, {counts['failed']} unexpected, {counts['skipped']} not run")
    written, failed = totals["written"], sum(counts["failed"] for counts in totals.values())
    print(f"expected failures among the written tests: {written['expected']}")
    print(f"{written['passed']} passed, {failed} failed, {written['skipped']} skipped")


if __name__ == "__main__":
    main()
