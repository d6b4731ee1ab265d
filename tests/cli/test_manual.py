# SPDX-License-Identifier: MIT

"""--help, the manual page and the docs name the same commands and options, and what the docs say of
other programs' files and of printed commands holds."""

import os
import re
import shlex
import subprocess
from pathlib import Path

import harness

OPTION = re.compile(r"(?<![\w-])(--[a-z][a-z-]*|-[a-zA-Z])(?![\w-])")
PAGES = [harness.ROOT / "README.md", *sorted((harness.ROOT / "docs").glob("*.md"))]
XOR = "kernel void k(global int *p) { p[0] = p[1] ^ p[2]; }"


def code_in(path):
    """Each code span, and each line of a code block."""
    parts = path.read_text(encoding="utf-8").split("```")
    return ([line for block in parts[1::2] for line in block.replace("\\\n", " ").splitlines()] +
            [span for prose in parts[::2] for span in re.findall(r"`([^`]+)`", prose)])


class Agreement(harness.TestCase):
    def setUp(self):
        super().setUp()
        self.options = {}
        for name in re.findall(r"^  ([a-z]+) ", self.nircheck("--help").stdout, re.MULTILINE):
            rows = re.findall(r"^  (-\S+(?: --\S+)?)", self.nircheck(name, "--help").stdout, re.M)
            self.options[name] = set(OPTION.findall(" ".join(rows)))
        self.all_options = set().union(*self.options.values())
        self.commands_page = (harness.ROOT / "docs" / "commands.md").read_text(encoding="utf-8")

    def test_the_docs_list_the_same_commands(self):
        table = self.commands_page.split("\n## ")[0]
        self.assertEqual(set(re.findall(r"^\| \[?`([a-z]+)", table, re.M)), set(self.options))

    def test_the_docs_describe_every_option(self):
        shown = set(OPTION.findall(" ".join(code for page in PAGES for code in code_in(page))))
        self.assertEqual(self.all_options - shown, set())

    def test_every_shared_option_in_the_docs_exists(self):
        table = self.commands_page.split("## Shared options")[1].split("\n## ")[0]
        listed = OPTION.findall(" ".join(re.findall(r"^\| (`.*?) \| ", table, re.MULTILINE)))
        self.assertGreater(len(listed), 20)
        self.assertEqual(set(listed) - self.all_options, set())

    def test_every_command_line_in_the_docs_has_only_that_commands_options(self):
        command = re.compile(rf"(?:nircheck |^)({'|'.join(self.options)}) (.*?)(?: \| | -- | #|$)")
        lines = [(page.name, *found) for page in PAGES for code in code_in(page)
                 for found in command.findall(code)]
        self.assertGreater(len(lines), 40)
        self.assertEqual([line for line in lines
                          if set(OPTION.findall(line[2])) - self.options[line[1]] - {"--help"}], [])

    def test_the_manual_page_has_each_command_with_its_options(self):
        page = (Path(os.environ["NIRCHECK_BUILD"]) / "data" / "nircheck.1").read_text()
        listed = {}
        for section in page.replace("\\-", "-").replace("\\&", "").split("\n.SS ")[1:]:
            title, body = section.split("\n.SH")[0].split("\n", 1)
            options = OPTION.findall(" ".join(re.findall(r"^\\fB(.*)\\fR$", body, re.MULTILINE)))
            shared = title.startswith("For ")
            for name in title[4:].split(", ") if shared else [title.split()[1]]:
                listed.setdefault(name, set()).update(options)
        self.assertEqual(listed, self.options)

    def test_the_manual_page_and_the_docs_name_the_files_of_a_run(self):
        run = self.nircheck("run", self.write("k.nir", "%0 = undefined"), "--passes", "")
        page = (harness.ROOT / "data" / "nircheck.1.in").read_text()
        for path in run.output.glob("[a-z]*.*"):
            self.assertIn(path.name, page)
            self.assertIn(f"| `{path.name}` |", self.commands_page)


class Claims(harness.TestCase):
    def deqp_runner_statuses(self, path):
        """By the rules of deqp-runner's RunnerResults::from_csv."""
        known = ("Pass Fail Crash Skip Flake KnownFlake Warn Missing ExpectedFail Timeout "
                 "UnexpectedImprovement(Pass)").split()
        rows = [line.split(",")[:2] for line in path.read_text().splitlines() if line[:1] != "#"]
        self.assertEqual(len(dict(rows)), len(rows))
        self.assertLessEqual({status for _, status in rows}, set(known))
        return dict(rows)

    def test_bad_input_and_an_unexpected_pass_load_in_deqp_runner_and_here(self):
        self.write("in/bad.nir", "?")
        self.write("in/good.nir", "%0 = undefined")
        options = "in", "--passes", "", "--checks", "invalid-ir"
        run = self.nircheck("run", *options, "--output", "first", "--baseline",
                            self.write("old.csv", "generic/good.nir/main,Fail"), status=1)
        self.assertEqual(self.deqp_runner_statuses(run.output / "results.csv"),
                         {"generic/bad.nir/main": "Fail",
                          "generic/good.nir/main": "UnexpectedImprovement(Pass)"})
        self.assertEqual(self.deqp_runner_statuses(run.output / "failures.csv"),
                         {"generic/bad.nir/main": "Fail"})
        for name in "results.csv", "failures.csv":
            self.nircheck("run", *options, "--baseline", run.output / name, status=0)

    def test_a_launch_without_a_name_has_that_of_its_entry_point(self):
        text = (harness.DATA / "findings" / "uub-imax-picks-the-smaller.nir").read_text()
        run = self.nircheck("exec", self.write("k.nir", re.sub(r"#   name .*\n", "", text)))
        self.assertEqual(list(run.cases), ["generic/k.nir/main"])

    def test_the_variable_that_dumps_spirv_does_not_crash_a_kernel(self):
        self.nircheck("opt", self.write("k.cl", "kernel void k() {}"), status=0,
                      env={"MESA_SPIRV_DUMP_PATH": str(self.tmp)})

    def test_the_guide_cuts_modules_out_of_an_applications_output(self):
        (awk,) = (code for code in code_in(harness.ROOT / "docs" / "guide.md") if "awk " in code)
        text = (harness.DATA / "findings" / "spirv-size-of.nir").read_text()
        module = "; SPIR-V\n" + "".join(re.findall(r"^#   (.*\bOp[A-Z].*\n)", text, re.MULTILINE))
        self.write("dump.txt", f"Opening\n{module}  Opening\n  50% done\n{module}%d left\n")
        (self.tmp / "dump").mkdir()
        subprocess.run(awk, shell=True, cwd=self.tmp, check=True)
        run = self.nircheck("run", "dump", "--checks", "crash")
        self.assertEqual([name.split("/")[1] for name in run.cases], ["1.spvasm", "2.spvasm"])
        self.assertNotIn("BadInput", run.statuses.values())

    def follow_printed_commands(self, kernel, *options, nir_only=False):
        """From `run` to `reduce`, and on to `replay` and the SPIR-V's own command."""
        def follow(command, **kwargs):
            return self.nircheck(*shlex.split(command)[1:], program=harness.faulty(), **kwargs)

        run = self.nircheck("run", kernel, *options, "--output", "first", program=harness.faulty(),
                            status=1)
        (finding,) = run.findings
        reduced = follow(finding["command"] + " --nir-only" * nir_only, status=0)
        (folder,) = (reduced.output / "findings").iterdir()
        replay = re.search("nircheck replay .*", reduced.stdout)[0]
        self.assertIn(finding["signature"], follow(replay, status=1).stdout)
        if nir_only:
            return finding["command"]
        last_line = (folder / "repro.spvasm").read_text().splitlines()[-1]
        again = follow(re.search("nircheck run .*", last_line)[0], cwd=folder, status=1)
        self.assertEqual([other["signature"] for other in again.findings], [finding["signature"]])
        return finding["command"]

    def test_printed_commands_keep_the_time_limit(self):
        self.follow_printed_commands(self.write("k.cl", XOR), "--passes", "take_a_second_on_xor",
                                     "--timeout", 0.1, nir_only=True)

    def test_printed_commands_keep_the_memory_limit(self):
        if harness.is_instrumented():
            self.skipTest("memory is not limited")
        self.follow_printed_commands(self.write("k.cl", XOR), "--memory", 200, "--passes",
                                     "take_500_megabytes_on_xor")

    def test_printed_commands_keep_what_chooses_the_shader_and_the_checks(self):
        kernel = self.write("my kernels/k.cl", XOR.replace("^", "OP"))
        self.assertIn("--ignore-headers", self.follow_printed_commands(
            kernel, "-D", "OP=^", "--ignore-headers", "--checks", "miscompile", "--passes",
            "xor_to_or"))


if __name__ == "__main__":
    harness.main()
