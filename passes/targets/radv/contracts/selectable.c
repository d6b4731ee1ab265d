/* SPDX-License-Identifier: MIT */

/* What one of AMD's passes may bring in only for some chips, or only if the shader has an argument
 * for it. The interpreter would run it anyway, and a later step would fail.
 */

#include "passes/targets/radv/contracts/contracts.h"

#include "ir/instr.h"
#include "ir/interface/amd.h"
#include "ir/shader.h"

#include "radv_shader.h"

/* The argument that the intrinsic will be lowered to, or NULL. */
static const struct ac_arg *
argument_for(nir_intrinsic_op op, const struct radv_shader_stage *stage)
{
   const struct radv_shader_args *args = &stage->args;
   switch (op) {
   case nir_intrinsic_load_pipeline_stat_query_enabled_amd:
   case nir_intrinsic_load_prim_gen_query_enabled_amd:
   case nir_intrinsic_load_prim_xfb_query_enabled_amd:
      return stage->stage == MESA_SHADER_TASK ? &args->task_state : &args->ngg_state;
   case nir_intrinsic_load_ring_attr_offset_amd:
      return &args->ac.gs_attr_offset;
   case nir_intrinsic_load_ring_es2gs_offset_amd:
      return &args->ac.es2gs_offset;
   case nir_intrinsic_load_ring_gs2vs_offset_amd:
      return &args->ac.gs2vs_offset;
   case nir_intrinsic_load_streamout_buffer_amd:
      return &args->streamout_buffers;
   case nir_intrinsic_load_streamout_config_amd:
      return &args->ac.streamout_config;
   case nir_intrinsic_load_xfb_state_address_gfx12_amd:
      return &args->streamout_state;
   default:
      return NULL;
   }
}

static bool
has_argument(const nir_intrinsic_instr *intr, const struct radv_shader_stage *stage)
{
   const bool is_scalar = intr->intrinsic == nir_intrinsic_load_scalar_arg_amd;
   if (!is_scalar && intr->intrinsic != nir_intrinsic_load_vector_arg_amd) {
      const struct ac_arg *arg = argument_for(intr->intrinsic, stage);
      return !arg || arg->used;
   }

   const struct ac_shader_args *ac = &stage->args.ac;
   const unsigned index = nir_intrinsic_base(intr);
   return index < ac->arg_count && (ac->args[index].file == AC_ARG_SGPR) == is_scalar &&
          intr->def.num_components <= ac->args[index].size;
}

static bool
chip_has(const nir_intrinsic_instr *intr, mesa_shader_stage stage, unsigned gfx_level)
{
   switch (intr->intrinsic) {
   case nir_intrinsic_load_ttmp_register_amd:
   case nir_intrinsic_ordered_add_loop_gfx12_amd:
      return gfx_level >= 120;
   case nir_intrinsic_export_dual_src_blend_amd:
   case nir_intrinsic_export_row_amd:
   case nir_intrinsic_load_ring_attr_amd:
      return gfx_level >= 110;
   case nir_intrinsic_load_ring_esgs_amd:
      return gfx_level < 90;
   case nir_intrinsic_load_esgs_vertex_stride_amd:
      return gfx_level >= 90;
   case nir_intrinsic_load_shared:
      return gfx_level >= 90 || stage != MESA_SHADER_GEOMETRY;
   case nir_intrinsic_global_atomic_amd:
   case nir_intrinsic_global_atomic_swap_amd:
   case nir_intrinsic_load_global_amd:
   case nir_intrinsic_store_global_amd:
      return intr->src[nir_intrinsic_infos[intr->intrinsic].num_srcs - 1].ssa->bit_size == 32;
   case nir_intrinsic_elect:
      return intr->def.bit_size == 1;
   case nir_intrinsic_shuffle_xor:
      return false;
   default:
      return true;
   }
}

void
nc_radv_check_selectable(struct nc_pipeline *pipeline, const nir_shader *shader,
                         const struct radv_shader_stage *stage)
{
   const unsigned gfx_level =
      nc_amd_setting(nc_pipeline_stage(pipeline, shader)->interface, NC_AMD_GFX_LEVEL);
   /* Until GFX9, only a ring leads to a geometry shader. */
   const bool lacks_lds = gfx_level < 90 && stage->info.next_stage == MESA_SHADER_GEOMETRY;
   nc_foreach_instr(instr, shader) {
      const nir_intrinsic_instr *intr = nc_as_intrinsic(instr);
      if (!intr)
         continue;

      const char *name = nir_intrinsic_infos[intr->intrinsic].name;
      if (!has_argument(intr, stage))
         nc_break_contract(pipeline, "argument", "the shader has no argument for a %s", name);
      if (!chip_has(intr, stage->stage, gfx_level) ||
          (lacks_lds && intr->intrinsic == nir_intrinsic_store_shared))
         nc_break_contract(pipeline, "instruction", "ACO has no such %s on this chip", name);
   }
}
