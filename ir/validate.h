/* SPDX-License-Identifier: MIT */

/* Mesa's validator, with its error as a value. */
#pragma once

#include "ir/compat/compat.h"

struct nc_validation_error {
   const char *condition;  /* what nir_validate asked for, without file and line */
   const char *where;      /* "nir_validate.c:123" */
   const nir_instr *instr; /* the first one that the error is about, or NULL */
   unsigned count;         /* errors in all */
   bool stale_metadata;    /* the IR is sound, but metadata marked valid is not */
};

/* nir_validate_shader(), quiet and not fatal. Returns NULL if the shader is valid; otherwise its
 * metadata is dropped.
 */
struct nc_validation_error *nc_validate(void *mem_ctx, nir_shader *shader);

/* The same, and quicker, given a survey of the shader as it is now. That may be NULL. */
struct nc_survey;
struct nc_validation_error *nc_validate_surveyed(void *mem_ctx, nir_shader *shader,
                                                 const struct nc_survey *survey);

/* What nir_validate lets pass although all that reads it then goes astray; or NULL. A survey asks
 * this of ALU instructions and intrinsics, before they have been validated.
 */
static inline const char *
nc_broken_rule(const nir_instr *instr)
{
   /* A vec4 with eight components. */
   if (instr->type == nir_instr_type_alu) {
      const nir_alu_instr *alu = nir_instr_as_alu(instr);
      const unsigned size = nir_op_infos[alu->op].output_size;
      return size && size != alu->def.num_components ? "num_components == output_size" : NULL;
   }
   /* "We always have to replace the source with a deref, not a bare uint" (nir_opt_memcpy.c). */
   if (instr->type == nir_instr_type_intrinsic &&
       nir_instr_as_intrinsic(instr)->intrinsic == nir_intrinsic_memcpy_deref) {
      const nir_src *src = nir_instr_as_intrinsic(instr)->src;
      if (!(src[0].ssa && nir_src_as_deref(src[0]) && src[1].ssa && nir_src_as_deref(src[1])))
         return "pointers are derefs";
   }
   return NULL;
}
