# SPDX-License-Identifier: MIT

"""Prints the totals of a Meson JUnit log. Meson's own summary counts programs; this counts the
cases that they report through TAP."""

import sys
from collections import Counter
from xml.etree import ElementTree


def outcome(case: ElementTree.Element) -> str:
    if case.find("failure") is not None or case.find("error") is not None:
        return "failed"
    return "passed" if case.find("skipped") is None else "skipped"


def main() -> None:
    totals = Counter(outcome(case) for case in ElementTree.parse(sys.argv[1]).iter("testcase"))
    print(f"{totals['passed']} passed, {totals['failed']} failed, {totals['skipped']} skipped")


if __name__ == "__main__":
    main()
