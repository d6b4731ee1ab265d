/* SPDX-License-Identifier: MIT */

/* A pass that is not Mesa's, for --load. */

#include "nir_builder.h"

static bool
lower(nir_builder *b, nir_alu_instr *alu, UNUSED void *data)
{
   if (alu->op != nir_op_imul || alu->def.num_components != 1)
      return false;
   const nir_scalar factor = nir_scalar_chase_alu_src(nir_get_scalar(&alu->def, 0), 1);
   if (!nir_scalar_is_const(factor) || nir_scalar_as_uint(factor) != 2)
      return false;

   b->cursor = nir_before_instr(&alu->instr);
   nir_def *x = nir_ssa_for_alu_src(b, alu, 0);
   nir_def_replace(&alu->def, nir_iadd(b, x, x));
   return true;
}

bool
double_by_adding(nir_shader *shader)
{
   return nir_shader_alu_pass(shader, lower, nir_metadata_control_flow, NULL);
}
