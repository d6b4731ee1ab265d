# SPDX-License-Identifier: MIT

"""Every pass in nir.h can be named in a chain, or is listed here with the reason."""

import os
import re

import harness
from mesa_build import MesaBuild

LISTED_MESA = "26.1.6"

UNNAMED = {
    "for ray tracing stages": "nir_lower_shader_calls",
    "needs a second shader, as a library": "nir_link_shader_functions nir_lower_floats",
    "declared, but defined nowhere": "nir_lower_read_invocation_to_scalar",
    "not a pass: it asks a question": """
        nir_can_lower_multiview nir_gather_explicit_io_initializers
        nir_gather_input_to_output_dependencies nir_gather_output_clipper_var_groups
        nir_gather_output_dependencies nir_has_divergent_loop nir_has_non_uniform_access
        nir_shader_bisect_select nir_shader_supports_implicit_lod
        nir_shader_uses_view_index""",
    "not a pass: it prints, validates or keeps metadata": """
        nir_calc_dominance nir_dump_cfg nir_dump_dom_frontier nir_dump_dom_tree
        nir_metadata_check_validation_flag nir_metadata_invalidate
        nir_metadata_set_validation_flag nir_print_shader nir_print_shader_annotated
        nir_shader_clear_pass_flags nir_shader_preserve_all_metadata nir_validate_progress_finish
        nir_validate_shader nir_validate_ssa_dominance""",
    "not a pass: passes are written with it": """
        nir_shader_add_variable nir_shader_lower_instructions nir_shader_replace
        nir_sort_variables_by_location nir_sort_variables_with_modes nir_variable_append_namef
        nir_variable_set_name nir_variable_set_namef nir_variable_steal_name""",
}


def declared_passes(header):
    """The functions that take a shader first, and return progress or nothing."""
    code = re.sub(r"/\*.*?\*/", " ", header, flags=re.S)
    return set(re.findall(r"^(?:bool|void)\s+(\w+)\s*\(\s*(?:struct\s+)?nir_shader\s*\*(?!\*)",
                          code, re.M))


class PassTable(harness.TestCase):
    def test_a_pass_has_a_row_or_a_reason_and_not_both(self):
        if f"Mesa {LISTED_MESA})" not in self.nircheck("--version").stdout:
            self.skipTest("the list is of another Mesa")
        source = MesaBuild(os.environ["NIRCHECK_BUILD"]).source
        declared = declared_passes((source / "src/compiler/nir/nir.h").read_text(encoding="utf-8"))
        named = set(re.findall(r"^\w+", self.nircheck("list", "passes").stdout, re.M))
        self.assertGreater(len(declared & named), 180)
        self.assertEqual(declared - named, set(" ".join(UNNAMED.values()).split()))

    def test_a_new_pass_would_be_noticed(self):
        header = ("/* bool nir_old(nir_shader *s); */\nbool\nnir_new(nir_shader *s,\n int n);\n"
                  "bool nir_on_impl(nir_function_impl *impl);\n")
        self.assertEqual(declared_passes(header), {"nir_new"})


SHARED_WORDS = """
shader: MESA_SHADER_COMPUTE
shared_size: 16
%zero = load_const (0)
%eight = load_const (8)
32x4 %words = @load_ssbo (%zero, %zero) (align_mul=16)
@store_shared (%words, %zero) (align_mul=16)
32 %x = @load_shared (%zero) (align_mul=16)
32 %y = @load_shared (%eight) (align_mul=8)
%difference = isub %x, %y
@store_ssbo (%difference, %zero, %zero) (align_mul=4)
"""

ACROSS_LANES = """
shader: MESA_SHADER_COMPUTE
workgroup_size: 4, 1, 1
%zero = load_const (0)
%two = load_const (2)
32 %lane = @load_local_invocation_index
%other = ine %lane, %two
32x4 %ballot = @ballot (%other)
32 %below = @ballot_bit_count_exclusive (%ballot)
32 %swapped = @shuffle_xor (%below, %two)
%offset = ishl %lane, %two
@store_ssbo (%swapped, %zero, %offset) (align_mul=4)
"""

BOUNDED_POINTER = """
# bindings:
#   map address_bits=64 subgroup_size=32
#   arg 0 global name=data align=4
#   bind arg 0 to input
workgroup_size: 1, 1, 1
%zero = load_const (0)
%bound = load_const (8)
64 %base = @load_kernel_input (%zero) (range=8, align_mul=8)
32 %index = @load_global (%base) (align_mul=4)
%mask = load_const (0xfffffffc)
%at = iand %index, %mask
%halves = unpack_64_2x32 %base
%pointer = vec4 %halves.x, %halves.y, %bound, %at
32x4 %p = deref_cast (uint *)%pointer (ssbo uint) (align_mul=4)
@store_deref (%p, %bound)
"""

PADDED_REFERENCE = """64 %address = load_const (0)
64 %rows = deref_cast (uvec3[4, stride=16] *)%address (global uvec3[4, stride=16])
"""

MESH_GRID = """shader: MESA_SHADER_TASK
workgroup_size: 1, 1, 1
impl main {
   32x3 %groups = load_const (1, 2, 1)
   @launch_mesh_workgroups (%groups)
}

shader: MESA_SHADER_MESH
workgroup_size: 1, 1, 1
max_vertices_out: 1
max_primitives_out: 1
primitive_type: POINTS
impl main {
   %zero = load_const (0)
   %one = load_const (1)
   @set_vertex_and_primitive_count (%one, %one, %zero)
   32x3 %grid = @load_num_workgroups
   @store_per_vertex_output (%grid, %zero, %zero) (src_type=uint32, io location=VARYING_SLOT_VAR0)
}
"""

WIDE_FIELD = """
shader: MESA_SHADER_COMPUTE
%zero = load_const (0)
%size = load_const (17)
64 %base = load_const (0x1fff900000000)
%field = ubitfield_extract %base, %size, %size
@store_ssbo (%field, %zero, %zero) (align_mul=8)
"""

DOUBLES = """
shader: MESA_SHADER_COMPUTE
%zero = load_const (0)
32x2 %words = @load_ssbo (%zero, %zero) (align_mul=8)
%numbers = u2f64 %words
%less = flt %numbers.x, %numbers.y
%result = b2i32 %less
@store_ssbo (%result, %zero, %zero) (align_mul=4)
"""

UNIFORMS = """
shader: MESA_SHADER_COMPUTE
%zero = load_const (0)
32x4 %words = @load_ubo (%zero, %zero) (align_mul=16, range=16)
@store_ssbo (%words, %zero, %zero) (align_mul=16)
"""

GRADIENTS = """
shader: MESA_SHADER_COMPUTE
%zero = load_const (0)
32x3 %at = @load_ssbo (%zero, %zero) (align_mul=16)
32x4 %texel = (float32)txd %at (coord), %at (ddx), %at (ddy), 3D
@store_ssbo (%texel, %zero, %zero) (align_mul=16)
"""

BARRIER = SHARED_WORDS + """
@barrier (execution_scope=WORKGROUP, memory_scope=WORKGROUP, mem_semantics=ACQ|REL, mem_modes=MODE)
"""


class Options(harness.TestCase):
    def test_what_the_options_for_amd_make_is_compared(self):
        for text, chain, made in (
                (SHARED_WORDS, "nir_opt_load_store_vectorize(shared2)", ["load_shared2_amd"]),
                (ACROSS_LANES, "nir_lower_subgroups(amd)", ["mbcnt_amd", "masked_swizzle_amd"])):
            with self.subTest(chain):
                path = self.write("k.nir", text)
                printed = self.nircheck("opt", path, "--passes", chain, status=0).stdout
                for name in made:
                    self.assertIn(name, printed)
                run = self.nircheck("run", path, "--passes", chain, "-j", 1, status=0)
                self.assertIn("1 changed a shader, 1 compared", run.stdout)

    def test_passes_with_a_stand_in_are_compared(self):
        for text, chain, made in (
                (DOUBLES, "nir_lower_doubles(software)", "return_tmp"),
                (UNIFORMS, "nir_inline_uniforms(first_dword=1,dwords=2,reload)", "vec4")):
            with self.subTest(chain):
                self.require_pass(chain.split("(")[0])
                path = self.write("k.nir", text)
                self.assertIn(made, self.nircheck("opt", path, "--passes", chain, status=0).stdout)
                run = self.nircheck("run", path, "--passes", chain, "-j", 1, status=0)
                self.assertIn("1 changed a shader, 1 compared", run.stdout)

    def test_an_inlined_value_that_is_not_reloaded_is_a_difference(self):
        self.require_pass("nir_inline_uniforms")
        run = self.nircheck("run", self.write("k.nir", UNIFORMS), "--passes",
                            "nir_inline_uniforms(value=77)", "-j", 1, status=1)
        self.assertIn("miscompile", run.stdout)

    def test_gradients_are_lowered_only_for_the_kind_that_is_asked_for(self):
        path = self.write("k.nir", GRADIENTS)
        for kind, left in ("volume", ")txl "), ("cube_map", ")txd "):
            chain = f"nir_lower_tex(txd_only={kind})"
            self.assertIn(left, self.nircheck("opt", path, "--passes", chain, status=0).stdout)

    def test_shared_memory_is_made_robust_only_when_asked(self):
        path = self.write("k.nir", SHARED_WORDS)
        checks = [self.nircheck("opt", path, "--passes", chain, status=0).stdout.count("= bcsel")
                  for chain in ("nir_lower_robust_access", "nir_lower_robust_access(shared)")]
        self.assertEqual(checks, [2, 5])

    def test_only_a_format_with_bounds_checks_must_be_robust(self):
        path = self.write("k.nir", BOUNDED_POINTER)
        for chain in "nir_lower_explicit_io", "nir_lower_explicit_io(bounds_checks=false)":
            run = self.nircheck("run", path, "--passes", chain, "-j", 1, status=0)
            self.assertIn("1 changed a shader, 1 compared", run.stdout)

    def test_buffer_references_keep_their_layout_unless_one_is_named(self):
        path = self.write("k.nir", PADDED_REFERENCE)
        for argument, stride in ("", 16), ("(layout=natural)", 12):
            chain = "nir_lower_vars_to_explicit_types" + argument
            self.assertIn(f"[4, stride={stride}]",
                          self.nircheck("opt", path, "--passes", chain, status=0).stdout)

    def test_a_mesh_preamble_sees_the_grid_that_its_task_launched(self):
        self.require_pass("nir_opt_preamble")
        path = self.write("k.nir", MESH_GRID)
        self.assertIn("@store_preamble", self.nircheck("opt", path, "--passes", "nir_opt_preamble",
                                                       status=0).stdout)
        run = self.nircheck("run", path, "--passes", "nir_opt_preamble", "-j", 1, status=0)
        self.assertIn("1 changed a shader, 1 compared", run.stdout)

    def test_no_continue_construct_is_made_where_an_if_follows_a_jump(self):
        path = self.write("k.nir", "loop {\n%c = load_const (false)\nbreak\nif %c {\n}\n}\n")
        self.nircheck("run", path, "--passes", "nir_lower_continue_constructs(make_some)", status=0)

    def test_one_sample_for_every_image_is_compared_with_one(self):
        path = self.write("k.nir", "%zero = load_const (0)\n"
                          "32 %count = @image_samples (%zero) (image_dim=2D-MSAA)\n"
                          "@store_ssbo (%count, %zero, %zero)\n")
        run = self.nircheck("run", path, "--passes", "nir_lower_image", "-j", 1)
        self.assertEqual(run.findings, [])
        self.assertIn("1 changed a shader, 1 compared", run.stdout)

    def test_a_field_above_bit_32_is_lowered_rightly(self):
        if self.mesa_version().startswith("25.0."):
            self.skipTest("this Mesa's ubitfield_extract takes only 32 bits")
        run = self.nircheck("run", self.write("k.nir", WIDE_FIELD), "--passes", "nir_lower_int64",
                            "-j", 1, status=0)
        self.assertIn("1 changed a shader, 1 compared", run.stdout)

    def test_barrier_modes_refuses_only_lowered_memory_that_a_barrier_orders(self):
        for mode, status in ("shared", 2), ("global", 2), ("image", 0):
            with self.subTest(mode):
                self.nircheck("opt", self.write("k.nir", BARRIER.replace("MODE", mode)),
                              "--passes", "nir_opt_barrier_modes", status=status)


if __name__ == "__main__":
    harness.main()
