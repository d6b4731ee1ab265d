# SPDX-License-Identifier: MIT

"""scripts/bisect-mesa without the compiling: each commit names one of the past-bug programs, and a
stand-in for scripts/setup links to it. tests/slow/test_bisect_mesa.py has the real thing."""

import os
import shutil
import signal
import subprocess
import sys

import harness
from mesa_history import AS_IN_2022, FILL, History

STAND_IN = """#!/bin/sh
program=$(cat "$2/program")
[ "$program" != interrupt ] || kill -INT 0
[ -x "$program" ] && mkdir -p "$4" && ln -sf "$program" "$4/nircheck"
"""


class BisectMesa(harness.TestCase):
    def setUp(self):
        super().setUp()
        self.require_target("r600")
        self.programs = {
            ".": harness.with_bug("fixed"),
            "B": harness.with_bug("r600-split-align-offset"),
            "d": harness.with_bug("deref-aggregate-bitcast"),
            "l": harness.with_bug("r600-missing-component-index"),
            "x": "does not build",
            "!": "interrupt",
        }
        self.scripts = self.tmp / "copy" / "scripts"
        shutil.copytree(harness.ROOT / "scripts", self.scripts)
        (self.scripts / "setup").write_text(STAND_IN)

    def make_history(self, letters):
        self.history = History(self.tmp / "my mesa")
        for number, letter in enumerate(letters):
            (self.history.folder / "program").write_text(f"{self.programs[letter]}\n")
            self.history.commit(f"Change {number}")
        self.history.start_own_work("program")
        return self.history.commits

    def bisect(self, good, bad, *args, status):
        before = self.history.state()
        command = [sys.executable, self.scripts / "bisect-mesa", "my mesa", good, bad, *args]
        process = subprocess.run(
            list(map(str, command)), cwd=self.tmp, capture_output=True, text=True,
            start_new_session=True, preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL))
        run = harness.Run(process, None)
        self.assertEqual(run.status, status, run)
        self.assertEqual(self.history.state(), before)
        self.assertFalse(os.path.exists(self.tmp / "copy" / ".deps" / "bisect"))
        return run

    def test_names_the_commit_past_one_that_does_not_build(self):
        commits = self.make_history(".......xx..BBBBB")
        run = self.bisect(commits[0], commits[-1], FILL, *AS_IN_2022, status=0)
        self.assertIn(f"was brought in by {commits[11]}", run.stdout)
        self.assertIn("skipped, as it does not build", run.stderr)

    def test_names_the_cure_in_either_order(self):
        commits = self.make_history("BBB.....")
        for ends in (commits[0], commits[-1]), (commits[-1], commits[0]):
            run = self.bisect(*ends, FILL, "--fixed", *AS_IN_2022, status=0)
            self.assertIn(f"was cured by {commits[3]}", run.stdout)

    def test_takes_a_reproducer(self):
        found = self.nircheck("run", FILL, *AS_IN_2022, "--reduce", "--checks", "invalid-ir",
                              program=self.programs["B"], status=1)
        commits = self.make_history("..BBBB")
        run = self.bisect(commits[0], commits[-1], found.output / found.findings[0]["reproducer"],
                          status=0)
        self.assertIn(f"was brought in by {commits[2]}", run.stdout)

    def test_an_earlier_failure_is_neither_good_nor_bad(self):
        commits = self.make_history(".BBdddBB")
        run = self.bisect(commits[0], commits[-1], harness.KERNELS / "structs" / "reinterpret.cl",
                          "--entry", "first_byte", *AS_IN_2022, status=0)
        self.assertIn(f"was brought in by {commits[1]}", run.stdout)
        self.assertRegex(run.stderr, "skipped, as .*nir_opt_deref.* is in the way")

    def test_a_later_failure_hides_nothing(self):
        commits = self.make_history(".lllllBB")
        run = self.bisect(commits[0], commits[-1], FILL, *AS_IN_2022, status=0)
        self.assertIn(f"was brought in by {commits[6]}", run.stdout)

    def test_lists_the_candidates_when_skips_hide_the_commit(self):
        commits = self.make_history("..xBB")
        run = self.bisect(commits[0], commits[-1], FILL, *AS_IN_2022, status=1)
        self.assertEqual([n for n in range(5) if f"(Change {n})" in run.stdout], [2, 3])

    def test_checks_both_ends_first(self):
        commits = self.make_history("..BBx")
        for good, bad, status, message in ((0, 1, 1, "BAD does not show"),
                                           (2, 3, 1, "GOOD shows the finding too"),
                                           (0, 4, 2, "BAD cannot be used"),
                                           (3, 0, 2, "use --fixed")):
            run = self.bisect(commits[good], commits[bad], FILL, *AS_IN_2022, status=status)
            self.assertIn(message, run.stderr)

    def test_wrong_usage(self):
        commits = self.make_history(".B")
        self.assertIn("no commit 'nope'", self.bisect("nope", commits[1], FILL, status=2).stderr)
        self.assertIn("absent.cl", self.bisect(*commits, "absent.cl", status=2).stderr)
        self.assertIn("--nope", self.bisect(*commits, FILL, "--nope", status=2).stderr)

    def test_ctrl_c_leaves_nothing_behind(self):
        commits = self.make_history(".!!!B")
        self.bisect(commits[0], commits[-1], FILL, *AS_IN_2022, status=130)


if __name__ == "__main__":
    harness.main()
