/* SPDX-License-Identifier: MIT */

/* The intrinsics that ac_nir_lower_intrinsics_to_args() and radv_nir_lower_abi() replace. Queries
 * are off, and so is all the culling that state can turn off.
 */

#include "interp/drivers/amd/amd.h"

/* radv_nir_lower_abi() culls by clip distances from so many primitives on. */
#define CULLING_PRIMITIVES 16
/* V_028A6C_TRISTRIP. */
#define TRIANGLES 2

#define VALUE(name, value, index)                                                                  \
   static void name(struct nc_invocation *inv)                                                     \
   {                                                                                               \
      nc_amd_give_value(inv, value, index);                                                        \
   }
#define SETTING(name, setting) VALUE(name, NC_AMD_NUMBER, nc_amd_get(inv, setting))
#define RING(name, ring)                                                                           \
   static void name(struct nc_invocation *inv)                                                     \
   {                                                                                               \
      for (unsigned c = 0; c < inv->current->components; c++)                                      \
         nc_dest(inv)[c] = nc_amd_ring_word(ring, c);                                              \
   }

static uint32_t
count_in_workgroup(struct nc_invocation *inv, unsigned shift)
{
   return nc_amd_value(inv, NC_AMD_GS_TG_INFO, 0, 0).bits >> shift & 0x1ff;
}

bool
nc_amd_culls(struct nc_invocation *inv)
{
   const shader_info *info = &inv->machine->program->shader->info;
   return info->cull_distance_array_size ||
          (info->clip_distance_array_size && count_in_workgroup(inv, 22) >= CULLING_PRIMITIVES);
}

VALUE(zero, NC_AMD_NUMBER, 0)
VALUE(one, NC_AMD_NUMBER, fui(1))
VALUE(triangles, NC_AMD_NUMBER, TRIANGLES)
VALUE(any_culling, NC_AMD_NUMBER, nc_amd_culls(inv))
VALUE(input_vertices, NC_AMD_NUMBER, count_in_workgroup(inv, 12))
VALUE(input_primitives, NC_AMD_NUMBER, count_in_workgroup(inv, 22))
VALUE(vertex_offset, NC_AMD_GS_VTX_OFFSET, inv->current->base)
VALUE(merged_wave_info, NC_AMD_MERGED_WAVE_INFO, 0)
VALUE(gs_out_base, NC_AMD_NUMBER, NC_AMD_GS_OUT_BASE)
VALUE(rel_patch_id, NC_AMD_REL_PATCH_ID, 0)
VALUE(esgs_start, NC_AMD_RING_START, NC_AMD_RING_ES_OUTPUTS)
VALUE(gsvs_start, NC_AMD_RING_START, NC_AMD_RING_GSVS)
VALUE(factors_start, NC_AMD_RING_START, NC_AMD_RING_FACTORS)
VALUE(offchip_start, NC_AMD_RING_START, NC_AMD_RING_OFFCHIP)
VALUE(task_ring_entry, NC_AMD_TASK_RING_ENTRY, 0)
VALUE(streamout_config, NC_AMD_STREAMOUT_CONFIG, 0)
VALUE(streamout_write_index, NC_AMD_STREAMOUT_WRITE_INDEX, 0)
VALUE(streamout_offset, NC_AMD_STREAMOUT_OFFSET, inv->current->base)
VALUE(wave_id, NC_AMD_NUMBER, nc_amd_wave_id(inv))

SETTING(primitive_vertices, NC_AMD_PRIMITIVE_VERTICES)
SETTING(provoking_vertex, NC_AMD_PROVOKING_VERTEX)
SETTING(lshs_stride, NC_AMD_LSHS_VERTEX_STRIDE)
SETTING(esgs_stride, NC_AMD_ESGS_VERTEX_STRIDE)
SETTING(attrib_stride, NC_AMD_TCS_MEM_ATTRIB_STRIDE)
SETTING(patch_data_offset, NC_AMD_HS_OUT_PATCH_DATA_OFFSET)
SETTING(num_patches, NC_AMD_TCS_NUM_PATCHES)
SETTING(primitive_mode, NC_AMD_TCS_PRIMITIVE_MODE)
SETTING(levels_to_tes, NC_AMD_TCS_TESS_LEVELS_TO_TES)
SETTING(attribute_start, NC_AMD_ATTRIBUTE_START)
SETTING(ordered_id, NC_AMD_ORDERED_ID)

RING(factor_ring, NC_AMD_RING_FACTORS)
RING(offchip_ring, NC_AMD_RING_OFFCHIP)
RING(draw_ring, NC_AMD_RING_DRAWS)
RING(payload_ring, NC_AMD_RING_PAYLOADS)
RING(esgs_ring,
     nc_amd_stage(inv) == MESA_SHADER_GEOMETRY ? NC_AMD_RING_GS_INPUTS : NC_AMD_RING_ES_OUTPUTS)

static void
samples(struct nc_invocation *inv)
{
   const uint32_t fixed = nc_amd_get(inv, NC_AMD_SAMPLES);
   nc_amd_give_value(inv, NC_AMD_PS_STATE, 0);
   if (fixed && nc_dest(inv)->bits != fixed)
      nc_abandon_run(inv, "the pipeline is compiled for another number of samples");
}

static void
attribute_ring(struct nc_invocation *inv)
{
   for (unsigned c = 0; c < 4; c++)
      nc_dest(inv)[c] = nc_amd_ring_word(NC_AMD_RING_ATTRIBUTES, c);
   nc_give(inv, 1, nc_amd_get(inv, NC_AMD_ATTRIBUTE_STRIDE) << 16);
}

static void
gsvs_ring(struct nc_invocation *inv)
{
   for (unsigned c = 0; c < 4; c++)
      nc_give(inv, c,
              nc_amd_stream_word(inv->machine, nir_intrinsic_stream_id(inv->current->intr), c));
}

static void
streamout_buffer(struct nc_invocation *inv)
{
   for (unsigned c = 0; c < 4; c++)
      nc_dest(inv)[c] = nc_amd_streamout_word(inv->current->base, c);
}

/* Later loads would have to give the new values, which they do once they are lowered. */
static void
overwrite_arguments(struct nc_invocation *inv)
{
   const bool is_vertex = nc_amd_stage(inv) == MESA_SHADER_VERTEX;
   const uint32_t own[] = {
      nc_amd_value(inv, is_vertex ? NC_AMD_VERTEX_ID : NC_AMD_TESS_COORD, 0, 0).bits,
      nc_amd_value(inv, is_vertex ? NC_AMD_INSTANCE_ID : NC_AMD_TESS_COORD, 0, !is_vertex).bits,
   };
   for (unsigned i = 0; i < ARRAY_SIZE(own); i++) {
      if (!nc_src(inv, i)->undefined && nc_src(inv, i)->bits != own[i])
         nc_abandon_run(inv, "NGG culling has moved a vertex to another invocation");
   }
}

uint32_t
nc_amd_sample_position(unsigned samples, unsigned sample, unsigned axis)
{
   const struct nc_raster raster = {.samples = 1u << util_logbase2(CLAMP(samples, 1, 8))};
   return fui(nc_sample_position(&raster, sample, axis));
}

static void
sample_positions(struct nc_invocation *inv)
{
   /* The table for one count of samples runs on into the next. */
   const uint32_t entry = nc_src(inv, 1)->bits + MIN2(nc_src(inv, 0)->bits, 7);
   for (unsigned c = 0; c < 2; c++) {
      nc_give(inv, c, nc_amd_sample_position(entry, entry, c));
      nc_taint(&nc_dest(inv)[c], 32, nc_src(inv, 0));
   }
}

#define LOAD(suffix, function)                                                                     \
   {                                                                                               \
      .name = "load_" suffix, .run = (function)                                                    \
   }

static const struct nc_intrinsic intrinsics[] = {
   LOAD("barycentric_optimize_amd", zero),
   LOAD("clamp_vertex_color_amd", zero),
   LOAD("cull_any_enabled_amd", any_culling),
   LOAD("cull_back_face_enabled_amd", zero),
   LOAD("cull_ccw_amd", zero),
   LOAD("cull_front_face_enabled_amd", zero),
   LOAD("cull_small_triangle_precision_amd", one),
   LOAD("cull_small_triangles_enabled_amd", zero),
   LOAD("cull_triangle_viewport_xy_scale_and_offset_amd", one),
   LOAD("esgs_vertex_stride_amd", esgs_stride),
   LOAD("force_vrs_rates_amd", zero),
   LOAD("gs_vertex_offset_amd", vertex_offset),
   LOAD("gs_wave_id_amd", wave_id),
   LOAD("hs_out_patch_data_offset_amd", patch_data_offset),
   LOAD("initial_edgeflags_amd", zero),
   LOAD("lds_ngg_gs_out_vertex_base_amd", gs_out_base),
   LOAD("lshs_vertex_stride_amd", lshs_stride),
   LOAD("merged_wave_info_amd", merged_wave_info),
   LOAD("num_vertices_per_primitive_amd", primitive_vertices),
   LOAD("ordered_id_amd", ordered_id),
   LOAD("packed_passthrough_primitive_amd", vertex_offset),
   LOAD("pipeline_stat_query_enabled_amd", zero),
   LOAD("poly_line_smooth_enabled", zero),
   LOAD("prim_gen_query_enabled_amd", zero),
   LOAD("prim_xfb_query_enabled_amd", zero),
   LOAD("provoking_vtx_amd", zero),
   LOAD("provoking_vtx_in_prim_amd", provoking_vertex),
   LOAD("rasterization_primitive_amd", triangles),
   LOAD("rasterization_samples_amd", samples),
   LOAD("ring_attr_amd", attribute_ring),
   LOAD("ring_attr_offset_amd", attribute_start),
   LOAD("ring_es2gs_offset_amd", esgs_start),
   LOAD("ring_esgs_amd", esgs_ring),
   LOAD("ring_gs2vs_offset_amd", gsvs_start),
   LOAD("ring_gsvs_amd", gsvs_ring),
   LOAD("ring_task_draw_amd", draw_ring),
   LOAD("ring_task_payload_amd", payload_ring),
   LOAD("ring_tess_factors_amd", factor_ring),
   LOAD("ring_tess_factors_offset_amd", factors_start),
   LOAD("ring_tess_offchip_amd", offchip_ring),
   LOAD("ring_tess_offchip_offset_amd", offchip_start),
   LOAD("sample_positions_amd", sample_positions),
   LOAD("streamout_buffer_amd", streamout_buffer),
   LOAD("streamout_config_amd", streamout_config),
   LOAD("streamout_offset_amd", streamout_offset),
   LOAD("streamout_write_index_amd", streamout_write_index),
   LOAD("task_ring_entry_amd", task_ring_entry),
   LOAD("tcs_mem_attrib_stride", attrib_stride),
   LOAD("tcs_num_patches_amd", num_patches),
   LOAD("tcs_primitive_mode_amd", primitive_mode),
   LOAD("tcs_tess_levels_to_tes_amd", levels_to_tes),
   LOAD("tess_rel_patch_id_amd", rel_patch_id),
   LOAD("workgroup_num_input_primitives_amd", input_primitives),
   LOAD("workgroup_num_input_vertices_amd", input_vertices),
   {.name = "overwrite_vs_arguments_amd", .run = overwrite_arguments},
   {.name = "overwrite_tes_arguments_amd", .run = overwrite_arguments},
   {0},
};

const struct nc_dialect nc_amd_abi_dialect = {.intrinsics = intrinsics};
