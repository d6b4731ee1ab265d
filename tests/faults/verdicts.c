/* SPDX-License-Identifier: MIT */

/* Passes whose mistakes are easily excused, merged with others, or blamed on somebody else. */

#include "ir/shader.h"
#include "passes/table/table.h"

static bool
change_result(nir_builder *b, nir_alu_instr *alu, nir_op op, uint64_t mask)
{
   if (alu->op != op)
      return false;
   b->cursor = nir_after_instr(&alu->instr);
   nir_def *wrong = nir_ixor(b, &alu->def, nir_imm_intN_t(b, mask, alu->def.bit_size));
   nir_def_rewrite_uses(&alu->def, wrong);
   nir_src_rewrite(&nir_instr_as_alu(nir_def_instr(wrong))->src[0].src, &alu->def);
   return true;
}

static bool
wrong_conversion(nir_builder *b, nir_alu_instr *alu, UNUSED void *data)
{
   return change_result(b, alu, nir_op_f2u32, 0x1000);
}

static bool
wrong_flag(nir_builder *b, nir_alu_instr *alu, UNUSED void *data)
{
   return change_result(b, alu, nir_op_b2i32, 2);
}

static bool
wrong_widening(nir_builder *b, nir_alu_instr *alu, UNUSED void *data)
{
   return change_result(b, alu, nir_op_f2f32, 0x00800000);
}

static bool
two_mistakes(UNUSED nir_builder *b, nir_alu_instr *alu, UNUSED void *data)
{
   const nir_op right = alu->op;
   alu->op = right == nir_op_ixor ? nir_op_ior : right == nir_op_umin ? nir_op_umax : right;
   return alu->op != right;
}

/* Right but for the XOR. */
static bool
reciprocal_and_or(nir_builder *b, nir_alu_instr *alu, void *data)
{
   if (alu->op != nir_op_fdiv)
      return two_mistakes(b, alu, data);
   b->cursor = nir_before_instr(&alu->instr);
   nc_copy_float_controls(b, alu);
   nir_def *reciprocal = nir_frcp(b, nir_ssa_for_alu_src(b, alu, 1));
   nir_def_replace(&alu->def, nir_fmul(b, nir_ssa_for_alu_src(b, alu, 0), reciprocal));
   return true;
}

static nir_def *
compared_with_zero(nir_def *def)
{
   const nir_scalar scalar = nir_get_scalar(def, 0);
   return nir_scalar_is_alu(scalar) && nir_scalar_alu_op(scalar) == nir_op_ige
             ? nir_scalar_chase_alu_src(scalar, 0).def
             : NULL;
}

/* x >= 0 ? y >= 0 : false, by a minimum (right, whatever y is) or a maximum (wrong). */
static bool
join_signs(nir_builder *b, nir_alu_instr *alu, nir_op op)
{
   nir_def *x = alu->op == nir_op_bcsel ? compared_with_zero(alu->src[0].src.ssa) : NULL;
   nir_def *y = x ? compared_with_zero(alu->src[1].src.ssa) : NULL;
   if (!y)
      return false;
   b->cursor = nir_before_instr(&alu->instr);
   nir_def_replace(&alu->def, nir_ige_imm(b, nir_build_alu2(b, op, x, y), 0));
   return true;
}

static bool
signs_by_minimum(nir_builder *b, nir_alu_instr *alu, UNUSED void *data)
{
   return join_signs(b, alu, nir_op_imin);
}

static bool
signs_by_maximum(nir_builder *b, nir_alu_instr *alu, UNUSED void *data)
{
   return join_signs(b, alu, nir_op_imax);
}

static bool
refuse_opcodes(UNUSED nir_builder *b, nir_alu_instr *alu, UNUSED void *data)
{
   assert(alu->op != nir_op_umin && alu->op != nir_op_ixor);
   return false;
}

static bool
refuse_64_bit_vectors(UNUSED nir_builder *b, nir_alu_instr *alu, UNUSED void *data)
{
   assert(alu->def.bit_size < 64 || alu->def.num_components == 1);
   return false;
}

static bool
refuse_vector_access(UNUSED nir_builder *b, nir_intrinsic_instr *intr, UNUSED void *data)
{
   assert(!nir_intrinsic_has_align_mul(intr) || intr->num_components < 8);
   return false;
}

/* Moves each store out of bounds, and adds an intrinsic that cannot be run. */
static bool
break_unseen(nir_builder *b, nir_intrinsic_instr *intr, UNUSED void *data)
{
   if (intr->intrinsic != nir_intrinsic_store_global)
      return false;
   b->cursor = nir_before_instr(&intr->instr);
   nir_load_sample_id(b);
   nir_src_rewrite(&intr->src[1], nir_iadd_imm(b, intr->src[1].ssa, 1 << 20));
   return true;
}

static __attribute__((noinline)) void
fill(volatile uint64_t *words, unsigned count)
{
   for (unsigned i = 0; i < count; i++)
      words[i] = 0x1234;
}

static bool
overrun_stack(UNUSED nir_shader *shader)
{
   static volatile unsigned count = 32;
   volatile uint64_t words[4];
   fill(words, count);
   return !words[0];
}

#define REGISTER(function, body)                                                                   \
   static bool run_##function(nir_shader *shader)                                                  \
   {                                                                                               \
      return body;                                                                                 \
   }                                                                                               \
   __attribute__((constructor)) static void register_##function(void)                              \
   {                                                                                               \
      static const struct nc_pass row = {                                                          \
         .name = #function, .plain = run_##function, .phase = NC_PHASE_NONE};                      \
      nc_pass_register(&row);                                                                      \
   }
#define ALU_PASS(name)                                                                             \
   REGISTER(name, nir_shader_alu_pass(shader, name, nir_metadata_control_flow, NULL))
#define INTRINSIC_PASS(name)                                                                       \
   REGISTER(name, nir_shader_intrinsics_pass(shader, name, nir_metadata_control_flow, NULL))

ALU_PASS(wrong_conversion)
ALU_PASS(wrong_flag)
ALU_PASS(wrong_widening)
ALU_PASS(two_mistakes)
ALU_PASS(reciprocal_and_or)
ALU_PASS(signs_by_minimum)
ALU_PASS(signs_by_maximum)
ALU_PASS(refuse_opcodes)
ALU_PASS(refuse_64_bit_vectors)
INTRINSIC_PASS(refuse_vector_access)
INTRINSIC_PASS(break_unseen)
REGISTER(overrun_stack, overrun_stack(shader))
