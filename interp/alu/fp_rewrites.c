/* SPDX-License-Identifier: MIT */

#include "interp/alu/fp_rewrites.h"

#include "support/macros.h"

/* How many instructions away the other factors of a product are looked for. */
#define PRODUCT_DEPTH 5

static bool
multiplies(nir_op op)
{
   return op == nir_op_fmul || op == nir_op_fmulz || op == nir_op_ffma || op == nir_op_ffmaz;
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

/* Without its signs. */
static nir_scalar
magnitude_of(nir_def *def)
{
   nir_scalar value = nir_scalar_resolved(def, 0);
   while (nir_scalar_is_alu(value) &&
          (nir_scalar_alu_op(value) == nir_op_fneg || nir_scalar_alu_op(value) == nir_op_fabs))
      value = nir_scalar_chase_movs(nir_scalar_chase_alu_src(value, 0));
   return value;
}

static nir_op
op_of(nir_scalar value)
{
   return nir_scalar_is_alu(value) ? nir_scalar_alu_op(value) : nir_num_opcodes;
}

/* Whether the value is a product, or a sum that has one as a term. */
static bool
has_product(nir_def *def, unsigned depth)
{
   const nir_scalar value = magnitude_of(def);
   for (unsigned i = 0; i < 2 && depth && adds(op_of(value)); i++) {
      if (has_product(nir_scalar_chase_alu_src(value, i).def, depth - 1))
         return true;
   }
   return multiplies(op_of(value));
}

static bool
multiplies_a_sum(const nir_alu_instr *instr)
{
   return multiplies(instr->op) && (adds(op_of(magnitude_of(instr->src[0].src.ssa))) ||
                                    adds(op_of(magnitude_of(instr->src[1].src.ssa))));
}

/* a * b + a * c may become a * (b + c), and a + t * (b - a) an flrp. An fmulz that is fused takes
 * its negation inside, where a zero has no sign.
 */
static bool
may_be_regrouped(const nir_alu_instr *sum)
{
   if (!adds(sum->op))
      return sum->op == nir_op_flrp;
   if (multiplies(sum->op))
      return multiplies_a_sum(sum) || has_product(sum->src[2].src.ssa, PRODUCT_DEPTH);

   for (unsigned i = 0; i < 2; i++) {
      const nir_scalar term = magnitude_of(sum->src[i].src.ssa);
      if (op_of(term) == nir_op_fmulz ||
          (nir_scalar_is_alu(term) && multiplies_a_sum(nir_instr_as_alu(nir_def_instr(term.def)))))
         return true;
   }
   return has_product(sum->src[0].src.ssa, PRODUCT_DEPTH) &&
          has_product(sum->src[1].src.ssa, PRODUCT_DEPTH);
}

/* i2f(f2i(a)) may become ftrunc(a). */
static bool
is_round_trip(const nir_alu_instr *instr)
{
   const nir_scalar whole = nir_scalar_resolved(instr->src[0].src.ssa, instr->src[0].swizzle[0]);
   return nc_starts_with(nir_op_infos[instr->op].name + 1, "2f") && nir_scalar_is_alu(whole) &&
          (nc_starts_with(nir_op_infos[nir_scalar_alu_op(whole)].name, "f2i") ||
           nc_starts_with(nir_op_infos[nir_scalar_alu_op(whole)].name, "f2u"));
}

/* fmulz(a, b) * c may become fmulz(a * c, b), whose zero has no sign. */
static bool
may_move_into_fmulz(const nir_alu_instr *product)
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

bool
nc_may_give_other_zero(const nir_alu_instr *instr)
{
   return may_be_regrouped(instr) || is_round_trip(instr) || may_move_into_fmulz(instr) ||
          nc_may_cancel(instr);
}
