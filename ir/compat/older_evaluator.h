/* SPDX-License-Identifier: MIT */

/* The poison mask of nir_eval_const_opcode(), for a tree whose evaluator has none. Such a tree
 * converts a float to an integer with C's cast, which is undefined outside the integer's range.
 */
#pragma once

#include "nir_constant_expressions.h"

#include <math.h>

static inline void
nc_eval_with_poison(nir_op op, nir_const_value *dest, nir_component_mask_t *poison,
                    unsigned num_components, unsigned bit_size, nir_const_value **srcs,
                    unsigned float_mode)
{
   nir_eval_const_opcode(op, dest, num_components, bit_size, srcs, float_mode);
   if (!poison)
      return;
   *poison = 0;

   const nir_op_info *info = &nir_op_infos[op];
   const nir_alu_type from = info->input_types[0];
   const nir_alu_type to = nir_alu_type_get_base_type(info->output_type);
   if (!info->is_conversion || nir_alu_type_get_base_type(from) != nir_type_float ||
       (to != nir_type_int && to != nir_type_uint))
      return;

   const unsigned src_size = from == nir_type_float ? bit_size : nir_alu_type_get_type_size(from);
   const int size = nir_alu_type_get_type_size(info->output_type);
   const double end = ldexp(1, to == nir_type_int ? size - 1 : size);
   const double least = to == nir_type_int ? -end : 0;
   for (unsigned c = 0; c < num_components; c++) {
      const double x = nir_const_value_as_float(srcs[0][c], src_size);
      if (isnan(x) || x < least || x >= end) {
         dest[c].u64 = 0;
         *poison |= 1u << c;
      }
   }
}
