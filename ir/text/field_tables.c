/* SPDX-License-Identifier: MIT */

/* Every plain member that a shader can set, one row each. */
#include "ir/text/fields.h"

#include "nir_xfb_info.h"

/* clang-format off */

/* OBJECT is the struct that a table describes. The spare byte ends a run of bits. */
#define ONLY(...) .bits = &(const struct { OBJECT object; uint8_t spare; }){.object = {__VA_ARGS__}}
#define AS(text, path)       .name = (text), .member = #path, ONLY(.path = -1)
#define ARRAY_AS(text, path) .name = (text), .member = #path, ONLY(.path[0] = -1), \
                             .count = ARRAY_SIZE(((OBJECT *)NULL)->path)
#define FIELD(name)          AS(#name, name)
#define NAMES(names)         .enum_table = (&nc_##names##_names)

/* A member that only some Mesas have. The others read it and ignore it. */
#define ABSENT(text)       .name = #text
#define SOME(ROW, name)    NC_IF_MESA_HAS(name, ROW, ABSENT)(name)
/* The same where the probe is for `word`; and for a member that gave way to that. */
#define WITH(word, ROW, name)    NC_IF_MESA_HAS(word, ROW, ABSENT)(name)
#define WITHOUT(word, ROW, name) NC_IF_MESA_HAS(word, ABSENT, ROW)(name)

/* The stages share the bits of a union. */
#define STAGE_TEST(name, test) \
   static bool name(const void *shader) \
   { \
      const mesa_shader_stage stage = ((const nir_shader *)shader)->info.stage; \
      return test; \
   }
STAGE_TEST(is_vs, stage == MESA_SHADER_VERTEX)
STAGE_TEST(is_tess, stage == MESA_SHADER_TESS_CTRL || stage == MESA_SHADER_TESS_EVAL)
STAGE_TEST(is_gs, stage == MESA_SHADER_GEOMETRY)
STAGE_TEST(is_fs, stage == MESA_SHADER_FRAGMENT)
STAGE_TEST(is_mesh, stage == MESA_SHADER_TASK || stage == MESA_SHADER_MESH)
STAGE_TEST(is_cs, stage == MESA_SHADER_COMPUTE || stage == MESA_SHADER_KERNEL)

#define OBJECT       nir_shader
#define INFO(name)   AS(#name, info.name)
#define CS(name)     AS(#name, info.cs.name), .applies = is_cs
#define VS(name)     AS(#name, info.vs.name), .applies = is_vs
#define TESS(name)   AS(#name, info.tess.name), .applies = is_tess
#define GS(name)     AS(#name, info.gs.name), .applies = is_gs
#define FS(name)     AS(#name, info.fs.name), .applies = is_fs
#define MESH(name)   AS(#name, info.mesh.name), .applies = is_mesh
#define MASK_AS(text, path) AS(text, path), .kind = NC_FIELD_MASK, \
                            .count = DIV_ROUND_UP(sizeof(((OBJECT *)NULL)->path), 4)
#define MASK(name)      MASK_AS(#name, info.name)
#define TESS_MASK(name) MASK_AS(#name, info.tess.name), .applies = is_tess
#define BITSET(name) ARRAY_AS(#name, info.name), .kind = NC_FIELD_BITSET
const struct nc_field nc_shader_fields[] = {
   {.name = "source_blake3", ONLY(.info.source_blake3 = {0xff, 0xff, 0xff, 0xff}),
    .count = BLAKE3_OUT_LEN / 4, .kind = NC_FIELD_HEX},
   {INFO(internal)},
   {ARRAY_AS("workgroup_size", info.workgroup_size)},
   {INFO(workgroup_size_variable)},
   {ARRAY_AS("workgroup_size_hint", info.cs.workgroup_size_hint), .applies = is_cs},
   {ARRAY_AS("workgroup_count", info.cs.workgroup_count), .applies = is_cs},
   {INFO(next_stage), NAMES(stage)},
   {INFO(num_textures)}, {INFO(num_ubos)}, {INFO(num_abos)}, {INFO(num_ssbos)}, {INFO(num_images)},
   {BITSET(system_values_read), NAMES(system_value)},
   {BITSET(textures_used)}, {BITSET(textures_used_by_txf)}, {BITSET(samplers_used)},
   {BITSET(images_used)}, {BITSET(image_buffers)}, {BITSET(msaa_images)},
   {INFO(float_controls_execution_mode), NAMES(float_control)},
   {INFO(shared_size)}, {INFO(task_payload_size)}, {INFO(ray_queries)}, {INFO(num_subgroups)},
   {INFO(uses_wide_subgroup_intrinsics)},
   {ARRAY_AS("inlinable_uniform_dw_offsets", info.inlinable_uniform_dw_offsets)},
   {INFO(num_inlinable_uniforms)}, {INFO(uses_texture_gather)}, {INFO(uses_resource_info_query)},
   {INFO(bit_sizes_float), .kind = NC_FIELD_HEX}, {INFO(bit_sizes_int), .kind = NC_FIELD_HEX},
   {INFO(first_ubo_is_default_ubo)}, {INFO(separate_shader)}, {INFO(flrp_lowered)},
   {INFO(io_lowered)}, {INFO(var_copies_lowered)}, {INFO(writes_memory)},
   {INFO(uses_control_barrier)}, {INFO(uses_memory_barrier)}, {INFO(uses_bindless)},
   {INFO(shared_memory_explicit_layout)}, {INFO(zero_initialize_shared_memory)},
   {INFO(uses_printf)}, {INFO(maximally_reconverges)}, {INFO(use_aco_amd)},
   {INFO(use_legacy_math_rules)},
   {INFO(derivative_group), NAMES(derivative_group)},
   {CS(user_data_components_amd)}, {CS(has_variable_shared_mem)}, {CS(has_cooperative_matrix)},
   {CS(image_block_size_per_thread_agx)}, {CS(ptr_size)}, {CS(shader_index)},
   {CS(node_payloads_size)},
   {SOME(INFO, prev_stage), NAMES(stage)},
   {SOME(BITSET, texture_buffers)},
   {SOME(INFO, api_subgroup_size_draw_uniform)}, {SOME(INFO, known_interpolation_qualifiers)},
   {SOME(INFO, disable_input_offset_src_constant_folding)},
   {SOME(INFO, disable_output_offset_src_constant_folding)},
   {SOME(INFO, uses_embedded_samplers)}, {SOME(INFO, use_lowered_image_to_global)},
   {SOME(INFO, assume_no_data_races)},
   {SOME(INFO, divergence_analysis_run)},
   {NC_IF_MESA_HAS(api_subgroup_size, ABSENT, INFO)(subgroup_size), NAMES(subgroup_size)},
   {SOME(INFO, api_subgroup_size)}, {SOME(INFO, max_subgroup_size)}, {SOME(INFO, min_subgroup_size)},

   {MASK(inputs_read)}, {MASK(dual_slot_inputs)}, {MASK(outputs_written)}, {MASK(outputs_read)},
   {WITH(linear_varyings, MASK, perspective_varyings)}, {SOME(MASK, linear_varyings)},
   {MASK(per_primitive_inputs)}, {MASK(per_primitive_outputs)}, {MASK(per_view_outputs)},
   {MASK(view_mask)},
   {MASK(inputs_read_16bit)}, {MASK(outputs_written_16bit)}, {MASK(outputs_read_16bit)},
   {MASK(patch_inputs_read)}, {MASK(patch_outputs_written)}, {MASK(patch_outputs_read)},
   {MASK(inputs_read_indirectly)}, {MASK(inputs_read_indirectly_16bit)},
   {MASK(patch_inputs_read_indirectly)},
   {SOME(MASK, outputs_read_indirectly)},
   {WITH(outputs_read_indirectly, MASK, outputs_written_indirectly)},
   {WITH(outputs_read_indirectly, MASK, outputs_read_indirectly_16bit)},
   {WITH(outputs_read_indirectly, MASK, outputs_written_indirectly_16bit)},
   {WITH(outputs_read_indirectly, MASK, patch_outputs_read_indirectly)},
   {WITH(outputs_read_indirectly, MASK, patch_outputs_written_indirectly)},
   {WITHOUT(outputs_read_indirectly, MASK, outputs_accessed_indirectly)},
   {WITHOUT(outputs_read_indirectly, MASK, outputs_accessed_indirectly_16bit)},
   {WITHOUT(outputs_read_indirectly, MASK, patch_outputs_accessed_indirectly)},
   {INFO(clip_distance_array_size)}, {INFO(cull_distance_array_size)},
   {ARRAY_AS("xfb_stride", info.xfb_stride)}, {INFO(has_transform_feedback_varyings)},
   {SOME(INFO, prev_stage_has_xfb)}, {INFO(layer_viewport_relative)},

   {MASK_AS("double_inputs", info.vs.double_inputs), .applies = is_vs},
   {VS(blit_sgprs_amd)}, {VS(window_space_position)}, {VS(needs_edge_flag)},
   {SOME(VS, tes_poly)}, {WITHOUT(tes_poly, VS, tes_agx)},

   {AS("primitive_mode", info.tess._primitive_mode), NAMES(tess_primitive), .applies = is_tess},
   {TESS(tcs_vertices_out)}, {TESS(spacing), NAMES(tess_spacing)}, {TESS(ccw)}, {TESS(point_mode)},
   {TESS_MASK(tcs_same_invocation_inputs_read)}, {TESS_MASK(tcs_cross_invocation_inputs_read)},
   {TESS_MASK(tcs_cross_invocation_outputs_read)},
   {SOME(TESS_MASK, tcs_cross_invocation_outputs_written)},
   {SOME(TESS_MASK, tcs_outputs_read_by_tes)},
   {WITH(tcs_outputs_read_by_tes, TESS_MASK, tcs_patch_outputs_read_by_tes)},
   {WITH(tcs_outputs_read_by_tes, TESS_MASK, tcs_outputs_read_by_tes_16bit)},

   {GS(output_primitive), NAMES(primitive)}, {GS(input_primitive), NAMES(primitive)},
   {GS(vertices_out)}, {GS(invocations)}, {GS(vertices_in)}, {GS(uses_end_primitive)},
   {GS(active_stream_mask), .kind = NC_FIELD_HEX},

   {FS(uses_discard)}, {FS(uses_fbfetch_output)}, {FS(fbfetch_coherent)}, {FS(color_is_dual_source)},
   {FS(require_full_quads)}, {FS(quad_derivatives)},
   {SOME(FS, needs_coarse_quad_helper_invocations)},
   {WITH(needs_coarse_quad_helper_invocations, FS, needs_full_quad_helper_invocations)},
   {WITHOUT(needs_coarse_quad_helper_invocations, FS, needs_quad_helper_invocations)},
   {FS(uses_sample_qualifier)}, {FS(uses_sample_shading)}, {FS(early_fragment_tests)},
   {FS(early_and_late_fragment_tests)}, {FS(inner_coverage)}, {FS(post_depth_coverage)},
   {FS(pixel_center_integer)}, {FS(origin_upper_left)},
   {FS(pixel_interlock_ordered)}, {FS(pixel_interlock_unordered)},
   {FS(sample_interlock_ordered)}, {FS(sample_interlock_unordered)},
   {SOME(FS, accesses_pixel_local_storage)}, {FS(untyped_color_outputs)},
   {FS(depth_layout), NAMES(depth_layout)},
   {FS(stencil_front_layout), NAMES(stencil_layout)}, {FS(stencil_back_layout), NAMES(stencil_layout)},
   {FS(advanced_blend_modes), .kind = NC_FIELD_HEX},
   {SOME(FS, color0_interp), NAMES(interpolation)},
   {WITH(color0_interp, FS, color1_interp), NAMES(interpolation)},
   {WITH(color0_interp, FS, color0_sample)}, {WITH(color0_interp, FS, color0_centroid)},
   {WITH(color0_interp, FS, color1_sample)}, {WITH(color0_interp, FS, color1_centroid)},

   {MASK_AS("ms_cross_invocation_output_access", info.mesh.ms_cross_invocation_output_access),
    .applies = is_mesh},
   {ARRAY_AS("ts_mesh_dispatch_dimensions", info.mesh.ts_mesh_dispatch_dimensions), .applies = is_mesh},
   {MESH(max_vertices_out)}, {MESH(max_primitives_out)}, {MESH(primitive_type), NAMES(primitive)},
   {MESH(nv)},

   {AS("inputs", num_inputs)}, {AS("outputs", num_outputs)}, {AS("uniforms", num_uniforms)},
   {AS("scratch", scratch_size)}, {FIELD(global_mem_size)},
   {0},
};
#undef OBJECT

static bool is_system_value(const void *var)
{
   return ((const nir_variable *)var)->data.mode == nir_var_system_value;
}

static bool is_no_system_value(const void *var)
{
   return !is_system_value(var);
}

static bool is_sampler(const void *var)
{
   return glsl_type_is_sampler(glsl_without_array(((const nir_variable *)var)->type));
}

/* An output keeps its data when it is made a temporary. */
static bool has_xfb(const void *object)
{
   const nir_variable *var = object;
   return !glsl_contains_opaque(var->type) &&
          (var->data.mode & (nir_var_shader_in | nir_var_shader_out | nir_var_shader_temp |
                             nir_var_function_temp));
}

static bool has_format(const void *var)
{
   return !is_sampler(var) && !has_xfb(var);
}

#define OBJECT        nir_variable
#define DATA(name)    AS(#name, data.name)
#define SAMPLER(name) AS(#name, data.sampler.name), .applies = is_sampler
const struct nc_field nc_variable_fields[] = {
   {AS("system_value", data.location), NAMES(system_value), .applies = is_system_value},
   {DATA(location), .applies = is_no_system_value},
   {DATA(driver_location)}, {DATA(descriptor_set)}, {DATA(binding)}, {DATA(index)},
   {DATA(offset)}, {DATA(alignment)},
   {DATA(access), NAMES(access)},
   {AS("format", data.image.format), NAMES(format), .applies = has_format},
   {SAMPLER(is_inline_sampler)},
   {SAMPLER(addressing_mode), NAMES(address_mode)},
   {SAMPLER(normalized_coordinates)},
   {SAMPLER(filter_mode), NAMES(filter)},
   {DATA(precision), NAMES(precision)},
   {DATA(interpolation), NAMES(interpolation)},
   {DATA(matrix_layout), NAMES(matrix_layout)},
   {DATA(how_declared), NAMES(declaration)},
   {DATA(read_only)}, {DATA(centroid)}, {DATA(sample)}, {DATA(patch)}, {DATA(invariant)},
   {DATA(explicit_invariant)}, {DATA(ray_query)}, {DATA(assigned)}, {DATA(cannot_coalesce)},
   {DATA(always_active_io)}, {DATA(location_frac)}, {DATA(compact)}, {DATA(bindless)},
   {DATA(explicit_binding)}, {DATA(explicit_location)}, {DATA(implicit_sized_array)},
   {DATA(max_array_access)}, {DATA(has_initializer)}, {DATA(is_implicit_initializer)},
   {DATA(explicit_offset)}, {DATA(from_named_ifc_block)}, {DATA(from_ssbo_unsized_array)},
   {DATA(used)},
   {DATA(per_view)}, {DATA(per_primitive)}, {DATA(per_vertex)}, {DATA(fb_fetch_output)},
   {DATA(must_be_shader_input)}, {DATA(depth_layout), NAMES(depth_layout)}, {DATA(stream)},
   {DATA(is_xfb)}, {DATA(is_xfb_only)}, {DATA(explicit_xfb_buffer)}, {DATA(explicit_xfb_stride)},
   {AS("xfb_buffer", data.xfb.buffer), .applies = has_xfb},
   {AS("xfb_stride", data.xfb.stride), .applies = has_xfb},
   {SOME(DATA, aliased_shared_memory)},
   {SOME(DATA, resource_type), NAMES(resource)},
   {0},
};
#undef OBJECT

#define OBJECT glsl_type
const struct nc_field nc_struct_fields[] = {
   {FIELD(packed)},
   {AS("alignment", explicit_alignment)},
   {AS("packing", interface_packing), NAMES(packing)},
   {AS("row_major", interface_row_major)},
   {0},
};
#undef OBJECT

#define OBJECT glsl_struct_field
const struct nc_field nc_member_fields[] = {
   {FIELD(offset)}, {FIELD(location)}, {FIELD(component)}, {FIELD(xfb_buffer)}, {FIELD(xfb_stride)},
   {FIELD(image_format), NAMES(format)},
   {FIELD(interpolation), NAMES(interpolation)},
   {FIELD(matrix_layout), NAMES(matrix_layout)},
   {FIELD(precision), NAMES(precision)},
   {FIELD(centroid)}, {FIELD(sample)}, {FIELD(patch)}, {FIELD(memory_read_only)},
   {FIELD(memory_write_only)}, {FIELD(memory_coherent)}, {FIELD(memory_volatile)},
   {FIELD(memory_restrict)}, {FIELD(explicit_xfb_buffer)}, {FIELD(implicit_sized_array)},
   {WITH(PER_PRIMITIVE_MEMBERS, FIELD, per_primitive)}, {SOME(FIELD, pixel_local_storage)},
   {0},
};
#undef OBJECT

#define OBJECT nir_function
const struct nc_field nc_function_fields[] = {
   {AS("entrypoint", is_entrypoint)}, {AS("exported", is_exported)}, {AS("inline", should_inline)},
   {AS("noinline", dont_inline)}, {AS("preamble", is_preamble)},
   {AS("tmp_globals_wrapper", is_tmp_globals_wrapper)}, {FIELD(subroutine_index)},
   {ARRAY_AS("workgroup_size", workgroup_size)},
   {FIELD(driver_attributes), .kind = NC_FIELD_HEX},
   {SOME(FIELD, cmat_call)},
   {0},
};
#undef OBJECT

#define OBJECT nir_parameter
const struct nc_field nc_parameter_fields[] = {
   {AS("return", is_return)}, {AS("uniform", is_uniform)}, {FIELD(implicit_conversion_prohibited)},
   {FIELD(mode), NAMES(mode)},
   {FIELD(driver_attributes), .kind = NC_FIELD_HEX},
   {0},
};
#undef OBJECT

#define OBJECT nir_deref_instr
const struct nc_field nc_cast_fields[] = {
   {AS("ptr_stride", cast.ptr_stride)},
   {AS("align_mul", cast.align_mul)},
   {AS("align_offset", cast.align_offset)},
   {0},
};
#undef OBJECT

#define OBJECT nir_tex_instr
const struct nc_field nc_tex_fields[] = {
   {FIELD(texture_index)}, {FIELD(sampler_index)}, {FIELD(coord_components)}, {FIELD(is_array)},
   {FIELD(is_shadow)}, {FIELD(is_new_style_shadow)}, {FIELD(is_sparse)}, {FIELD(component)},
   {FIELD(array_is_lowered_cube)}, {FIELD(is_gather_implicit_lod)}, {FIELD(texture_non_uniform)},
   {FIELD(sampler_non_uniform)},
   {.name = "tg4_offsets", ONLY(.tg4_offsets[0][0] = -1), .count = 8},
   {FIELD(backend_flags), .kind = NC_FIELD_HEX},
   {SOME(FIELD, skip_helpers)}, {SOME(FIELD, embedded_sampler)}, {SOME(FIELD, offset_non_uniform)},
   {SOME(FIELD, can_speculate)},
   {0},
};
#undef OBJECT

/* As nir_print_shader() spells them. */
#define OBJECT nir_io_semantics
const struct nc_field nc_io_fields[] = {
   {AS("slots", num_slots)}, {AS("explicit_strict", interp_explicit_strict)},
   {AS("dualsrc", dual_source_blend_index)}, {AS("fbfetch", fb_fetch_output)},
   {AS("coherent", fb_fetch_output_coherent)}, {AS("perview", per_view)},
   {AS("mediump", medium_precision)}, {FIELD(high_16bits)}, {FIELD(high_dvec2)},
   {FIELD(no_varying)}, {FIELD(no_sysval_output)}, {FIELD(gs_streams), .kind = NC_FIELD_HEX},
   {SOME(FIELD, no_validate)}, {SOME(FIELD, no_signed_zero)},
   {WITH(IO_CLAMP, FIELD, clamp)}, {WITH(IO_INVARIANT, FIELD, invariant)},
   {0},
};
#undef OBJECT

#define OBJECT nir_xfb_info
#define BUFFER(i) {AS("stride" #i, buffers[i].stride)}, \
                  {AS("varying_count" #i, buffers[i].varying_count)}, \
                  {AS("stream" #i, buffer_to_stream[i])}
const struct nc_field nc_xfb_fields[] = {
   {FIELD(buffers_written), .kind = NC_FIELD_HEX}, {FIELD(streams_written), .kind = NC_FIELD_HEX},
   BUFFER(0), BUFFER(1), BUFFER(2), BUFFER(3),
   {0},
};
#undef OBJECT

#define OBJECT nir_xfb_output_info
const struct nc_field nc_xfb_output_fields[] = {
   {FIELD(buffer)}, {FIELD(offset)}, {FIELD(component_mask), .kind = NC_FIELD_HEX},
   {FIELD(component_offset)}, {FIELD(high_16bits)},
   {WITH(XFB_MEDIUMP, FIELD, data_is_16bit)}, {WITH(XFB_MEDIUMP, FIELD, mediump)},
   {WITH(XFB_MEDIUMP, FIELD, mediump_upconvert_type), NAMES(alu_type)},
   {0},
};
#undef OBJECT

#define OBJECT nir_if
const struct nc_field nc_if_fields[] = {
   {FIELD(control), NAMES(selection_control)},
   {0},
};
#undef OBJECT

#define OBJECT nir_loop
const struct nc_field nc_loop_fields[] = {
   {FIELD(control), NAMES(loop_control)},
   {FIELD(partially_unrolled)},
   {0},
};

/* clang-format on */
