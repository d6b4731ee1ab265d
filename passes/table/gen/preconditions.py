# SPDX-License-Identifier: MIT

"""What each pass requires of a shader, and the line of Mesa that says so.

A citation is an assertion about the pass's input, an UNREACHABLE that names what it met, or a
comment that says what the pass requires, and the condition is no wider than that. An assertion in
a helper or a `default:` that happens to fire states nothing: what reaches it is a finding.

Lines are those of CITED_MESA, and paths start at src/compiler/nir/.
tests/cli/test_preconditions.py checks them.
"""

from dataclasses import replace

from model import Precondition

CITED_MESA = "26.1.6"


def without(prop: str, source: str, quote: str, modes: str = "") -> Precondition:
    return Precondition(prop, source, quote, modes)


def no_continue_construct(source: str) -> Precondition:
    return without("continue_constructs", source, "assert(!nir_loop_has_continue_construct(loop))")


def fixed_workgroup(source: str) -> Precondition:
    return without("variable_workgroup", source, "assert(!shader->info.workgroup_size_variable)")


def stage(stages: str, source: str, quote: str) -> Precondition:
    return Precondition("other_stage", source, quote, stages=stages)


def fragment(source: str) -> Precondition:
    return stage("fragment", source, "info.stage == MESA_SHADER_FRAGMENT")


def io_lowered(source: str) -> Precondition:
    return without("io_variables", source, "assert(shader->info.io_lowered)")


def only_with(argument: str, bits: str, conditions: list[Precondition]) -> list[Precondition]:
    return [replace(condition, argument=argument, bits=bits) for condition in conditions]


# nir_foreach_block() asserts this, so it holds for every pass but those in ANY_CONTROL_FLOW.
STRUCTURED = without("unstructured", "nir.c:1961",
                     "assert(nir_cf_node_get_function(&block->cf_node)->structured)")

ANY_CONTROL_FLOW = """
    nir_divergence_analysis nir_fixup_is_exported nir_gather_clip_cull_distance_sizes_from_vars
    nir_lower_continue_constructs nir_lower_goto_ifs nir_lower_reg_intrinsics_to_ssa
    nir_remove_entrypoints nir_remove_non_cmat_call_entrypoints nir_remove_non_entrypoints
    nir_remove_non_exported nir_repair_ssa nir_shader_serialize_deserialize nir_sweep
""".split()

DIVERGENCE = [
    without("returns", "nir_divergence_analysis.c:1237", "Unsupported return instruction."),
    no_continue_construct("nir_divergence_analysis.c:1498"),
]
SCALAR_MATH = only_with("options", "nir_reassociate_scalar_math", DIVERGENCE)
DCE = no_continue_construct("nir_opt_dce.c:175")
INLINED = without("calls", "nir_functions.c:321",
                  "nir_inline_functions does get rid of all call instructions")
INITIALIZERS = without("initializers", "nir.h:888",
                       "Most of the rest of NIR ignores this field or asserts that it's NULL.")
LOCAL_INITIALIZERS = replace(INITIALIZERS, modes="nir_var_function_temp")
LEAF_COPIES = without("aggregate_copies", "nir_lower_var_copies.c:85",
                      "assert(glsl_type_is_vector_or_scalar(dst_deref->type))")
WHOLE_IO_VECTORS = without("indexed_io_vectors", "../../amd/vulkan/nir/radv_nir_lower_io.c:108",
                           "The nir_lower_io pass currently cannot handle array deref of vectors.")
FRESH_XFB_INFO = without("stale_xfb_info", "nir_opt_varyings.c:5591",
                         "Regenerate transform feedback info because compaction in")
VERTEX = "info.stage == MESA_SHADER_VERTEX"

PRECONDITIONS = {
    # Functions.
    "nir_cleanup_functions": [replace(INLINED, prop="calls_to_inline")],
    "nir_inline_functions": [
        without("returns", "nir_functions.c:290",
                'nir_inline_functions assumes that all functions end "naturally"'),
        without("callee_initializers", "nir_functions.c:286",
                "of constant initializers before function inlining"),
    ],
    "nir_lower_returns": [
        no_continue_construct("nir_lower_returns.c:85"),
        without("code_after_return", "nir_lower_returns.c:226",
                "assert(nir_cf_node_next(&block->cf_node) == NULL)"),
    ],
    "nir_remove_non_entrypoints": [INLINED],
    "nir_remove_non_cmat_call_entrypoints": [INLINED],

    # Variables.
    "nir_lower_array_deref_of_vec": [
        without("copies", "nir_lower_array_deref_of_vec.c:142",
                "assumes that copy_deref instructions have already been lowered", "nir_var_all"),
    ],
    "nir_lower_const_arrays_to_uniforms": [
        LOCAL_INITIALIZERS,
        without("copies", "nir_lower_const_arrays_to_uniforms.c:304",
                "Lowering of copy_deref with const arrays to uniform is prohibited"),
    ],
    "nir_lower_explicit_io": [
        INITIALIZERS,
        without("wildcards", "nir_lower_explicit_io.c:1213", "Wildcards should be lowered by now"),
        without("implicit_types", "nir_lower_explicit_io.c:1843",
                "all data types in the given modes have a explicit stride/offset decorations"),
        without("unplaced_variables", "nir_lower_explicit_io.c:1844",
                "to tell it exactly how to calculate the offset/address"),
        without("other_format", "nir_lower_explicit_io.c:1663",
                "assert(addr->bit_size == deref->def.bit_size)"),
        without("split_generic", "nir_lower_explicit_io.c:1881",
                "contains generic pointers, it must either be used on all of the generic"),
    ],
    "nir_lower_locals_to_regs": [
        without("initializers", "nir_lower_locals_to_regs.c:108",
                "assert(nir_deref_instr_get_variable(deref)->constant_initializer == NULL",
                "nir_var_function_temp"),
        without("copies", "nir_lower_locals_to_regs.c:277",
                "There should be no copies whatsoever at this point"),
        without("access_without_variable", "nir_lower_locals_to_regs.c:72",
                "We should have hit a variable dereference", "nir_var_function_temp"),
    ],
    "nir_lower_mediump_vars": [
        without("access_without_variable", "nir_lower_mediump.c:243", "unsupported deref type"),
        without("copies_across_modes", "nir_lower_mediump.c:316",
                "If we convert once side of a copy and not the other"),
    ],
    "nir_lower_var_copies": [LEAF_COPIES],
    "nir_lower_vars_to_scratch": [LOCAL_INITIALIZERS],
    "nir_lower_vars_to_scratch_global": [LOCAL_INITIALIZERS],
    "nir_lower_vars_to_ssa": [LOCAL_INITIALIZERS,
                              replace(LEAF_COPIES, modes="nir_var_function_temp")],
    "nir_lower_vec3_to_vec4": [
        without("copies_across_modes", "nir_lower_vec3_to_vec4.c:88",
                "If we convert once side of a copy and not the other"),
    ],
    "nir_opt_barrier_modes": [
        without("ordered_lowered_io", "nir_opt_barriers.c:395",
                "This pass must be called before nir_lower_explicit_io lowers derefs!"),
    ],
    "nir_opt_copy_prop_vars": [no_continue_construct("nir_opt_copy_prop_vars.c:286")],
    "nir_opt_dead_write_vars": [
        without("aggregate_copies", "nir_opt_dead_write_vars.c:80",
                "This pass assumes that destination of copies and stores are derefs that"),
    ],
    "nir_opt_large_constants": [
        LOCAL_INITIALIZERS,
        without("copies", "nir_opt_large_constants.c:587",
                "Lowering of copy_deref with large constants is prohibited"),
    ],
    "nir_propagate_invariant": [
        without("calls", "nir_propagate_invariant.c:252",
                "This pass must be run after function inlining"),
    ],
    "nir_shader_gather_info": [
        without("calls", "nir_gather_info.c:1030",
                "nir_shader_gather_info only works with linked shaders"),
    ],
    "nir_shrink_vec_array_vars": [
        without("nonzero_initializers", "nir_split_vars.c:1377",
                "All other initializer should be lowered before this pass."),
    ],
    "nir_split_array_vars": [INITIALIZERS],

    # Memory.
    "nir_clear_shared_memory": [
        without("exits", "nir_lower_variable_initializers.c:201",
                "To easily get to the end of the shader it relies on all exits"),
    ],
    "nir_lower_mem_access_bit_sizes": [
        Precondition("narrow_shifted_access", f"nir_lower_mem_access_bit_sizes.c:{line}",
                     "TODO add support for offset_shift.", argument=argument, bits="true")
        for argument, line in (("dword_loads", 213), ("dword_stores", 401))
    ],
    "nir_lower_memory_model": [no_continue_construct("nir_lower_memory_model.c:176")],
    "nir_lower_scratch_to_var": [
        without("calls", "nir_lower_scratch_to_var.c:99",
                "It is sketchy for drivers supporting true"),
        without("derefs", "nir_lower_scratch_to_var.c:18", "After lowering away all derefs to",
                "nir_var_function_temp | nir_var_shader_temp"),
        DCE,
    ],
    "nir_lower_ubo_vec4": [
        without("misaligned_ubo_loads", "nir_lower_ubo_vec4.c:104",
                "assert(align_offset % chan_size_bytes == 0)"),
    ],
    "nir_opt_load_store_vectorize": [
        without("implicit_types", "nir_opt_load_store_vectorize.c:31",
                "It also assumes that derefs have explicitly laid out types."),
        without("generic_access", "nir_opt_load_store_vectorize.c:687",
                "assert(entry->deref && util_bitcount(entry->deref->modes) == 1)"),
    ],
    "nir_zero_initialize_shared_memory": [fixed_workgroup("nir_lower_variable_initializers.c:147")],

    # Images.
    "nir_lower_cl_images": [
        without("combined_samplers", "nir_lower_cl_images.c:170",
                "assert(!glsl_type_is_sampler(var->type))"),
        without("unordered_images", "nir_lower_cl_images.c:129", "Assume they come in order"),
    ],
    "nir_lower_tex": only_with("amd", "true", [
        without("numbered_multisample_fetch", "nir_lower_tex.c:1324",
                "assert(tex->texture_index == 0)"),
    ]),

    # Workgroups.
    "nir_lower_workgroup_size": [
        stage("compute kernel task mesh", "nir_lower_workgroup_size.c:1088",
              "assert(mesa_shader_stage_uses_workgroup(shader->info.stage))"),
        fixed_workgroup("nir_lower_workgroup_size.c:1089"),
        without("exits", "nir_lower_workgroup_size.c:330",
                "halt/return/goto should have been already lowered"),
        without("calls", "nir_lower_workgroup_size.c:795",
                "function calls should have been lowered already"),
        no_continue_construct("nir_lower_workgroup_size.c:705"),
    ],

    # Arithmetic.
    "nir_lower_alu": [
        without("odd_bitfield_reverse", "nir_lower_alu.c:51", "assert(instr->def.bit_size == 32)"),
    ],
    "nir_opt_reassociate": SCALAR_MATH,
    "nir_opt_reassociate_loop": [SCALAR_MATH[0], DCE],

    # Control flow.
    "nir_convert_to_lcssa": [no_continue_construct("nir_to_lcssa.c:332")],
    "nir_find_inlinable_uniforms": [no_continue_construct("nir_inline_uniforms.c:362")],
    "nir_loop_analyze_impl": [no_continue_construct("nir_loop_analyze.c:1530")],
    "nir_opt_dce": [DCE],
    "nir_metadata_require_most": [no_continue_construct("nir_loop_analyze.c:1530")],
    "nir_opt_dead_cf": [no_continue_construct("nir_opt_dead_cf.c:367")],
    "nir_opt_gcm": [no_continue_construct("nir_opt_gcm.c:154")],
    "nir_opt_if": [no_continue_construct("nir_opt_if.c:1448")],
    "nir_opt_loop": [no_continue_construct("nir_opt_loop.c:711")],
    "nir_opt_loop_unroll": [no_continue_construct("nir_opt_loop_unroll.c:1005")],
    "nir_opt_peephole_select": only_with("limit", "UINT32_MAX", [
        without("guarded_loads", "nir_opt_peephole_select.c:64",
                "Used on non-control-flow HW to flatten all IFs."),
    ]),
    "nir_opt_sink": [no_continue_construct("nir_opt_sink.c:314")],
    "nir_sweep": [no_continue_construct("nir_sweep.c:126")],
    "nir_trivialize_registers": [
        without("phis", "nir_trivialize_registers.c:143",
                "Our cross-block serialization can't handle phis"),
    ],

    # Passes that run divergence analysis.
    "nir_convert_from_ssa": only_with("consider_divergence", "true", DIVERGENCE),
    "nir_divergence_analysis": [
        without("unstructured", "nir_divergence_analysis.c:1241",
                "Unsupported goto_if instruction"),
        *DIVERGENCE,
    ],
    "nir_opt_non_uniform_access": DIVERGENCE,
    "nir_opt_uniform_atomics": DIVERGENCE,
    "nir_opt_uniform_subgroup": DIVERGENCE,
    "nir_vertex_divergence_analysis": DIVERGENCE,

    # Inputs and outputs as variables.
    "nir_lower_io": [
        without("indirect_compact_arrays", "nir_lower_io.c:249",
                'We always lower indirect dereferences for "compact" array vars.'),
        WHOLE_IO_VECTORS,
    ],
    "nir_lower_io_passes": [WHOLE_IO_VECTORS],
    "nir_lower_io_array_vars_to_elements_no_indirects": [
        without("indirect_io_variables", "nir_lower_io_array_vars_to_elements.c:58",
                "must not be indirect dereference"),
    ],
    "nir_lower_clip_cull_distance_to_vec4s": [
        without("copies", "nir_clip_cull_distance_io_utils.c:324",
                "assert(intr->intrinsic != nir_intrinsic_copy_deref)", "nir_var_all"),
    ],
    "nir_merge_clip_cull_distance_vars": [
        without("merged_clip_cull", "nir_clip_cull_distance_io_utils.c:462",
                "This can't be invoked more than once."),
    ],
    "nir_gather_clip_cull_distance_sizes_from_vars": [
        without("merged_clip_cull", "nir_clip_cull_distance_io_utils.c:501",
                "This should be called before any lowering."),
    ],
    "nir_shader_gather_xfb_info": [
        stage("vertex tess_eval geometry", "nir_gather_xfb_info.c:192", VERTEX),
    ],

    # Lowered inputs and outputs.
    "nir_io_add_intrinsic_xfb_info": [
        without("captured_output_offsets", "nir_io_add_xfb_info.c:28",
                "No indirect indexing allowed. The index is implied to be 0."),
        FRESH_XFB_INFO,
    ],
    "nir_lower_io_indirect_loads": [
        stage("vertex tess_ctrl tess_eval geometry fragment", "nir_lower_io_indirect_loads.c:325",
              "assert(nir->info.stage <= MESA_SHADER_FRAGMENT)"),
        *only_with("modes", "nir_var_shader_out", [
            stage("tess_ctrl", "nir_lower_io_indirect_loads.c:324",
                  "output lowering only supported for TCS")]),
    ],
    "nir_move_output_stores_to_end": [
        stage("vertex tess_eval", "nir_move_output_stores_to_end.c:71", VERTEX),
        without("high_16bit_io", "nir_move_output_stores_to_end.c:37",
                "assert(!nir_intrinsic_io_semantics(intr).high_16bits)", "nir_var_shader_out"),
        without("nested_output_stores", "nir_move_output_stores_to_end.c:38",
                "Stores must be in the top level block."),
    ],
    "nir_opt_clip_cull_const": [
        without("vector_distances", "nir_opt_clip_cull_const.c:79",
                "assert(intr->src[0].ssa->num_components == 1)", "nir_var_shader_out"),
    ],
    "nir_opt_varyings": [
        without("io_variables", "nir_opt_varyings.c:471",
                "Input loads and output stores should be scalarized"),
        without("vector_io", "nir_opt_varyings.c:471",
                "Input loads and output stores should be scalarized"),
        without("64bit_io", "nir_opt_varyings.c:472",
                "64-bit varyings should be lowered to 32 bits"),
        without("constant_io_offsets", "nir_opt_varyings.c:1259",
                "Non-zero constant offsets should have been folded by"),
        without("undef_output_stores", "nir_opt_varyings.c:1492",
                "nit_opt_undef is required before this."),
        without("unmarked_captures", "nir_lower_io.c:1344",
                "set transform feedback info in IO intrinsics"),
        *DIVERGENCE,
    ],
    "nir_opt_vectorize_io": [
        without("vector_io", "nir_opt_vectorize_io.c:20", "All loads and stores must be scalar."),
        without("64bit_io", "nir_opt_vectorize_io.c:20", "64-bit loads and stores are forbidden."),
    ],
    "nir_separate_merged_clip_cull_io": [
        without("no_compact_arrays", "nir_separate_merged_clip_cull_io.c:87",
                "assert(nir->options->compact_arrays)"),
        without("vector_distances", "nir_separate_merged_clip_cull_io.c:60", "IO must be scalar."),
        without("separate_cull_distances", "nir_separate_merged_clip_cull_io.c:52",
                "Clip and cull arrays are expected to be merged in CLIP_DISTn."),
    ],
    "nir_unlower_io_to_vars": [
        replace(without("declared_io_variables", "nir_unlower_io_to_vars.c:725",
                        "the shader should have no IO variables"),
                argument="keep_intrinsics", bits="0"),
        without("flexible_interpolation", "nir_unlower_io_to_vars.c:710",
                "Flexible interpolation is not supported by this pass."),
        without("high_16bit_io", "nir_unlower_io_to_vars.c:124",
                "Variables can't represent high 16 bits."),
        FRESH_XFB_INFO,
    ],

    # Stages before the rasterizer.
    "nir_lower_clamp_color_outputs": [io_lowered("nir_lower_clamp_color_outputs.c:88")],
    "nir_lower_clip_disable": [io_lowered("nir_lower_clip_disable.c:93")],
    "nir_lower_clip_vs": [
        without("exits", "nir_lower_clip.c:407",
                "in case of early returns, these would have to be lowered"),
        without("repeated_position_stores", "nir_lower_clip.c:188",
                "Each component should be written only once."),
    ],
    "nir_lower_multiview": [
        without("position_loads", "nir_lower_multiview.c:308",
                "Should have lowered I/O to temporaries"),
        without("copies", "nir_lower_multiview.c:315",
                "Should have lowered copy_derefs at this point"),
    ],
    "nir_lower_passthrough_edgeflags": [
        stage("vertex", "nir_lower_passthrough_edgeflags.c:58", VERTEX),
        io_lowered("nir_lower_passthrough_edgeflags.c:59"),
        without("miscounted_io", "nir_lower_passthrough_edgeflags.c:37",
                "shader->num_inputs == util_bitcount64(shader->info.inputs_read)"),
    ],
    "nir_lower_viewport_transform": [
        stage("vertex tess_eval geometry", "nir_lower_viewport_transform.c:116", VERTEX),
        without("partial_position", "nir_lower_viewport_transform.c:77",
                "assert(input_point->num_components == 4)"),
    ],

    # Fragment shaders.
    "nir_lower_bitmap": [fragment("nir_lower_bitmap.c:55"), io_lowered("nir_lower_bitmap.c:56")],
    "nir_lower_fb_read": [fragment("nir_lower_fb_read.c:88")],
    "nir_lower_flatshade": [io_lowered("nir_lower_flatshade.c:34")],
    "nir_lower_fragcoord_wtrans": [fragment("nir_lower_fragcoord_wtrans.c:73")],
    "nir_lower_helper_writes": [fragment("nir_lower_helper_writes.c:114")],
    "nir_lower_input_attachments": [fragment("nir_lower_input_attachments.c:219")],
    "nir_lower_pntc_ytransform": [io_lowered("nir_lower_pntc_ytransform.c:116")],
    "nir_lower_point_smooth": [
        fragment("nir_lower_point_smooth.c:144"),
        without("partial_colours", "nir_lower_point_smooth.c:82",
                "assert(intr->num_components == 4)"),
    ],
    "nir_lower_poly_line_smooth": [fragment("nir_lower_poly_line_smooth.c:70")],
    "nir_lower_sample_shading": [
        fragment("nir_lower_sample_shading.c:44"),
        without("no_sample_shading", "nir_lower_sample_shading.c:45",
                "assert(nir->info.fs.uses_sample_shading)"),
    ],
    "nir_lower_single_sampled": [fragment("nir_lower_single_sampled.c:97")],
    "nir_lower_texcoord_replace": [fragment("nir_lower_texcoord_replace.c:132")],
    "nir_lower_texcoord_replace_late": [
        fragment("nir_lower_texcoord_replace_late.c:75"),
        without("indirect_io", "nir_lower_texcoord_replace_late.c:30", "no indirects supported",
                "nir_var_shader_in"),
    ],
    "nir_lower_two_sided_color": [io_lowered("nir_lower_two_sided_color.c:69")],
    "nir_lower_wpos_center": [fragment("nir_lower_wpos_center.c:62")],
    "nir_lower_wpos_ytransform": [io_lowered("nir_lower_wpos_ytransform.c:318")],
    "nir_opt_load_skip_helpers": [fragment("nir_opt_load_skip_helpers.c:95")],
    "nir_opt_move_discards_to_top": [fragment("nir_opt_move_discards_to_top.c:355")],
}
