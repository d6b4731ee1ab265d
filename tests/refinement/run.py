# SPDX-License-Identifier: MIT

"""Runs `nircheck compare` on each .nir file below this folder, which has Alive2's form:

    # expect: equal | differs(CHECK) | unknown(REASON)
    the source shader
    =>
    the target shader

Either may have the `# bindings:` and `# launch:` of a reproducer. Further lines may say:

    # kind: KIND           the end of the finding's signature
    # says: TEXT           what the output must hold; may repeat
    # lacks: TEXT          what it must not hold
    # options: OPTION...   for compare; with a --target that is not built, the file is skipped
    # known-failure: WHY   nircheck gives another verdict, and the test fails once it no longer does

Only the files in solver/ are given to the solver, so that the rest test the interpreter.
`run.py -k WORD` runs the files whose name holds the word.
"""

import re
import unittest
from pathlib import Path

import harness

FOLDER = Path(__file__).resolve().parent
FILES = sorted(FOLDER.rglob("*.nir"))
EXPECT = re.compile(r"# expect: (equal|differs\(.+\)|unknown\(.+\))\n")
STATUSES = {"equal": 0, "differs": 1, "unknown": 2}

# The reasons that no two shaders can show through `compare`, and why.
NOT_SHOWN = {
    # These take a history of steps or a limit. tests/cli/ has a test for each.
    "undefined behaviour first shows after a step that could not be run",
    "the shader has undefined behaviour that it did not start with",
    "an earlier step broke the shader",
    "the step began on invalid IR inside another",
    "the case's checks ran out of time",
    "the checks need more memory than --memory allows",
    # This takes a claim that held after one step, and went false in one that did not touch it.
    "a claim is false, and may have been so before the step",
    # To `compare` these are bad input. tests/cli/test_running.py has them.
    "the step left invalid IR",
    "the launch gives too few arguments",
    "the launch overlaps buffers that cannot overlap",
    "its stages do not make a pipeline",
    # This is of `contract`, which `compare` does not run. See tests/unit/test_contract.c.
    "the shader is too large for Mesa's serializer",
    # These guard against what NIR text cannot hold, or neither Mesa nor our layout has today.
    "an instruction of an unknown type",
    "an opcode with too many operands",
    "constant data has no 32-bit address",
}


def expectation(path):
    match = EXPECT.match(path.read_text())
    assert match, f"{path} does not start with '# expect: VERDICT'"
    return match[1]


def fields(path, key):
    return re.findall(rf"^# {key}: (.*)", path.read_text(), re.MULTILINE)


def verdict(run):
    if checks := sorted(set(re.findall(r"^FAIL (\S+)", run.stdout, re.MULTILINE))):
        return f"differs({', '.join(checks)})"
    if reasons := re.findall(r"^  not compared: (.*)", run.stdout, re.MULTILINE):
        return f"unknown({reasons[0]})"
    return "equal" if run.stdout.startswith("EQUAL ") else "an error"


class Files(harness.TestCase):
    def compare(self, path, *more):
        source, target = path.read_text().split("\n=>\n")
        options = " ".join(fields(path, "options")).split()
        if "--target" in options:
            self.require_target(options[options.index("--target") + 1])
        heading = "# nircheck shader 1\n"
        self.write("source.nir", f"{heading}{source}\n")
        self.write("target.nir", heading + target)
        return self.nircheck("compare", *options, *more, "source.nir", "target.nir")

    def check(self, path):
        expected = expectation(path)
        run = self.compare(path, *([] if path.parent.name == "solver" else ["--no-prove"]))
        self.assertEqual(run.stderr, "", run)
        if known := fields(path, "known-failure"):
            self.assertNotEqual(verdict(run), expected, "this is no longer a known failure")
            raise harness.KnownFailure(known[0])

        self.assertEqual(verdict(run), expected, run)
        self.assertEqual(run.status, STATUSES[expected.split("(")[0]], run)
        for text in fields(path, "says"):
            self.assertIn(text, run.stdout)
        for text in fields(path, "lacks"):
            self.assertNotIn(text, run.stdout)
        if kinds := fields(path, "kind"):
            self.assertEqual(re.findall(r"signature: \w+-compare-(\S+)", run.stdout), kinds, run)

    def test_no_wrong_step_is_proved(self):
        """Without a launch, nothing overrules the solver."""
        for path in FILES:
            if expectation(path).startswith("differs") and "# launch:" not in path.read_text():
                with self.subTest(path.stem):
                    run = self.compare(path, "--no-invent")
                    self.assertNotIn("proved for all inputs", run.stdout)


for file in FILES:
    setattr(Files, f"test_{file.relative_to(FOLDER).with_suffix('')}",
            lambda self, file=file: self.check(file))


def strings_in(code):
    """Each string literal of some C, with those that follow one another joined."""
    code = re.sub(r"/\*.*?\*/|#include .*?\n", "", code, flags=re.DOTALL)
    return set(re.findall(r'"([^"\n]*)"', re.sub(r'"\s+"', "", code)))


def reasons_in_source():
    """Those of validate/'s table, and those that the interpreter ends a run with."""
    table = re.findall(r'\[NC_REASON_\w+\] =\s+((?:"[^"]*"\s*)+)',
                       (harness.ROOT / "validate" / "verdict.c").read_text())
    endings = [statement for path in (harness.ROOT / "interp").rglob("*.c") for statement in
               re.findall(r"(?:nc_abandon_run\(|nc_stop\(|->error =|->reason =)[^;]*;",
                          path.read_text())]
    assert table and endings
    return strings_in(";".join(table + endings))


def is_shown_by(reason, expected):
    return re.fullmatch(re.escape(f"unknown({reason})").replace("%s", r"\w+"), expected)


class Reasons(unittest.TestCase):
    def setUp(self):
        self.reasons = reasons_in_source()
        self.expected = {expectation(path) for path in FILES if not fields(path, "known-failure")}

    def test_each_has_a_file_or_an_explanation(self):
        missing = {reason for reason in self.reasons
                   if not any(is_shown_by(reason, expected) for expected in self.expected)}
        self.assertEqual(missing, NOT_SHOWN)

    def test_the_search_of_the_source_misses_none_that_a_file_shows(self):
        unseen = {expected for expected in self.expected if expected.startswith("unknown")
                  and not any(is_shown_by(reason, expected) for reason in self.reasons)}
        self.assertEqual(unseen, {"unknown(the check miscompile is off)"})  # compare's own


if __name__ == "__main__":
    harness.main()
