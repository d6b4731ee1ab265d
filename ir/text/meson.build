# Enum values and struct members that only some Mesa versions have. See NC_IF_MESA_HAS().
optional_words = [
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
  'GLSL_TYPE_FLOAT_E5M2', 'known_interpolation_qualifiers',   'nir_atomic_op_isub', 'nir_descriptor_type', 'nir_metadata_divergence',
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
]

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

foreach word : optional_words
  config.set10('NC_LACKS_' + word, not declarations.contains(f' @word@ '))
endforeach

# An older Mesa lets `continue` lead straight to a loop's header.
validator = fs.read(mesa_root / 'src/compiler/nir/nir_validate.c')
config.set10(
  'NC_LACKS_BARE_CONTINUE',
  validator.contains('validate_assert(state, nir_loop_has_continue_construct(state->loop))'),
)
