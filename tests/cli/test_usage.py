# SPDX-License-Identifier: MIT
"""--help, wrong usage, `list` and `opt`."""

import harness

COMMANDS = ["run", "reduce", "replay", "opt", "test", "compare", "exec", "bisect", "fuzz", "merge",
            "prove", "baseline", "list"]
KERNELS = """
kernel void wide(global long *p) { p[0] = p[1] * p[2]; }
kernel void with_xor(global uint *p) { p[0] = p[1] ^ p[2]; }
"""


class Usage(harness.TestCase):
    def test_every_command_has_help_with_an_example(self):
        overview = self.nircheck("--help", status=0).stdout
        for command in COMMANDS:
            with self.subTest(command):
                self.assertRegex(overview, rf"\n  {command} +\w")
                text = self.nircheck(command, "--help", status=0).stdout
                self.assertTrue(text.startswith(f"Usage: nircheck {command} "))
                self.assertIn(f"Example:\n  nircheck {command} ", text)

    def test_version(self):
        self.assertRegex(self.nircheck("--version", status=0).stdout,
                         r"^nircheck \d+\.\d+\S* \(Mesa \d+\.\d+\S*\)\n$")

    def test_wrong_usage_is_2_names_the_mistake_and_writes_nothing(self):
        for arguments, named in [
                ("", "Usage"), ("walk", "walk"), ("run --colour", "--colour"),
                ("run --target", "--target"), ("run --target r9000", "r9000"),
                ("run --checks speed", "speed"), ("run --passes nir_opt_magic", "nir_opt_magic"),
                ("run --passes loop(nir_opt_dce", "--passes"), ("run --passes @absent", "absent"),
                ("run -j 0", "-j"), ("run -j many", "many"), ("run --timeout -1", "--timeout"),
                ("run --address-bits 16", "16"), ("run --arg-align odd", "odd"),
                ("run --filter (", "--filter"), ("run --fraction 0", "--fraction"),
                ("run --fraction 2 --fraction-start 3", "--fraction-start"),
                ("run --no-front-end", "--passes"), ("opt", "FILE"), ("opt absent.cl", "absent.cl"),
                ("list", "targets"), ("list bugs", "targets"), ("merge", "folders"),
                ("merge absent", "absent"), ("baseline", "folder"), ("baseline absent", "absent")]:
            with self.subTest(arguments):
                run = self.nircheck(*arguments.split(), status=2)
                self.assertIn(named, run.stderr)
                self.assertEqual((run.stdout, list(self.tmp.iterdir())), ("", []))

    def test_a_path_that_is_not_there(self):
        self.assertRegex(self.nircheck("run", "absent.cl", status=2).stderr,
                         "absent.cl.*No such file")


class List(harness.TestCase):
    def names(self, what):
        lines = self.nircheck("list", what, status=0).stdout.splitlines()
        return [line.split()[0].split("(")[0] for line in lines if line[:1].strip()]

    def test_checks(self):
        self.assertEqual(self.names("checks"), ["invalid-ir", "alignment", "contract", "miscompile",
                                                "memory", "crash", "hang", "claims"])

    def test_targets(self):
        self.assertLessEqual({"generic", "r600", "brw", "ir3", "panfrost"},
                             set(self.names("targets")))

    def test_passes_with_their_arguments(self):
        self.assertLessEqual({"nir_opt_dce", "nir_lower_int64", "nir_opt_peephole_select"},
                             set(self.names("passes")))
        self.assertIn("limit", self.nircheck("list", "passes").stdout)


class Opt(harness.TestCase):
    def opt(self, *options, status=0, entry="wide", passes="change_honestly,change_honestly"):
        return self.nircheck("opt", self.write("k.cl", KERNELS), "--entry", entry, "--passes",
                             passes, *options, status=status, program=harness.faulty())

    def test_stopping_at_a_step(self):
        def constants(*options):
            return self.opt(*options).stdout.count("load_const")
        start = constants("--stop-before", "change_honestly")
        self.assertEqual([constants("--stop-after", "change_honestly#1"),
                          constants("--stop-before", "change_honestly#2"), constants()],
                         [start + 1, start + 1, start + 2])

    def test_a_step_that_never_comes(self):
        run = self.opt("--stop-after", "change_honestly#3", status=2)
        self.assertIn("change_honestly#3", run.stderr)
        self.assertEqual(run.stdout, "")

    def test_print_changed(self):
        text = self.opt("--print-changed", passes="assert_no_xor,change_honestly").stdout
        self.assertRegex(text.split("*** change_honestly#1 ***")[1], r"\n\+ .*load_const")
        self.assertNotIn("assert_no_xor", text)

    def test_the_output_is_an_input(self):
        self.assertEqual(self.opt("-o", "k.nir", passes="").stdout, "")
        self.nircheck("opt", "k.nir", "--passes", "", "-o", "again.nir", status=0)
        self.assertEqual((self.tmp / "again.nir").read_text(), (self.tmp / "k.nir").read_text())

    def test_a_crash_is_1_and_the_shader_before_it_can_be_had(self):
        run = self.opt(entry="with_xor", passes="assert_no_xor", status=1)
        self.assertIn("crash after assert_no_xor#1", run.stderr)
        run = self.opt("--stop-before", "assert_no_xor", entry="with_xor", passes="assert_no_xor")
        self.assertIn("ixor", run.stdout)

    def test_several_entry_points_need_a_choice(self):
        run = self.nircheck("opt", self.write("k.cl", KERNELS), status=2)
        self.assertIn("with_xor", run.stderr)
        self.assertIn("wide", self.opt(entry="narrow", status=2).stderr)


if __name__ == "__main__":
    harness.main()
