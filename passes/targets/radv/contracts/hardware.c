/* SPDX-License-Identifier: MIT */

#include "passes/targets/radv/contracts/contracts.h"

#include "ir/interface/amd.h"
#include "ir/instr.h"
#include "ir/shader.h"

#include "ac_nir.h"
#include "radv_shader.h"

/* The order in which RADV sets up the interpolators: what is per vertex, then what may be either,
 * and then what is per primitive.
 */
static unsigned
rank_of_input(const shader_info *info, unsigned slot)
{
   return slot == VARYING_SLOT_VIEWPORT            ? 64
          : slot == VARYING_SLOT_PRIMITIVE_ID      ? 65
          : info->per_primitive_inputs >> slot & 1 ? 66 + slot
                                                   : slot;
}

/* The interpreter finds an input by its location, and the hardware by its base. */
static void
check_input_bases(struct nc_pipeline *pipeline, const nir_shader *shader)
{
   nc_foreach_instr(instr, shader) {
      const nir_intrinsic_instr *intr = nc_as_intrinsic(instr);
      if (!intr || !nir_intrinsic_has_io_semantics(intr) ||
          !nir_is_input_load((nir_intrinsic_instr *)intr))
         continue;

      const unsigned slot = nir_intrinsic_io_semantics(intr).location;
      int wanted = 0;
      u_foreach_bit64(other, shader->info.inputs_read & ~VARYING_BIT_LAYER)
         wanted += rank_of_input(&shader->info, other) < rank_of_input(&shader->info, slot % 64);
      if (nir_intrinsic_base(intr) != wanted) {
         nc_break_contract(pipeline, "base", "the input %s has the base %d, but is attribute %d",
                           gl_varying_slot_name_for_stage(slot, MESA_SHADER_FRAGMENT),
                           nir_intrinsic_base(intr), wanted);
      }
   }
}

/* No output of the shader stands for the ID that a fragment shader reads. */
static void
check_primitive_id(struct nc_pipeline *pipeline, const nir_shader *shader,
                   const struct radv_vs_output_info *out)
{
   const unsigned param = out->vs_output_param_offset[VARYING_SLOT_PRIMITIVE_ID];
   bool is_exported = !out->export_prim_id && !out->export_prim_id_per_primitive;
   nc_foreach_instr(instr, shader) {
      const nir_intrinsic_instr *intr = nc_as_intrinsic(instr);
      const bool exports = nc_intrinsic_of(instr) == nir_intrinsic_export_amd &&
                           nir_intrinsic_target(intr) == NC_AMD_EXP_PARAM + param &&
                           (nir_intrinsic_enabled_channels(intr) & 1);
      const bool stores = nc_intrinsic_of(instr) == nir_intrinsic_store_buffer_amd &&
                          nir_intrinsic_memory_modes(intr) == nir_var_shader_out &&
                          nir_intrinsic_base(intr) == 16 * (int)param;
      is_exported |=
         (exports || stores) && !nir_scalar_is_undef(nir_scalar_resolved(intr->src[0].ssa, 0));
   }
   if (!is_exported)
      nc_break_contract(pipeline, "primitive-id", "the primitive's ID is not exported");
}

/* A wave tells the hardware which of its pixels are left with its last export. Before GFX10 it must
 * have one even if it discards none.
 */
static void
check_last_export(struct nc_pipeline *pipeline, const struct nc_stage *stage,
                  const struct radv_shader_info *info)
{
   const unsigned last = AC_EXP_FLAG_DONE | AC_EXP_FLAG_VALID_MASK;
   bool is_due = info->ps.can_discard || nc_amd_setting(stage->interface, NC_AMD_GFX_LEVEL) < 100;
   nc_foreach_instr(instr, stage->shader) {
      if (nc_intrinsic_of(instr) == nir_intrinsic_export_amd)
         is_due = (nir_intrinsic_flags(nc_as_intrinsic(instr)) & last) != last;
      else if (nc_intrinsic_of(instr) == nir_intrinsic_export_dual_src_blend_amd)
         return;
   }
   if (is_due)
      nc_break_contract(pipeline, "last-export", "no export is marked as the last");
}

/* The step that packs the stencil is not compared. */
static void
check_depth_exported(struct nc_pipeline *pipeline, const nir_shader *shader,
                     const struct radv_shader_info *info)
{
   bool is_due = info->ps.writes_z || info->ps.writes_stencil || info->ps.writes_sample_mask;
   nc_foreach_instr(instr, shader) {
      is_due &= nc_intrinsic_of(instr) != nir_intrinsic_export_amd ||
                nir_intrinsic_target(nc_as_intrinsic(instr)) != NC_AMD_EXP_MRTZ;
   }
   if (is_due)
      nc_break_contract(pipeline, "depth-export", "its depth, stencil or mask is not exported");
}

/* The source of an overwrite_*_arguments_amd that a later load will give, or -1. */
static int
overwritten_source(const nir_intrinsic_instr *load, mesa_shader_stage stage)
{
   const bool evaluates = stage == MESA_SHADER_TESS_EVAL;
   switch (load->intrinsic) {
   case nir_intrinsic_load_vertex_id_zero_base:
      return 0;
   case nir_intrinsic_load_instance_id:
      return 1;
   case nir_intrinsic_load_primitive_id:
      return evaluates ? 2 : -1;
   case nir_intrinsic_load_tess_rel_patch_id_amd:
      return 3;
   default:
      return -1;
   }
}

/* A vertex that culling has moved takes along the arguments that it still needs. The interpreter
 * gives a load the thread's own until they are lowered.
 */
static void
check_moved_arguments(struct nc_pipeline *pipeline, const nir_shader *shader)
{
   const nir_intrinsic_instr *overwrite = NULL;
   nc_foreach_instr(instr, shader) {
      const nir_intrinsic_instr *intr = nc_as_intrinsic(instr);
      const nir_intrinsic_op op = nc_intrinsic_of(instr);
      if (op == nir_intrinsic_overwrite_vs_arguments_amd ||
          op == nir_intrinsic_overwrite_tes_arguments_amd)
         overwrite = intr;
      if (!overwrite || !intr)
         continue;

      const int source = overwritten_source(intr, shader->info.stage);
      const unsigned needed = op == nir_intrinsic_load_tess_coord ? 0x3
                              : source >= 0                       ? BITFIELD_BIT(source)
                                                                  : 0;
      u_foreach_bit(i, needed) {
         if (!nir_def_is_unused((nir_def *)&intr->def) && nir_src_is_undef(overwrite->src[i]))
            nc_break_contract(pipeline, "moved-argument", "a vertex that moves loses its %s",
                              nir_intrinsic_infos[op].name);
      }
   }
}

/* On some chips the depth of a coarse pixel is off by a part of its slope. No run has that fault.
 */
static void
check_depth_corrected(struct nc_pipeline *pipeline, const nir_shader *shader)
{
   bool reads_depth = false, has_slope = false;
   nc_foreach_instr(instr, shader) {
      reads_depth |= nc_intrinsic_of(instr) == nir_intrinsic_load_frag_coord &&
                     (nir_def_components_read(&nc_as_intrinsic(instr)->def) & BITFIELD_BIT(2));
      has_slope |= nc_intrinsic_of(instr) == nir_intrinsic_ddx_fine;
   }
   if (reads_depth && !has_slope)
      nc_break_contract(pipeline, "depth", "the fragment's depth is read without its correction");
}

/* Each view is drawn to the layer of its number. */
static void
check_view_as_layer(struct nc_pipeline *pipeline, const nir_shader *shader)
{
   unsigned layers = 0, vertices = 0;
   nc_foreach_instr(instr, shader) {
      const nir_intrinsic_instr *intr = nc_as_intrinsic(instr);
      const nir_variable *var = nc_intrinsic_of(instr) == nir_intrinsic_store_deref
                                   ? nir_intrinsic_get_var(intr, 0)
                                   : NULL;
      const int slot = var && var->data.mode == nir_var_shader_out ? var->data.location : -1;
      if (slot >= 0 && slot < 64 && !(shader->info.outputs_written & BITFIELD64_BIT(slot)))
         nc_break_contract(pipeline, "outputs_written",
                           "outputs_written lacks a slot that is stored to");
      layers += slot == VARYING_SLOT_LAYER && nir_intrinsic_write_mask(intr) == 1 &&
                nc_intrinsic_of(nir_def_instr(intr->src[1].ssa)) == nir_intrinsic_load_view_index;
      if (shader->info.stage == MESA_SHADER_GEOMETRY)
         vertices += nc_intrinsic_of(instr) == nir_intrinsic_emit_vertex_with_counter;
      else
         vertices |= slot == VARYING_SLOT_POS;
   }
   if (layers < vertices)
      nc_break_contract(pipeline, "layer", "a vertex does not get its view as its layer");
}

uint32_t
nc_radv_stored_channels(const nir_shader *shader)
{
   uint32_t channels = 0;
   nc_foreach_instr(instr, shader) {
      if (nc_intrinsic_of(instr) != nir_intrinsic_store_output)
         continue;
      const nir_intrinsic_instr *store = nc_as_intrinsic(instr);
      const int index =
         mesa_frag_result_get_color_index(nir_intrinsic_io_semantics(store).location);
      if (index >= 0)
         channels |= nir_intrinsic_write_mask(store) << nir_intrinsic_component(store) << 4 * index;
   }
   return channels;
}

void
nc_radv_check_signed_zeros(struct nc_pipeline *pipeline, const nir_shader *shader,
                           unsigned ignoring)
{
   nc_foreach_instr(instr, shader) {
      if (nc_intrinsic_of(instr) != nir_intrinsic_store_output)
         continue;
      const nir_io_semantics semantics = nir_intrinsic_io_semantics(nc_as_intrinsic(instr));
      const int index = mesa_frag_result_get_color_index(semantics.location);
      if (index >= 0 && semantics.no_signed_zero && !(ignoring >> index & 1))
         nc_break_contract(pipeline, "signed-zero", "attachment %d keeps the sign of a zero",
                           index);
   }
}

/* Once a geometry shader says that it is done, what it has stored may be read. */
static void
check_release_before_done(struct nc_pipeline *pipeline, const nir_shader *shader)
{
   const nir_variable_mode wanted =
      nir_var_shader_out | nir_var_mem_ssbo | nir_var_mem_global | nir_var_image;
   nir_variable_mode released = 0;
   nir_foreach_instr(instr, nir_impl_last_block(nir_shader_get_entrypoint(shader))) {
      if (nc_intrinsic_of(instr) == nir_intrinsic_barrier &&
          (nir_intrinsic_memory_semantics(nc_as_intrinsic(instr)) & NIR_MEMORY_RELEASE))
         released = nir_intrinsic_memory_modes(nc_as_intrinsic(instr));
   }
   if (wanted & ~released)
      nc_break_contract(pipeline, "release", "it is done before it has released all its stores");
}

/* The command processor and the tessellator do not read through the shaders' cache. The two rings
 * that a geometry shader is between have descriptors that interleave the threads.
 */
static const struct {
   nir_intrinsic_op ring;
   enum gl_access_qualifier of_stores;
} rings[] = {
   {nir_intrinsic_load_ring_esgs_amd, ACCESS_IS_SWIZZLED_AMD},
   {nir_intrinsic_load_ring_gsvs_amd, ACCESS_IS_SWIZZLED_AMD},
   {nir_intrinsic_load_ring_task_draw_amd, ACCESS_CP_GE_COHERENT_AMD},
   {nir_intrinsic_load_ring_task_payload_amd, 0},
   {nir_intrinsic_load_ring_tess_factors_amd, ACCESS_CP_GE_COHERENT_AMD},
   {nir_intrinsic_load_ring_tess_offchip_amd, 0},
};

/* The interpreter goes by the offsets alone. Only GFX12 needs a flag for its other readers. */
static void
check_ring_accesses(struct nc_pipeline *pipeline, const struct nc_stage *stage)
{
   const unsigned gfx_level = nc_amd_setting(stage->interface, NC_AMD_GFX_LEVEL);
   const unsigned needless = gfx_level < 120 ? ACCESS_CP_GE_COHERENT_AMD : 0;
   nc_foreach_instr(instr, stage->shader) {
      const bool stores = nc_intrinsic_of(instr) == nir_intrinsic_store_buffer_amd;
      if (!stores && nc_intrinsic_of(instr) != nir_intrinsic_load_buffer_amd)
         continue;

      const nir_intrinsic_instr *intr = nc_as_intrinsic(instr);
      const nir_src index = intr->src[stores + 3];
      for (unsigned i = 0; i < ARRAY_SIZE(rings); i++) {
         if (nc_intrinsic_of(nir_def_instr(intr->src[stores].ssa)) != rings[i].ring)
            continue;
         if (!nir_src_is_const(index) || nir_src_as_uint(index))
            nc_break_contract(pipeline, "ring-index", "an access to a ring has an index");
         if (stores && (rings[i].of_stores & ~needless & ~nir_intrinsic_access(intr)))
            nc_break_contract(pipeline, "ring-access", "a store lacks a flag that its ring needs");
      }
   }
}

/* One invocation launches the mesh shaders, which then read what all have stored. */
static void
check_release_before_launch(struct nc_pipeline *pipeline, const nir_shader *shader)
{
   const nir_variable_mode wanted =
      nir_var_mem_task_payload | nir_var_shader_out | nir_var_mem_ssbo | nir_var_mem_global;
   bool is_released = false;
   nc_foreach_instr(instr, shader) {
      const nir_intrinsic_instr *intr = nc_as_intrinsic(instr);
      if (nc_intrinsic_of(instr) == nir_intrinsic_store_buffer_amd) {
         is_released &= nir_intrinsic_memory_modes(intr) != nir_var_mem_task_payload;
         if (!is_released && nc_intrinsic_of(nir_def_instr(intr->src[1].ssa)) ==
                                nir_intrinsic_load_ring_task_draw_amd)
            nc_break_contract(pipeline, "release", "it launches before it has released its stores");
      } else if (nc_intrinsic_of(instr) == nir_intrinsic_barrier) {
         is_released |= nir_intrinsic_execution_scope(intr) >= SCOPE_WORKGROUP &&
                        (nir_intrinsic_memory_semantics(intr) & NIR_MEMORY_RELEASE) &&
                        !(wanted & ~nir_intrinsic_memory_modes(intr));
      }
   }
}

void
nc_radv_check_step(struct nc_pipeline *pipeline, const struct nc_step *step,
                   const struct radv_graphics_state_key *state,
                   const struct radv_shader_stage *stage)
{
   const char *pass = step->id.pass;
   nc_radv_check_lowered(pipeline, step, state);
   if (stage && step->progress &&
       (nc_starts_with(pass, "ac_nir_") || nc_starts_with(pass, "radv_")))
      nc_radv_check_selectable(pipeline, step->shader, stage);
   if (strstr(pass, "puts_to_mem") || !strcmp(pass, "ac_nir_lower_legacy_gs"))
      check_ring_accesses(pipeline, nc_pipeline_stage(pipeline, step->shader));

   if (!strcmp(pass, "ac_nir_lower_ngg_nogs"))
      check_moved_arguments(pipeline, step->shader);
   if (stage && !strcmp(pass, "ac_nir_lower_ps_late") && !stage->info.ps.exports_mrtz_via_epilog)
      check_depth_exported(pipeline, step->shader, &stage->info);

   if (!strcmp(pass, "radv_recompute_fs_input_bases"))
      check_input_bases(pipeline, step->shader);
   else if (!strcmp(pass, "ac_nir_flag_smem_for_loads"))
      nc_radv_check_scalar_loads(pipeline, step->shader);
   else if (!strcmp(pass, "ac_nir_lower_mem_access_bit_sizes"))
      nc_radv_check_access_sizes(pipeline, nc_pipeline_stage(pipeline, step->shader));
   else if (!strcmp(pass, "radv_nir_export_multiview"))
      check_view_as_layer(pipeline, step->shader);
   else if (state && state->adjust_frag_coord_z && !strcmp(pass, "radv_nir_lower_fs_intrinsics"))
      check_depth_corrected(pipeline, step->shader);
   else if (!strcmp(pass, "ac_nir_lower_task_outputs_to_mem"))
      check_release_before_launch(pipeline, step->shader);
   else if (!strcmp(pass, "ac_nir_lower_legacy_gs"))
      check_release_before_done(pipeline, step->shader);
   else if (stage &&
            (!strcmp(pass, "ac_nir_lower_legacy_vs") || !strcmp(pass, "ac_nir_lower_ngg_nogs")))
      check_primitive_id(pipeline, step->shader, &stage->info.outinfo);
   else if (stage && !strcmp(pass, "ac_nir_lower_ps_late") && !stage->info.ps.has_epilog)
      check_last_export(pipeline, nc_pipeline_stage(pipeline, step->shader), &stage->info);
}
