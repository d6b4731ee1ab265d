/* SPDX-License-Identifier: MIT */

/* Signs, special values and comparisons are plain logic on the bits. Only the rounded magnitude of
 * an ordinary result takes a large circuit, which is a definition that most checks never need.
 */

#include "prove/ieee.h"

#include "interp/alu/alu.h"
#include "prove/rounding.h"

#include <math.h>

#define NAN_OF(like) FP(like, NAN)
#define INFINITE_MAGNITUDE(bit_size) MAGNITUDE(nc_fp_constant(s, INFINITY, bit_size))
#define IS_ONE(a) EQ(MAGNITUDE(a), MAGNITUDE(FP(a, 1)))
#define SIGNED(negative, magnitude) CONCAT(TO_BIT(negative), magnitude)

static unsigned
exponent_bits(unsigned bit_size)
{
   return bit_size - 1 - nc_mantissa_bits(bit_size);
}

static unsigned
bias(unsigned bit_size)
{
   return BITFIELD_MASK(exponent_bits(bit_size) - 1);
}

static nc_term
exponent_of(struct nc_solver *s, nc_term a)
{
   return BITS(a, nc_mantissa_bits(SIZE(a)), exponent_bits(SIZE(a)));
}

static nc_term
mantissa_of(struct nc_solver *s, nc_term a)
{
   return BITS(a, 0, nc_mantissa_bits(SIZE(a)));
}

nc_term
nc_fp_constant(struct nc_solver *s, double value, unsigned bit_size)
{
   return BV(nc_float_bits(value, bit_size), bit_size);
}

nc_term
nc_fp_is_finite(struct nc_solver *s, nc_term a)
{
   return ULT(MAGNITUDE(a), INFINITE_MAGNITUDE(SIZE(a)));
}

nc_term
nc_fp_is_nan(struct nc_solver *s, nc_term a)
{
   return ULT(INFINITE_MAGNITUDE(SIZE(a)), MAGNITUDE(a));
}

nc_term
nc_fp_is_inf(struct nc_solver *s, nc_term a)
{
   return EQ(MAGNITUDE(a), INFINITE_MAGNITUDE(SIZE(a)));
}

nc_term
nc_fp_is_zero(struct nc_solver *s, nc_term a)
{
   return IS(MAGNITUDE(a), 0);
}

nc_term
nc_fp_is_below_normal(struct nc_solver *s, nc_term a)
{
   return ULT(MAGNITUDE(a), BV(BITFIELD64_BIT(nc_mantissa_bits(SIZE(a))), SIZE(a) - 1));
}

static nc_term
are_ordered(struct nc_solver *s, nc_term a, nc_term b)
{
   return AND(NOT(nc_fp_is_nan(s, a)), NOT(nc_fp_is_nan(s, b)));
}

/* For numbers, with -0 below +0. */
static nc_term
precedes(struct nc_solver *s, nc_term a, nc_term b)
{
   return IF(NEGATIVE(a), OR(NOT(NEGATIVE(b)), ULT(MAGNITUDE(b), MAGNITUDE(a))),
             AND(NOT(NEGATIVE(b)), ULT(MAGNITUDE(a), MAGNITUDE(b))));
}

static nc_term
are_zeros(struct nc_solver *s, nc_term a, nc_term b)
{
   return AND(nc_fp_is_zero(s, a), nc_fp_is_zero(s, b));
}

nc_term
nc_fp_less(struct nc_solver *s, nc_term a, nc_term b)
{
   return AND(are_ordered(s, a, b), AND(precedes(s, a, b), NOT(are_zeros(s, a, b))));
}

nc_term
nc_fp_less_or_equal(struct nc_solver *s, nc_term a, nc_term b)
{
   return AND(are_ordered(s, a, b), OR(NOT(precedes(s, b, a)), are_zeros(s, a, b)));
}

nc_term
nc_fp_equal(struct nc_solver *s, nc_term a, nc_term b)
{
   return AND(are_ordered(s, a, b), OR(EQ(a, b), are_zeros(s, a, b)));
}

nc_term
nc_fp_with_sign(struct nc_solver *s, nc_term a, nc_term negative)
{
   return SIGNED(negative, MAGNITUDE(a));
}

nc_term
nc_fp_negate(struct nc_solver *s, nc_term a)
{
   return nc_fp_with_sign(s, a, NOT(NEGATIVE(a)));
}

nc_term
nc_fp_flush(struct nc_solver *s, nc_term a)
{
   return SIGNED(NEGATIVE(a), IF(nc_fp_is_below_normal(s, a), BV(0, SIZE(a) - 1), MAGNITUDE(a)));
}

/* Selects the sign and the magnitude apart, so that each can be taken out again. */
static nc_term
select_float(struct nc_solver *s, nc_term condition, nc_term a, nc_term b)
{
   return SIGNED(IF(condition, NEGATIVE(a), NEGATIVE(b)),
                 IF(condition, MAGNITUDE(a), MAGNITUDE(b)));
}

/* So that a commutative operation is one term, whichever operand comes first. */
static void
sort_operands(struct nc_solver *s, nc_term *a, nc_term *b)
{
   if (Z3_get_ast_id(s->z3, MAGNITUDE(*a)) > Z3_get_ast_id(s->z3, MAGNITUDE(*b))) {
      nc_term first = *b;
      *b = *a;
      *a = first;
   }
}

static nc_term
pick_number(struct nc_solver *s, nc_term a, nc_term b, bool larger)
{
   sort_operands(s, &a, &b);
   nc_term wins = larger ? precedes(s, b, a) : precedes(s, a, b);
   return select_float(s, OR(nc_fp_is_nan(s, b), AND(NOT(nc_fp_is_nan(s, a)), wins)), a, b);
}

nc_term
nc_fp_min(struct nc_solver *s, nc_term a, nc_term b)
{
   return pick_number(s, a, b, false);
}

nc_term
nc_fp_max(struct nc_solver *s, nc_term a, nc_term b)
{
   return pick_number(s, a, b, true);
}

nc_term
nc_fp_round(struct nc_solver *s, nc_term a, nir_rounding_mode rounding)
{
   const unsigned size = SIZE(a), mantissa_bits = nc_mantissa_bits(size);
   nc_term magnitude = MAGNITUDE(a), zero = LIKE(magnitude, 0), one = MAGNITUDE(FP(a, 1));
   nc_term exponent = SUB(exponent_of(s, a), BV(bias(size), exponent_bits(size)));
   nc_term fraction = LSHR(LIKE(magnitude, nc_mask(mantissa_bits)), ZEXT(exponent, size - 1));

   nc_term increment, reaches_one;
   if (rounding == nir_rounding_mode_rtne) {
      nc_term is_odd = NONZERO(BVAND(magnitude, ADD(fraction, LIKE(fraction, 1))));
      nc_term below_half = LSHR(fraction, LIKE(fraction, 1));
      increment = IF(is_odd, BVXOR(fraction, below_half), below_half);
      reaches_one = ULT(MAGNITUDE(FP(a, 0.5)), magnitude);
   } else {
      nc_term outward = rounding == nir_rounding_mode_rtz  ? s->no
                        : rounding == nir_rounding_mode_rd ? NEGATIVE(a)
                                                           : NOT(NEGATIVE(a));
      increment = IF(outward, fraction, zero);
      reaches_one = AND(outward, NONZERO(magnitude));
   }
   return SIGNED(NEGATIVE(a), IF(ULT(magnitude, one), IF(reaches_one, one, zero),
                                 BVAND(ADD(magnitude, increment), BVNOT(fraction))));
}

nc_term
nc_fp_to_integer(struct nc_solver *s, nc_term a, unsigned bit_size)
{
   const unsigned size = SIZE(a), wide = MAX2(size, bit_size);
   nc_term significand = ZEXT(CONCAT(BV(1, 1), mantissa_of(s, a)), wide);
   nc_term exponent = exponent_of(s, a), unit = LIKE(exponent, bias(size) + nc_mantissa_bits(size));
   nc_term magnitude = IF(ULT(exponent, unit), LSHR(significand, ZEXT(SUB(unit, exponent), wide)),
                          SHL(significand, ZEXT(SUB(exponent, unit), wide)));
   magnitude = ZEXT(magnitude, bit_size);
   return IF(NEGATIVE(a), NEG(magnitude), magnitude);
}

nc_term
nc_fp_frexp(struct nc_solver *s, nc_term a, nc_term *exponent)
{
   nc_term x = MAGNITUDE(a), is_special = OR(IS(x, 0), NOT(nc_fp_is_finite(s, a)));
   *exponent = IF(is_special, BV(0, 32), ADD(nc_exponent_of(s, x), BV(1, 32)));
   nc_term fraction = nc_rounded_scale(s, x, NEG(*exponent), SIZE(a), nir_rounding_mode_rtz);
   return IF(is_special, a, SIGNED(NEGATIVE(a), fraction));
}

static nc_term
is_no_nan(struct nc_solver *s, UNUSED const nc_term *args, nc_term magnitude)
{
   return ULE(magnitude, INFINITE_MAGNITUDE(SIZE(magnitude) + 1));
}

static nc_term
is_ordinary(struct nc_solver *s, nc_term magnitude)
{
   return AND(NONZERO(magnitude), ULT(magnitude, INFINITE_MAGNITUDE(SIZE(magnitude) + 1)));
}

/* The magnitude of a + b, or of a - b if args[2] is set. */
static nc_term
define_sum(struct nc_solver *s, const nc_term *args, UNUSED unsigned bit_size, unsigned rounding)
{
   return nc_rounded_sum(s, args[0], args[1], NONZERO(args[2]), rounding);
}

static nc_term
lemma_of_sum(struct nc_solver *s, const nc_term *args, nc_term sum)
{
   nc_term a = args[0], b = args[1];
   nc_term bounds =
      IF(NONZERO(args[2]), AND(OR(ULE(sum, a), ULE(sum, b)), XOR(NONZERO(sum), EQ(a, b))),
         AND(ULE(a, sum), ULE(b, sum)));
   return AND(is_no_nan(s, args, sum), IMPLIES(AND(is_ordinary(s, a), is_ordinary(s, b)), bounds));
}

nc_term
nc_fp_add(struct nc_solver *s, nc_term a, nc_term b, nir_rounding_mode rounding)
{
   static const struct nc_definition sum = {"sum", NC_COST_HIGH, define_sum, lemma_of_sum, true, 0};
   sort_operands(s, &a, &b);
   nc_term x = MAGNITUDE(a), y = MAGNITUDE(b), subtracts = XOR(NEGATIVE(a), NEGATIVE(b));
   nc_term negative =
      IF(EQ(x, y), AND(NEGATIVE(a), NEGATIVE(b)), IF(ULT(x, y), NEGATIVE(b), NEGATIVE(a)));
   nc_term magnitude =
      nc_term_defined(s, &sum, rounding, SIZE(x), 3, (nc_term[]){x, y, TO_BIT(subtracts)});
   magnitude =
      IF(OR(nc_fp_is_inf(s, a), IS(y, 0)), x, IF(OR(nc_fp_is_inf(s, b), IS(x, 0)), y, magnitude));

   nc_term is_nan =
      OR(NOT(are_ordered(s, a, b)), AND(subtracts, AND(nc_fp_is_inf(s, a), nc_fp_is_inf(s, b))));
   return select_float(s, is_nan, NAN_OF(a), SIGNED(negative, magnitude));
}

static nc_term
define_product(struct nc_solver *s, const nc_term *args, UNUSED unsigned bit_size,
               unsigned rounding)
{
   return nc_rounded_product(s, args[0], args[1], rounding);
}

static nc_term
lemma_of_product(struct nc_solver *s, const nc_term *args, nc_term product)
{
   nc_term one = MAGNITUDE(nc_fp_constant(s, 1, SIZE(product) + 1)), bounds = s->yes;
   for (unsigned i = 0; i < 2; i++)
      bounds =
         AND(bounds, IF(ULE(args[i], one), ULE(product, args[1 - i]), ULE(args[1 - i], product)));
   return AND(is_no_nan(s, args, product),
              IMPLIES(AND(is_ordinary(s, args[0]), is_ordinary(s, args[1])), bounds));
}

nc_term
nc_fp_multiply(struct nc_solver *s, nc_term a, nc_term b, nir_rounding_mode rounding)
{
   static const struct nc_definition product = {"product",        NC_COST_HIGH, define_product,
                                                lemma_of_product, true,         0};
   sort_operands(s, &a, &b);
   nc_term x = MAGNITUDE(a), y = MAGNITUDE(b);
   nc_term a_decides = OR(IS(x, 0), nc_fp_is_inf(s, a)),
           b_decides = OR(IS(y, 0), nc_fp_is_inf(s, b));
   nc_term magnitude = nc_term_defined(s, &product, rounding, SIZE(x), 2, (nc_term[]){x, y});
   magnitude = IF(OR(a_decides, IS_ONE(b)), x, IF(OR(b_decides, IS_ONE(a)), y, magnitude));

   nc_term is_nan = OR(NOT(are_ordered(s, a, b)), AND(AND(a_decides, b_decides), NOT(EQ(x, y))));
   return select_float(s, is_nan, NAN_OF(a), SIGNED(XOR(NEGATIVE(a), NEGATIVE(b)), magnitude));
}

static nc_term
define_fma(struct nc_solver *s, const nc_term *args, UNUSED unsigned bit_size, unsigned rounding)
{
   return nc_rounded_fma(s, args[0], args[1], args[2], NONZERO(args[3]), rounding);
}

static nc_term
lemma_of_fma(struct nc_solver *s, const nc_term *args, nc_term result)
{
   return is_no_nan(s, args, BITS(result, 0, SIZE(args[0])));
}

nc_term
nc_fp_fma(struct nc_solver *s, nc_term a, nc_term b, nc_term c, nir_rounding_mode rounding)
{
   static const struct nc_definition fma = {"fma", NC_COST_HIGH, define_fma, lemma_of_fma, true, 0};
   sort_operands(s, &a, &b);
   nc_term x = MAGNITUDE(a), y = MAGNITUDE(b), negative = XOR(NEGATIVE(a), NEGATIVE(b));
   nc_term product = nc_fp_multiply(s, a, b, rounding);
   nc_term is_exact = OR(NOT(AND(is_ordinary(s, x), is_ordinary(s, y))), OR(IS_ONE(a), IS_ONE(b)));

   /* If the terms cancel the result is +0, whichever of them is the negative one. */
   nc_term args[] = {x, y, MAGNITUDE(c), TO_BIT(XOR(negative, NEGATIVE(c)))};
   nc_term parts = nc_term_defined(s, &fma, rounding, SIZE(a) + 1, 4, args);
   nc_term is_negative =
      IF(NONZERO(args[3]), IF(negative, BIT_SET(parts, SIZE(x) + 1), BIT_SET(parts, SIZE(x))),
         negative);
   nc_term general = SIGNED(is_negative, BITS(parts, 0, SIZE(x)));

   return select_float(s, is_exact, nc_fp_add(s, product, c, rounding),
                       select_float(s, nc_fp_is_zero(s, c), product,
                                    select_float(s, nc_fp_is_finite(s, c), general, c)));
}

static nc_term
define_quotient(struct nc_solver *s, const nc_term *args, UNUSED unsigned bit_size,
                unsigned rounding)
{
   return nc_rounded_quotient(s, args[0], args[1], rounding);
}

nc_term
nc_fp_divide(struct nc_solver *s, nc_term a, nc_term b)
{
   static const struct nc_definition quotient = {"quotient", NC_COST_HIGH, define_quotient,
                                                 is_no_nan,  false,        0};
   nc_term x = MAGNITUDE(a), y = MAGNITUDE(b);
   nc_term a_decides = OR(IS(x, 0), nc_fp_is_inf(s, a));
   nc_term magnitude =
      nc_term_defined(s, &quotient, nir_rounding_mode_rtne, SIZE(x), 2, (nc_term[]){x, y});
   magnitude =
      IF(IS(y, 0), INFINITE_MAGNITUDE(SIZE(a)), IF(nc_fp_is_inf(s, b), LIKE(x, 0), magnitude));

   nc_term is_nan = OR(NOT(are_ordered(s, a, b)), AND(a_decides, EQ(x, y)));
   return select_float(
      s, is_nan, NAN_OF(a),
      SIGNED(XOR(NEGATIVE(a), NEGATIVE(b)), IF(OR(a_decides, IS_ONE(b)), x, magnitude)));
}

static nc_term
define_root(struct nc_solver *s, const nc_term *args, UNUSED unsigned bit_size, unsigned rounding)
{
   return nc_rounded_root(s, args[0], rounding);
}

static nc_term
lemma_of_root(struct nc_solver *s, const nc_term *args, nc_term root)
{
   return IMPLIES(is_ordinary(s, args[0]), is_ordinary(s, root));
}

nc_term
nc_fp_sqrt(struct nc_solver *s, nc_term a)
{
   static const struct nc_definition root = {"root",        NC_COST_HIGH, define_root,
                                             lemma_of_root, false,        0};
   nc_term x = MAGNITUDE(a);
   nc_term magnitude = nc_term_defined(s, &root, nir_rounding_mode_rtne, SIZE(x), 1, &x);
   return select_float(s, AND(NEGATIVE(a), NONZERO(x)), NAN_OF(a),
                       SIGNED(NEGATIVE(a), IF(is_ordinary(s, x), magnitude, x)));
}

static nc_term
define_scaled(struct nc_solver *s, const nc_term *args, unsigned bit_size, unsigned rounding)
{
   return nc_rounded_scale(s, args[0], args[1], bit_size + 1, rounding);
}

nc_term
nc_fp_ldexp(struct nc_solver *s, nc_term a, nc_term exponent)
{
   static const struct nc_definition scaled = {"scaled",  NC_COST_LOW, define_scaled,
                                               is_no_nan, false,       0};
   nc_term x = MAGNITUDE(a);
   nc_term magnitude = nc_term_defined(s, &scaled, nir_rounding_mode_rtne, SIZE(x), 2,
                                       (nc_term[]){x, SEXT(exponent, 32)});
   return SIGNED(NEGATIVE(a), IF(is_ordinary(s, x), magnitude, x));
}

static nc_term
define_converted(struct nc_solver *s, const nc_term *args, unsigned bit_size, unsigned rounding)
{
   return nc_rounded_scale(s, args[0], BV(0, 32), bit_size + 1, rounding);
}

static nc_term
lemma_of_converted(struct nc_solver *s, const nc_term *args, nc_term result)
{
   nc_term widens = nc_term_bool(s, SIZE(result) > SIZE(args[0]));
   return AND(is_no_nan(s, args, result),
              IMPLIES(AND(widens, is_ordinary(s, args[0])), is_ordinary(s, result)));
}

nc_term
nc_fp_convert(struct nc_solver *s, nc_term a, unsigned bit_size, nir_rounding_mode rounding)
{
   static const struct nc_definition converted = {"converted",        NC_COST_LOW, define_converted,
                                                  lemma_of_converted, false,       0};
   if (bit_size == SIZE(a))
      return a;
   if (bit_size > SIZE(a))
      rounding = nir_rounding_mode_rtne;

   nc_term x = MAGNITUDE(a), magnitude;
   if (rounding == nir_rounding_mode_ru || rounding == nir_rounding_mode_rd) {
      magnitude = IF(rounding == nir_rounding_mode_rd ? NEGATIVE(a) : NOT(NEGATIVE(a)),
                     nc_term_defined(s, &converted, nir_rounding_mode_ru, bit_size - 1, 1, &x),
                     nc_term_defined(s, &converted, nir_rounding_mode_rtz, bit_size - 1, 1, &x));
   } else {
      magnitude = nc_term_defined(s, &converted, rounding, bit_size - 1, 1, &x);
   }
   magnitude = IF(IS(x, 0), LIKE(magnitude, 0),
                  IF(nc_fp_is_inf(s, a), INFINITE_MAGNITUDE(bit_size), magnitude));
   return select_float(s, nc_fp_is_nan(s, a), nc_fp_constant(s, NAN, bit_size),
                       SIGNED(NEGATIVE(a), magnitude));
}

static nc_term
define_from_integer(struct nc_solver *s, const nc_term *args, unsigned bit_size, unsigned rounding)
{
   return nc_rounded_integer(s, args[0], bit_size + 1, rounding);
}

static nc_term
lemma_of_from_integer(struct nc_solver *s, const nc_term *args, nc_term result)
{
   nc_term one = MAGNITUDE(nc_fp_constant(s, 1, SIZE(result) + 1));
   return AND(is_no_nan(s, args, result), IF(IS(args[0], 0), IS(result, 0), ULE(one, result)));
}

nc_term
nc_fp_from_integer(struct nc_solver *s, nc_term a, bool is_signed, unsigned bit_size,
                   nir_rounding_mode rounding)
{
   static const struct nc_definition from_integer = {
      "from_integer", NC_COST_LOW, define_from_integer, lemma_of_from_integer, false, 0};
   /* One width for all makes it the same function of an integer that has been extended. */
   nc_term negative = is_signed ? NEGATIVE(a) : s->no, x = ZEXT(IF(negative, NEG(a), a), 64);
   return SIGNED(negative, nc_term_defined(s, &from_integer, rounding, bit_size - 1, 1, &x));
}
