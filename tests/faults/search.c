/* SPDX-License-Identifier: MIT */

/* Passes whose mistakes show only on inputs that have to be searched for, and one without any. */

#include "passes/table/table.h"

static bool
is_xor(const nir_alu_instr *alu)
{
   return alu->op == nir_op_ixor;
}

/* x ^ y is (x | y) - (x & y). */
static nir_def *
expand_xor(nir_builder *b, nir_alu_instr *alu)
{
   b->cursor = nir_before_instr(&alu->instr);
   nir_def *x = nir_ssa_for_alu_src(b, alu, 0), *y = nir_ssa_for_alu_src(b, alu, 1);
   return nir_isub(b, nir_ior(b, x, y), nir_iand(b, x, y));
}

static bool
expand_rightly(nir_builder *b, nir_alu_instr *alu, UNUSED void *data)
{
   if (!is_xor(alu))
      return false;
   nir_def_replace(&alu->def, expand_xor(b, alu));
   return true;
}

static bool
expand_wrongly(nir_builder *b, nir_alu_instr *alu, UNUSED void *data)
{
   if (!is_xor(alu))
      return false;
   nir_def_replace(&alu->def, nir_iadd_imm(b, expand_xor(b, alu), 1));
   return true;
}

/* x / y is (x + y) / y - 1, unless the sum wraps. */
static bool
divide_sum(nir_builder *b, nir_alu_instr *alu, UNUSED void *data)
{
   if (alu->op != nir_op_udiv)
      return false;
   b->cursor = nir_before_instr(&alu->instr);
   nir_def *x = nir_ssa_for_alu_src(b, alu, 0), *y = nir_ssa_for_alu_src(b, alu, 1);
   nir_def_replace(&alu->def, nir_iadd_imm(b, nir_udiv(b, nir_iadd(b, x, y), y), -1));
   return true;
}

#define PASS(callback)                                                                             \
   static bool search_##callback(nir_shader *shader)                                               \
   {                                                                                               \
      return nir_shader_alu_pass(shader, callback, nir_metadata_control_flow, NULL);               \
   }
PASS(expand_rightly)
PASS(expand_wrongly)
PASS(divide_sum)

#define ROW(function)                                                                              \
   {                                                                                               \
      .name = #function, .plain = (function), .phase = NC_PHASE_NONE                               \
   }

__attribute__((constructor)) static void
register_passes(void)
{
   static const struct nc_pass rows[] = {
      ROW(search_expand_rightly),
      ROW(search_expand_wrongly),
      ROW(search_divide_sum),
   };
   for (unsigned i = 0; i < ARRAY_SIZE(rows); i++)
      nc_pass_register(&rows[i]);
}
