/* SPDX-License-Identifier: MIT */

/* Every plain member that a compute shader or kernel can set, one row each. */
#include "ir/text/fields.h"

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

#define OBJECT       nir_shader
#define INFO(name)   AS(#name, info.name)
#define CS(name)     AS(#name, info.cs.name)
#define BITSET(name) ARRAY_AS(#name, info.name), .kind = NC_FIELD_BITSET
const struct nc_field nc_shader_fields[] = {
   {.name = "source_blake3", ONLY(.info.source_blake3 = {0xff, 0xff, 0xff, 0xff}),
    .count = BLAKE3_OUT_LEN / 4, .kind = NC_FIELD_HEX},
   {INFO(internal)},
   {ARRAY_AS("workgroup_size", info.workgroup_size)},
   {INFO(workgroup_size_variable)},
   {ARRAY_AS("workgroup_size_hint", info.cs.workgroup_size_hint)},
   {ARRAY_AS("workgroup_count", info.cs.workgroup_count)},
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

static bool is_no_sampler(const void *var)
{
   return !is_sampler(var);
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
   {AS("format", data.image.format), NAMES(format), .applies = is_no_sampler},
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
   {0},
};
#undef OBJECT

#define OBJECT nir_function
const struct nc_field nc_function_fields[] = {
   {AS("entrypoint", is_entrypoint)}, {AS("exported", is_exported)}, {AS("inline", should_inline)},
   {AS("noinline", dont_inline)}, {AS("preamble", is_preamble)},
   {AS("tmp_globals_wrapper", is_tmp_globals_wrapper)},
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
