# SPDX-License-Identifier: MIT

"""The base of the tests that drive the real program.

Meson names the programs in the environment:

    NIRCHECK         the product
    NIRCHECK_FAULTY  the product with the wrong passes of tests/faults/
    NIRCHECK_BUGS    a folder with one program for each script in tests/past-bugs/ and planted-bugs/

A test file ends in harness.main(), which takes unittest's arguments and prints TAP.
"""

import functools
import json
import os
import re
import shlex
import subprocess
import sys
import tempfile
import traceback
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
KERNELS = ROOT / "corpus" / "kernels"
DATA = ROOT / "tests" / "data"
PINNED_MESA = "26.1.6"


def _from_environment(name):
    if not os.environ.get(name):
        raise RuntimeError(f"{name} is not set: run the tests with scripts/test")
    return Path(os.environ[name]).absolute()


def product():
    return _from_environment("NIRCHECK")


def faulty():
    return _from_environment("NIRCHECK_FAULTY")


@functools.cache
def has_address_sanitizer():
    return b"__asan_init" in product().read_bytes()


def is_instrumented():
    """Whether the program is many times slower than usual, and maps far more memory."""
    return has_address_sanitizer() or bool(os.environ.get("NIRCHECK_WRAPPER"))


def with_bug(name):
    """The program that is linked with NAME.sed of tests/past-bugs/ or tests/planted-bugs/."""
    if os.environ.get("NIRCHECK_BUGS") == "":
        raise unittest.SkipTest("the past bugs apply only to the pinned Mesa")
    return _from_environment("NIRCHECK_BUGS") / f"nircheck-{name}"


def bug_header(script):
    """The "# NAME: VALUE" lines of such a script."""
    return dict(re.findall(r"^# (\w+): (.*)$", script.read_text(), re.MULTILINE))


class KnownFailure(unittest.SkipTest):
    """Ends a test that has seen the fault that it knows of. It counts as an expected failure."""

    def __str__(self):
        return f"TODO {self.args[0]}"


class Run:
    """A finished command: `status`, `stdout`, `stderr`, and what is in its `output` folder."""

    def __init__(self, process, output):
        self.command = shlex.join(process.args)
        self.status = process.returncode
        self.stdout = process.stdout
        self.stderr = process.stderr
        self.output = output

    def __str__(self):
        return f"{self.command}\nexit status {self.status}\n{self.stdout}{self.stderr}"

    @property
    def text(self):
        return self.stdout + self.stderr

    @property
    def report(self):
        path = self.output / "report.json"
        if not path.exists():
            raise AssertionError(f"no {path} after {self}")
        return json.loads(path.read_text(encoding="utf-8"))

    @property
    def findings(self):
        return self.report["findings"]

    @property
    def blamed(self):
        """The (check, pass) of each finding."""
        return {(finding["check"], finding["pass"]) for finding in self.findings}

    @property
    def cases(self):
        return {case["name"]: case for case in self.report["cases"]}

    @property
    def statuses(self):
        return {name: case["status"] for name, case in self.cases.items()}


class TestCase(unittest.TestCase):
    """Each test has an empty folder, `self.tmp`, in which its commands run."""

    maxDiff = None

    def setUp(self):
        folder = tempfile.TemporaryDirectory(prefix="nircheck-test-")
        self.addCleanup(folder.cleanup)
        self.tmp = Path(folder.name).resolve()

    def write(self, name, contents):
        """Writes text or bytes to a file under `self.tmp`, and returns its path."""
        path = self.tmp / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(contents if isinstance(contents, bytes) else contents.encode())
        return path

    def command(self, *args, program=None):
        """The argument list that nircheck() runs, for a test that starts the process itself."""
        wrapper = shlex.split(os.environ.get("NIRCHECK_WRAPPER", ""))
        return [*wrapper, str(program or product()), *map(str, args)]

    def nircheck(self, *args, program=None, status=None, env=None, cwd=None):
        """Runs the product or `program`, with `env` added. Checks the exit `status` if given."""
        command = self.command(*args, program=program)
        cwd = Path(cwd or self.tmp)
        process = subprocess.run(command, cwd=cwd, env={**os.environ, **(env or {})},
                                 stdin=subprocess.DEVNULL, capture_output=True,
                                 encoding="utf-8", errors="replace")
        output = "nircheck-out"
        if "--output" in command[:-1]:
            output = command[command.index("--output") + 1]
        run = Run(process, cwd / output)
        if status is not None:
            self.assertEqual(run.status, status, run)
        return run

    def mesa_version(self):
        return re.search(r"Mesa (.*)\)", self.nircheck("--version").stdout)[1]

    def known_bugs(self):
        """Options that accept, in any case, the findings that this Mesa's baselines explain."""
        paths = (ROOT / "tests" / "baselines" / self.mesa_version()).glob("*.csv")
        signatures = {signature for path in paths for signature in
                      re.findall(r"^# ([a-z-]+-\S+)$", path.read_text(), re.MULTILINE)}
        return "--baseline", self.write("known.csv", "".join(f"*,Fail,{s}\n" for s in signatures))

    def older_bugs(self):
        """known_bugs(), for a test in which the pinned Mesa must show none."""
        return () if self.mesa_version() == PINNED_MESA else self.known_bugs()

    def require_pass(self, name):
        """Skips the test if this Mesa lacks the pass or analysis."""
        if name not in self.nircheck("list", "passes", status=0).stdout.split():
            self.skipTest(f"this Mesa has no {name}")

    def require_target(self, name):
        """Skips the test if this build leaves the target out."""
        listed = self.nircheck("list", "targets", status=0).stdout.splitlines()
        if not any(line.split()[:1] == [name] and "not built" not in line for line in listed):
            self.skipTest(f"this build has no {name} target")


class _TapResult(unittest.TestResult):
    def __init__(self):
        super().__init__()
        self.count = 0

    def _print(self, verdict, test, directive="", error=None):
        self.count += 1
        name = " ".join(test.id().removeprefix("__main__.").replace("#", ":").split())
        print(f"{verdict} {self.count} - {name}{directive}", flush=True)
        if error:
            for line in "".join(traceback.format_exception(*error)).splitlines():
                print(f"# {line}", flush=True)

    def addSuccess(self, test):
        self._print("ok", test)

    def addSkip(self, test, reason):
        if reason.startswith("TODO "):
            self._print("not ok", test, f" # {reason}")
        else:
            self._print("ok", test, f" # SKIP {reason}")

    def addFailure(self, test, error):
        super().addFailure(test, error)
        self._print("not ok", test, error=error)

    def addError(self, test, error):
        super().addError(test, error)
        self._print("not ok", test, error=error)

    def addSubTest(self, test, subtest, error):
        super().addSubTest(test, subtest, error)
        if error:
            self._print("not ok", subtest, error=error)


class _TapRunner:
    def run(self, tests):
        result = _TapResult()
        tests.run(result)
        print(f"1..{result.count}")
        return result


def main():
    sys.stdout.reconfigure(errors="backslashreplace")
    unittest.main(testRunner=_TapRunner())
