/* SPDX-License-Identifier: MIT */

#include "passes/targets/radv/contracts.h"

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

/* The scalar cache does not see what vector stores have written. */
static void
check_scalar_loads(struct nc_pipeline *pipeline, const nir_shader *shader)
{
   nc_foreach_instr(instr, shader) {
      if (nc_intrinsic_of(instr) != nir_intrinsic_load_ssbo &&
          nc_intrinsic_of(instr) != nir_intrinsic_load_global)
         continue;

      const enum gl_access_qualifier access = nir_intrinsic_access(nc_as_intrinsic(instr));
      if ((access & ACCESS_SMEM_AMD) &&
          ((access & ACCESS_VOLATILE) || !(access & (ACCESS_CAN_REORDER | ACCESS_NON_WRITEABLE))))
         nc_break_contract(pipeline, "scalar-load", "a load of memory that may change is scalar");
   }
}

void
nc_radv_check_step(struct nc_pipeline *pipeline, const struct nc_step *step,
                   const struct radv_shader_stage *stage)
{
   const char *pass = step->id.pass;
   if (!strcmp(pass, "radv_recompute_fs_input_bases"))
      check_input_bases(pipeline, step->shader);
   else if (!strcmp(pass, "ac_nir_flag_smem_for_loads"))
      check_scalar_loads(pipeline, step->shader);
   else if (stage &&
            (!strcmp(pass, "ac_nir_lower_legacy_vs") || !strcmp(pass, "ac_nir_lower_ngg_nogs")))
      check_primitive_id(pipeline, step->shader, &stage->info.outinfo);
   else if (stage && !strcmp(pass, "ac_nir_lower_ps_late") && !stage->info.ps.has_epilog)
      check_last_export(pipeline, nc_pipeline_stage(pipeline, step->shader), &stage->info);
}
