# SPDX-License-Identifier: MIT

"""The passes that need more said about them than nir.h says.

A pass that takes only a shader needs no row here. For any other, a row lists the arguments after
the shader: those of its adapter in passes/table/adapters/ if it has one, else Mesa's own. A row for
a pass that this Mesa lacks is left out. What a pass requires is in preconditions.py.
"""

from dataclasses import replace

import graphics_rows
from model import Row, choice, flags, modes, number, preset, sizes, stand_in, switch

PRIVATE = "function_temp shader_temp"
VARIABLES = f"{PRIVATE} shared"
WRITABLE = f"{VARIABLES} global ssbo"
MEMORY = f"{WRITABLE} constant ubo push_const"
IO = "shader_in shader_out"

# In nir.h and taking only a shader, but not passes.
NOT_PASSES = """
    nir_calc_dominance nir_has_divergent_loop nir_metadata_check_validation_flag
    nir_metadata_invalidate nir_metadata_set_validation_flag
    nir_shader_bisect_select nir_shader_clear_pass_flags nir_shader_preserve_all_metadata
    nir_shader_supports_implicit_lod nir_shader_uses_view_index
""".split()

# These have work only for ray tracing or pixel local storage, or need a front end of their own.
NOT_FOR_COMPUTE = """
    nir_dedup_inline_samplers nir_downgrade_pls_vars nir_fixup_is_exported
    nir_lower_calls_to_builtins nir_opt_ray_queries nir_opt_ray_query_ranges nir_remove_entrypoints
    nir_remove_non_exported nir_update_image_intrinsic_from_var
""".split()

ADDRESS_FORMATS = {"auto": "nir_address_format_logical"} | {
    name: f"nir_address_format_{name}" for name in """
        32bit_global 64bit_global 2x32bit_global 64bit_global_32bit_offset 64bit_bounded_global
        32bit_index_offset 32bit_index_offset_pack64 vec2_index_32bit_offset 62bit_generic
        32bit_offset 32bit_offset_as_64bit""".split()}

LAYOUTS = {
    "auto": "NULL",
    "cl": "glsl_get_cl_type_size_align",
    "natural": "glsl_get_natural_size_align_bytes",
    "vec4": "glsl_get_vec4_size_align_bytes",
}

INT64 = flags("lower", "nir_lower_int64_options", "nir_lower_", initial="")
MOVABLE = flags("options", "nir_move_options", "nir_move_", omit="only_|dont_|fragment_mask|amd")
REASSOCIATE = flags("options", "nir_reassociate_options", "nir_reassociate_")
VARIABLE_MODES = modes(VARIABLES)
SUBGROUP_SIZE = sizes("subgroup_size", 0, 0, 4, 8, 16, 32, 64, 128, fixed=True)
BALLOT = [sizes("ballot_bit_size", 32, 32, 64), sizes("ballot_components", 1, 1, 2, 4)]
CHUNK = sizes("chunk_size", 16, 4, 8, 16)
WIDTHS = (1, 2, 4, 8, 16)

FUNCTIONS = [
    Row("nir_inline_functions"),
    Row("nir_lower_returns"),
    Row("nir_remove_non_entrypoints"),
    Row("nir_remove_non_cmat_call_entrypoints"),
]

ON_VARIABLES = [
    Row("nir_lower_array_deref_of_vec",
        [modes(f"{MEMORY} {IO}"),
         flags("options", "nir_lower_array_deref_of_vec_options", "nir_lower_"),
         switch("filter", False)]),
    Row("nir_lower_const_arrays_to_uniforms", [number("max_components", 1024, 4096)]),
    Row("nir_lower_constant_to_temp"),
    Row("nir_lower_explicit_io",
        [modes(f"{MEMORY} uniform", MEMORY, fixed=True),
         choice("format", ADDRESS_FORMATS, fixed=True), switch("offset_shift", False),
         switch("bounds_checks", True)]),
    Row("nir_lower_global_vars_to_local"),
    Row("nir_lower_indirect_derefs_to_if_else_trees",
        [modes(f"{VARIABLES} {IO}", VARIABLES), number("max_array_length", 16, 1024)]),
    Row("nir_lower_indirect_var_derefs_to_if_else_trees"),
    Row("nir_lower_mediump_vars", [modes(VARIABLES)]),
    Row("nir_lower_memcpy"),
    Row("nir_lower_var_copies"),
    Row("nir_lower_variable_initializers", [modes(f"{PRIVATE} shader_out")]),
    Row("nir_lower_vars_to_explicit_types",
        [modes(f"{VARIABLES} global constant uniform", f"{VARIABLES} global", fixed=True),
         preset("layout", "glsl_type_size_align_func", LAYOUTS, fixed=True)]),
    Row("nir_lower_vars_to_scratch", [number("threshold", 16, 4096)]),
    Row("nir_lower_vars_to_scratch_global"),
    Row("nir_lower_vars_to_ssa"),
    Row("nir_lower_vec3_to_vec4", [modes(f"{VARIABLES} global", fixed=True)]),
    Row("nir_opt_acquire_release_barriers",
        [choice("max_scope", {"queue_family": "SCOPE_QUEUE_FAMILY", "device": "SCOPE_DEVICE",
                              "workgroup": "SCOPE_WORKGROUP"})]),
    Row("nir_opt_access", [switch("is_vulkan", False)]),
    Row("nir_opt_barrier_modes"),
    Row("nir_opt_combine_stores", [modes(f"{WRITABLE} shader_out")]),
    Row("nir_opt_copy_prop_vars"),
    Row("nir_opt_dead_write_vars"),
    Row("nir_opt_deref"),
    Row("nir_opt_find_array_copies"),
    Row("nir_opt_large_constants", [number("threshold", 16, 4096)]),
    Row("nir_opt_memcpy"),
    Row("nir_propagate_invariant", [switch("invariant_prim", False)]),
    Row("nir_remove_dead_variables", [modes(f"{VARIABLES} {IO}", VARIABLES)]),
    Row("nir_shrink_vec_array_vars", [modes(PRIVATE)]),
    Row("nir_split_64bit_vec3_and_vec4"),
    Row("nir_split_array_vars", [modes(PRIVATE)]),
    Row("nir_split_struct_vars", [modes(PRIVATE)]),
    Row("nir_split_var_copies"),
]

ON_MEMORY = [
    Row("nir_clear_shared_memory", [CHUNK]),
    Row("nir_lower_amul"),
    Row("nir_lower_atomics",
        [preset("native", "nir_instr_filter_cb",
                {"swap": "native_swap", "integer": "native_integer"})]),
    Row("nir_lower_io_to_scalar", [modes(f"shared global ssbo ubo push_const {IO}")]),
    Row("nir_lower_mem_access_bit_sizes",
        [modes(f"{MEMORY} uniform"), sizes("max_bit_size", 32, 8, 16, 32, 64),
         sizes("max_components", 4, *WIDTHS), switch("dword_loads", False),
         switch("dword_stores", False),
         choice("shift", {name: f"nir_mem_access_shift_method_{name}"
                          for name in ("scalar", "shift64", "bytealign_amd")})]),
    Row("nir_lower_non_uniform_access",
        [flags("types", "enum nir_lower_non_uniform_access_type", "nir_lower_non_uniform_",
               omit="count"), switch("callbacks", False)]),
    Row("nir_lower_printf", [number("max_buffer_size", 0, 0xffffffff, fixed=True)]),
    Row("nir_lower_robust_access", [switch("shared", False), switch("images", False)]),
    Row("nir_lower_ssbo", [switch("native_loads", False), switch("native_offset", False)]),
    Row("nir_opt_combine_barriers"),
    Row("nir_opt_group_loads",
        [choice("grouping", {"all": "nir_group_all",
                             "same_resource_only": "nir_group_same_resource_only"}),
         number("max_distance", 32, 1024)]),
    Row("nir_opt_load_store_vectorize",
        [modes("shared global ssbo ubo push_const shader_temp",
               "shared global ssbo ubo push_const"),
         preset("callback", "nir_should_vectorize_mem_func",
                {"aligned": "merge_aligned", "any": "merge_any", "holes": "merge_holes"}),
         switch("robust", False), switch("round_up", False), switch("shared2", False)]),
    Row("nir_opt_offsets",
        [number("max", 0xffff, 0xffffffff), switch("allow_wrap", False),
         switch("by_callback", False)]),
    Row("nir_opt_shrink_stores", [switch("shrink_image_store", True)]),
    Row("nir_opt_uniform_atomics", [switch("fs_atomics_predicated", False, fixed=True)]),
    Row("nir_zero_initialize_shared_memory", [CHUNK]),
]

YUV_LAYOUTS = """none y_uv y_vu y_u_v yx_xuxv yx_xvxu xy_uxvx xy_vxux ayuv xyuv yuv yu_yv yv_yu
    y41x""".split()
TEXTURE_STATES = "none saturate swizzle srgb packing gather_order".split()
TXD_KINDS = "any cube_map volume array shadow clamp".split()

ON_IMAGES = [
    Row("nir_legalize_16bit_sampler_srcs", [sizes("bit_size", 32, 16, 32, fixed=True)]),
    Row("nir_lower_image",
        [switch("cube_size", True), switch("samples_to_one", True), switch("amd", False)]),
    Row("nir_lower_tex",
        [switch(name, True) for name in
         "txp offsets rect txd txs_lod txs_cube_array implicit_lod index_to_offset".split()] +
        [switch(name, False) for name in "shadow gathers zero_width sampler_state".split()] +
        [choice("yuv", {name: str(i) for i, name in enumerate(YUV_LAYOUTS)}),
         sizes("colours", 601, 601, 709, 2020)] +
        [switch(name, False) for name in "packing optimize_txd one_d amd".split()] +
        [choice("txd_only", {name: str(i) for i, name in enumerate(TXD_KINDS)}),
         sizes("depth", 0, 0, 10, 12),
         choice("state", {name: str(i) for i, name in enumerate(TEXTURE_STATES)}),
         number("variant", 0, 255), switch("callbacks", False)]),
    Row("nir_opt_16bit_tex_image",
        [switch(name, True) for name in "results store_data coordinates".split()]),
]

ON_ARITHMETIC = [
    Row("nir_lower_alu_to_scalar"),
    Row("nir_lower_alu_width", [sizes("width", 1, *WIDTHS)]),
    Row("nir_lower_bit_size",
        [preset("callback", "nir_lower_bit_size_callback",
                {"to_32": "widen_to_32", "8_to_16": "widen_8_to_16",
                 "exchanges": "widen_exchanges"})]),
    Row("nir_lower_convert_alu_types"),
    Row("nir_lower_doubles",
        [flags("lower", "nir_lower_doubles_options", "nir_lower_", omit="full_software"),
         switch("software", False)]),
    Row("nir_lower_flrp",
        [sizes("bit_sizes", 112, 16, 32, 64, 112), switch("always_precise", False)]),
    Row("nir_lower_fp16_casts",
        [flags("options", "nir_lower_fp16_cast_options", "nir_lower_fp16_", omit="_all")]),
    Row("nir_lower_idiv", [switch("allow_fp16", False)]),
    Row("nir_lower_int64", [INT64]),
    Row("nir_lower_int64_float_conversions", [INT64]),
    Row("nir_lower_phis_to_scalar"),
    Row("nir_opt_idiv_const", [sizes("min_bit_size", 8, 8, 16, 32, 64)]),
    Row("nir_opt_reassociate", [REASSOCIATE]),
    Row("nir_opt_reassociate_loop", [REASSOCIATE]),
    Row("nir_opt_shrink_vectors", [switch("shrink_start", True)]),
    Row("nir_opt_uub", [switch("opt_imul", True)]),
    Row("nir_opt_vectorize", [sizes("width", 4, 2, 4)]),
    Row("nir_split_conversions", [switch("has_convert_alu_types", False)]),
]

ON_CONTROL_FLOW = [
    Row("nir_convert_to_lcssa",
        [switch("skip_invariants", True), switch("skip_bool_invariants", True)]),
    Row("nir_lower_continue_constructs", [switch("make_some", False)]),
    Row("nir_lower_goto_ifs", [switch("make_some", False)]),
    Row("nir_opt_gcm", [switch("value_number", True)]),
    Row("nir_opt_if",
        [flags("options", "nir_opt_if_options", "nir_opt_if_", "optimize_phi_true_false")]),
    Row("nir_opt_loop"),
    Row("nir_opt_loop_unroll", [number("max_iterations", 0, 255)]),
    Row("nir_opt_move", [MOVABLE]),
    Row("nir_opt_peephole_select",
        [number("limit", 8, 0xffffffff), switch("indirect_load_ok", True),
         switch("expensive_alu_ok", True), switch("discard_ok", True, fixed=True)]),
    Row("nir_opt_sink", [MOVABLE]),
    Row("nir_repair_ssa", [switch("break_some", False)]),
]

ON_INVOCATIONS = [
    Row("nir_inline_sysval", [SUBGROUP_SIZE]),
    Row("nir_lower_compute_system_values",
        [switch("lower_local_invocation_index", True), switch("lower_workgroup_id_to_index", False),
         switch("shortcut_1d_workgroup_id", False), switch("lower_local_id_to_index", False),
         switch("has_global_size", False), switch("global_id_is_32bit", False),
         switch("has_global_id", False), switch("shuffle_quads", False)] +
        [number(f"groups_{axis}", 0, 0xffff, fixed=True) for axis in "xyz"]),
    Row("nir_lower_subgroups",
        [SUBGROUP_SIZE, *BALLOT] +
        [switch(name, True) for name in
         "to_scalar votes first_invocation masks shuffles quads reduce booleans".split()] +
        [switch(name, False) for name in
         "any_all shuffle_loop keep_relative constant_quads amd dynamic_quads".split()] +
        [switch("read_by_condition", False)]),
    Row("nir_opt_uniform_subgroup", [*BALLOT, switch("amd", False)]),
]

LATE = [
    Row("nir_convert_from_ssa",
        [switch("phi_webs_only", True, fixed=True), switch("consider_divergence", False)]),
    Row("nir_lower_bool_to_bitsize"),
    Row("nir_lower_bool_to_int32"),
    Row("nir_lower_locals_to_regs", [sizes("bool_bit_size", 1, 1, 32, fixed=True)]),
    Row("nir_lower_reg_intrinsics_to_ssa"),
    Row("nir_lower_vec_to_regs"),
    Row("nir_move_vec_src_uses_to_dest", [switch("skip_const_srcs", False)]),
    Row("nir_trivialize_registers"),
]

LAST = [
    Row("nir_opt_preamble", [number("storage", 64, 1024)], needs="nir_preamble_class"),
    Row("nir_lower_atomics_to_ssbo", [number("offset_align_state", 0, 0xffff, fixed=True)]),
    Row("nir_lower_cooperative_matrix_flexible_dimensions",
        [sizes(f"{axis}_granularity", 16, 2, 4, 8, 16, 32, fixed=True) for axis in "mnk"]),
    Row("nir_inline_uniforms",
        [number("dwords", 1, 4), number("first_dword", 0, 4), number("value", 0, 0xffffffff),
         stand_in("reload")],
        needs="bool nir_inline_uniforms("),
    Row("nir_lower_image_atomics_to_global", [switch("only_sums", False)],
        needs="to_global(nir_shader *s,"),
    Row("nir_lower_readonly_images_to_tex", [switch("per_variable", True)]),
]

# After these, the shader needs inputs, samplers or a grid of another form.
CHANGE_INTERFACE = [
    Row("nir_lower_cl_images",
        [switch("lower_image_derefs", True), switch("lower_sampler_derefs", True)]),
    Row("nir_lower_uniforms_to_ubo", [switch("dword_packed", False), switch("load_vec4", False)]),
    Row("nir_lower_workgroup_size", [sizes("divisor", 2, 1, 2, 3, 4)]),
    Row("nir_lower_tex_shadow",
        [switch("fixed_point", False), number("variant", 0, 255), number("states", 32, 32)],
        applies_state=True),
    Row("nir_remove_tex_shadow", [number("textures", 0xffffffff, 0xffffffff)], applies_state=True),
]

# For hardware without integers.
CHANGE_MEANING = [
    Row("nir_lower_bool_to_float", [switch("has_fcsel_ne", True)]),
    Row("nir_lower_int_to_float"),
]

# These change nothing. The check `claims` tests the analysis that a step is named after.
ANALYSES = [Row(name) for name in """
    nir_addition_might_overflow nir_analyze_fp_class nir_def_bits_used nir_def_num_lsb_zero
    nir_gs_count_vertices_and_primitives nir_loop_analyze_impl nir_mod_analysis
    nir_shader_gather_info nir_unsigned_upper_bound
""".split()]

# The fuzzer puts this before a pass, whose stale metadata shows only if that was valid.
METADATA = [Row("nir_metadata_require_most", phase="none")]

# See model.Row.
SPECIFIED = {"nir_lower_tex": "results", "nir_lower_tex_shadow": "results",
             "nir_remove_tex_shadow": "results", "nir_lower_image": "results",
             "nir_lower_compute_system_values": "results",
             "nir_lower_robust_access": "more", "nir_clear_shared_memory": "effect"}
FOLLOWED = ["nir_lower_cl_images", "nir_lower_uniforms_to_ubo", "nir_lower_workgroup_size"]

ROWS = (METADATA + FUNCTIONS +
        ANALYSES + ON_MEMORY + ON_ARITHMETIC + ON_CONTROL_FLOW + ON_INVOCATIONS +
        [replace(row, phase="variables") for row in ON_VARIABLES] +
        [replace(row, phase="late") for row in LATE] +
        ON_IMAGES + [replace(row, phase="last") for row in LAST] +
        [replace(row, phase="interface") for row in CHANGE_INTERFACE] +
        [replace(row, phase="floats") for row in CHANGE_MEANING] +
        [Row(name, phase="none") for name in NOT_FOR_COMPUTE] + graphics_rows.ROWS)
ROWS = [replace(row, specified=SPECIFIED.get(row.name, ""), followed=row.name in FOLLOWED)
        for row in ROWS]
