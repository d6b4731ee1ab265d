/* SPDX-License-Identifier: MIT */

/* Questions about an instruction of any type. */
#pragma once

#include "ir/compat/compat.h"

/* NULL if it is no intrinsic. */
static inline nir_intrinsic_instr *
nc_as_intrinsic(const nir_instr *instr)
{
   return instr->type == nir_instr_type_intrinsic ? nir_instr_as_intrinsic(instr) : NULL;
}

/* nir_num_intrinsics if it is none. */
static inline nir_intrinsic_op
nc_intrinsic_of(const nir_instr *instr)
{
   return nc_as_intrinsic(instr) ? nc_as_intrinsic(instr)->intrinsic : nir_num_intrinsics;
}

/* The function that a `call` or a `cmat_call` names; NULL for any other instruction. */
static inline nir_function *
nc_callee(const nir_instr *instr)
{
#if !NC_LACKS_cmat_call
   if (instr->type == nir_instr_type_cmat_call)
      return nir_instr_as_cmat_call(instr)->callee;
#endif
   return instr->type == nir_instr_type_call ? nir_instr_as_call(instr)->callee : NULL;
}
