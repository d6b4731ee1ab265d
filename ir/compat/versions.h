/* SPDX-License-Identifier: MIT */

/* What the text must know of other Mesa versions, beyond ir/compat/compat.h. */
#pragma once

#include "ir/compat/compat.h"

/* YES if Mesa's headers have the identifier `word`, else NO. Only the words that meson.build in
 * this folder lists are looked for; it sets NC_LACKS_word to 1 for those that are missing.
 */
#define NC_IF_MESA_HAS(word, YES, NO) NC_IF_ONE(NC_LACKS_##word, NO, YES)

#define NC_IF_ONE(value, THEN, ELSE) NC_IF_ONE_(value, THEN, ELSE)
#define NC_IF_ONE_(value, THEN, ELSE) NC_SECOND(NC_COMMA_IF_##value THEN, ELSE, unused)
#define NC_COMMA_IF_1 unused,
#define NC_SECOND(...) NC_SECOND_(__VA_ARGS__)
#define NC_SECOND_(first, second, ...) second

/* An ALU instruction's floating-point flags are those of nc_alu_float_flags(). */
#if NC_LACKS_FP_MATH_CTRL
#define NC_FP_EXACTNESS 1u
#define NC_FP_OLD_EXACT NC_FP_EXACTNESS
#else
#define NC_FP_EXACTNESS nir_fp_exact
#define NC_FP_OLD_EXACT nir_fp_no_fast_math /* it also kept special values */
#endif

/* Leaves out the flags that the opcode cannot have. */
static inline void
nc_alu_set_float_flags(nir_alu_instr *alu, uint32_t flags)
{
#if NC_LACKS_FP_MATH_CTRL
   alu->exact = flags & 1;
   alu->fp_fast_math = flags >> 1;
#else
   alu->fp_math_ctrl = flags & nir_op_infos[alu->op].valid_fp_math_ctrl;
#endif
}

#if NC_LACKS_BARE_CONTINUE
#define NC_CONTINUE_NEEDS_CONSTRUCT true
#else
#define NC_CONTINUE_NEEDS_CONSTRUCT false
#endif
