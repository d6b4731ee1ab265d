/* SPDX-License-Identifier: MIT */

/* Expressions of several operations, in the shapes that range analysis and reassociation work on.
 */

#include "fuzz/gen/gen.h"

static uint64_t
any_divisor(struct nc_gen *g, unsigned bit_size)
{
   uint64_t random = nc_choose_bytes(g->stream, 2), divisor;
   switch (nc_choose(g->stream, 4)) {
   case 0:
      divisor = 1 + random % 32;
      break;
   case 1:
      divisor = (1 + random % 256) << random / 256 % bit_size;
      break;
   case 2:
      divisor = nc_edge_integer(random, bit_size);
      break;
   default:
      divisor = nc_splitmix64(&random) >> (64 - bit_size);
      divisor >>= nc_choose(g->stream, bit_size);
      break;
   }
   divisor = (nc_one_in(g->stream, 4) ? -divisor : divisor) & BITFIELD64_MASK(bit_size);
   return ((divisor + 1) & BITFIELD64_MASK(bit_size)) < 2 ? 7 : divisor;
}

/* A dividend of which no pass knows anything, and that is at the end of its range or beside a
 * multiple of the divisor, where a multiplication in place of the division first goes wrong.
 */
static nir_def *
hard_dividend(struct nc_gen *g, uint64_t divisor, unsigned bit_size)
{
   nir_builder *b = &g->b;
   const uint64_t most = BITFIELD64_MASK(bit_size - nc_one_in(g->stream, 2));
   const uint64_t ends[] = {most, most / divisor * divisor, most + 1, divisor, -divisor};
   nir_def *near = nir_u2uN(b, nir_iadd(b, g->invocation, g->zero), bit_size);
   return nir_iadd(b, near, nir_imm_intN_t(b, nc_pick(g->stream, ends) - 2, bit_size));
}

void
nc_gen_division(struct nc_gen *g)
{
   static const nir_op ops[] = {nir_op_udiv, nir_op_idiv, nir_op_umod, nir_op_irem, nir_op_imod};
   nir_builder *b = &g->b;
   const unsigned bit_size = nc_gen_bit_size(g, nir_type_int);
   const unsigned width = nc_one_in(g->stream, 5) ? 2 + nc_choose(g->stream, 3) : 1;
   nir_if *guard = nc_one_in(g->stream, 4) ? nir_push_if(b, nc_gen_exact(g, 1, 1)) : NULL;
   const unsigned scope = g->num_values;

   for (unsigned count = 1 + nc_choose(g->stream, 4); count; count--) {
      nir_const_value divisors[4];
      for (unsigned i = 0; i < width; i++)
         divisors[i] = nir_const_value_for_raw_uint(any_divisor(g, bit_size), bit_size);
      if (g->dead && nc_one_in(g->stream, 2))
         divisors[width - 1] = nir_const_value_for_int(-(int)nc_choose(g->stream, 2), bit_size);
      nir_def *x = g->dead || nc_one_in(g->stream, 3)
                      ? nc_gen_exact(g, bit_size, width)
                      : hard_dividend(g, nir_const_value_as_uint(divisors[0], bit_size), bit_size);
      const nir_op op = ops[nc_choose(g->stream, ARRAY_SIZE(ops) - g->portable)];
      if (!g->dead && nc_one_in(g->stream, 8)) {
         /* An odd dividend is not the one that overflows. */
         const int64_t ends[] = {-1, 1, u_intN_min(bit_size), u_intN_max(bit_size)};
         divisors[0] = nir_const_value_for_int(nc_pick(g->stream, ends), bit_size);
         x = nir_const_value_as_int(divisors[0], bit_size) == -1 ? nir_ior_imm(b, x, 1) : x;
      }
      nc_gen_store_result(g, nir_build_alu2(b, op, x, nir_build_imm(b, width, bit_size, divisors)));
   }
   nc_gen_end_scope(g, scope);
   if (guard)
      nir_pop_if(b, guard);
}

/* An integer and a bound that it does not pass, as an unsigned number. Inputs often reach it. */
struct bounded {
   nir_def *def;
   uint64_t most;
};

static struct bounded
bounded_leaf(struct nc_gen *g, unsigned bit_size)
{
   nir_builder *b = &g->b;
   const uint64_t all = BITFIELD64_MASK(bit_size);
   const uint64_t k = nc_edge_integer(nc_choose_bytes(g->stream, 2), bit_size) & all;
   const unsigned how = nc_choose(g->stream, 9), shift = 1 + nc_choose(g->stream, bit_size - 1);
   if (how == 0)
      return (struct bounded){nir_imm_intN_t(b, k, bit_size), k};
   if (how == 1)
      return (struct bounded){nir_u2uN(b, g->invocation, bit_size), g->invocations - 1};
   if (how == 2)
      return (struct bounded){nir_b2iN(b, nc_gen_exact(g, 1, 1), bit_size), 1};

   /* Half of these have all their bits set in the first invocation. */
   nir_def *x =
      nc_one_in(g->stream, 2)
         ? nir_inot(b, nir_u2uN(b, nir_imul(b, g->invocation, nc_gen_exact(g, 32, 1)), bit_size))
         : nc_gen_exact(g, bit_size, 1);
   if (how == 3)
      return (struct bounded){nir_ushr_imm(b, x, shift), all >> shift};
   if (how == 4 && k)
      return (struct bounded){nir_umod(b, x, nir_imm_intN_t(b, k, bit_size)), k - 1};
   if (how == 5 && bit_size > 8) {
      const unsigned narrow = bit_size > 16 && nc_one_in(g->stream, 2) ? 16 : 8;
      return (struct bounded){nir_u2uN(b, nir_u2uN(b, x, narrow), bit_size), BITFIELD_MASK(narrow)};
   }
   return (struct bounded){(how == 6 ? nir_umin : nir_iand)(b, x, nir_imm_intN_t(b, k, bit_size)),
                           k};
}

static bool
is_on_integers(const struct nc_gen *g, nir_op op, unsigned bit_size)
{
   const nir_op_info *info = &nir_op_infos[op];
   for (unsigned i = 0; i < info->num_inputs; i++) {
      if (nc_gen_kind_of(info->input_types[i]) != nir_type_int || info->input_sizes[i])
         return false;
   }
   return nc_gen_kind_of(info->output_type) == nir_type_int && !info->output_size &&
          nc_gen_allows(g, op) && nc_gen_fits(g, op, bit_size);
}

/* An operation that the pass in focus names, on `x` and on constants or other bounded integers.
 * The result has the size of `x`.
 */
static nir_def *
named_operation(struct nc_gen *g, nir_def *x)
{
   nir_builder *b = &g->b;
   const struct nc_pass_source *source = g->favoured;
   nir_op op = nir_op_iand;
   for (unsigned tries = 0; source && source->num_opcodes && tries < 3; tries++) {
      const nir_op named = source->opcodes[nc_choose(g->stream, source->num_opcodes)];
      op = is_on_integers(g, named, x->bit_size) ? named : op;
   }

   const nir_op_info *info = &nir_op_infos[op];
   const unsigned own = nc_one_in(g->stream, 2) ? nc_choose(g->stream, info->num_inputs) : 0;
   struct nc_operand srcs[NIR_ALU_MAX_INPUTS];
   for (unsigned i = 0; i < info->num_inputs; i++) {
      const unsigned fixed = nir_alu_type_get_type_size(info->input_types[i]);
      const unsigned size = fixed ? fixed : x->bit_size;
      nir_def *def = i == own                  ? nir_u2uN(b, x, size)
                     : nc_one_in(g->stream, 3) ? bounded_leaf(g, size).def
                                               : nc_gen_constant(g, nir_type_int, size, 1);
      srcs[i] = (struct nc_operand){def, nir_type_int, false};
   }
   return nir_u2uN(b, nc_gen_apply(g, op, srcs).def, x->bit_size);
}

/* A float between 0 and `most`, as an integer. */
static struct bounded
scaled_fraction(struct nc_gen *g, unsigned bit_size)
{
   nir_builder *b = &g->b;
   const unsigned most = 1 + nc_choose(g->stream, 255);
   nir_def *fraction = nir_fmul_imm(b, nir_u2f32(b, nir_iand_imm(b, g->invocation, 3)), 0.5);
   nir_def *scaled = nir_fmul_imm(b, nir_fsat(b, fraction), most);
   nir_def *whole = (nc_one_in(g->stream, 2) ? nir_f2i32 : nir_f2u32)(b, scaled);
   return (struct bounded){nir_u2uN(b, whole, bit_size), most};
}

static struct bounded bounded_tree(struct nc_gen *g, unsigned bit_size, unsigned depth);

/* What only some passes look through. Its bound may be far too high. */
static struct bounded
unusual_tree(struct nc_gen *g, unsigned bit_size, unsigned depth)
{
   const unsigned how = g->portable || g->stage ? 0 : nc_choose(g->stream, 8);
   if (how == 7)
      return scaled_fraction(g, bit_size);
   nir_def *x = bounded_tree(g, bit_size, depth - 1).def;
   return (struct bounded){how < 5 ? named_operation(g, x) : nc_gen_across_lanes(g, x),
                           BITFIELD64_MASK(bit_size)};
}

/* Each value has one use, and the last only of some bits. */
void
nc_gen_partly_used(struct nc_gen *g)
{
   const unsigned bit_size = nc_gen_bit_size(g, nir_type_int);
   for (unsigned chains = 1 + nc_choose(g->stream, 3); chains; chains--) {
      nir_def *x = nc_gen_input(g, nir_type_int, bit_size, 1);
      for (unsigned count = 1 + nc_choose(g->stream, 2); count; count--)
         x = !g->stage && nc_one_in(g->stream, 5) ? nc_gen_across_lanes(g, x)
                                                  : named_operation(g, x);
      nc_gen_store_result(g, nir_iand(&g->b, x, nc_gen_constant(g, nir_type_int, bit_size, 1)));
   }
}

static struct bounded
bounded_tree(struct nc_gen *g, unsigned bit_size, unsigned depth)
{
   static const nir_op ops[] = {
      nir_op_iadd, nir_op_imul, nir_op_ishl, nir_op_ushr, nir_op_ishr,
      nir_op_umin, nir_op_umax, nir_op_imin, nir_op_imax, nir_op_iand,
      nir_op_ior,  nir_op_ixor, nir_op_udiv, nir_op_umod, nir_op_bcsel,
   };
   if (!depth)
      return bounded_leaf(g, bit_size);
   if (g->favoured && nc_one_in(g->stream, 3))
      return unusual_tree(g, bit_size, depth);
   nir_builder *b = &g->b;
   const nir_op op = nc_pick(g->stream, ops);
   const uint64_t all = BITFIELD64_MASK(bit_size);
   const struct bounded x = bounded_tree(g, bit_size, depth - 1);
   if (op == nir_op_ishl || op == nir_op_ushr || op == nir_op_ishr) {
      const unsigned count = nc_choose(g->stream, bit_size);
      nir_def *by =
         nc_one_in(g->stream, 3) ? nc_gen_index(g, count + 1, 32) : nir_imm_int(b, count);
      const bool fits =
         op == nir_op_ishl ? x.most <= all >> count : op == nir_op_ushr || x.most <= all / 2;
      return (struct bounded){nir_build_alu2(b, op, x.def, by), !fits ? all
                                                                : op == nir_op_ishl
                                                                   ? x.most << count
                                                                   : x.most};
   }
   if (op == nir_op_udiv || op == nir_op_umod) {
      nir_def *divisor = nir_imm_intN_t(b, any_divisor(g, bit_size), bit_size);
      return (struct bounded){nir_build_alu2(b, op, x.def, divisor), x.most};
   }

   const struct bounded y = bounded_tree(g, bit_size, nc_choose(g->stream, depth));
   if (op == nir_op_bcsel)
      return (struct bounded){nir_bcsel(b, nc_gen_exact(g, 1, 1), x.def, y.def),
                              MAX2(x.most, y.most)};
   struct bounded result = {nir_build_alu2(b, op, x.def, y.def), MAX2(x.most, y.most)};
   if (op == nir_op_umin || op == nir_op_iand) {
      result.most = MIN2(x.most, y.most);
   } else if (op == nir_op_ior || op == nir_op_ixor) {
      result.most = BITFIELD64_MASK(util_last_bit64(result.most));
   } else if (op == nir_op_iadd || op == nir_op_imul) {
      const bool wraps = op == nir_op_iadd ? __builtin_add_overflow(x.most, y.most, &result.most)
                                           : __builtin_mul_overflow(x.most, y.most, &result.most);
      nir_instr *instr = nir_def_instr(result.def);
      if (wraps || result.most > all) {
         result.most = all;
      } else if (instr->type == nir_instr_type_alu && nc_one_in(g->stream, 3)) {
         nir_instr_as_alu(instr)->no_unsigned_wrap = true;
         nir_instr_as_alu(instr)->no_signed_wrap = MAX3(result.most, x.most, y.most) <= all / 2;
      }
   }
   return result;
}

/* A bounded integer meets a constant near its bound, in an operation that the bound may decide. */
void
nc_gen_bounded(struct nc_gen *g)
{
   static const nir_op ops[] = {
      nir_op_ult,  nir_op_uge,  nir_op_ilt,  nir_op_ige, nir_op_umin, nir_op_umax,     nir_op_imin,
      nir_op_imax, nir_op_iand, nir_op_iand, nir_op_ior, nir_op_imul, nir_op_uadd_sat, nir_op_ieq,
   };
   nir_builder *b = &g->b;
   const unsigned bit_size = nc_one_in(g->stream, 2) ? nc_gen_bit_size(g, nir_type_int) : 32;
   const struct bounded x = bounded_tree(g, bit_size, nc_choose(g->stream, 3));
   for (unsigned count = 1 + nc_choose(g->stream, 3); count; count--) {
      const uint64_t mask = BITFIELD64_MASK(util_last_bit64(x.most));
      const uint64_t near[] = {x.most,    x.most + 1, x.most - 1, mask,
                               mask >> 1, x.most / 2, ~x.most};
      nir_def *k = nc_one_in(g->stream, 5) ? bounded_leaf(g, bit_size).def
                                           : nir_imm_intN_t(b, nc_pick(g->stream, near), bit_size);
      const nir_op op = nc_pick(g->stream, ops);
      nc_gen_store_result(g, nc_one_in(g->stream, 3) ? nir_build_alu2(b, op, k, x.def)
                                                     : nir_build_alu2(b, op, x.def, k));
   }
   nc_gen_keep_exact(g, x.def);
}

static struct nc_operand
signed_tree(struct nc_gen *g, unsigned bit_size, unsigned depth)
{
   static const nir_op ops[] = {
      nir_op_fabs,   nir_op_fneg,  nir_op_fmin,   nir_op_fmax, nir_op_fadd,  nir_op_fmul,
      nir_op_ffloor, nir_op_fceil, nir_op_ftrunc, nir_op_fsat, nir_op_fsign, nir_op_ffract,
      nir_op_fexp2,  nir_op_fsqrt, nir_op_ffma,   nir_op_flrp,
   };
   nir_builder *b = &g->b;
   const nir_op op = nc_pick(g->stream, ops);
   if (!depth || !nc_gen_allows(g, op) || !nc_gen_fits(g, op, bit_size)) {
      const unsigned how = nc_choose(g->stream, 5);
      if (how < 3)
         return nc_gen_value(g, nir_type_float, bit_size, 1);
      nir_def *def = how == 3 ? nir_b2fN(b, nc_gen_exact(g, 1, 1), bit_size)
                              : nir_u2fN(b, nc_gen_index(g, 16, 32), bit_size);
      return (struct nc_operand){def, nir_type_float, true};
   }

   struct nc_operand srcs[3];
   for (unsigned i = 0; i < nir_op_infos[op].num_inputs; i++)
      srcs[i] = i && nc_one_in(g->stream, 4)
                   ? srcs[0]
                   : signed_tree(g, bit_size, depth - 1 - (i && depth > 1));
   return nc_gen_apply(g, op, srcs);
}

/* A float whose sign or range an analysis can tell, and a use that depends on that. */
void
nc_gen_float_ranges(struct nc_gen *g)
{
   static const nir_op ops[] = {nir_op_flt,  nir_op_fge,  nir_op_feq, nir_op_fneu,
                                nir_op_fmax, nir_op_fmin, nir_op_fadd};
   static const double limits[] = {0, 0, 1, -1};
   nir_builder *b = &g->b;
   const unsigned bit_size = nc_gen_bit_size(g, nir_type_float);
   const struct nc_operand x = signed_tree(g, bit_size, 1 + nc_choose(g->stream, 3));
   nir_def *limit = nir_imm_floatN_t(b, nc_pick(g->stream, limits), bit_size);
   const nir_op op = nc_pick(g->stream, ops);
   nc_gen_store_result(g, nc_one_in(g->stream, 2) ? nir_build_alu2(b, op, limit, x.def)
                                                  : nir_build_alu2(b, op, x.def, limit));
   if (nc_one_in(g->stream, 2))
      nc_gen_keep(g, x);
}

/* Chains of one associative operation over a few terms: constant, uniform and divergent. */
void
nc_gen_sums(struct nc_gen *g)
{
   static const nir_op ops[] = {nir_op_iadd, nir_op_imul, nir_op_iand, nir_op_ior,  nir_op_ixor,
                                nir_op_umin, nir_op_imax, nir_op_fadd, nir_op_fmul, nir_op_fmax};
   const nir_op op = nc_pick(g->stream, ops);
   const nir_alu_type kind = nc_gen_kind_of(nir_op_infos[op].output_type);
   const unsigned bit_size = nc_gen_bit_size(g, kind);
   const unsigned width = nc_one_in(g->stream, 6) ? nc_gen_width(g) : 1;
   nir_def *terms[6];
   for (unsigned i = 0; i < ARRAY_SIZE(terms); i++) {
      const unsigned how = nc_choose(g->stream, 4);
      terms[i] = (how < 2    ? nc_gen_input
                  : how == 2 ? nc_gen_uniform
                             : nc_gen_constant)(g, kind, bit_size, width);
   }

   for (unsigned chains = 1 + nc_choose(g->stream, 3); chains; chains--) {
      nir_def *sum = nc_pick(g->stream, terms);
      for (unsigned count = 2 + nc_choose(g->stream, 4); count; count--) {
         nir_def *term = nc_pick(g->stream, terms);
         if (nc_one_in(g->stream, 5))
            term = nir_build_alu2(&g->b, op, term, nc_pick(g->stream, terms));
         sum = nc_one_in(g->stream, 3) ? nir_build_alu2(&g->b, op, term, sum)
                                       : nir_build_alu2(&g->b, op, sum, term);
      }
      nc_gen_keep(g, (struct nc_operand){sum, kind, kind == nir_type_float});
   }
}

/* Sums of differences at each byte of a window that slides over two words. */
static void
sliding_window(struct nc_gen *g)
{
   nir_builder *b = &g->b;
   nir_def *reference = nc_gen_exact(g, 32, 1), *low = nc_gen_exact(g, 32, 1);
   nir_def *high = nc_gen_exact(g, 32, 1), *sum = low;
   const unsigned first = nc_choose(g->stream, 4);
   const bool used_at_once = nc_one_in(g->stream, 8);
   nir_def *sums[4];
   for (unsigned i = 0; i < 4; i++) {
      const unsigned bytes = (first + i) % 4;
      if (nc_one_in(g->stream, 6)) {
         nir_def *other = nc_one_in(g->stream, 2) ? nc_gen_exact(g, 32, 1) : low;
         *(nc_one_in(g->stream, 3) ? &low : &high) = other;
      }
      nir_def *window = bytes ? nir_shfr(b, high, low, nir_imm_int(b, 8 * bytes)) : low;
      sum = nir_msad_4x8(b, reference, window,
                         nc_one_in(g->stream, 8) ? sum : nc_gen_input(g, nir_type_int, 32, 1));
      sums[i] = sum;
      if (used_at_once)
         nc_gen_store_result(g, sum);
   }
   for (unsigned i = 0; i < 4 && !used_at_once; i++)
      nc_gen_store_result(g, sums[i]);
}

static nir_def *
masked(struct nc_gen *g, nir_def *x, uint64_t mask)
{
   nir_builder *b = &g->b;
   mask &= BITFIELD64_MASK(x->bit_size);
   if (!g->portable && x->bit_size >= 32 && (mask == 0xff || mask == 0xffff) &&
       nc_one_in(g->stream, 2))
      return (mask == 0xff ? nir_extract_u8 : nir_extract_u16)(b, x,
                                                               nir_imm_intN_t(b, 0, x->bit_size));
   nir_def *constant = nir_imm_intN_t(b, mask, x->bit_size);
   return nc_one_in(g->stream, 3) ? nir_iand(b, constant, x) : nir_iand(b, x, constant);
}

/* Fields that are merged under masks, which mostly fit together. */
void
nc_gen_bit_fields(struct nc_gen *g)
{
   static const nir_op merges[] = {nir_op_ior, nir_op_ixor, nir_op_iadd};
   nir_builder *b = &g->b;
   const unsigned form = g->portable ? 0 : nc_choose(g->stream, 4);
   if (form == 3) {
      sliding_window(g);
      return;
   }
   const unsigned bit_size =
      form || nc_one_in(g->stream, 2) ? 32 : nc_gen_bit_size(g, nir_type_int);
   const unsigned width = nc_one_in(g->stream, 5) ? 2 : 1;
   const uint64_t masks[] = {0xff, 0xffff,
                             nc_edge_integer(nc_choose_bytes(g->stream, 2), bit_size)};
   const uint64_t mask = masks[MIN2(nc_choose(g->stream, 4), 2u) % ARRAY_SIZE(masks)];
   const uint64_t rest =
      nc_one_in(g->stream, 4) ? ~mask ^ BITFIELD64_BIT(nc_choose(g->stream, bit_size)) : ~mask;
   nir_def *x = nc_gen_exact(g, bit_size, width), *y = nc_gen_exact(g, bit_size, width);
   if (form == 2) {
      nir_def *inner = nir_imm_int(b, (int)rest), *outer = nir_imm_int(b, (int)mask);
      inner = nir_bfi(b, inner, y, nir_imm_int(b, nc_one_in(g->stream, 6)));
      if (width > 1 && nc_one_in(g->stream, 2)) {
         inner = nir_channel(b, inner, nc_choose(g->stream, width));
         x = nir_channel(b, x, 0);
      }
      nc_gen_keep_exact(g, nir_bfi(b, outer, x, inner));
      return;
   }
   x = masked(g, x, mask);
   y = masked(g, y, rest);
   const nir_op op = nc_pick(g->stream, merges);
   nc_gen_keep_exact(g, nc_one_in(g->stream, 2) ? nir_build_alu2(b, op, y, x)
                                                : nir_build_alu2(b, op, x, y));
}

/* Two floats are compared, and in another block subtracted and chosen between. */
void
nc_gen_difference(struct nc_gen *g)
{
   static const nir_op ops[] = {nir_op_flt, nir_op_fge, nir_op_feq, nir_op_fneu};
   nir_builder *b = &g->b;
   const unsigned bit_size = nc_gen_bit_size(g, nir_type_float);
   nir_def *x[2];
   x[0] = nc_gen_input(g, nir_type_float, bit_size, 1);
   x[1] =
      (nc_one_in(g->stream, 3) ? nc_gen_constant : nc_gen_input)(g, nir_type_float, bit_size, 1);
   const unsigned left = nc_choose(g->stream, 2);
   nir_def *condition = nir_build_alu2(b, nc_pick(g->stream, ops), x[left], x[!left]);

   nir_push_if(b, nc_one_in(g->stream, 3) ? nc_gen_exact(g, 1, 1) : condition);
   const unsigned first = nc_choose(g->stream, 2);
   nir_def *negated = nc_one_in(g->stream, 6) ? x[!first] : nir_fneg(b, x[!first]);
   nir_def *difference =
      nc_one_in(g->stream, 2) ? nir_fadd(b, negated, x[first]) : nir_fadd(b, x[first], negated);
   nc_gen_store_result(g, nc_one_in(g->stream, 2) ? nir_bcsel(b, condition, difference, x[0])
                                                  : difference);
   nir_pop_if(b, NULL);
}
