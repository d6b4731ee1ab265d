/* SPDX-License-Identifier: MIT */

/* The names themselves. Stored files hold them, so a name may be added but never taken away. */
#include "ir/text/enum_table.h"

#include "util/format/u_format.h"

/* clang-format off */

#define ENUM_NAMES(...)    .entries = (const struct nc_enum_name[]){__VA_ARGS__, {0}}
#define SAME(prefix, name) {#name, #prefix #name, prefix##name}

/* For what only some Mesas have. The others read such a flag and ignore it, and refuse a choice. */
#define IGNORED(name, value) {name, NULL, 0}
#define REFUSED(name, value) {"", NULL, 0}
#define SOME_FLAG(name, value)   NC_IF_MESA_HAS(value, NC_NAME, IGNORED)(name, value)
#define SOME_CHOICE(name, value) NC_IF_MESA_HAS(value, NC_NAME, REFUSED)(name, value)
#define SOME(prefix, name)       SOME_CHOICE(#name, prefix##name)

const struct nc_enum_table nc_access_names = {
   "an access qualifier", "gl_access_qualifier", .is_mask = true,
   ENUM_NAMES({"none", "(gl_access_qualifier)0", 0},
              NC_NAME("coherent", ACCESS_COHERENT),
              NC_NAME("restrict", ACCESS_RESTRICT),
              NC_NAME("volatile", ACCESS_VOLATILE),
              NC_NAME("readonly", ACCESS_NON_WRITEABLE),
              NC_NAME("writeonly", ACCESS_NON_READABLE),
              NC_NAME("non-uniform", ACCESS_NON_UNIFORM),
              NC_NAME("reorderable", ACCESS_CAN_REORDER),
              NC_NAME("non-temporal", ACCESS_NON_TEMPORAL),
              NC_NAME("include-helpers", ACCESS_INCLUDE_HELPERS),
              NC_NAME("is-swizzled-amd", ACCESS_IS_SWIZZLED_AMD),
              NC_NAME("uses-format-amd", ACCESS_USES_FORMAT_AMD),
              NC_NAME("fmask-lowered-amd", ACCESS_FMASK_LOWERED_AMD),
              NC_NAME("speculatable", ACCESS_CAN_SPECULATE),
              NC_NAME("cp-ge-coherent-amd", ACCESS_CP_GE_COHERENT_AMD),
              NC_NAME("keep-scalar", ACCESS_KEEP_SCALAR),
              NC_NAME("smem-amd", ACCESS_SMEM_AMD),
              SOME_FLAG("in-bounds", ACCESS_IN_BOUNDS),
              SOME_FLAG("in-bounds-agx", ACCESS_IN_BOUNDS_AGX),
              SOME_FLAG("skip-helpers", ACCESS_SKIP_HELPERS),
              SOME_FLAG("atomic", ACCESS_ATOMIC),
              SOME_FLAG("fused-eu-disable-intel", ACCESS_FUSED_EU_DISABLE_INTEL),
              SOME_FLAG("sparse", ACCESS_SPARSE),
              SOME_FLAG("istream-pan", ACCESS_ISTREAM_PAN),
              SOME_FLAG("estream-pan", ACCESS_ESTREAM_PAN)),
};

const struct nc_enum_table nc_mode_names = {
   "a variable mode", "nir_variable_mode", .is_mask = true,
   ENUM_NAMES(NC_NAME("generic", nir_var_mem_generic),
              NC_NAME("system", nir_var_system_value),
              SAME(nir_var_, uniform), SAME(nir_var_, shader_in), SAME(nir_var_, shader_out),
              SAME(nir_var_, image), SAME(nir_var_, shader_call_data), SAME(nir_var_, ray_hit_attrib),
              SAME(nir_var_mem_, ubo), SAME(nir_var_mem_, push_const), SAME(nir_var_mem_, ssbo),
              SAME(nir_var_mem_, constant), SAME(nir_var_mem_, task_payload),
              SAME(nir_var_mem_, node_payload), SAME(nir_var_mem_, node_payload_in),
              SAME(nir_var_, function_in), SAME(nir_var_, function_out),
              SAME(nir_var_, function_inout), SAME(nir_var_, shader_temp),
              SAME(nir_var_, function_temp), SAME(nir_var_mem_, shared), SAME(nir_var_mem_, global),
              SOME(nir_var_mem_, pixel_local_in), SOME(nir_var_mem_, pixel_local_out),
              SOME_CHOICE("pixel_local", nir_var_mem_pixel_local_inout),
              SOME(nir_var_, resource_heap), SOME(nir_var_, sampler_heap)),
};

const struct nc_enum_table nc_semantics_names = {
   "memory semantics", "nir_memory_semantics", .is_mask = true,
   ENUM_NAMES({"NONE", "(nir_memory_semantics)0", 0},
              NC_NAME("ACQ", NIR_MEMORY_ACQUIRE),
              NC_NAME("REL", NIR_MEMORY_RELEASE),
              SAME(NIR_MEMORY_MAKE_, AVAILABLE), SAME(NIR_MEMORY_MAKE_, VISIBLE)),
};

const struct nc_enum_table nc_scope_names = {
   "a scope", "mesa_scope",
   ENUM_NAMES(SAME(SCOPE_, NONE), SAME(SCOPE_, INVOCATION), SAME(SCOPE_, SUBGROUP),
              SAME(SCOPE_, SHADER_CALL), SAME(SCOPE_, WORKGROUP), SAME(SCOPE_, QUEUE_FAMILY),
              SAME(SCOPE_, DEVICE)),
};

const struct nc_enum_table nc_atomic_op_names = {
   "an atomic operation", "nir_atomic_op",
   ENUM_NAMES(SAME(nir_atomic_op_, iadd), SAME(nir_atomic_op_, imin), SAME(nir_atomic_op_, umin),
              SAME(nir_atomic_op_, imax), SAME(nir_atomic_op_, umax), SAME(nir_atomic_op_, iand),
              SAME(nir_atomic_op_, ior), SAME(nir_atomic_op_, ixor), SAME(nir_atomic_op_, xchg),
              SAME(nir_atomic_op_, fadd), SAME(nir_atomic_op_, fmin), SAME(nir_atomic_op_, fmax),
              SAME(nir_atomic_op_, cmpxchg), SAME(nir_atomic_op_, fcmpxchg),
              SAME(nir_atomic_op_, inc_wrap), SAME(nir_atomic_op_, dec_wrap),
              NC_NAME("ordered_add", nir_atomic_op_ordered_add_gfx12_amd),
              SOME(nir_atomic_op_, isub)),
};

const struct nc_enum_table nc_alu_type_names = {
   "a type such as float32", "nir_alu_type",
   ENUM_NAMES(SAME(nir_type_, invalid), SAME(nir_type_, int), SAME(nir_type_, uint),
              {"bool", "nir_type_bool", nir_type_bool}, SAME(nir_type_, float),
              SAME(nir_type_, bool1), SAME(nir_type_, bool8), SAME(nir_type_, bool16),
              SAME(nir_type_, bool32), SAME(nir_type_, int1), SAME(nir_type_, int8),
              SAME(nir_type_, int16), SAME(nir_type_, int32), SAME(nir_type_, int64),
              SAME(nir_type_, uint1), SAME(nir_type_, uint8), SAME(nir_type_, uint16),
              SAME(nir_type_, uint32), SAME(nir_type_, uint64), SAME(nir_type_, float16),
              SAME(nir_type_, float32), SAME(nir_type_, float64),
              /* Mesa gives a type's size alone to some intrinsics. */
              {"invalid8", "(nir_alu_type)8", 8}, {"invalid16", "(nir_alu_type)16", 16},
              {"invalid32", "(nir_alu_type)32", 32}, {"invalid64", "(nir_alu_type)64", 64}),
};

const struct nc_enum_table nc_base_type_names = {
   "a base type", "glsl_base_type",
   ENUM_NAMES(SAME(GLSL_TYPE_, UINT), SAME(GLSL_TYPE_, INT), SAME(GLSL_TYPE_, FLOAT),
              SAME(GLSL_TYPE_, FLOAT16), SAME(GLSL_TYPE_, DOUBLE), SAME(GLSL_TYPE_, UINT8),
              SAME(GLSL_TYPE_, INT8), SAME(GLSL_TYPE_, UINT16), SAME(GLSL_TYPE_, INT16),
              SAME(GLSL_TYPE_, UINT64), SAME(GLSL_TYPE_, INT64), SAME(GLSL_TYPE_, BOOL),
              SAME(GLSL_TYPE_, VOID),
              SOME(GLSL_TYPE_, BFLOAT16), SOME(GLSL_TYPE_, FLOAT_E4M3FN),
              SOME(GLSL_TYPE_, FLOAT_E5M2)),
};

const struct nc_enum_table nc_rounding_names = {
   "a rounding mode", "nir_rounding_mode",
   ENUM_NAMES(SAME(nir_rounding_mode_, undef), SAME(nir_rounding_mode_, rtne),
              SAME(nir_rounding_mode_, ru), SAME(nir_rounding_mode_, rd),
              SAME(nir_rounding_mode_, rtz)),
};

/* Mesa 25.0 has one kind of exactness, and preserves special values for each bit size. */
const struct nc_enum_table nc_fp_math_names = {
   "a floating-point flag", "unsigned", .is_mask = true,
   ENUM_NAMES(NC_EXACTNESS_NAME("exact", nir_fp_exact),
              NC_EXACTNESS_NAME("no-contract", nir_fp_no_contract | nir_fp_no_transform),
              NC_EXACTNESS_NAME("no-reassoc", nir_fp_no_reassoc | nir_fp_no_transform),
              NC_EXACTNESS_NAME("no-transform", nir_fp_no_transform),
              NC_PRESERVE_NAMES("sz", SIGNED_ZERO_PRESERVE, nir_fp_preserve_signed_zero),
              NC_PRESERVE_NAMES("inf", INF_PRESERVE, nir_fp_preserve_inf),
              NC_PRESERVE_NAMES("nan", NAN_PRESERVE, nir_fp_preserve_nan),
              {"fp-fast-math", "0", 0}),
};

#define FOR_EACH_SIZE(name) \
   SAME(FLOAT_CONTROLS_, name##_FP16), SAME(FLOAT_CONTROLS_, name##_FP32), \
   SAME(FLOAT_CONTROLS_, name##_FP64)
#define SOME_SIZES(name) \
   SOME_FLAG(#name "_FP16", FLOAT_CONTROLS_##name##_FP16), \
   SOME_FLAG(#name "_FP32", FLOAT_CONTROLS_##name##_FP32), \
   SOME_FLAG(#name "_FP64", FLOAT_CONTROLS_##name##_FP64)

const struct nc_enum_table nc_float_control_names = {
   "a float control", "float_controls", .is_mask = true,
   ENUM_NAMES(SAME(FLOAT_CONTROLS_, DEFAULT_FLOAT_CONTROL_MODE),
              FOR_EACH_SIZE(DENORM_PRESERVE), FOR_EACH_SIZE(DENORM_FLUSH_TO_ZERO),
              FOR_EACH_SIZE(ROUNDING_MODE_RTE), FOR_EACH_SIZE(ROUNDING_MODE_RTZ),
              SOME_SIZES(SIGNED_ZERO_PRESERVE), SOME_SIZES(INF_PRESERVE),
              SOME_SIZES(NAN_PRESERVE)),
};

const struct nc_enum_table nc_dim_names = {
   "an image dimension", "glsl_sampler_dim",
   ENUM_NAMES(SAME(GLSL_SAMPLER_DIM_, 1D), SAME(GLSL_SAMPLER_DIM_, 2D), SAME(GLSL_SAMPLER_DIM_, 3D),
              NC_NAME("Cube", GLSL_SAMPLER_DIM_CUBE),
              NC_NAME("Rect", GLSL_SAMPLER_DIM_RECT),
              NC_NAME("Buf", GLSL_SAMPLER_DIM_BUF),
              NC_NAME("External", GLSL_SAMPLER_DIM_EXTERNAL),
              NC_NAME("2D-MSAA", GLSL_SAMPLER_DIM_MS),
              NC_NAME("Subpass", GLSL_SAMPLER_DIM_SUBPASS),
              NC_NAME("Subpass-MSAA", GLSL_SAMPLER_DIM_SUBPASS_MS)),
};

/* In an older Mesa these are macros for numbers, which an exported test needs expanded. */
#define EXPANDED(name, value) NC_NAME(name, value)
const struct nc_enum_table nc_descriptor_names = {
   "a descriptor type", "nir_descriptor_type",
   ENUM_NAMES(EXPANDED("UBO", nir_descriptor_type_uniform_buffer),
              EXPANDED("SSBO", nir_descriptor_type_storage_buffer),
              EXPANDED("accel-struct", nir_descriptor_type_acceleration_structure)),
};

#define RESOURCE(name, suffix) SOME_FLAG(name, nir_resource_type_##suffix)
const struct nc_enum_table nc_resource_names = {
   "a resource type", "nir_resource_type", .is_mask = true,
   ENUM_NAMES({"unknown", "(nir_resource_type)0", 0},
              RESOURCE("sampler", sampler),
              RESOURCE("texture", sampled_image),
              RESOURCE("RO-image", read_only_image),
              RESOURCE("RW-image", read_write_image),
              RESOURCE("texture+sampler", combined_sampled_image),
              RESOURCE("UBO", uniform_buffer),
              RESOURCE("RO-SSBO", read_only_storage_buffer),
              RESOURCE("RW-SSBO", read_write_storage_buffer),
              RESOURCE("accel-struct", acceleration_structure)),
};

const struct nc_enum_table nc_intel_resource_names = {
   "a resource flag", "nir_resource_data_intel", .is_mask = true,
   ENUM_NAMES(SAME(nir_resource_intel_, bindless), SAME(nir_resource_intel_, pushable),
              SAME(nir_resource_intel_, sampler),
              NC_NAME("non-uniform", nir_resource_intel_non_uniform),
              NC_NAME("sampler-embedded", nir_resource_intel_sampler_embedded),
              SOME(nir_resource_intel_, internal)),
};

const struct nc_enum_table nc_preamble_class_names = {
   "a preamble class", "nir_preamble_class",
   ENUM_NAMES(SOME(nir_preamble_class_, general), SOME(nir_preamble_class_, image),
              SOME(nir_preamble_class_, sampler)),
};

#define QUERY(name) SAME(nir_ray_query_value_, name)
const struct nc_enum_table nc_ray_query_names = {
   "a ray query value", "nir_ray_query_value",
   ENUM_NAMES(QUERY(intersection_type), QUERY(intersection_t),
              QUERY(intersection_instance_custom_index), QUERY(intersection_instance_id),
              QUERY(intersection_instance_sbt_index), QUERY(intersection_geometry_index),
              QUERY(intersection_primitive_index), QUERY(intersection_barycentrics),
              QUERY(intersection_front_face), QUERY(intersection_object_ray_direction),
              QUERY(intersection_object_ray_origin), QUERY(intersection_object_to_world),
              QUERY(intersection_world_to_object), QUERY(intersection_candidate_aabb_opaque),
              QUERY(intersection_triangle_vertex_positions), QUERY(tmin), QUERY(flags),
              QUERY(world_ray_direction), QUERY(world_ray_origin)),
};

const struct nc_enum_table nc_matrix_layout_names = {
   "a matrix layout", "glsl_matrix_layout",
   ENUM_NAMES(NC_NAME("inherited", GLSL_MATRIX_LAYOUT_INHERITED),
              NC_NAME("unknown", GLSL_MATRIX_LAYOUT_INHERITED),
              NC_NAME("col_major", GLSL_MATRIX_LAYOUT_COLUMN_MAJOR),
              NC_NAME("row_major", GLSL_MATRIX_LAYOUT_ROW_MAJOR)),
};

const struct nc_enum_table nc_cmat_signed_names = {
   "a matrix operand", "nir_cmat_signed", .is_mask = true,
   ENUM_NAMES(NC_NAME("A", NIR_CMAT_A_SIGNED), NC_NAME("B", NIR_CMAT_B_SIGNED),
              NC_NAME("C", NIR_CMAT_C_SIGNED), NC_NAME("Result", NIR_CMAT_RESULT_SIGNED)),
};

const struct nc_enum_table nc_cmat_use_names = {
   "a matrix use", "glsl_cmat_use",
   ENUM_NAMES(SAME(GLSL_CMAT_USE_, NONE), SAME(GLSL_CMAT_USE_, A), SAME(GLSL_CMAT_USE_, B),
              SAME(GLSL_CMAT_USE_, ACCUMULATOR)),
};

const struct nc_enum_table nc_packing_names = {
   "an interface packing", "glsl_interface_packing",
   ENUM_NAMES(NC_NAME("std140", GLSL_INTERFACE_PACKING_STD140),
              NC_NAME("shared", GLSL_INTERFACE_PACKING_SHARED),
              NC_NAME("packed", GLSL_INTERFACE_PACKING_PACKED),
              NC_NAME("std430", GLSL_INTERFACE_PACKING_STD430)),
};

const struct nc_enum_table nc_precision_names = {
   "a precision", "unsigned",
   ENUM_NAMES(NC_NAME("none", GLSL_PRECISION_NONE), NC_NAME("highp", GLSL_PRECISION_HIGH),
              NC_NAME("mediump", GLSL_PRECISION_MEDIUM), NC_NAME("lowp", GLSL_PRECISION_LOW)),
};

const struct nc_enum_table nc_interpolation_names = {
   "an interpolation mode", "glsl_interp_mode",
   ENUM_NAMES(SAME(, INTERP_MODE_NONE), SAME(, INTERP_MODE_SMOOTH), SAME(, INTERP_MODE_FLAT),
              SAME(, INTERP_MODE_NOPERSPECTIVE), SAME(, INTERP_MODE_EXPLICIT)),
};

const struct nc_enum_table nc_declaration_names = {
   "a way of declaring", "nir_var_declaration_type",
   ENUM_NAMES(SAME(nir_var_declared_, normally), SAME(nir_var_declared_, implicitly),
              SAME(nir_var_, hidden)),
};

const struct nc_enum_table nc_address_mode_names = {
   "an addressing mode", "cl_sampler_addressing_mode",
   ENUM_NAMES(NC_NAME("none", SAMPLER_ADDRESSING_MODE_NONE),
              NC_NAME("clamp_to_edge", SAMPLER_ADDRESSING_MODE_CLAMP_TO_EDGE),
              NC_NAME("clamp", SAMPLER_ADDRESSING_MODE_CLAMP),
              NC_NAME("repeat", SAMPLER_ADDRESSING_MODE_REPEAT),
              NC_NAME("repeat_mirrored", SAMPLER_ADDRESSING_MODE_REPEAT_MIRRORED)),
};

const struct nc_enum_table nc_filter_names = {
   "a filter", "cl_sampler_filter_mode",
   ENUM_NAMES(NC_NAME("nearest", SAMPLER_FILTER_MODE_NEAREST),
              NC_NAME("linear", SAMPLER_FILTER_MODE_LINEAR)),
};

const struct nc_enum_table nc_derivative_group_names = {
   "a derivative group", "gl_derivative_group",
   ENUM_NAMES(SAME(DERIVATIVE_GROUP_, NONE), SAME(DERIVATIVE_GROUP_, QUADS),
              SAME(DERIVATIVE_GROUP_, LINEAR)),
};

const struct nc_enum_table nc_selection_control_names = {
   "a selection control", "nir_selection_control",
   ENUM_NAMES(SAME(nir_selection_control_, none), SAME(nir_selection_control_, flatten),
              SAME(nir_selection_control_, dont_flatten),
              SAME(nir_selection_control_, divergent_always_taken)),
};

const struct nc_enum_table nc_loop_control_names = {
   "a loop control", "nir_loop_control",
   ENUM_NAMES(SAME(nir_loop_control_, none), SAME(nir_loop_control_, unroll),
              SAME(nir_loop_control_, dont_unroll)),
};

#define TEX(name)      SAME(nir_texop_, name)
#define SOME_TEX(name) SOME(nir_texop_, name)
const struct nc_enum_table nc_tex_op_names = {
   "a texture operation", "nir_texop",
   ENUM_NAMES(TEX(tex), TEX(txb), TEX(txl), TEX(txd), TEX(txf), TEX(txf_ms), TEX(txf_ms_fb),
              TEX(txf_ms_mcs_intel), TEX(txs), TEX(lod), TEX(tg4), TEX(query_levels),
              TEX(texture_samples), TEX(samples_identical), TEX(tex_prefetch),
              TEX(fragment_fetch_amd), TEX(fragment_mask_fetch_amd), TEX(descriptor_amd),
              TEX(sampler_descriptor_amd), TEX(has_custom_border_color_agx),
              TEX(custom_border_color_agx), TEX(hdr_dim_nv), TEX(tex_type_nv),
              SOME_TEX(lod_bias), SOME_TEX(lod_bias_agx), SOME_TEX(image_min_lod_agx),
              SOME_TEX(sample_pos_nv), SOME_TEX(sample_weighted_qcom), SOME_TEX(box_filter_qcom),
              SOME_TEX(block_match_sad_qcom), SOME_TEX(block_match_ssd_qcom), SOME_TEX(resinfo_intel),
              SOME_TEX(sparse_residency_intel), SOME_TEX(sparse_residency_txf_intel)),
};

#define SRC(name)      SAME(nir_tex_src_, name)
#define SOME_SRC(name) SOME(nir_tex_src_, name)
const struct nc_enum_table nc_tex_src_names = {
   "a kind of texture source", "nir_tex_src_type",
   ENUM_NAMES(SRC(coord), SRC(projector), SRC(comparator), SRC(offset), SRC(bias), SRC(lod),
              SRC(min_lod), SRC(ms_index), SRC(ms_mcs_intel), SRC(ddx), SRC(ddy), SRC(texture_deref),
              SRC(sampler_deref), SRC(texture_offset), SRC(sampler_offset), SRC(texture_handle),
              SRC(sampler_handle), SRC(sampler_deref_intrinsic), SRC(texture_deref_intrinsic),
              SRC(plane), SRC(backend1), SRC(backend2),
              SOME_SRC(max_lod_kk), SOME_SRC(lod_bias_min_agx), SOME_SRC(texture_heap_offset),
              SOME_SRC(sampler_heap_offset), SOME_SRC(ref_coord), SOME_SRC(texture_2_deref),
              SOME_SRC(sampler_2_deref), SOME_SRC(texture_2_handle), SOME_SRC(sampler_2_handle),
              SOME_CHOICE("ref_sampler_handle", nir_tex_src_sampler_2_handle), SOME_SRC(block_size),
              SOME_SRC(box_size)),
};

/* Mesa 25.0's enum, in which a number from 4 up requires that size. */
#define SIZE(name, value) {name, "(gl_subgroup_size)" #value, value}
const struct nc_enum_table nc_subgroup_size_names = {
   "a subgroup size", "gl_subgroup_size",
   ENUM_NAMES(SIZE("varying", 0), SIZE("uniform", 1), SIZE("api_constant", 2), SIZE("full_subgroups", 3),
              SIZE("4", 4), SIZE("8", 8), SIZE("16", 16), SIZE("32", 32), SIZE("64", 64), SIZE("128", 128)),
};

#define PRIM(name) SAME(MESA_PRIM_, name)
const struct nc_enum_table nc_primitive_names = {
   "a primitive", "mesa_prim",
   ENUM_NAMES(PRIM(POINTS), PRIM(LINES), PRIM(LINE_LOOP), PRIM(LINE_STRIP), PRIM(TRIANGLES),
              PRIM(TRIANGLE_STRIP), PRIM(TRIANGLE_FAN), PRIM(QUADS), PRIM(QUAD_STRIP), PRIM(POLYGON),
              PRIM(LINES_ADJACENCY), PRIM(LINE_STRIP_ADJACENCY), PRIM(TRIANGLES_ADJACENCY),
              PRIM(TRIANGLE_STRIP_ADJACENCY), PRIM(PATCHES), PRIM(UNKNOWN)),
};

const struct nc_enum_table nc_tess_primitive_names = {
   "a tessellation primitive", "tess_primitive_mode",
   ENUM_NAMES(SAME(TESS_PRIMITIVE_, UNSPECIFIED), SAME(TESS_PRIMITIVE_, TRIANGLES),
              SAME(TESS_PRIMITIVE_, QUADS), SAME(TESS_PRIMITIVE_, ISOLINES)),
};

const struct nc_enum_table nc_tess_spacing_names = {
   "a spacing", "gl_tess_spacing",
   ENUM_NAMES(SAME(TESS_SPACING_, UNSPECIFIED), SAME(TESS_SPACING_, EQUAL),
              SAME(TESS_SPACING_, FRACTIONAL_ODD), SAME(TESS_SPACING_, FRACTIONAL_EVEN)),
};

#define LAYOUTS(prefix) SAME(prefix, NONE), SAME(prefix, ANY), SAME(prefix, GREATER), \
                        SAME(prefix, LESS), SAME(prefix, UNCHANGED)
const struct nc_enum_table nc_depth_layout_names = {
   "a depth layout", "gl_frag_depth_layout", ENUM_NAMES(LAYOUTS(FRAG_DEPTH_LAYOUT_)),
};

const struct nc_enum_table nc_stencil_layout_names = {
   "a stencil layout", "gl_frag_stencil_layout", ENUM_NAMES(LAYOUTS(FRAG_STENCIL_LAYOUT_)),
};

const struct nc_enum_table nc_stage_names = {
   "a shader stage", "mesa_shader_stage",
   ENUM_NAMES({"MESA_SHADER_NONE", "MESA_SHADER_NONE", (uint8_t)MESA_SHADER_NONE},
              SAME(, MESA_SHADER_VERTEX), SAME(, MESA_SHADER_TESS_CTRL), SAME(, MESA_SHADER_TESS_EVAL),
              SAME(, MESA_SHADER_GEOMETRY), SAME(, MESA_SHADER_FRAGMENT), SAME(, MESA_SHADER_TASK),
              SAME(, MESA_SHADER_MESH), SAME(, MESA_SHADER_COMPUTE), SAME(, MESA_SHADER_KERNEL)),
};

/* clang-format on */

static const char *
alu_op_name(unsigned op)
{
   return nir_op_infos[op].name;
}

const struct nc_enum_table nc_alu_op_names = {
   "an ALU opcode",       "nir_op", .count = nir_num_opcodes, .name_of = alu_op_name,
   .c_prefix = "nir_op_",
};

static const char *
format_name(unsigned format)
{
   const struct util_format_description *description = util_format_description(format);
   return description ? description->short_name : NULL;
}

const struct nc_enum_table nc_format_names = {
   "an image format",
   "pipe_format",
   .count = PIPE_FORMAT_COUNT,
   .name_of = format_name,
};

static const char *
system_value_name(unsigned value)
{
   const char *name = gl_system_value_name(value);
   return strcmp(name, "UNKNOWN") ? name : NULL;
}

/* Mesa has no name for the one entry. */
const struct nc_enum_table nc_system_value_names = {
   "a system value",
   "gl_system_value",
   .count = SYSTEM_VALUE_MAX,
   .name_of = system_value_name,
   .c_prefix = "",
   ENUM_NAMES(SAME(, SYSTEM_VALUE_WORKGROUP_INDEX)),
};
