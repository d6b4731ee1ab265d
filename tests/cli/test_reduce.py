# SPDX-License-Identifier: MIT

"""`reduce` and `replay`, with the wrong passes of tests/faults/."""

import re
import signal
import subprocess
import time

import harness

DATA = harness.DATA / "reducer"
TANGLE = DATA / "tangle.cl"


class Reducing(harness.TestCase):
    def faulty(self, *args, **kwargs):
        return self.nircheck(*args, program=harness.faulty(), **kwargs)

    def reduce(self, passes, *args, kernel=TANGLE, output="out"):
        """Reduces, checks that the reproducer replays, and returns its path."""
        self.last = self.faulty("reduce", kernel, "--passes", passes, "--output", output, *args,
                                status=0)
        reproducer, = (self.tmp / output).glob("findings/*/repro.nir")
        replay = self.faulty("replay", reproducer, status=1)
        self.assertIn(reproducer.parent.name, replay.stdout)
        self.assertNotIn("different finding", replay.stdout)
        self.assertNotIn("own fault", replay.stdout)
        return reproducer

    def size(self, what=""):
        return int(re.search(rf"reduced {what}from \d+ instructions to (\d+)", self.last.stdout)[1])


class Reduce(Reducing):
    def test_each_check(self):
        for passes, check, most in [("break_xor", "invalid-ir", 2), ("assert_no_xor", "crash", 2),
                                    ("segfault_on_xor", "crash", 2), ("xor_to_or", "miscompile", 6),
                                    ("change_silently", "contract", 0),
                                    ("break_between_steps", "invalid-ir", 2),
                                    ("crash_between_steps", "crash", 2),
                                    ("break_a_clone", "invalid-ir", 2)]:
            with self.subTest(passes):
                reproducer = self.reduce(passes, "--nir-only", output=passes)
                self.assertIn(f"# check: {check}\n", reproducer.read_text())
                self.assertLessEqual(self.size(), most)
                self.assertIn("no single change keeps the finding", self.last.stdout)

    def test_a_hang(self):
        reproducer = self.reduce("spin_on_xor", "--nir-only", "--timeout", 0.5)
        self.assertLessEqual(self.size(), 2)
        self.assertIn("# timeout: 0.5\n", reproducer.read_text())
        self.assertIn("0.7 s", self.faulty("replay", reproducer, "--timeout", 0.7, status=1).stdout)

    def test_a_loop_of_steps_that_never_ends(self):
        self.reduce("nir_opt_cse,loop(nir_opt_cse,change_honestly,nir_opt_dce)", "--nir-only")
        self.assertEqual(self.size(), 0)

    def test_a_miscompile_keeps_one_invocation_and_one_argument(self):
        text = self.reduce("xor_to_or", "--nir-only").read_text()
        self.assertIn("global=1 1 1", text)
        self.assertEqual(len(re.findall(r"^#   arg ", text, re.MULTILINE)), 1)
        self.assertNotIn("undef", text)

    def test_a_launch_from_a_header_shrinks_too(self):
        kernel = self.write("tested.cl", """/*!
            [test]
            kernel_name: k
            global_size: 4 0 0
            arg_out: 0 buffer uint[4] 0 3 2 5
            arg_in: 1 buffer uint[4] 1 2 3 4
            !*/
            kernel void k(global uint *out, global uint *in)
            { out[get_global_id(0)] = in[get_global_id(0)] ^ 1; }""")
        text = self.reduce("xor_to_or", "--nir-only", kernel=kernel).read_text()
        self.assertIn("input 0 size=4\n", text)
        self.assertNotIn("expect", text)

    def test_a_pass_that_reads_unused_swizzle_lanes(self):
        self.require_target("r600")
        kernel = self.write("wide.cl", "kernel void k(constant long *in, global long4 *out)"
                            "{ out[0] = vload4(0, in); }")
        self.last = self.nircheck("reduce", kernel, "--target", "r600", "--nir-only", status=0)
        self.assertLessEqual(self.size(), 8)

    def test_same_input_same_result(self):
        first, second = (self.reduce("xor_to_or", output=name) for name in "ab")
        for name in "repro.nir", "repro.spvasm":
            self.assertEqual(first.with_name(name).read_text(), second.with_name(name).read_text())

    def test_spirv_is_valid_and_reaches_the_bug(self):
        for kernel in TANGLE, DATA / "tangle.comp":
            with self.subTest(kernel.name):
                reproducer = self.reduce("break_xor", "--checks", "invalid-ir", kernel=kernel,
                                         output=kernel.name)
                self.assertLessEqual(self.size("the SPIR-V "), 40)
                spirv = reproducer.with_name("repro.spvasm")
                self.assertNotIn("OpPhi", spirv.read_text())
                run = self.faulty("run", spirv, "--passes", "break_xor", "--checks", "invalid-ir",
                                  status=1)
                self.assertEqual([f["signature"] for f in run.findings], [reproducer.parent.name])

    def test_a_failure_inside_spirv_to_nir(self):
        kernel = self.write("marked.cl", TANGLE.read_text().replace("17", "0x5eed0003"))
        reproducer = self.reduce("", kernel=kernel)
        self.assertIn("spirv_to_nir#1", self.last.stdout)
        self.assertLessEqual(self.size("the SPIR-V "), 20)
        self.assertLess(len(reproducer.read_text().splitlines()), 50)
        self.nircheck("replay", reproducer, status=0)

    def test_the_chain_keeps_the_passes_that_are_needed(self):
        kernel = self.write("not.cl", "kernel void k(global uint *p) { p[0] = ~p[1] + p[2]; }")
        self.reduce("nir_opt_cse,nir_opt_algebraic,loop(nir_opt_dce,not_to_xor),nir_opt_undef,"
                    "break_xor,nir_opt_dce", kernel=kernel)
        self.assertIn("--passes 'loop(not_to_xor),break_xor'", self.last.stdout)

    def test_signature_chooses_the_finding(self):
        passes = "xor_to_or,change_silently"
        findings = self.faulty("run", TANGLE, "--passes", passes).findings
        signatures = [finding["signature"] for finding in findings]
        self.assertEqual(len(signatures), 2)
        for signature in signatures:
            reproducer = self.reduce(passes, "--nir-only", "--signature", signature,
                                     output=signature)
            self.assertEqual(reproducer.parent.name, signature)
        missing = self.faulty("reduce", TANGLE, "--passes", passes, "--signature", "x", status=1)
        self.assertIn(signatures[1], missing.stderr)

    def test_nothing_to_reduce(self):
        run = self.nircheck("reduce", TANGLE, "--passes", "", status=1)
        self.assertIn("no finding", run.stderr)
        self.assertFalse(run.output.exists())
        self.assertIn("bad.cl", self.nircheck("reduce", self.write("bad.cl", "}"), status=2).stderr)

    def test_an_output_folder_that_cannot_be_made(self):
        run = self.faulty("reduce", TANGLE, "--passes", "break_xor", "--output",
                          self.write("a file", "") / "out", status=2)
        self.assertIn("a file", run.stderr)

    def test_out_of_time_and_then_going_on_from_the_reproducer(self):
        for passes in "break_xor", "hidden_pipeline":
            with self.subTest(passes):
                reproducer = self.reduce(passes, "--time", 1e-6, output=passes)
                self.assertIn("the time ran out", self.last.stdout)
                self.assertGreater(self.size(), 20)
                self.last = self.faulty("reduce", reproducer, "--nir-only", "--output", passes,
                                        status=0)
                self.assertLessEqual(self.size(), 6)
                self.faulty("replay", reproducer, status=1)

    def test_an_interrupt_or_a_kill_keeps_the_best_so_far(self):
        for sent, status in (signal.SIGINT, 130), (signal.SIGKILL, -signal.SIGKILL):
            with self.subTest(sent.name):
                output = self.tmp / sent.name
                command = self.command("reduce", TANGLE, "--passes", "spin_on_xor", "--timeout",
                                       0.3, "--output", output, program=harness.faulty())
                with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
                    while process.poll() is None and not list(output.glob("*/*/repro.nir")):
                        time.sleep(0.01)
                    process.send_signal(sent)
                    said = process.stdout.read()
                self.assertEqual(process.returncode, status)
                self.assertEqual("interrupted" in said, sent == signal.SIGINT)
                self.faulty("replay", *output.glob("*/*/repro.nir"), status=1)

    def test_a_large_shader(self):
        lines = [f"%v{i + 1} = {'ixor' if i == 12345 else 'iadd'} %v{i}, %v{i // 2}"
                 + (f"\n@store_shared (%v{i}, %zero)" if i % 10 == 0 else "") for i in range(20000)]
        shader = self.write("large.nir", "shader: MESA_SHADER_KERNEL\nshared_size: 4\nimpl main {\n"
                            "%zero = load_const (0)\n32 %v0 = @load_local_invocation_index\n"
                            + "\n".join(lines) + "\n}\n")
        self.reduce("break_xor", "--checks", "invalid-ir", kernel=shader)
        self.assertLessEqual(self.size(), 2)
        self.assertLess(int(re.search(r"after (\d+) tries", self.last.stdout)[1]), 300)


class Replay(Reducing):
    CALL, CARRIER, WHOLE = (DATA / f"version-1-{sort}.nir" for sort in ("call", "carrier", "whole"))

    def edited(self, reproducer, old, new):
        self.assertIn(old, reproducer.read_text())
        return self.write("edited copy.nir", reproducer.read_text().replace(old, new))

    def test_stored_reproducers_still_replay(self):
        stored = sorted(DATA.glob("version-1-*.nir"))
        self.assertEqual(len(stored), 4)
        for reproducer in stored:
            with self.subTest(reproducer.name):
                self.assertNotIn("different", self.faulty("replay", reproducer, status=1).stdout)

    def test_only_a_step_outside_the_table_has_a_carrier(self):
        self.assertNotIn("carrier", self.reduce("xor_to_or", "--nir-only").read_text())
        reproducer = self.reduce("hidden_pipeline", output="hidden")
        carrier = re.findall(r"^#   .*Op[A-Z]", reproducer.read_text(), re.MULTILINE)
        self.assertEqual(len(carrier), self.size("the SPIR-V "))

    def test_other_versions_of_the_driver(self):
        for version, status, said in [("moved", 1, "hidden_pass#1 is now hidden_pass#2"),
                                      ("fixed", 0, "hidden_pass#1 ran clean"),
                                      ("moved fixed", 0, "hidden_pass#2 ran clean"),
                                      ("gone", 2, "never comes to hidden_pass#1")]:
            with self.subTest(version):
                run = self.faulty("replay", self.CARRIER, status=status,
                                  env={"TEST_DRIVER": version})
                self.assertIn(said, run.text)

    def test_an_edited_shader(self):
        for reproducer in self.CALL, self.CARRIER:
            with self.subTest(reproducer.name):
                self.faulty("replay", self.edited(reproducer, "= ixor", "= iadd"), status=0)
                typo = self.edited(reproducer, "= ixor", "= ixro")
                line = typo.read_text().split("= ixro")[0].count("\n") + 1
                self.assertIn(f"{typo}:{line}:", self.faulty("replay", typo, status=2).stderr)

    def test_a_buffer_just_below_a_round_address(self):
        skewed = self.edited(self.CALL, "input 0 size=4", "input 0 size=4 skew=4294967292")
        self.faulty("replay", skewed, status=1)

    def test_several_reproducers_give_the_worst_status(self):
        run = self.faulty("replay", self.CALL, self.CALL, status=1)
        self.assertEqual(run.stdout.count("FAIL"), 2)
        self.assertIn("FAIL", self.faulty("replay", "missing.nir", self.CALL, status=2).stdout)

    def test_a_different_finding_is_pointed_out(self):
        run = self.faulty("replay", self.edited(self.CALL, "# signature: ", "# signature: old-"),
                          status=1)
        self.assertIn("different finding", run.stdout)

    def test_line_ends_notes_and_line_numbers_do_not_matter(self):
        text = re.sub(r"# location: .*", "# note: mine\n\n# location: a.c:1",
                      self.CARRIER.read_text())
        self.faulty("replay", self.write("dos.nir", "\ufeff\n" + text.replace("\n", " \r\n")),
                    status=1)

    def test_bad_reproducers(self):
        for old, new, said in [("reproducer 1", "reproducer 3", "version 3"),
                               ("# nircheck reproducer 1", "", "not a reproducer"),
                               ("# target: generic", "# target: voodoo", "voodoo"),
                               ("# target: generic\n", "", "needs a signature, a target"),
                               ("# signature: ", "# signature: ../", "only letters"),
                               ("# call: xor_to_or", "# call: xor_to_nor", "xor_to_nor"),
                               ("# call: xor_to_or\n", "", "a call or a carrier"),
                               ("# address-bits: 64", "# address-bits: many", "must be a number"),
                               ("# check:", "# step: a#1\n# check:", "given twice"),
                               ("#   map ", "#   mop ", "mop")]:
            with self.subTest(new):
                run = self.faulty("replay", self.edited(self.CALL, old, new), status=2)
                self.assertIn("edited copy.nir", run.stderr)
                self.assertIn(said, run.stderr)

    def test_a_reproducer_is_input_to_run(self):
        run = self.faulty("run", self.CALL, "--passes", "xor_to_or", status=1)
        self.assertEqual(run.blamed, {("miscompile", "xor_to_or")})
        self.assertIn("nircheck replay", self.nircheck("run", self.WHOLE, status=2).text)


if __name__ == "__main__":
    harness.main()
