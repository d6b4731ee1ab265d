/* SPDX-License-Identifier: MIT */

#include "validate/claims/info_flags.h"

/* Each says whether the flag is set, and whether an instruction needs it. */
struct flag {
   const char *name;
   bool (*is_set)(const shader_info *info);
   void (*copy)(shader_info *to, const shader_info *from);
   bool (*is_needed)(const nir_instr *instr);
};

#define IS_SET(member)                                                                             \
   static bool has_##member(const shader_info *info)                                               \
   {                                                                                               \
      return info->member;                                                                         \
   }                                                                                               \
   static void copy_##member(shader_info *to, const shader_info *from)                             \
   {                                                                                               \
      to->member = from->member;                                                                   \
   }

IS_SET(writes_memory)
IS_SET(uses_control_barrier)
IS_SET(uses_memory_barrier)
IS_SET(uses_wide_subgroup_intrinsics)
IS_SET(uses_resource_info_query)
IS_SET(uses_texture_gather)

/* In another stage the bytes mean something else, and the flag is not missed. */
#define IS_SET_IN(STAGE, name, member)                                                             \
   static bool has_##name(const shader_info *info)                                                 \
   {                                                                                               \
      return info->stage != MESA_SHADER_##STAGE || info->member;                                   \
   }                                                                                               \
   static void copy_##name(shader_info *to, const shader_info *from)                               \
   {                                                                                               \
      if (from->stage == MESA_SHADER_##STAGE)                                                      \
         to->member = from->member;                                                                \
   }

#define HELPERS(kind)                                                                              \
   NC_IF_MESA_HAS(needs_coarse_quad_helper_invocations, fs.needs_##kind##_quad_helper_invocations, \
                  fs.needs_quad_helper_invocations)
#define NAME_OF(...) NAME_OF_(__VA_ARGS__)
#define NAME_OF_(member) #member

IS_SET_IN(FRAGMENT, discard, fs.uses_discard)
IS_SET_IN(FRAGMENT, sample_qualifier, fs.uses_sample_qualifier)
IS_SET_IN(FRAGMENT, dual_source, fs.color_is_dual_source)
IS_SET_IN(FRAGMENT, fbfetch, fs.uses_fbfetch_output)
IS_SET_IN(FRAGMENT, coarse_helpers, HELPERS(coarse))
IS_SET_IN(FRAGMENT, full_helpers, HELPERS(full))
IS_SET_IN(GEOMETRY, end_primitive, gs.uses_end_primitive)

static bool
needs_writes_memory(const nir_instr *instr)
{
   switch (nc_intrinsic_of(instr)) {
   case nir_intrinsic_store_deref:
   case nir_intrinsic_deref_atomic:
   case nir_intrinsic_deref_atomic_swap:
      return nir_deref_mode_is_in_set(nir_src_as_deref(nc_as_intrinsic(instr)->src[0]),
                                      nir_var_mem_ssbo | nir_var_mem_global);
   case nir_intrinsic_store_global:
   case nir_intrinsic_global_atomic:
   case nir_intrinsic_global_atomic_swap:
   case nir_intrinsic_store_ssbo:
   case nir_intrinsic_ssbo_atomic:
   case nir_intrinsic_ssbo_atomic_swap:
   case nir_intrinsic_image_store:
   case nir_intrinsic_image_atomic:
   case nir_intrinsic_image_atomic_swap:
   case nir_intrinsic_image_deref_store:
   case nir_intrinsic_image_deref_atomic:
   case nir_intrinsic_image_deref_atomic_swap:
   case nir_intrinsic_bindless_image_store:
   case nir_intrinsic_bindless_image_atomic:
   case nir_intrinsic_bindless_image_atomic_swap:
      return true;
   default:
      return false;
   }
}

static bool
needs_uses_control_barrier(const nir_instr *instr)
{
   return nc_intrinsic_of(instr) == nir_intrinsic_barrier &&
          nir_intrinsic_execution_scope(nc_as_intrinsic(instr)) != SCOPE_NONE;
}

static bool
needs_uses_memory_barrier(const nir_instr *instr)
{
   return nc_intrinsic_of(instr) == nir_intrinsic_barrier &&
          nir_intrinsic_memory_scope(nc_as_intrinsic(instr)) != SCOPE_NONE;
}

static bool
needs_uses_wide_subgroup_intrinsics(const nir_instr *instr)
{
   switch (nc_intrinsic_of(instr)) {
   case nir_intrinsic_vote_any:
   case nir_intrinsic_vote_all:
   case nir_intrinsic_vote_ieq:
   case nir_intrinsic_vote_feq:
   case nir_intrinsic_ballot:
   case nir_intrinsic_elect:
   case nir_intrinsic_read_invocation:
   case nir_intrinsic_read_first_invocation:
   case nir_intrinsic_shuffle:
   case nir_intrinsic_shuffle_xor:
   case nir_intrinsic_shuffle_up:
   case nir_intrinsic_shuffle_down:
   case nir_intrinsic_reduce:
   case nir_intrinsic_inclusive_scan:
   case nir_intrinsic_exclusive_scan:
      return true;
   default:
      return false;
   }
}

static bool
needs_uses_resource_info_query(const nir_instr *instr)
{
   if (instr->type == nir_instr_type_tex)
      return nir_instr_as_tex(instr)->op == nir_texop_txs;
   const nir_intrinsic_op op = nc_intrinsic_of(instr);
   return op == nir_intrinsic_image_size || op == nir_intrinsic_image_deref_size ||
          op == nir_intrinsic_bindless_image_size ||
          (op == nir_intrinsic_get_ssbo_size && !NC_LACKS_BUFFER_RESOURCE_INFO);
}

static bool
needs_uses_texture_gather(const nir_instr *instr)
{
   return instr->type == nir_instr_type_tex && nir_instr_as_tex(instr)->op == nir_texop_tg4;
}

static bool
needs_discard(const nir_instr *instr)
{
   const nir_intrinsic_op op = nc_intrinsic_of(instr);
   return op == nir_intrinsic_demote || op == nir_intrinsic_demote_if ||
          op == nir_intrinsic_terminate || op == nir_intrinsic_terminate_if;
}

/* The variable of this mode that the instruction, an `op`, goes through; or NULL. */
static const nir_variable *
variable_of(const nir_instr *instr, nir_intrinsic_op op, nir_variable_mode mode)
{
   const nir_variable *var =
      nc_intrinsic_of(instr) == op ? nir_intrinsic_get_var(nc_as_intrinsic(instr), 0) : NULL;
   return var && var->data.mode == mode && var->data.location >= 0 ? var : NULL;
}

static bool
needs_sample_qualifier(const nir_instr *instr)
{
   const nir_variable *var = variable_of(instr, nir_intrinsic_load_deref, nir_var_shader_in);
   return var ? var->data.sample : nc_intrinsic_of(instr) == nir_intrinsic_load_barycentric_sample;
}

static bool
needs_dual_source(const nir_instr *instr)
{
   const nir_variable *var = variable_of(instr, nir_intrinsic_store_deref, nir_var_shader_out);
   return var ? var->data.index == 1
              : nc_intrinsic_of(instr) == nir_intrinsic_store_output &&
                   nir_intrinsic_io_semantics(nc_as_intrinsic(instr)).dual_source_blend_index;
}

static bool
needs_fbfetch(const nir_instr *instr)
{
   const nir_variable *var = variable_of(instr, nir_intrinsic_load_deref, nir_var_shader_out);
   return var ? var->data.fb_fetch_output
              : nc_intrinsic_of(instr) == nir_intrinsic_load_output &&
                   nir_intrinsic_io_semantics(nc_as_intrinsic(instr)).fb_fetch_output;
}

static bool
needs_full_helpers(const nir_instr *instr)
{
   const nir_intrinsic_op op = nc_intrinsic_of(instr);
   return op == nir_intrinsic_ddx_fine || op == nir_intrinsic_ddy_fine ||
          op == nir_intrinsic_quad_broadcast || op == nir_intrinsic_quad_swap_horizontal ||
          op == nir_intrinsic_quad_swap_vertical || op == nir_intrinsic_quad_swap_diagonal;
}

static bool
needs_coarse_helpers(const nir_instr *instr)
{
   if (instr->type == nir_instr_type_tex)
      return nir_tex_instr_has_implicit_derivative(nir_instr_as_tex(instr));
   const nir_intrinsic_op op = nc_intrinsic_of(instr);
   return op == nir_intrinsic_ddx || op == nir_intrinsic_ddy || op == nir_intrinsic_ddx_coarse ||
          op == nir_intrinsic_ddy_coarse || needs_full_helpers(instr);
}

static bool
needs_end_primitive(const nir_instr *instr)
{
   return nc_intrinsic_of(instr) == nir_intrinsic_end_primitive ||
          nc_intrinsic_of(instr) == nir_intrinsic_end_primitive_with_counter;
}

#define TESTS(name) has_##name, copy_##name, needs_##name
#define FLAG(member)                                                                               \
   {                                                                                               \
#member, TESTS(member)                                                                       \
   }
static const struct flag flags[] = {
   FLAG(writes_memory),
   FLAG(uses_control_barrier),
   FLAG(uses_memory_barrier),
   FLAG(uses_wide_subgroup_intrinsics),
   FLAG(uses_resource_info_query),
   FLAG(uses_texture_gather),
   {"fs.uses_discard", TESTS(discard)},
   {"fs.uses_sample_qualifier", TESTS(sample_qualifier)},
   {"fs.color_is_dual_source", TESTS(dual_source)},
   {"fs.uses_fbfetch_output", TESTS(fbfetch)},
   {NAME_OF(HELPERS(coarse)), TESTS(coarse_helpers)},
   {NAME_OF(HELPERS(full)), TESTS(full_helpers)},
   {"gs.uses_end_primitive", TESTS(end_primitive)},
};

static gl_system_value
barycentric(const nir_instr *instr, gl_system_value perspective, gl_system_value linear)
{
   const enum glsl_interp_mode mode = nir_intrinsic_interp_mode(nc_as_intrinsic(instr));
   return mode == INTERP_MODE_NOPERSPECTIVE                        ? linear
          : mode == INTERP_MODE_NONE || mode == INTERP_MODE_SMOOTH ? perspective
                                                                   : SYSTEM_VALUE_MAX;
}

gl_system_value
nc_system_value_of(const nir_instr *instr)
{
   switch (nc_intrinsic_of(instr)) {
   case nir_intrinsic_load_local_invocation_id:
   case nir_intrinsic_load_local_invocation_index:
   case nir_intrinsic_load_global_invocation_id:
   case nir_intrinsic_load_base_global_invocation_id:
   case nir_intrinsic_load_workgroup_id:
   case nir_intrinsic_load_num_workgroups:
   case nir_intrinsic_load_workgroup_size:
   case nir_intrinsic_load_work_dim:
   case nir_intrinsic_load_subgroup_size:
   case nir_intrinsic_load_subgroup_invocation:
   case nir_intrinsic_load_subgroup_id:
   case nir_intrinsic_load_num_subgroups:
   case nir_intrinsic_load_vertex_id:
   case nir_intrinsic_load_vertex_id_zero_base:
   case nir_intrinsic_load_instance_id:
   case nir_intrinsic_load_base_vertex:
   case nir_intrinsic_load_first_vertex:
   case nir_intrinsic_load_base_instance:
   case nir_intrinsic_load_is_indexed_draw:
   case nir_intrinsic_load_draw_id:
   case nir_intrinsic_load_view_index:
   case nir_intrinsic_load_invocation_id:
   case nir_intrinsic_load_primitive_id:
   case nir_intrinsic_load_patch_vertices_in:
   case nir_intrinsic_load_tess_coord:
   case nir_intrinsic_load_tess_level_outer:
   case nir_intrinsic_load_tess_level_inner:
   case nir_intrinsic_load_frag_coord:
   case nir_intrinsic_load_point_coord:
   case nir_intrinsic_load_front_face:
   case nir_intrinsic_load_sample_id:
   case nir_intrinsic_load_sample_pos:
   case nir_intrinsic_load_sample_mask_in:
   case nir_intrinsic_load_helper_invocation:
      return nir_system_value_from_intrinsic(nc_intrinsic_of(instr));
   case nir_intrinsic_load_barycentric_pixel:
      return barycentric(instr, SYSTEM_VALUE_BARYCENTRIC_PERSP_PIXEL,
                         SYSTEM_VALUE_BARYCENTRIC_LINEAR_PIXEL);
   case nir_intrinsic_load_barycentric_centroid:
      return barycentric(instr, SYSTEM_VALUE_BARYCENTRIC_PERSP_CENTROID,
                         SYSTEM_VALUE_BARYCENTRIC_LINEAR_CENTROID);
   case nir_intrinsic_load_barycentric_sample:
      return barycentric(instr, SYSTEM_VALUE_BARYCENTRIC_PERSP_SAMPLE,
                         SYSTEM_VALUE_BARYCENTRIC_LINEAR_SAMPLE);
   default:
      return SYSTEM_VALUE_MAX;
   }
}

unsigned
nc_emitted_stream(const nir_instr *instr)
{
   return nc_intrinsic_of(instr) == nir_intrinsic_emit_vertex ||
                nc_intrinsic_of(instr) == nir_intrinsic_emit_vertex_with_counter
             ? BITFIELD_BIT(nir_intrinsic_stream_id(nc_as_intrinsic(instr)))
             : 0;
}

const char *
nc_missing_flag(const shader_info *info, const shader_info *only, const nir_instr *instr)
{
   if (instr->type != nir_instr_type_intrinsic && instr->type != nir_instr_type_tex)
      return NULL;

   for (unsigned i = 0; i < ARRAY_SIZE(flags); i++) {
      if (!flags[i].is_set(info) && (!only || flags[i].is_set(only)) && flags[i].is_needed(instr))
         return flags[i].name;
   }
   if (info->stage == MESA_SHADER_GEOMETRY &&
       (nc_emitted_stream(instr) & ~info->gs.active_stream_mask) &&
       (!only || (nc_emitted_stream(instr) & only->gs.active_stream_mask)))
      return "gs.active_stream_mask";

   const gl_system_value value = nc_system_value_of(instr);
   return value != SYSTEM_VALUE_MAX && !BITSET_TEST(info->system_values_read, value) &&
                (!only || BITSET_TEST(only->system_values_read, value))
             ? "system_values_read"
             : NULL;
}

bool
nc_clears_a_flag(const nir_shader *before, const nir_shader *after)
{
   bool clears = false;
   for (unsigned i = 0; i < ARRAY_SIZE(flags); i++)
      clears |= flags[i].is_set(&before->info) && !flags[i].is_set(&after->info);
   for (unsigned i = 0; i < ARRAY_SIZE(before->info.system_values_read); i++)
      clears |= before->info.system_values_read[i] & ~after->info.system_values_read[i];
   return clears || (before->info.stage == MESA_SHADER_GEOMETRY &&
                     (before->info.gs.active_stream_mask & ~after->info.gs.active_stream_mask));
}

void
nc_copy_flags(shader_info *to, const shader_info *from)
{
   for (unsigned i = 0; i < ARRAY_SIZE(flags); i++)
      flags[i].copy(to, from);
   BITSET_COPY(to->system_values_read, from->system_values_read);
   if (from->stage == MESA_SHADER_GEOMETRY)
      to->gs.active_stream_mask = from->gs.active_stream_mask;
}
