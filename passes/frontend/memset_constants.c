/* SPDX-License-Identifier: MIT */

#include "passes/frontend/memset_constants.h"

#include "ir/shader.h"

/* The variable that `pointer` is a cast of, or NULL. */
static nir_variable *
variable_behind(nir_def *pointer)
{
   for (;;) {
      nir_instr *instr = nir_def_instr(nir_scalar_resolved(pointer, 0).def);
      if (instr->type != nir_instr_type_deref)
         return NULL;

      const nir_deref_instr *deref = nir_instr_as_deref(instr);
      if (deref->deref_type != nir_deref_type_cast)
         return deref->deref_type == nir_deref_type_var ? deref->var : NULL;
      pointer = deref->parent.ssa;
   }
}

/* The constant is an array of bytes without a name, which no variable of the source is. */
static bool
align_source(const nir_intrinsic_instr *copy)
{
   const nir_deref_instr *source = nir_src_as_deref(copy->src[1]);
   nir_variable *var = variable_behind(copy->src[1].ssa);
   if (!var || var->data.mode != nir_var_mem_constant || var->name ||
       !glsl_type_is_array(var->type) || glsl_get_array_element(var->type) != glsl_uint8_t_type() ||
       source->deref_type != nir_deref_type_cast ||
       source->cast.align_mul <= MAX2(var->data.alignment, 1))
      return false;

   var->data.alignment = source->cast.align_mul;
   return true;
}

bool
nc_align_memset_constants(nir_shader *shader)
{
   bool found = false;
   nc_foreach_instr(instr, shader) {
      if (instr->type == nir_instr_type_intrinsic &&
          nir_instr_as_intrinsic(instr)->intrinsic == nir_intrinsic_memcpy_deref)
         found |= align_source(nir_instr_as_intrinsic(instr));
   }
   return found;
}
