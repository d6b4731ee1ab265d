/* SPDX-License-Identifier: MIT */

#include "passes/targets/r600_follow.h"

#include "ir/shader.h"

/* One pass makes up for a fault of the hardware's by half a texel. Two rely on how the hardware
 * gets a level of detail from gradients, which is not by the interpreter's formula.
 */
static bool
suits_hardware(const struct nc_step *step)
{
   if (strcmp(step->id.pass, "r600_nir_lower_cube_to_2darray") != 0)
      return !strcmp(step->id.pass, "r600_nir_lower_int_tg4") ||
             !strcmp(step->id.pass, "r600_nir_lower_txl_txf_array_or_cube");

   nc_foreach_instr(instr, step->shader) {
      const nir_tex_instr *tex = instr->type == nir_instr_type_tex ? nir_instr_as_tex(instr) : NULL;
      if (tex && tex->array_is_lowered_cube &&
          (tex->op == nir_texop_txd || nir_tex_instr_has_implicit_derivative(tex)))
         return true;
   }
   return false;
}

void
nc_r600_follow(UNUSED const struct nc_target *target, struct nc_stage *stage,
               const struct nc_step *step)
{
   if (step->progress && !strcmp(step->id.pass, "r600_opt_indirect_fbo_loads"))
      stage->interface->quirks.ubo_base_is_slot = true;
   if (step->progress && suits_hardware(step))
      stage->interface->state_applied++;
}
