# SPDX-License-Identifier: MIT

"""`nircheck test`, with the examples in tests/lit/, and what it builds on: `opt` in a pipe,
constants in place of values, Mesa's logs and --load."""

import os
import re
import subprocess

import harness

EXAMPLES = harness.ROOT / "tests" / "lit"
OWN_PASS = EXAMPLES / "Inputs" / "double_by_adding.c"
SHADER = """
%x = @load_ssbo (0, 0)
%dead = iadd %x, 1
%y = ixor %x, 6
@store_ssbo (%y, 0, 4)
"""
DCE = "// RUN: nircheck opt --passes nir_opt_dce %s | FileCheck %s"


class Running(harness.TestCase):
    def verdict(self, text, status, *options, name="t.nir", **kwargs):
        run = self.nircheck("test", self.write(name, text), *options, status=status, **kwargs)
        self.first_word = run.stdout.split(":")[0]
        return run.stdout

    def test_the_examples(self):
        run = self.nircheck("test", EXAMPLES, status=0)
        self.assertEqual(re.findall(r"^\w+: .*/(.*)$", run.stdout, re.MULTILINE),
                         sorted(path.name for path in EXAMPLES.glob("*.nir")))
        self.assertEqual(list(self.tmp.iterdir()), [])

    def test_a_check_that_fails_names_its_run_line(self):
        self.verdict(f"{DCE}\n{SHADER}// CHECK: ixor\n", 0)
        text = self.verdict(f"// RUN: true\n{DCE}\n// RUN: echo later\n{SHADER}// CHECK: iadd\n", 1)
        for part in "FAIL: ", "t.nir:2: this RUN line", "expected string not found":
            self.assertIn(part, text)

    def test_a_miscompile_fails_although_the_check_lines_hold(self):
        text = f"{DCE}\n{SHADER}// CHECK: main".replace("nir_opt_dce", "xor_to_or")
        self.assertIn("miscompile after xor_to_or#1",
                      self.verdict(text, 1, "--update", program=harness.faulty()))
        self.assertEqual((self.tmp / "t.nir").read_text(), text)
        self.nircheck("opt", "--passes", "xor_to_or", "t.nir", program=harness.faulty(), status=0)

    def test_a_step_that_is_not_compared_is_mentioned(self):
        self.assertNotIn("compared", self.verdict(f"{DCE}\n{SHADER}// CHECK: ixor\n", 0))
        opaque = SHADER.replace("%x = @load_ssbo (0, 0)", "%x = @load_ray_flags")
        self.assertIn("1 step not compared", self.verdict(f"{DCE}\n{opaque}// CHECK: ixor\n", 0))

    def test_directives(self):
        for text, word, status in [
                ("# RUN: false | true", "FAIL", 1), ("; RUN: not false", "PASS", 0),
                ("RUN: export A=1\nRUN: test \\\nRUN: $A = 1", "PASS", 0),
                ("RUN: echo 50%% > %t\nRUN: grep -x '50%%' %T/%basename_t.tmp", "PASS", 0),
                ("RUN: true\nEND.\nRUN: false", "PASS", 0), ("RUN: false\nXFAIL: *", "XFAIL", 0),
                ("RUN: true\nXFAIL: generic", "XPASS", 1), ("RUN: false\nXFAIL: r9000", "FAIL", 1),
                ("RUN: false\nREQUIRES: generic, r9000", "UNSUPPORTED", 2),
                ("RUN: true\nREQUIRES: nir_opt_dce && (r9000 || !mesa-2)", "PASS", 0),
                ("RUN: false\nUNSUPPORTED: r9000, generic", "UNSUPPORTED", 2),
                ("RUN: true\nREQUIRES: (generic", "UNRESOLVED", 2),
                ("RUN: true \\", "UNRESOLVED", 2), ("CHECK: nothing runs", "UNRESOLVED", 2),
                ('decl_var uniform uint "RUN: false"\n// RUN: true', "PASS", 0),
                ("RUN: true".encode("utf-16"), "UNRESOLVED", 2)]:
            with self.subTest(text):
                self.verdict(text, status)
                self.assertEqual(self.first_word, word)

    def test_a_path_is_one_word_and_never_code(self):
        folder = "a b/it's \"$(touch pwned)\" `touch pwned`; %s"
        self.verdict("// RUN: cmp %s \"%s\" && cmp '%s' \"$(echo %s)\" && ls %S/t.nir\n"
                     "// RUN: test ! -e pwned\n", 0, name=f"{folder}/t.nir")

    def test_a_test_that_takes_too_long_is_ended(self):
        self.verdict("// RUN: sleep 1000 | cat", 1, "--timeout", 0.2)
        self.assertEqual(self.first_word, "TIMEOUT")

    def test_folders(self):
        for name in "b/pass.nir", "a.test", "k.cl":
            self.write(f"suite/{name}", "// RUN: true")
        for name in "Inputs/x.nir", ".hidden/x.nir", "README.md":
            self.write(f"suite/{name}", "// RUN: false")
        self.write("suite/input.cl", "kernel void k() {}")
        self.assertEqual(self.nircheck("test", "suite", "--tap", status=0).stdout.splitlines(),
                         ["ok 1 - suite/a.test", "ok 2 - suite/b/pass.nir", "ok 3 - suite/k.cl",
                          "1..3", "# 3 tests, 3 PASS"])
        self.assertIn("1 test,", self.nircheck("test", "suite", "--filter", "b/", status=0).stdout)
        self.assertIn("No such file", self.nircheck("test", "suite", "absent", status=2).stdout)

    def test_without_filecheck(self):
        self.assertIn("llvm-15-tools", self.nircheck("test", self.write("t.nir", DCE), status=2,
                                                     env={"PATH": str(self.tmp)}).stderr)


class Updating(harness.TestCase):
    def update(self, text, status=0):
        path = self.write("my test.nir", text)
        self.nircheck("test", "--update", path, status=status)
        return path.read_bytes().decode()

    def test_it_replaces_old_lines_and_then_changes_nothing(self):
        old = f"{DCE}\n// Mine.\n// CHECK-NOT: ixor\n{SHADER[:-1]} // CHECK: gone\n// OTHER: stays"
        new = self.update(old)
        kept = [line for line in new.splitlines() if not re.match("// (CHECK|NOTE)", line)]
        self.assertEqual(kept, [DCE, "// Mine.", *SHADER.splitlines(), "// OTHER: stays"])
        self.assertNotIn("gone", new)
        self.assertRegex(new, r"CHECK-NEXT: .* %\[\[IXOR:\[0-9\]\+\]\] = ixor %\[\[LOAD_SSBO\]\]")
        self.assertEqual(self.update(new), new)

        for wrong in new.replace("ixor %x, 6", "ixor %dead, 6"), new.replace("%x, 6", "%x, 7"):
            self.nircheck("test", self.write("wrong.nir", wrong), status=1)

    def test_line_ends_the_mark_and_the_mode_stay(self):
        plain = self.update(f"{DCE}\n{SHADER}")
        (self.tmp / "my test.nir").chmod(0o640)
        saved = self.update("\ufeff" + f"{DCE}\n{SHADER[:-1]}".replace("\n", "\r\n"))
        self.assertEqual(saved, "\ufeff" + plain.replace("\n", "\r\n"))
        self.assertEqual(self.update(saved), saved)
        self.assertEqual((self.tmp / "my test.nir").stat().st_mode & 0o777, 0o640)

    def test_runs_share_a_prefix_only_if_they_agree(self):
        def runs(second, options=("--check-prefixes=ALL,A", "-check-prefixes ALL,B")):
            return "".join(f"# RUN: nircheck opt --passes {passes} %s | FileCheck %s {option}\n"
                           for passes, option in zip(("nir_opt_dce", second), options)) + SHADER

        def prefixes(text):
            return set(re.findall(r"^# (\w+)-NEXT", text, re.MULTILINE))
        self.assertEqual(prefixes(self.update(runs("nir_opt_dce,nir_opt_dce"))), {"ALL"})
        self.assertEqual(prefixes(self.update(runs("nir_opt_cse"))), {"A", "B"})
        conflict = runs("nir_opt_cse", ("", ""))
        self.assertEqual(self.update(conflict, status=2), conflict)

    def test_lines_for_other_output_are_the_authors(self):
        new = self.update("// RUN: nircheck opt --passes nir_opt_dce %s -o %t\n"
                          "// RUN: FileCheck %s --input-file=%t\n"
                          "// RUN: nircheck --version | FileCheck %s --check-prefix V\n"
                          f"// V: Mesa\n{SHADER}")
        self.assertEqual(re.findall("^// V.*", new, re.MULTILINE), ["// V: Mesa"])
        self.assertIn("= ixor", new.split("@store_ssbo (%y")[1])

    def test_a_reproducer_becomes_a_test_and_still_replays(self):
        self.nircheck("reduce", "--passes", "break_xor", self.write("k.nir", SHADER), status=0,
                      program=harness.faulty())
        (reproducer,) = self.tmp.glob("nircheck-out/findings/*/repro.nir")
        self.update(f"{DCE}\n{reproducer.read_text()}")
        self.nircheck("replay", "my test.nir", status=1, program=harness.faulty())


class Reading(harness.TestCase):
    def opt(self, text, status=0):
        process = subprocess.run(self.command("opt", "--passes", ""), input=text, text=True,
                                 capture_output=True)
        self.assertEqual(process.returncode, status, process.stderr)
        return " ".join((process.stdout + process.stderr).split())

    def test_constants_take_their_type_from_the_instruction(self):
        start = "16x2 %h = undefined\n64 %l = undefined\n1 %c = undefined\n"
        for line, constant in [
                ("%a = fadd %h, 1", "16x2 %3 = load_const (0x3c00, 0x3c00)"),
                ("%a = iadd -1, %h.x", "16 %3 = load_const (0xffff)"),
                ("%a = fmul %h, (0.5, -inf)", "16x2 %3 = load_const (0x3800, 0xfc00)"),
                ("%a = ishl %l, 3", "32 %3 = load_const (0x3)"),
                ("%a = iand %l, ~0xff", "64 %3 = load_const (0xffffffffffffff00)"),
                ("8 %a = bcsel %c, 7, 7", "8 %3 = load_const (0x7) 8 %4 = bcsel %2, %3 (0x7), %3"),
                ("%a = u2u32 255@8", "8 %3 = load_const (0xff)"),
                ("%a = iand %c, true", "1 %3 = load_const (true)"),
                ("@store_global (%h, 0x1000)", "64 %3 = load_const (0x1000)"),
                ("if false {\n}", "1 %3 = load_const (false) if %3"),
                ("%t = (float32)txl (0, 0) (coord), 1 (lod), 2D", "%4 = load_const (0x3f800000)")]:
            with self.subTest(line):
                self.assertIn(constant, self.opt(start + line))

    def test_a_constant_that_does_not_fit_is_an_error_with_its_place(self):
        self.assertIn("<stdin>:2:15: 256 does not fit in 8 bits",
                      self.opt("8 %a = undefined\n%b = iadd %a, 256", 2))
        self.assertIn("<stdin>:2:15: iadd needs 1 component",
                      self.opt("%a = undefined\n%b = iadd %a, (1, 2)", 2))

    def test_what_mesas_print_leaves_out_is_filled_in(self):
        text = self.opt("""shader: MESA_SHADER_VERTEX
decl_var constant INTERP_MODE_NONE none Pair table = { { 0x6b }, { 0x000003e8 } }
decl_var shader_out INTERP_MODE_NONE none mat2 first (VARYING_SLOT_VAR0, 0, 0)
decl_function main () (entrypoint)
impl main {
    block b0:   // preds:
    32 %0 = load_const (0x00000000)
    32 %1 = @load_input (%0 (0x0)) (base=0, component=0, io location=UNKNOWN slots=1)
    32 %2 = deref_var &hidden (shader_out float)
            @store_deref (%2, %1) (wrmask=x, access=none)
}
""")
        for part in "table = null", "float hidden (VARYING_SLOT_VAR2)", "io location=32":
            self.assertIn(part, text)

    def test_each_shader_of_a_log_is_an_entry_point(self):
        if self.mesa_version() != harness.PINNED_MESA:
            self.skipTest("the log is the pinned Mesa's")
        log = (harness.DATA / "text" / "print.log").read_text()
        passes = re.findall(r"^(\w+)\nshader: ", log, re.MULTILINE)
        names = [f"generic/my.log/{i + 1}.{name}" for i, name in enumerate(passes)]
        self.assertGreater(len(names), 3)
        noisy = "".join(f"12:00:{i % 60:02} \x1b[0m{line}\r\n" for i, line in
                        enumerate(("Device: none\n" + log + "Done: 1\n").splitlines()))
        for text in log, noisy:
            run = self.nircheck("run", "--passes", "nir_opt_dce", "--checks", "invalid-ir",
                                self.write("my.log", text), status=0)
            self.assertEqual(run.statuses, dict.fromkeys(names, "Pass"))

        last = log.rindex("load_const")
        broken = self.write("my.log", log[:last] + "no_such_op" + log[last + 10:])
        run = self.nircheck("run", "--passes", "", "--checks", "invalid-ir", broken, status=2)
        self.assertEqual(list(run.statuses.values()).count("BadInput"), 1)
        self.assertIn(f"my.log:{log.count(os.linesep, 0, last) + 1}:", run.stderr)


class Loading(harness.TestCase):
    def test_a_wrong_pass_is_found_reduced_replayed_and_fuzzed(self):
        source = self.write("my pass.c", OWN_PASS.read_text().replace("nir_iadd", "nir_imul"))
        load = "--load", source
        shader = self.write("k.nir", SHADER.replace("ixor %x, 6", "imul %x, 2"))
        run = self.nircheck("reduce", *load, "--passes", "nir_opt_dce,double_by_adding", shader,
                            status=0)
        self.assertIn(f"nircheck replay --load '{source}' ", run.stdout)
        (folder,) = (run.output / "findings").glob("miscompile-double_by_adding-*")
        self.assertIn("bool double_by_adding(nir_shader *);", (folder / "test.cpp").read_text())
        self.assertIn("\ndouble_by_adding\n", self.nircheck("list", "passes", *load).stdout)
        self.assertIn("--load", self.nircheck("replay", folder / "repro.nir", status=2).stderr)
        self.nircheck("replay", *load, folder / "repro.nir", status=1)

        source.write_text(OWN_PASS.read_text())
        self.nircheck("replay", *load, folder / "repro.nir", status=0)
        run = self.nircheck("fuzz", *load, "--focus", "double_by_adding", "--runs", 40, "-j", 1,
                            "--stages", "compute", "--no-reduce", "--output", "fuzzed")
        self.assertIn("lower", [row["function"] for row in run.report["coverage"]])

    def test_a_file_without_a_pass(self):
        for text, message in [("int x;", "defines no function"), ("bool (", "does not compile")]:
            run = self.nircheck("opt", "--load", self.write("p.c", text), "k.nir", status=2)
            self.assertIn(message, run.stderr)


if __name__ == "__main__":
    harness.main()
