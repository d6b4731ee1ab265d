# SPDX-License-Identifier: MIT

"""Every precondition cites Mesa, refuses what it says and no more, and is counted under try()."""

import os
import re
import runpy
import shutil
import subprocess
import sys

import harness
from mesa_build import MesaBuild

TABLE_GEN = harness.ROOT / "passes" / "table" / "gen"
CITATION = re.compile(r'; Mesa (\S+) (\S+):(\d+): "(.+)"(?: \(depending on \w+\))?$')

POPCOUNT = """
kernel void k(global ulong *out, global const ulong *in)
{
   size_t i = get_global_id(0);
   out[i] = popcount(in[i]);
}
"""

GENERIC_POINTER = """
kernel void k(global int *out, global int *in, int which)
{
   int own[1] = {7};
   generic int *p = which ? (generic int *)in : (generic int *)own;
   *out = *p;
}
"""

RETURN = "%c = load_const (true)\nif %c {\nreturn\n}\n"
REVERSE = "{} %x = load_const (1)\n%y = bitfield_reverse %x\n"
UBO_LOAD = "%zero = load_const (0)\n32 %x = @load_ubo (%zero, %zero) (align_mul={})\n"
GUARDED = """
%zero = load_const (0)
%c = load_const (false)
if %c {{
   32 %x = @load_ssbo (%zero, %zero) (access=readonly|reorderable{}, align_mul=4)
}}
"""

LOOP = """
block start:
%zero = load_const (0)
%one = load_const (1)
loop {
   %i = phi start: %zero, next: %j
   %done = uge %i, %one
   if %done {
      break
   }
} continue {
   block next:
   %j = iadd %i, %one
}
"""

COPY = """
decl_var shared uint[2] outer
impl main {
   decl_var function_temp uint[2] inner
   %to = deref_var &TO
   %from = deref_var &outer
   @copy_deref (%to, %from)
}
"""

INITIALIZED = """
impl main {
   decl_var function_temp uint own = VALUE
   %own = deref_var &own
   %x = @load_deref (%own)
}
"""

OUTPUT_VECTOR = """
shader: MESA_SHADER_VERTEX
decl_var shader_out {} out (VARYING_SLOT_VAR0)
impl main {{
   %one = load_const (1)
   %out = deref_var &out
   %part = deref_array &(*%out)[%one]
   @store_deref (%part, %one)
}}
"""

CAPTURED = """
shader: MESA_SHADER_VERTEX
io_lowered: true
xfb_stride: 2, 0, 0, 0
xfb_info: (buffers_written=0x1, streams_written=0x1, stride0=8)
xfb_output: VARYING_SLOT_VAR{} (offset=4, component_mask=0x1)
impl main {{
   %zero = load_const (0)
   @store_output (%zero, %zero) (src_type=float32, io location=VARYING_SLOT_VAR0, \
xfb(component=0 buffer=0 offset=4))
}}
"""

INTERPOLATED = """
shader: MESA_SHADER_FRAGMENT
io_lowered: true
%zero = load_const (0)
32x2 %centre = @load_barycentric_pixel (interp_mode=INTERP_MODE_SMOOTH)
32x2 %other = @load_barycentric_{} (interp_mode=INTERP_MODE_{})
%a = @load_interpolated_input (%centre, %zero) (dest_type=float32, io location=VARYING_SLOT_VAR0)
%b = @load_interpolated_input (%other, %zero) (dest_type=float32, io location=VARYING_SLOT_VAR0{})
%sum = fadd %a, %b
"""

WIDE_BOOLEAN = """
shader: MESA_SHADER_KERNEL
%zero = load_const (0)
64 %out = @load_kernel_input (%zero) (align_mul=8)
32 %true = ieq32 %zero, %zero
%one = b2i32 %true
%float = b2f32 %true
%both = vec2 %one, %float
@store_global (%both, %out)
"""


def require_64_bit_reverse(test):
    if test.mesa_version().startswith("25.0."):
        test.skipTest("this Mesa's bitfield_reverse takes only 32 bits")


PADDED_VECTOR = """
shader: MESA_SHADER_KERNEL
impl main {
   decl_var function_temp uvec3 own
   %zero = load_const (0)
   64 %out = @load_kernel_input (%zero) (align_mul=8)
   32x4 %four = load_const (1, 2, 3, 4)
   64 %own = deref_var &own
   64 %wide = deref_cast (uvec4 *)%own (function_temp uvec4)
   @store_deref (%wide, %four)
   32x3 %three = @load_deref (%own)
   @store_global (%three, %out)
}
"""


class Citations(harness.TestCase):
    def listed(self):
        """The lines under each pass's name."""
        blocks = re.findall(r"^(\w+)\n((?: .*\n)*)", self.nircheck("list", "passes").stdout, re.M)
        return {name: block.splitlines() for name, block in blocks}

    def require_mesa(self, version):
        if f"Mesa {version})" not in self.nircheck("--version").stdout:
            self.skipTest("the citations are of another Mesa")
        return MesaBuild(os.environ["NIRCHECK_BUILD"]).source

    def assert_cites(self, path, number, quote):
        line = path.read_text(encoding="utf-8").split("\n")[int(number) - 1]
        self.assertIn(quote, line, f"{path}:{number}")

    def test_each_precondition_is_listed_with_a_citation(self):
        needs = 0
        for name, lines in self.listed().items():
            for line in lines:
                if line.startswith("    needs "):
                    needs += 1
                    self.assertRegex(line, CITATION, name)
                elif not name.startswith("opencl_"):
                    self.assertRegex(line, r"^    (\w+=|is run on |is (not )?compared)", name)
        self.assertGreater(needs, 150)

    def test_each_cited_line_holds_the_quoted_words(self):
        citations = {match.groups() for lines in self.listed().values()
                     for match in map(CITATION.search, lines) if match}
        self.assertGreater(len(citations), 30)
        for version, path, number, quote in citations:
            self.assert_cites(self.require_mesa(version) / path, number, quote)

    def test_so_does_each_line_that_an_adapter_cites(self):
        source = self.require_mesa(self.table()["CITED_MESA"]) / "src" / "compiler" / "nir"
        text = "".join(path.read_text() for path in (TABLE_GEN.parent / "adapters").glob("*.h"))
        citations = re.findall(r'(\w+\.[ch]):(\d+): "(.+)"', text)
        self.assertTrue(citations)
        for path, number, quote in citations:
            self.assert_cites(source / path, number, quote)

    def table(self):
        sys.path.insert(0, str(TABLE_GEN))
        self.addCleanup(sys.path.remove, str(TABLE_GEN))
        return runpy.run_path(str(TABLE_GEN / "preconditions.py"))

    def test_no_precondition_is_for_a_misspelt_pass(self):
        table = self.table()
        header = self.require_mesa(table["CITED_MESA"]) / "src" / "compiler" / "nir" / "nir.h"
        text = "".join(path.read_text(encoding="utf-8")
                       for path in (header, header.with_name("nir_xfb_info.h")))
        declared = set(re.findall(r"(\w+)\(", text))
        self.assertEqual({*table["PRECONDITIONS"], *table["ANY_CONTROL_FLOW"]} - declared, set())

    def generate(self, precondition):
        """Runs the generator on a Mesa with one pass, which has this precondition."""
        folder = shutil.copytree(TABLE_GEN, self.tmp / "table_gen", dirs_exist_ok=True)
        with (folder / "preconditions.py").open("a") as table:
            table.write(f'PRECONDITIONS["nir_opt_new"] = [{precondition}]\n')
        header = self.write("nir.h", "bool nir_opt_new(nir_shader *shader);\n")
        source = self.write("new.c", "int nir_opt_new(void) { return 0; }\n")
        subprocess.run([shutil.which("cc"), "-c", source, "-o", self.tmp / "new.o"], check=True)
        return subprocess.run([sys.executable, folder / "emit.py", "--nir-h", header, "--library",
                               self.tmp / "new.o", "--output", self.tmp / "rows.c",
                               TABLE_GEN.parent / "adapters" / "alu.h"],
                              capture_output=True, text=True)

    def test_the_generator_rejects_a_precondition_without_one(self):
        for bad in ('Precondition("phis")', 'without("phis", "nir.c", "No phis.")',
                    'without("phis", "nir.c:7", " ")', 'without("phis", "suspected-bug", "x")'):
            with self.subTest(bad):
                process = self.generate(bad)
                self.assertNotEqual(process.returncode, 0)
                self.assertIn("nir_opt_new: the precondition 'phis' must cite", process.stderr)
                self.assertFalse((self.tmp / "rows.c").exists())
        self.assertEqual(self.generate('without("phis", "nir.c:7", "No phis.")').returncode, 0)
        self.assertIn('nir.c:7", "No phis."', (self.tmp / "rows.c").read_text())


class Refusals(harness.TestCase):
    def opt(self, text, chain, status):
        return self.nircheck("opt", self.write("k.nir", text), "--passes", chain, status=status)

    def assert_refused(self, text, chain, source):
        self.assertRegex(self.opt(text, chain, 2).stderr, rf'needs .*/{source}:\d+: ".+"')

    def test_a_condition_can_depend_on_an_argument(self):
        self.assert_refused(RETURN, "nir_convert_from_ssa(consider_divergence)",
                            "nir_divergence_analysis.c")
        self.opt(RETURN, "nir_convert_from_ssa", 0)

    def test_only_flattening_every_branch_needs_loads_that_are_safe_anywhere(self):
        flatten = "nir_opt_peephole_select(limit=4294967295)"
        self.assert_refused(GUARDED.format(""), flatten, "nir_opt_peephole_select.c")
        self.opt(GUARDED.format("|speculatable"), flatten, 0)
        self.opt(GUARDED.format(""), "nir_opt_peephole_select(limit=4294967294)", 0)

    def test_or_on_a_compiler_option(self):
        require_64_bit_reverse(self)
        self.assert_refused(REVERSE.format(64), "nir_lower_alu", "nir_lower_alu.c")
        self.opt(REVERSE.format(64), "options(lower_bit_count),nir_lower_alu", 0)
        self.opt(REVERSE.format(32), "nir_lower_alu", 0)

    def test_only_the_modes_that_the_pass_works_on_count(self):
        private, shared = COPY.replace("TO", "inner"), COPY.replace("TO", "outer")
        self.assert_refused(private, "nir_lower_vars_to_ssa", "nir_lower_var_copies.c")
        self.opt(shared, "nir_lower_vars_to_ssa", 0)
        self.assert_refused(private, "nir_lower_vec3_to_vec4(modes=shared)",
                            "nir_lower_vec3_to_vec4.c")
        self.opt(private, "nir_lower_vec3_to_vec4", 0)

    def test_a_condition_is_no_wider_than_its_line(self):
        self.assert_refused(UBO_LOAD.format("4, align_offset=2"), "nir_lower_ubo_vec4",
                            "nir_lower_ubo_vec4.c")
        self.opt(UBO_LOAD.format("1"), "nir_lower_ubo_vec4", 0)
        self.assert_refused(INITIALIZED.replace("VALUE", "{ 7 }"), "nir_shrink_vec_array_vars",
                            "nir_split_vars.c")
        self.opt(INITIALIZED.replace("VALUE", "null"), "nir_shrink_vec_array_vars", 0)

    def test_mediump_variables_are_not_copied_across_modes(self):
        private = COPY.replace("TO", "inner")
        self.assert_refused(private, "nir_lower_mediump_vars(modes=shared)", "nir_lower_mediump.c")
        self.opt(private, "nir_lower_mediump_vars", 0)

    def test_only_in_a_loop_may_control_flow_follow_a_return(self):
        text = "%c = load_const (true)\nreturn\nif %c {\n}\n"
        self.assert_refused(text, "nir_lower_returns", "nir_lower_returns.c")
        self.opt(text, "nir_opt_dead_cf,nir_lower_returns", 0)
        self.opt("loop {\n" + text + "}\n", "nir_lower_returns", 0)

    def test_a_kernels_images_come_in_order(self):
        images = ("decl_var image image2D a (location=1)\n"
                  "decl_var image image2D b (location={})\nimpl main {{\n}}\n")
        self.assert_refused(images.format(0), "nir_lower_cl_images", "nir_lower_cl_images.c")
        self.opt(images.format(2), "nir_lower_cl_images", 0)

    def test_a_part_of_a_dword_has_no_shifted_offset(self):
        if self.mesa_version().startswith("25.0."):
            self.skipTest("this Mesa has no offset_shift")
        store = ("%zero = load_const (0)\n{} %x = load_const (0)\n"
                 "@store_ssbo (%x, %zero, %zero) (align_mul=4, offset_shift=1)\n")
        chain = "nir_lower_mem_access_bit_sizes(dword_stores)"
        self.assert_refused(store.format(16), chain, "nir_lower_mem_access_bit_sizes.c")
        self.opt(store.format(32), chain, 0)

    def test_an_output_may_be_indexed_as_an_array_but_not_as_a_vector(self):
        vector = OUTPUT_VECTOR.format("vec2")
        self.assert_refused(vector, "nir_lower_io", "radv_nir_lower_io.c")
        self.opt(vector, "nir_lower_array_deref_of_vec(modes=shader_out),nir_lower_io", 0)
        self.opt(OUTPUT_VECTOR.format("float[2]"), "nir_lower_io", 0)

    def test_xfb_info_must_agree_with_the_stores(self):
        name = "nir_io_add_intrinsic_xfb_info"
        self.assert_refused(CAPTURED.format(3), name, "nir_opt_varyings.c")
        self.opt(CAPTURED.format(3), f"nir_gather_xfb_info_from_intrinsics,{name}", 0)
        self.opt(CAPTURED.format(0), name, 0)

    def test_the_edge_flag_goes_behind_outputs_that_are_counted(self):
        name = "nir_lower_passthrough_edgeflags"
        self.assert_refused(CAPTURED.format(0), f"nir_shader_gather_info,{name}", f"{name}.c")
        self.opt(CAPTURED.format(0), f"nir_recompute_io_bases,nir_shader_gather_info,{name}", 0)

    def test_a_fragment_mask_is_not_fetched_by_a_textures_number(self):
        fetch = ("32x2 %at = load_const (0, 0)\n%zero = load_const (0)\n32x4 %x = (uint32)txf_ms "
                 "%at (coord), %zero (ms_index), 2D-MSAA (texture_index={})\n")
        self.assert_refused(fetch.format(1), "nir_lower_tex(amd)", "nir_lower_tex.c")
        self.opt(fetch.format(0), "nir_lower_tex(amd)", 0)
        self.opt(fetch.format(1), "nir_lower_tex", 0)

    def test_the_viewport_transform_takes_a_whole_position(self):
        store = ("shader: MESA_SHADER_VERTEX\n%zero = load_const (0)\n%x = load_const ({})\n"
                 "@store_output (%x, %zero) (src_type=float32, io location=VARYING_SLOT_POS)\n")
        name = "nir_lower_viewport_transform"
        self.assert_refused(store.format("0, 0"), name, f"{name}.c")
        self.opt(store.format("0, 0, 0, 0"), name, 0)

    def test_only_what_a_variable_can_say_is_unlowered(self):
        name = "nir_unlower_io_to_vars"
        self.require_pass(name)
        for words in [("sample", "SMOOTH", ""), ("pixel", "NOPERSPECTIVE", ""),
                      ("pixel", "SMOOTH", " high_16bits")]:
            with self.subTest(words):
                self.assert_refused(INTERPOLATED.format(*words), name, f"{name}.c")
        self.opt(INTERPOLATED.format("centroid", "SMOOTH", ""), name, 0)

    def test_only_some_passes_refuse_a_continue_construct(self):
        self.assert_refused(LOOP, "nir_opt_dce", "nir_opt_dce.c")
        self.opt(LOOP, "nir_opt_cse,nir_lower_continue_constructs,nir_opt_dce", 0)

    def test_a_pass_that_is_left_out_is_counted(self):
        def left_out(chain):
            run = self.nircheck("run", self.write("k.nir", RETURN), "--passes", chain, "--checks",
                                "invalid-ir", "-j", 1, status=0)
            return {row["pass"]: row["left_out"] for row in run.report["passes"]
                    if row.get("left_out")}

        self.assertEqual(left_out("try(nir_inline_functions,nir_opt_cse,nir_inline_functions)"),
                         {"nir_inline_functions": 2})
        self.assertEqual(left_out("try(nir_lower_returns,nir_inline_functions)"), {})

    def test_and_so_it_is_in_a_campaign(self):
        run = self.nircheck("fuzz", "--passes", "nir_lower_fb_read", "--sources", "generate",
                            "--stages", "compute", "--runs", 4, "--checks", "invalid-ir", "-j", 1)
        self.assertEqual([row["left_out"] for row in run.report["passes"]
                          if row["pass"] == "nir_lower_fb_read"], [4])


class Unstated(harness.TestCase):
    """Where Mesa states nothing the pass runs, and what it does is judged."""

    def check(self, name, text, *options, status):
        return self.nircheck("run", self.write(name, text), "-j", 1, *options, status=status)

    def test_a_64_bit_bit_count_is_miscompiled(self):
        chain = ("--passes", "options(lower_bit_count),nir_lower_alu")
        self.assertEqual(self.check("k.cl", POPCOUNT, *chain, status=1).blamed,
                         {("miscompile", "nir_lower_alu")})
        self.check("k.cl", POPCOUNT.replace("ulong", "uint"), *chain, status=0)

    def test_a_generic_pointer_reaches_the_passes_that_assert_on_it(self):
        for name in ("nir_opt_access", "nir_lower_vars_to_scratch"):
            with self.subTest(name):
                run = self.check("k.cl", GENERIC_POINTER, "--cl-options", "-cl-std=CL2.0",
                                 "--no-front-end", "--passes", f"opencl_inline,try({name})",
                                 status=1)
                self.assertIn(("crash", name), run.blamed)

    def test_but_gets_through_the_generic_target(self):
        run = self.check("k.cl", GENERIC_POINTER, "--cl-options", "-cl-std=CL2.0",
                         *self.known_bugs(), status=0)
        if self.older_bugs() and ("crash", "nir_lower_scratch_to_var") in run.blamed:
            self.skipTest("this Mesa's nir_lower_scratch_to_var crashes on 64-bit pointers")
        self.assertIn("nir_trivialize_registers", [row["pass"] for row in run.report["passes"]])

    def test_scratch_keeps_the_layout_that_a_kernels_casts_rely_on(self):
        if self.mesa_version().startswith("25.0."):
            self.skipTest("this Mesa moves only indirectly indexed variables to scratch")
        for name in ("nir_lower_vars_to_scratch(threshold=0)", "nir_lower_vars_to_scratch_global"):
            with self.subTest(name):
                run = self.check("k.nir", PADDED_VECTOR, "--passes", name, status=0)
                self.assertIn("1 changed a shader, 1 compared", run.stdout)

    def test_a_wide_boolean_converts_to_one(self):
        run = self.check("k.nir", WIDE_BOOLEAN, "--passes",
                         "nir_lower_alu_conversion_to_intrinsic", status=0)
        self.assertIn("1 changed a shader, 1 compared", run.stdout)


if __name__ == "__main__":
    harness.main()
