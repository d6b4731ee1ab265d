/* SPDX-License-Identifier: MIT */

/* Floats at the ends of their range, the modes that say what becomes of those, and the forms of
 * interpolation that are lowered in different ways.
 */

#include "fuzz/gen/gen.h"

/* Zero, a fraction, one, a whole number, a larger fraction and infinity, with each sign; and NaN.
 */
#define NUM_CLASSES 13

void
nc_gen_choose_float_modes(struct nc_gen *g)
{
   static const unsigned denormals[] = {0, FLOAT_CONTROLS_DENORM_PRESERVE_FP16,
                                        FLOAT_CONTROLS_DENORM_FLUSH_TO_ZERO_FP16};
   static const unsigned roundings[] = {0, FLOAT_CONTROLS_ROUNDING_MODE_RTE_FP16,
                                        FLOAT_CONTROLS_ROUNDING_MODE_RTZ_FP16};
   if (g->portable ||
       !nc_source_mentions(g->favoured, "nir_is_denorm|nir_is_rounding_mode|nir_get_rounding_mode"))
      return;
   /* The bits for 32 and 64 follow that for 16. */
   const unsigned denormal = nc_pick(g->stream, denormals);
   g->b.shader->info.float_controls_execution_mode |=
      7 * (denormal | nc_pick(g->stream, roundings));
}

nir_def *
nc_gen_edge_of_16_bits(struct nc_gen *g, nir_alu_type kind, unsigned width)
{
   static const double floats[] = {1,       -2,      65504,      65520,       0x1p-14,    0x3ffp-24,
                                   0x1p-24, 0x1p-25, -0x3ffp-24, 1 + 0x1p-10, 1 + 0x1p-11};
   static const int integers[] = {5, 0, -1, 0x7fff, 0x8000, 0xffff, 0x10000, -0x8000, -0x8001};
   nir_const_value lanes[NIR_MAX_VEC_COMPONENTS];
   for (unsigned i = 0; i < width; i++) {
      lanes[i] = i && !nc_one_in(g->stream, 4) ? lanes[0]
                 : kind == nir_type_float
                    ? nir_const_value_for_float(nc_pick(g->stream, floats), 32)
                    : nir_const_value_for_int(nc_pick(g->stream, integers), 32);
   }
   return nir_build_imm(&g->b, width, 32, lanes);
}

static nir_def *
special_constant(struct nc_gen *g, unsigned bit_size)
{
   const unsigned fraction = bit_size == 16 ? 10 : bit_size == 32 ? 23 : 52;
   const uint64_t least = BITFIELD64_BIT(fraction);
   const uint64_t infinity = BITFIELD64_MASK(bit_size - 1) & -least, one = infinity >> 1 & -least;
   const uint64_t magnitudes[] = {
      0,
      0,
      one,
      one - 1,
      one + 1,
      one - least,
      one + least,
      least,
      least - 1,
      infinity - 1,
      infinity,
      infinity,
      infinity | least / 2,
      1,
      one | least / 2,
      (one - least) | least / 2,
      one + 7 * least,
   };
   const uint64_t sign = nc_one_in(g->stream, 2) ? BITFIELD64_BIT(bit_size - 1) : 0;
   return nir_imm_intN_t(&g->b, sign | nc_pick(g->stream, magnitudes), bit_size);
}

/* A constant, or one of two as only a run can tell, or an input. */
static nir_def *
special_leaf(struct nc_gen *g, unsigned bit_size)
{
   const unsigned how = nc_choose(g->stream, 6);
   if (how == 0)
      return nc_gen_input(g, nir_type_float, bit_size, 1);
   if (how == 5) {
      nir_def *integer = nc_gen_input(g, nir_type_int, nc_gen_bit_size(g, nir_type_int), 1);
      return (nc_one_in(g->stream, 2) ? nir_i2fN : nir_u2fN)(&g->b, integer, bit_size);
   }
   nir_def *first = special_constant(g, bit_size);
   if (how == 1)
      return first;
   nir_def *second = special_constant(g, bit_size);
   return nir_bcsel(&g->b, nir_test_mask(&g->b, g->invocation, 1 + how % 2), first, second);
}

static bool
is_on_floats(const struct nc_gen *g, nir_op op, unsigned bit_size)
{
   const nir_op_info *info = &nir_op_infos[op];
   const nir_alu_type type = info->output_type;
   for (unsigned i = 0; i < info->num_inputs; i++) {
      if (info->input_types[i] != type || info->input_sizes[i])
         return false;
   }
   /* The formulas for an interpolation disagree on infinities. */
   return op != nir_op_flrp && (type == nir_type_float || type == (nir_type_float | bit_size)) &&
          nc_gen_allows(g, op) && nc_gen_fits(g, op, bit_size);
}

static nir_op
special_opcode(struct nc_gen *g, unsigned bit_size)
{
   static const nir_op usual[] = {nir_op_fadd, nir_op_fmul, nir_op_fmin, nir_op_fmax,
                                  nir_op_fneg, nir_op_fabs, nir_op_fsat, nir_op_ffma};
   static const nir_op with_most_cases[] = {nir_op_fadd, nir_op_fmul, nir_op_fmulz, nir_op_ffma};
   const struct nc_pass_source *source = g->favoured;
   nir_op op = nc_pick(g->stream, with_most_cases);
   if (nc_one_in(g->stream, 3) && is_on_floats(g, op, bit_size))
      return op;

   op = nc_pick(g->stream, usual);
   for (unsigned tries = 0; source && source->num_opcodes && tries < 4; tries++) {
      const nir_op named = source->opcodes[nc_choose(g->stream, source->num_opcodes)];
      op = is_on_floats(g, named, bit_size) ? named : op;
   }
   return op;
}

static nir_def *
special_tree(struct nc_gen *g, unsigned bit_size, unsigned depth)
{
   if (!depth)
      return special_leaf(g, bit_size);

   const nir_op op = special_opcode(g, bit_size);
   nir_def *srcs[NIR_ALU_MAX_INPUTS];
   for (unsigned i = 0; i < nir_op_infos[op].num_inputs; i++) {
      const unsigned how = i ? nc_choose(g->stream, 8) : 0;
      srcs[i] = how == 6   ? srcs[0]
                : how == 7 ? nir_fneg(&g->b, srcs[0])
                           : special_tree(g, bit_size, nc_choose(g->stream, depth));
   }
   if (op == nir_op_fmul && nc_one_in(g->stream, 3)) {
      nir_def *x = nir_vec2(&g->b, srcs[0], srcs[1]);
      return nir_fdot2(&g->b, x, nc_one_in(g->stream, 2) ? nir_fneg(&g->b, x) : x);
   }
   return nir_build_alu_src_arr(&g->b, op, srcs);
}

/* A float of one class, which constant folding may or may not see. */
static nir_def *
of_one_class(struct nc_gen *g, unsigned which, unsigned bit_size, bool hidden)
{
   static const double magnitudes[] = {0, 0.375, 1, 2, 2.5, INFINITY};
   const double magnitude = which / 2 < ARRAY_SIZE(magnitudes) ? magnitudes[which / 2] : NAN;
   nir_def *x = nir_imm_floatN_t(&g->b, which % 2 ? -magnitude : magnitude, bit_size);
   return hidden ? nir_bcsel(&g->b, nir_test_mask(&g->b, g->invocation, 1), x, x) : x;
}

/* One operation, with each class of float in turn as one operand. */
static void
each_class(struct nc_gen *g, unsigned bit_size)
{
   const nir_op op = special_opcode(g, bit_size);
   const unsigned count = nir_op_infos[op].num_inputs, varied = nc_choose(g->stream, count);
   const bool hidden = nc_one_in(g->stream, 2);
   nir_def *srcs[NIR_ALU_MAX_INPUTS];
   for (unsigned i = 0; i < count; i++)
      srcs[i] = of_one_class(g, nc_choose(g->stream, NUM_CLASSES), bit_size, hidden);
   for (unsigned which = 0; which < NUM_CLASSES; which++) {
      srcs[varied] = of_one_class(g, which, bit_size, hidden);
      nc_gen_store_result(g, nir_build_alu_src_arr(&g->b, op, srcs));
   }
}

void
nc_gen_special_floats(struct nc_gen *g)
{
   if (g->portable)
      return;
   const nir_builder usual = g->b;
   nc_set_float_controls(&g->b, nir_fp_no_fast_math);
   const unsigned bit_size = nc_gen_bit_size(g, nir_type_float);
   for (unsigned count = 1 + nc_choose(g->stream, 4); count; count--) {
      if (nc_source_mentions(g->favoured, "nir_analyze_fp") && nc_one_in(g->stream, 2)) {
         each_class(g, bit_size);
         continue;
      }
      nir_def *x = special_tree(g, bit_size, 1 + nc_choose(g->stream, 2));
      const unsigned other = nc_gen_bit_size(g, nir_type_float);
      nc_gen_store_result(g, nir_f2fN(&g->b, x, other));
   }
   nc_copy_float_controls(&g->b, &usual);
}

/* 1 or -1 in some lanes. */
static nir_def *
ones(struct nc_gen *g, unsigned bit_size, unsigned width)
{
   static const double values[] = {1, -1, 1, -1, 0.5};
   nir_const_value lanes[4];
   for (unsigned i = 0; i < width; i++) {
      lanes[i] = i && nc_one_in(g->stream, 2)
                    ? lanes[0]
                    : nir_const_value_for_float(nc_pick(g->stream, values), bit_size);
   }
   return nir_build_imm(&g->b, width, bit_size, lanes);
}

/* Several that have operands in common. */
void
nc_gen_interpolations(struct nc_gen *g)
{
   nir_builder *b = &g->b;
   const unsigned bit_size = nc_gen_bit_size(g, nir_type_float);
   const unsigned width = nc_one_in(g->stream, 2) ? 2 + nc_choose(g->stream, 3) : 1;
   nir_def *srcs[3] = {0};
   for (unsigned count = g->portable ? 0 : 1 + nc_choose(g->stream, 3); count; count--) {
      for (unsigned i = 0; i < 3; i++) {
         const unsigned how = nc_choose(g->stream, srcs[i] ? 12 : 5);
         if (how < 3)
            srcs[i] = nc_gen_input(g, nir_type_float, bit_size, width);
         else if (how == 3)
            srcs[i] = nc_gen_constant(g, nir_type_float, bit_size, width);
         else if (how == 4)
            srcs[i] = ones(g, bit_size, width);
      }
      nc_gen_store_result(g, nir_flrp(b, srcs[0], srcs[1], srcs[2]));
   }
}
