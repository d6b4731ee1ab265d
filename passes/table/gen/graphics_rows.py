# SPDX-License-Identifier: MIT

"""The rows of the passes for graphics stages. rows.py says how to read one."""

from dataclasses import replace

from model import Param, Row, choice, flags, modes, number, sizes, switch

FRAGMENT = "fragment"
LAST_VERTEX = "vertex tess_eval geometry"  # those that can feed the rasterizer and capture outputs
WITH_OUTPUTS = f"{LAST_VERTEX} mesh"
CLASSIC = f"{LAST_VERTEX} tess_ctrl fragment"
WITH_IO = f"{CLASSIC} mesh"

IO = modes("shader_in shader_out")


def mask(name: str, initial: int) -> Param:
    return number(name, initial, 0xff)


def for_stages(stages: str, *rows: Row) -> list[Row]:
    return [replace(row, stages=stages) for row in rows]


def in_phase(phase: str, rows: list[Row]) -> list[Row]:
    return [replace(row, phase=phase) for row in rows]


def linking(name: str, *params: Param, silent: bool = False, needs: str = "") -> Row:
    return Row(name, list(params), needs=needs, stages=WITH_IO, links=True, silent=silent)


ANY_TIME = [
    Row("nir_lower_gs_intrinsics",
        [flags("options", "nir_lower_gs_intrinsics_flags", "nir_lower_gs_intrinsics_",
               "count_primitives")], stages="geometry"),
    Row("nir_lower_tess_coord_z", stages="tess_eval"),
    Row("nir_lower_task_shader", [switch("atomics", True), switch("small_types", True)],
        stages="task"),
    Row("nir_normalize_cubemap_coords"),
    Row("nir_vertex_divergence_analysis", stages=WITH_OUTPUTS),
    *for_stages(
        FRAGMENT,
        Row("nir_lower_discard_if", [flags("options", "nir_lower_discard_if_options", "nir_")]),
        Row("nir_lower_frag_coord_to_pixel_coord", applies_state=True),  # integer pixel centres
        Row("nir_lower_helper_writes", [switch("plain_stores", True)]),
        Row("nir_lower_is_helper_invocation"),
        Row("nir_lower_terminate_to_demote"),
        Row("nir_opt_frag_coord_to_pixel_coord"),
        Row("nir_opt_load_skip_helpers", [switch("no_add_divergence", False)]),
        Row("nir_opt_move_discards_to_top")),
]

ON_VARIABLES = [
    *for_stages(
        WITH_IO,
        Row("nir_assign_io_var_locations", [IO], silent=True,
            needs="var_locations(nir_shader *shader, nir_variable_mode mode);"),
        Row("nir_lower_io_array_vars_to_elements_no_indirects", [switch("outputs_only", False)]),
        Row("nir_lower_io_vars_to_scalar", [IO]),
        Row("nir_lower_io_vars_to_temporaries", [modes("shader_in shader_out", "shader_out")]),
        Row("nir_opt_vectorize_io_vars", [IO]),
        Row("nir_remove_unused_io_vars")),
    Row("nir_lower_tess_level_array_vars_to_vec", stages="tess_ctrl tess_eval"),
    Row("nir_vectorize_tess_levels", stages="tess_ctrl tess_eval"),
    linking("nir_compact_varyings", switch("default_to_smooth", True, fixed=True), silent=True),
    linking("nir_link_opt_varyings"),
    linking("nir_link_varying_precision", silent=True),
    linking("nir_link_xfb_varyings", silent=True),
    linking("nir_lower_io_array_vars_to_elements", silent=True),
    linking("nir_remove_unused_varyings"),
]

# These belong inside a front end, which has run them or what they must come before.
IN_FRONT_END = [
    Row("nir_gather_clip_cull_distance_sizes_from_vars"),
    Row("nir_lower_clip_cull_distance_to_vec4s"),
    Row("nir_lower_sysvals_to_varyings",
        [switch(name, True) for name in
         "frag_coord front_face point_coord layer_id view_index primitive_id".split()],
        needs="} nir_lower_sysvals_to_varyings_options;", stages=FRAGMENT),
    Row("nir_lower_input_attachments",
        [switch("coord_intrinsic", False), switch("view_as_layer", False)],
        needs="use_ia_coord_intrin", stages=FRAGMENT),
    Row("nir_merge_clip_cull_distance_vars"),
    Row("nir_shader_gather_xfb_info", stages=LAST_VERTEX, silent=True),
]

LOWERING = for_stages(
    WITH_IO,
    Row("nir_lower_io",
        [replace(IO, fixed=True),
         choice("split_64bit", {"no": "0", "in_place": "nir_lower_io_lower_64bit_to_32",
                                "high_dvec2": "nir_lower_io_lower_64bit_to_32_new"}),
         switch("interpolated", True, fixed=True)]),
    Row("nir_lower_io_passes", [switch("renumber_vs_inputs", True)], silent=True))

ON_INTRINSICS = [
    *for_stages(
        WITH_IO,
        Row("nir_clear_mediump_io_flag"),
        Row("nir_opt_move_to_top",
            [switch("entry_block_only", True), switch("inputs", True), switch("smem_amd", False)]),
        Row("nir_opt_vectorize_io",
            [IO, switch("allow_holes", False), switch("only_varyings", True, fixed=True)],
            needs="bool allow_holes"),
        Row("nir_recompute_io_bases", [IO])),
    Row("nir_lower_io_indirect_loads", [modes("shader_in shader_out", "shader_in")],
        stages=CLASSIC),
    Row("nir_gather_xfb_info_from_intrinsics", stages=LAST_VERTEX, silent=True),
    Row("nir_io_add_intrinsic_xfb_info", stages=LAST_VERTEX),
    Row("nir_move_output_stores_to_end", stages="vertex tess_eval"),
    *for_stages(
        FRAGMENT,
        Row("nir_opt_barycentric", [switch("sample_to_pos", False)]),
        Row("nir_opt_fragdepth")),
    linking("nir_opt_varyings", number("max_uniform_components", 1024, 16384),
            number("max_ubos", 15, 64), needs="debug_no_algebraic"),
]

LAST = [
    Row("nir_lower_interpolation",
        [flags("options", "nir_lower_interpolation_options", "nir_lower_interpolation_")],
        stages=FRAGMENT),
    Row("nir_separate_merged_clip_cull_io", stages=WITH_IO),
    Row("nir_unlower_io_to_vars", [switch("keep_intrinsics", False)], stages=CLASSIC),
]

# These change results on purpose: they put fixed-function state, GL's bindings or a lower precision
# into the shader.
APPLY_STATE = [
    *for_stages(
        LAST_VERTEX,
        Row("nir_lower_clip_disable", [mask("enabled", 0x55)]),
        Row("nir_lower_clip_halfz"),
        Row("nir_lower_default_point_size"),
        Row("nir_lower_point_size", [sizes("min", 1, 0, 1, 2), sizes("max", 64, 4, 64, 1024)]),
        Row("nir_lower_viewport_transform")),
    *for_stages(
        WITH_OUTPUTS,
        Row("nir_opt_clip_cull_const"),
        Row("nir_remove_outputs", [switch("varyings", True), switch("sysvals", False)])),
    Row("nir_lower_clip_gs", [mask("planes", 0x3), switch("array", True)], stages="geometry"),
    Row("nir_lower_clip_vs", [mask("planes", 0x3), switch("array", True)],
        stages="vertex tess_eval"),
    Row("nir_lower_multiview", [sizes("view_mask", 3, 1, 3, 5, 10, 15)], stages="vertex"),
    Row("nir_lower_passthrough_edgeflags", stages="vertex"),
    Row("nir_lower_patch_vertices", [number("count", 3, 32)], stages="tess_ctrl tess_eval"),
    Row("nir_lower_clamp_color_outputs", stages=f"{LAST_VERTEX} {FRAGMENT}"),
    Row("nir_lower_mediump_io", [IO, switch("use_16bit_slots", False)], stages=WITH_IO),
    Row("nir_lower_samplers"),
    Row("nir_lower_view_index_to_device_index"),
    *for_stages(
        FRAGMENT,
        Row("nir_lower_alpha_to_coverage", [switch("has_intrinsic", False)]),
        Row("nir_lower_alpha_to_one"),
        Row("nir_lower_bitmap", [number("sampler", 0, 31), switch("swizzle_xxxx", False)]),
        Row("nir_lower_clip_fs",
            [mask("planes", 0x3), switch("array", True, fixed=True), switch("interpolated", True)]),
        Row("nir_lower_fb_read"),
        Row("nir_lower_flatshade"),
        Row("nir_lower_fragcolor", [sizes("draw_buffers", 4, 1, 2, 4, 8)]),
        Row("nir_lower_fragcoord_wtrans"),
        Row("nir_lower_pntc_ytransform"),
        Row("nir_lower_point_smooth", [switch("set_barycentrics", True)]),
        Row("nir_lower_poly_line_smooth", [sizes("samples", 4, 1, 2, 4, 8)]),
        Row("nir_lower_sample_shading"),
        Row("nir_lower_single_sampled", [switch("sample_mask_in", True)],
            needs="nir_lower_single_sampled_options"),
        Row("nir_lower_texcoord_replace",
            [sizes("coords", 1, 1, 2, 255), switch("sysval", True), switch("invert_y", False)],
            needs="bool nir_lower_texcoord_replace("),
        Row("nir_lower_texcoord_replace_late",
            [sizes("coords", 1, 1, 2, 255), switch("sysval", True)]),
        Row("nir_lower_two_sided_color", [switch("face_sysval", True)]),
        Row("nir_lower_wpos_center"),
        Row("nir_lower_wpos_ytransform",
            [switch("upper_left", True), switch("integer_center", False)])),
]

ROWS = (in_phase("graphics", ANY_TIME) + in_phase("io_variables", ON_VARIABLES) +
        in_phase("none", IN_FRONT_END) + in_phase("io_lowering", LOWERING) +
        in_phase("io_lowered", ON_INTRINSICS) + in_phase("io_last", LAST) +
        in_phase("state", APPLY_STATE))
