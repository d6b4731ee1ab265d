# SPDX-License-Identifier: MIT

"""--passes and `list passes`, and that the table's defaults let each pass work."""

import re
import shutil
import subprocess
import sys

import harness

LOAD = """
%zero = load_const (0)
%sixteen = load_const (16)
64 %out = @load_kernel_input (%zero) (align_mul=8)
64 %x = @load_kernel_input (%sixteen) (align_mul=16)
%product = imul %x, %x
@store_global (%product, %out)
"""

COPY = """
struct pair { int a[3]; long b; };
kernel void copy(global struct pair *out, global const struct pair *in, int i)
{
   struct pair own = in[0];
   own.a[i & 1] = 7;
   out[0] = own;
}
"""


class Chains(harness.TestCase):
    def opt(self, chain, *options, source=("k.nir", LOAD), status=0):
        return self.nircheck("opt", self.write(*source), "--passes", chain, *options, status=status)

    def test_a_pass_gets_the_option_that_it_needs(self):
        self.assertRegex(self.opt("").stdout, r"64 +%\d+ = imul")
        self.assertNotRegex(self.opt("nir_lower_int64").stdout, r"64 +%\d+ = imul")
        self.assertRegex(self.opt("nir_lower_int64(lower=shift64)").stdout, r"64 +%\d+ = imul")

    def test_options_reach_the_passes_after_them(self):
        text = self.opt("options(lower_int64_options=shift64),nir_lower_int64").stdout
        self.assertRegex(text, r"64 +%\d+ = imul")

    def test_a_chain_from_a_file(self):
        chain = self.write("my chain", "\ufeff# lower\r\nnir_lower_int64\r\nloop(nir_opt_dce)\r\n")
        self.assertEqual(self.opt(f"@{chain}").stdout,
                         self.opt("nir_lower_int64,loop(nir_opt_dce)").stdout)

    def test_an_unknown_pass_is_a_usage_error(self):
        self.assertIn("did you mean nir_opt_cse", self.opt("nir_opt_csee", status=2).stderr)

    def test_a_missed_precondition_is_a_usage_error_unless_tried(self):
        source = ("k.cl", COPY)
        run = self.opt("opencl_inline,nir_lower_explicit_io", "--no-front-end", source=source,
                       status=2)
        self.assertIn("nir_lower_explicit_io needs", run.stderr)
        self.opt("opencl_inline,try(nir_lower_explicit_io)", "--no-front-end", source=source)

    def test_the_stages_are_the_front_end(self):
        source = ("k.cl", COPY)
        staged = self.opt("opencl_inline,opencl_bind,opencl_lay_out,opencl_lower_io",
                          "--no-front-end", source=source)
        self.assertEqual(staged.stdout, self.opt("", source=source).stdout)

    def test_every_listed_pass_runs_or_says_what_it_needs(self):
        listed = self.nircheck("list", "passes", status=0).stdout
        self.assertRegex(listed, r"nir_opt_peephole_select\n +limit=8")
        names = re.findall(r"^\w+$", listed, re.MULTILINE)
        self.assertGreater(len(names), 150)
        for name in names:
            with self.subTest(name):
                # r600's passes come after its lowering, which leaves no 64-bit arithmetic.
                text = "%zero = load_const (0)\n" if name.startswith("r600") else LOAD
                run = self.nircheck("opt", self.write("k.nir", text), "--passes", name)
                # docs/findings.md lists this one: it takes every shader to have transform feedback.
                if run.status and name != "nir_io_add_intrinsic_xfb_info":
                    self.assertIn(f"{name} needs", run.stderr, run)

    def test_analysis_blames_a_pass_that_moves_a_load(self):
        def run(chain, status):
            return self.nircheck("run", self.write("k.nir", LOAD), "--passes", chain, "--checks",
                                 "alignment", "-j", 1, program=harness.faulty(), status=status)

        blamed = run("move_loads,nir_opt_constant_folding,nir_lower_mem_access_bit_sizes", 1).blamed
        self.assertEqual(blamed, {("alignment", "move_loads")})
        run("nir_opt_constant_folding,nir_lower_mem_access_bit_sizes", 0)


class Rows(harness.TestCase):
    def test_a_new_pass_gets_a_row_once_it_is_defined(self):
        header = self.write("nir.h", "bool nir_opt_new(nir_shader *shader);\n"
                                     "bool nir_opt_only_declared(nir_shader *shader);\n"
                                     "/* bool nir_opt_gone(nir_shader *shader); */\n")
        source = self.write("new.c", "int nir_opt_new(void) { return 0; }\n"
                                     "int nir_opt_gone(void) { return 0; }\n")
        subprocess.run([shutil.which("cc"), "-c", source, "-o", self.tmp / "new.o"], check=True)
        passes = harness.ROOT / "passes" / "table"
        subprocess.run([sys.executable, passes / "gen" / "emit.py", "--nir-h", header,
                        "--library", self.tmp / "new.o", "--output", self.tmp / "rows.c",
                        passes / "adapters" / "alu.h"], check=True)
        rows = re.findall(r'\.name = "(\w+)"', (self.tmp / "rows.c").read_text())
        self.assertEqual(rows, ["nir_opt_new"])


if __name__ == "__main__":
    harness.main()
