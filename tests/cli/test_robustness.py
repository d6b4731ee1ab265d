# SPDX-License-Identifier: MIT
"""Interrupts, dying workers, output folders that are full or in use, and a hostile environment."""

import os
import resource
import shutil
import signal
import subprocess
import time
from pathlib import Path

import harness
import reporting
from reporting import AND, PLAIN, XOR

PATIENCE = 120  # seconds, for what normally takes a fraction of one


def wait_until(condition):
    deadline = time.monotonic() + PATIENCE
    while not condition() and time.monotonic() < deadline:
        time.sleep(0.02)
    return condition()


def living_processes(session):
    found = []
    for path in Path("/proc").glob("[0-9]*/stat"):
        try:
            state, _, _, its_session = path.read_text().rsplit(")", 1)[1].split()[:4]
        except (OSError, IndexError):
            continue
        if int(its_session) == session and state != "Z":
            found.append(path.parent.name)
    return found


class Processes(reporting.TestCase):
    def start(self, passes, *options):
        return self.start_command(*self.arguments(passes, *options))

    def start_command(self, *arguments):
        command = self.command(*arguments, program=harness.faulty())
        process = subprocess.Popen(command, cwd=self.tmp, start_new_session=True, text=True,
                                   stdout=subprocess.PIPE, stderr=subprocess.PIPE)
        self.addCleanup(process.kill)
        return process

    def start_and_get_stuck(self):
        process = self.start("wait_for_ever")
        self.assertTrue(wait_until((self.tmp / "marker").exists))
        return process

    def finish(self, process, status):
        output = process.communicate(timeout=PATIENCE)
        run = harness.Run(subprocess.CompletedProcess(process.args, process.returncode, *output),
                          self.tmp / "nircheck-out")
        self.assertEqual(run.status, status, run)
        self.assertTrue(wait_until(lambda: not living_processes(process.pid)), "a stray process")
        return run

    def test_an_interrupt_keeps_finished_results(self):
        for send, number in [(os.killpg, signal.SIGINT), (os.kill, signal.SIGTERM)]:
            with self.subTest(number.name):
                process = self.start_and_get_stuck()
                send(process.pid, number)
                run = self.finish(process, 130)
                self.assertEqual(run.statuses, {PLAIN: "Pass", AND: "Pass"})
                self.assertIn("interrupted: 1 file left undone", run.stdout)
                self.assertEqual(reporting.files_in(run.output), reporting.REPORTS)
                (self.tmp / "marker").unlink()
        self.assertIn("interrupted", self.nircheck("merge", run.output, status=2).stderr)

    def test_every_long_command_can_be_interrupted(self):
        stuck = ["--passes", "wait_for_ever", "--entry", "c_xor", "in/k.cl"]
        for command in (["reduce", *stuck], ["bisect", *stuck], ["opt", *stuck],
                        ["fuzz", "--sources", "generate", "--runs", 10**6, *stuck[:2]]):
            with self.subTest(command[0]):
                process = self.start_command(*command)
                self.assertTrue(wait_until((self.tmp / "marker").exists))
                os.killpg(process.pid, signal.SIGINT)
                self.finish(process, 130)
                (self.tmp / "marker").unlink()

    def test_a_campaign_outlives_a_killed_worker(self):
        run = self.finish(self.start_command("fuzz", "--sources", "generate", "--runs", 200,
                                             "--passes", "kill_worker", "--no-reduce",
                                             "--checks", "invalid-ir", "--stages", "compute"), 2)
        self.assertIn("200 cases on generic", run.stdout)
        self.assertEqual(set(run.statuses.values()), {"Pass", "Crash"})

    def test_a_kill_leaves_the_last_report_and_no_process(self):
        before = self.chain("", status=0).report
        process = self.start_and_get_stuck()
        process.kill()
        self.assertEqual(self.finish(process, -signal.SIGKILL).report, before)

    def test_an_interrupt_before_any_result_keeps_the_last_report(self):
        before = self.chain("", status=0).report
        process = self.start("wait_for_ever", "--entry", "c_xor")
        self.assertTrue(wait_until((self.tmp / "marker").exists))
        process.send_signal(signal.SIGINT)
        self.assertEqual(self.finish(process, 130).report, before)

    def test_a_folder_in_use_is_refused(self):
        self.chain("", "--output", "other", status=0)
        process = self.start_and_get_stuck()
        others = [self.start_command(*command) for command in (
            self.arguments(""), ["reduce", "in/k.cl", "--passes", "break_xor"], ["merge", "other"],
            ["fuzz", "--sources", "generate", "--runs", 1])]
        for other in others:
            self.assertIn("another nircheck is using nircheck-out", self.finish(other, 2).stderr)
        self.assertEqual(reporting.files_in(self.tmp / "nircheck-out"), [])
        process.kill()
        self.finish(process, -signal.SIGKILL)
        self.chain("", status=0)

    def test_a_killed_worker_is_our_failure_and_costs_one_case(self):
        self.write("in/later.cl", "kernel void k(global int *p) { *p = 1; }")
        run = self.finish(self.start("assert_no_and,kill_worker"), 2)
        self.assertEqual(run.statuses, {PLAIN: "Pass", AND: "Crash", XOR: "Crash",
                                        "generic/later.cl/k": "Pass"})
        self.assertRegex(run.stderr, f"nircheck failed on {XOR}\n.*SIGKILL")
        self.assertEqual(run.blamed, {("crash", "assert_no_and")})
        self.assertNotIn(XOR, self.nircheck("baseline", run.output, status=0).stdout)

    def test_a_terminated_worker_is_not_taken_for_a_finished_one(self):
        run = self.finish(self.start("terminate_worker"), 2)
        self.assertRegex(run.stderr, f"nircheck failed on {XOR}\n.*SIGTERM")


class OutputFolder(reporting.TestCase):
    def test_a_users_file_of_a_reports_name_is_not_replaced(self):
        page = self.write("site/index.html", "mine")
        self.assertIn("index.html", self.chain("", "--output", "site", status=2).stderr)
        self.assertEqual((page.read_text(), os.listdir(page.parent)), ("mine", ["index.html"]))

    def test_a_copy_without_hidden_files_is_still_ours(self):
        run = self.chain("", status=0)
        shutil.copytree(run.output, self.tmp / "copy", ignore=shutil.ignore_patterns(".*"))
        self.chain("break_xor", "--output", "copy", status=1)

    def test_an_unwritable_folder_is_told_before_the_run(self):
        (self.tmp / "locked").mkdir(mode=0o500)
        for folder in ["in/k.cl/out", "in/k.cl", "/proc"] + ["locked"] * (os.geteuid() != 0):
            with self.subTest(folder):
                run = self.chain("crash_once", "--output", folder, status=2)
                self.assertIn(f"cannot write to the output folder {folder}", run.stderr)
                self.assertFalse((self.tmp / "marker").exists())

    def test_a_full_disk_leaves_no_half_of_a_file(self):
        """A limit on file size stands in for it: index.html is too large, report.json is not."""
        self.chain("", "--output", "small", status=0)
        self.nircheck("merge", "small", status=0)
        limit = (self.tmp / "small/index.html").stat().st_size // 2
        done = subprocess.run(
            self.command("merge", "small"), cwd=self.tmp, capture_output=True, text=True,
            preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (limit, limit)))
        run = harness.Run(done, self.tmp / "nircheck-out")
        self.assertEqual(run.status, 2, run)
        self.assertIn("cannot write nircheck-out/index.html: File too large", run.stderr)
        self.assertIn("3 Pass", run.stdout)
        self.assertEqual(len(run.cases), 3)
        self.assertEqual(reporting.files_in(run.output),
                         [name for name in reporting.REPORTS if name != "index.html"])

    def test_a_full_disk_keeps_the_last_reports(self):
        self.chain("", "--output", "small", status=0)
        before = reporting.contents(self.chain("break_xor", status=1).output)
        done = subprocess.run(
            self.command("merge", "small"), cwd=self.tmp, capture_output=True, text=True,
            preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (200, 200)))
        self.assertIn("cannot write nircheck-out/report.json: File too large", done.stderr)
        self.assertEqual(reporting.contents(self.tmp / "nircheck-out"), before)

    def test_a_full_disk_under_a_reduction_or_a_campaign(self):
        def no_room():
            resource.setrlimit(resource.RLIMIT_FSIZE, (200, 200))

        self.chain("", "--output", "warms-the-cache", status=0)
        for command in (["reduce", "in/k.cl", "--passes", "break_xor"],
                        ["fuzz", "--sources", "generate", "--runs", 5]):
            with self.subTest(command[0]):
                done = subprocess.run(self.command(*command, "--output", command[0],
                                                   program=harness.faulty()),
                                      cwd=self.tmp, capture_output=True, text=True,
                                      preexec_fn=no_room)
                self.assertEqual(done.returncode, 2, done.stderr)
                self.assertIn("File too large", done.stderr)
                sizes = [path.stat().st_size for path in (self.tmp / command[0]).rglob("*")]
                self.assertNotIn(200, sizes)

    def test_a_full_standard_output(self):
        with open("/dev/full", "w") as full:
            done = subprocess.run(self.command(*self.arguments("")), cwd=self.tmp, stdout=full,
                                  stderr=subprocess.PIPE, text=True)
        self.assertEqual(done.returncode, 2)
        self.assertIn("standard output", done.stderr)


class Environment(reporting.TestCase):
    def test_mesas_variables_switch_nothing_off(self):
        expected = reporting.timeless(self.chain("break_xor", status=1).output)
        for env in [{"NIR_DEBUG": "novalidate"}, {"NIR_SKIP": "break_xor,nir_opt_dce"},
                    {"NIR_DEBUG": "clone,serialize,print"}]:
            with self.subTest(env):
                run = self.nircheck(*self.arguments("break_xor"), env=env, status=1,
                                    program=harness.faulty())
                self.assertEqual(reporting.timeless(run.output), expected)


if __name__ == "__main__":
    harness.main()
