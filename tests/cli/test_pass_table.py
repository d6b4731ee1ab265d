# SPDX-License-Identifier: MIT

"""Every pass in nir.h can be named in a chain, or is listed here with the reason."""

import os
import re

import harness
from mesa_build import MesaBuild

LISTED_MESA = "26.1.6"

UNNAMED = {
    "for a stage before the rasteriser": """
        nir_lower_clip_disable nir_lower_clip_gs nir_lower_clip_vs nir_lower_gs_intrinsics
        nir_lower_multiview nir_lower_patch_vertices nir_lower_point_size nir_lower_task_shader
        nir_lower_tess_coord_z nir_remove_outputs""",
    "for fragment shaders": """
        nir_lower_alpha_to_coverage nir_lower_bitmap nir_lower_clip_fs nir_lower_discard_if
        nir_lower_fragcolor nir_lower_helper_writes nir_lower_input_attachments
        nir_lower_interpolation nir_lower_pntc_ytransform nir_lower_point_smooth
        nir_lower_poly_line_smooth nir_lower_sysvals_to_varyings nir_lower_texcoord_replace
        nir_lower_texcoord_replace_late nir_lower_two_sided_color nir_lower_wpos_ytransform
        nir_opt_barycentric nir_opt_load_skip_helpers""",
    "for the inputs and outputs of graphics stages": """
        nir_assign_io_var_locations nir_lower_io_array_vars_to_elements_no_indirects
        nir_lower_io_indirect_loads nir_lower_io_passes nir_lower_io_vars_to_scalar
        nir_lower_io_vars_to_temporaries nir_lower_mediump_io nir_opt_vectorize_io
        nir_opt_vectorize_io_vars nir_recompute_io_bases nir_remove_unused_io_vars
        nir_unlower_io_to_vars""",
    "for those, or for GL's default uniforms, which no front end here makes": "nir_lower_io",
    "for those, or for AMD's scalar loads": "nir_opt_move_to_top",
    "for ray tracing stages": "nir_lower_shader_calls",
    "links two stages": """
        nir_compact_varyings nir_link_opt_varyings nir_link_varying_precision
        nir_link_xfb_varyings nir_lower_io_array_vars_to_elements nir_remove_unused_varyings""",
    "needs a second shader, as a library": "nir_link_shader_functions nir_lower_floats",
    "not a pass: it asks a question": """
        nir_addition_might_overflow nir_can_lower_multiview nir_gather_explicit_io_initializers
        nir_gather_input_to_output_dependencies nir_gather_output_clipper_var_groups
        nir_gather_output_dependencies nir_has_divergent_loop nir_has_non_uniform_access
        nir_shader_bisect_select nir_shader_gather_info nir_shader_supports_implicit_lod
        nir_shader_uses_view_index""",
    "not a pass: it prints, validates or keeps metadata": """
        nir_calc_dominance nir_dump_cfg nir_dump_dom_frontier nir_dump_dom_tree
        nir_metadata_check_validation_flag nir_metadata_invalidate nir_metadata_require_most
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


if __name__ == "__main__":
    harness.main()
