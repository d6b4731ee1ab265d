# Feature probes. NIR's headers cannot be compiled before the build has generated their parts, so a
# probe looks for a piece of text in Mesa's source: it names the file, and what a tree with the
# feature has there or, with `false`, does not. Each sets NC_LACKS_NAME to 0 or 1.
nir_h = 'src/compiler/nir/nir.h'
builder_h = 'src/compiler/nir/nir_builder.h'
intrinsics = 'src/compiler/nir/nir_intrinsics.py'
probes = {
  # Whether the pass that info.uses_resource_info_query switches on also lowers a buffer's size.
  'BUFFER_RESOURCE_INFO' : ['src/amd/common/nir/ac_nir_lower_resinfo.c', 'get_ssbo_size'],
  'CONTINUE_RULE' : [
    'src/compiler/nir/nir_validate.c',
    'validate_assert(state, nir_loop_has_continue_construct(state->loop))',
  ],
  'CONVERT_FILTER' : ['src/compiler/nir/nir_shader_compiler_options.h', 'lower_convert_alu_types'],
  'CREATE_WITHOUT_INFO' : [nir_h, 'shader_info *si);', false],
  'DEF_AS_DEREF' : [nir_h, 'nir_def_is_##'],
  'DEF_INSTR' : [nir_h, 'nir_def_instr('],
  'FCANONICALIZE' : ['src/compiler/nir/nir_opcodes.py', '"fcanonicalize"'],
  'FORMAT_INDEX' : [intrinsics, '"fmt_idx"'],
  'FP_CLASSES' : ['src/compiler/nir/nir_range_analysis.h', 'nir_analyze_fp_class'],
  'FP_MATH_CTRL' : [nir_h, 'fp_math_ctrl'],
  'FULLY_LINKED' : [nir_h, 'nir_shader_fully_linked'],
  'GLOBAL_BOUNDED' : [intrinsics, '"global_bounded"'],
  'INTEGER_PROMOTION' : [nir_h, 'nir_opt_algebraic_integer_promotion'],
  'max_subgroup_size' : ['src/compiler/shader_info.h', 'max_subgroup_size'],
  'min_subgroup_size' : ['src/compiler/shader_info.h', 'min_subgroup_size'],
  'MESA_SHADER_STAGE' : ['src/compiler/shader_enums.h', '} mesa_shader_stage;'],
  'NON_UNIFORM_OFFSETS' : [nir_h, 'nir_lower_non_uniform_texture_offset_access'],
  'NUM_LSB_ZERO' : ['src/compiler/nir/nir_range_analysis.h', 'nir_def_num_lsb_zero'],
  'OPT_COPY_PROP' : [nir_h, 'nir_opt_copy_prop('],
  'PEEPHOLE_OPTIONS' : [nir_h, 'nir_opt_peephole_select_options'],
  'PHI_CALLBACK' : [nir_h, 'nir_lower_phis_to_scalar(nir_shader *shader, nir_vectorize_cb'],
  'PLAIN_GLOBAL_BUILDERS' : [builder_h, '\nnir_load_global(nir_builder', false],
  'POISON_MASK' : ['src/compiler/nir/nir_constant_expressions.h', 'poison'],
  'PREAMBLE_CLASSES' : [nir_h, 'nir_preamble_num_classes'],
  'PROGRESS' : [nir_h, 'nir_no_progress('],
  'PROGRESS_HOOKS' : [nir_h, 'nir_validate_progress_setup'],
  'R600_FP64_ARGUMENT' : ['src/gallium/drivers/r600/sfn/sfn_nir.h', 'bool support_fp64'],
  'ROUND_DOWN_COMPONENTS' : [nir_h, 'nir_round_down_components'],
  'SCRATCH_WITHOUT_MODES' : ['src/compiler/nir/nir_lower_scratch.c', 'nir_lower_vars_to_scratch_global'],
  'OFFSET_SHIFT' : [intrinsics, '"offset_shift"'],
  'OFFSET_SHIFT_NV' : [intrinsics, '"offset_shift_nv"'],
  'SIZED_BALLOT_QUERIES' : [intrinsics, '"ballot_bit_count_reduce", src_comp=[4], dest_comp=1, bit_sizes'],
  'SPLIT_VOTE_OPTIONS' : [nir_h, 'lower_vote_feq'],
  'STEAL_TEX_DEREF' : [nir_h, 'nir_steal_tex_deref'],
  'UPPER_BOUND_WITHOUT_CONFIG' : [nir_h, 'nir_unsigned_upper_bound_config', false],
  'DEBUG_NO_ALGEBRAIC' : [nir_h, 'bool debug_no_algebraic'],
  'INSTANCE_ID_WITH_BASE' : ['src/compiler/nir/nir_shader_compiler_options.h', 'instance_id_includes_base_index'],
  'WHOLE_IO_XFB' : [intrinsics, '"io_xfb2"', false],
  'IO_CLAMP' : [nir_h, 'unsigned clamp : 1;'],
  'IO_INVARIANT' : [nir_h, 'The variable has the invariant flag set'],
  'PER_PRIMITIVE_MEMBERS' : ['src/compiler/glsl_types.h', 'unsigned per_primitive'],
  'XFB_MEDIUMP' : ['src/compiler/nir/nir_xfb_info.h', 'mediump_upconvert_type'],
  'UMUL_16X16' : ['src/compiler/nir/nir_opcodes.py', '"umul_16x16"'],
}

# An enum value or a struct member is a probe of its own name. See NC_IF_MESA_HAS().
foreach word : [
  'ACCESS_ATOMIC', 'ACCESS_ESTREAM_PAN', 'ACCESS_FUSED_EU_DISABLE_INTEL', 'ACCESS_IN_BOUNDS',
  'ACCESS_IN_BOUNDS_AGX', 'ACCESS_ISTREAM_PAN', 'ACCESS_SKIP_HELPERS', 'ACCESS_SPARSE',
  'aliased_shared_memory', 'api_subgroup_size', 'api_subgroup_size_draw_uniform',
  'assume_no_data_races', 'can_speculate', 'cmat_call', 'disable_input_offset_src_constant_folding',
  'disable_output_offset_src_constant_folding', 'divergence_analysis_run', 'embedded_sampler',
  'FLOAT_CONTROLS_INF_PRESERVE_FP16', 'FLOAT_CONTROLS_INF_PRESERVE_FP32',
  'FLOAT_CONTROLS_INF_PRESERVE_FP64', 'FLOAT_CONTROLS_NAN_PRESERVE_FP16',
  'FLOAT_CONTROLS_NAN_PRESERVE_FP32', 'FLOAT_CONTROLS_NAN_PRESERVE_FP64',
  'FLOAT_CONTROLS_SIGNED_ZERO_PRESERVE_FP16', 'FLOAT_CONTROLS_SIGNED_ZERO_PRESERVE_FP32',
  'FLOAT_CONTROLS_SIGNED_ZERO_PRESERVE_FP64', 'GLSL_TYPE_BFLOAT16', 'GLSL_TYPE_FLOAT_E4M3FN',
  'GLSL_TYPE_FLOAT_E5M2', 'known_interpolation_qualifiers', 'nir_atomic_op_isub',
  'nir_descriptor_type', 'nir_metadata_divergence', 'nir_metadata_dominance_lca',
  'nir_preamble_class_general', 'nir_preamble_class_image', 'nir_preamble_class_sampler',
  'nir_resource_intel_internal', 'nir_resource_type_acceleration_structure',
  'nir_resource_type_combined_sampled_image', 'nir_resource_type_read_only_image',
  'nir_resource_type_read_only_storage_buffer', 'nir_resource_type_read_write_image',
  'nir_resource_type_read_write_storage_buffer', 'nir_resource_type_sampled_image',
  'nir_resource_type_sampler', 'nir_resource_type_uniform_buffer', 'nir_tex_src_block_size',
  'nir_tex_src_box_size', 'nir_tex_src_lod_bias_min_agx', 'nir_tex_src_max_lod_kk',
  'nir_tex_src_ref_coord', 'nir_tex_src_sampler_2_deref', 'nir_tex_src_sampler_2_handle',
  'nir_tex_src_sampler_heap_offset', 'nir_tex_src_texture_2_deref', 'nir_tex_src_texture_2_handle',
  'nir_tex_src_texture_heap_offset', 'nir_texop_block_match_sad_qcom',
  'nir_texop_block_match_ssd_qcom', 'nir_texop_box_filter_qcom', 'nir_texop_image_min_lod_agx',
  'nir_texop_lod_bias', 'nir_texop_lod_bias_agx', 'nir_texop_resinfo_intel',
  'nir_texop_sample_pos_nv', 'nir_texop_sample_weighted_qcom', 'nir_texop_sparse_residency_intel',
  'nir_texop_sparse_residency_txf_intel', 'nir_var_mem_pixel_local_in',
  'nir_var_mem_pixel_local_inout', 'nir_var_mem_pixel_local_out', 'nir_var_resource_heap',
  'nir_var_sampler_heap', 'offset_non_uniform', 'prev_stage', 'resource_type', 'skip_helpers',
  'texture_buffers', 'use_lowered_image_to_global', 'uses_embedded_samplers',
  'nir_lower_io_array_vars_to_elements', 'nir_merge_clip_cull_distance_vars',
  'nir_opt_varyings_bulk', 'accesses_pixel_local_storage', 'color0_interp', 'linear_varyings',
  'needs_coarse_quad_helper_invocations', 'no_signed_zero', 'no_validate', 'outputs_read_indirectly',
  'pixel_local_storage', 'prev_stage_has_xfb', 'tcs_cross_invocation_outputs_written',
  'tcs_outputs_read_by_tes', 'tes_poly',
  'nir_intrinsic_has_semantic',
]
  probes += {word : ['declarations', f' @word@ ']}
endforeach

code_lines = []
foreach header : ['nir/nir.h', 'nir/nir_defines.h', 'glsl_types.h', 'shader_enums.h', 'shader_info.h']
  path = mesa_root / 'src/compiler' / header
  foreach line : fs.is_file(path) ? fs.read(path).split('\n') : []
    if not line.strip().startswith('*')
      code_lines += line.split('/*')[0]
    endif
  endforeach
endforeach
declarations = ' '.join(code_lines)
foreach punctuation : [',', ';', ':', '(']
  declarations = declarations.replace(punctuation, ' ')
endforeach

lacks = {}
foreach feature, probe : probes
  file = mesa_root / probe[0]
  text = probe[0] == 'declarations' ? declarations : ''
  if fs.is_file(file)
    text = fs.read(file)
  endif
  lacks += {feature : text.contains(probe[1]) != probe.get(2, true)}
  config.set10('NC_LACKS_' + feature, lacks[feature])
endforeach
