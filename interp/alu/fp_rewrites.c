/* SPDX-License-Identifier: MIT */

#include "interp/alu/fp_rewrites.h"

/* How many instructions away the other factors of a product are looked for. */
#define PRODUCT_DEPTH 5

static bool
multiplies(nir_op op)
{
   return op == nir_op_fmul || op == nir_op_fmulz || op == nir_op_ffma || op == nir_op_ffmaz;
}

static bool
is_product(nir_def *def)
{
   nir_scalar value = nir_scalar_resolved(def, 0);
   if (nir_scalar_is_alu(value) && nir_scalar_alu_op(value) == nir_op_fneg)
      value = nir_scalar_chase_alu_src(value, 0);
   return nir_scalar_is_alu(value) && multiplies(nir_scalar_alu_op(value));
}

static bool
adds(nir_op op)
{
   return op == nir_op_fadd || op == nir_op_fsub || op == nir_op_ffma || op == nir_op_ffmaz;
}

/* How many factors the value has or, if it is a sum, the term that has most. */
static unsigned
count_factors(nir_def *def, bool through_sums, unsigned depth)
{
   const nir_scalar value = nir_scalar_resolved(def, 0);
   const nir_op op = depth && nir_scalar_is_alu(value) ? nir_scalar_alu_op(value) : nir_num_opcodes;
   if (adds(op) ? !through_sums : op != nir_op_fneg && !multiplies(op))
      return 1;

   unsigned most = 0;
   for (unsigned i = 0; i < nir_op_infos[op].num_inputs; i++) {
      const unsigned count =
         count_factors(nir_scalar_chase_alu_src(value, i).def, through_sums, depth - 1);
      most = i == 1 && multiplies(op) ? most + count : MAX2(most, count);
   }
   return most;
}

static unsigned
count_with_users(const nir_alu_instr *instr, bool through_sums, unsigned depth)
{
   unsigned most = 0;
   for (unsigned i = 0; i < 2 && multiplies(instr->op); i++)
      most += count_factors(instr->src[i].src.ssa, through_sums, PRODUCT_DEPTH);
   if (!depth || (adds(instr->op) && !through_sums))
      return most;

   nir_foreach_use(use, &instr->def) {
      if (nir_src_parent_instr(use)->type != nir_instr_type_alu)
         continue;
      const nir_alu_instr *user = nir_instr_as_alu(nir_src_parent_instr(use));
      const bool is_factor =
         multiplies(user->op) && (use == &user->src[0].src || use == &user->src[1].src);
      if (is_factor || user->op == nir_op_mov || user->op == nir_op_fneg ||
          (through_sums && adds(user->op))) {
         const unsigned count = count_with_users(user, through_sums, depth - 1);
         most = MAX2(most, count);
      }
   }
   return most;
}

/* A * (B * v) may become (A * B) * v for matrices too. Only 16 bits have so little range that this
 * is worth following.
 */
unsigned
nc_count_factors(const nir_alu_instr *instr)
{
   return multiplies(instr->op) ? count_with_users(instr, instr->def.bit_size == 16, PRODUCT_DEPTH)
                                : 0;
}

bool
nc_may_be_factored(const nir_alu_instr *sum)
{
   if (sum->op == nir_op_ffma || sum->op == nir_op_ffmaz)
      return is_product(sum->src[2].src.ssa);
   return (sum->op == nir_op_fadd || sum->op == nir_op_fsub) && is_product(sum->src[0].src.ssa) &&
          is_product(sum->src[1].src.ssa);
}

bool
nc_may_move_into_fmulz(const nir_alu_instr *product)
{
   bool may = false;
   for (unsigned i = 0; i < 2 && multiplies(product->op); i++) {
      const nir_scalar factor = nir_scalar_resolved(product->src[i].src.ssa, 0);
      may |= nir_scalar_is_alu(factor) && nir_scalar_alu_op(factor) == nir_op_fmulz;
   }
   return may;
}

/* Whether `term`, but for its sign, is `value` or a term of it. */
static bool
has_term(nir_def *value, nir_def *term, unsigned depth)
{
   const nir_scalar sum = nir_scalar_resolved(value, 0), single = nir_scalar_resolved(term, 0);
   if (nir_scalar_is_alu(single) && nir_scalar_alu_op(single) == nir_op_fneg)
      return has_term(value, nir_scalar_chase_alu_src(single, 0).def, depth);

   const nir_op op = depth && nir_scalar_is_alu(sum) ? nir_scalar_alu_op(sum) : nir_num_opcodes;
   const unsigned terms = op == nir_op_fadd || op == nir_op_fsub ? 2 : op == nir_op_fneg;
   for (unsigned i = 0; i < terms; i++) {
      if (has_term(nir_scalar_chase_alu_src(sum, i).def, term, depth - 1))
         return true;
   }
   return sum.def == single.def;
}

bool
nc_may_cancel(const nir_alu_instr *sum)
{
   return (sum->op == nir_op_fadd || sum->op == nir_op_fsub) &&
          (has_term(sum->src[0].src.ssa, sum->src[1].src.ssa, 3) ||
           has_term(sum->src[1].src.ssa, sum->src[0].src.ssa, 3));
}
