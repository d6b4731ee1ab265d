/* SPDX-License-Identifier: MIT */

/* These are circuits of our own, and not Z3's theory of floats, so that all that a proof rests on
 * is held against the interpreter, and constants fold.
 */

#include "prove/rounding.h"

#include "interp/alu/alu.h"

#define EXPONENT(value) BV(value, 14)
/* Scaling further takes any double to zero or infinity. */
#define MAX_SCALE 2200

/* digits * 2^exponent. The lowest digit may be a sticky bit, which stands for all below it. */
struct number {
   nc_term digits, exponent;
};

static int
bias(unsigned bit_size)
{
   return BITFIELD_MASK(bit_size - nc_mantissa_bits(bit_size) - 2);
}

static struct number
unpack(struct nc_solver *s, nc_term magnitude)
{
   const unsigned size = SIZE(magnitude) + 1, mantissa_bits = nc_mantissa_bits(size);
   nc_term field = BITS(magnitude, mantissa_bits, size - 1 - mantissa_bits);
   nc_term exponent = IF(IS(field, 0), EXPONENT(1), ZEXT(field, SIZE(EXPONENT(0))));
   return (struct number){CONCAT(TO_BIT(NONZERO(field)), BITS(magnitude, 0, mantissa_bits)),
                          SUB(exponent, EXPONENT(bias(size) + mantissa_bits))};
}

static struct number
append_zeros(struct nc_solver *s, struct number x, unsigned count)
{
   return (struct number){CONCAT(x.digits, BV(0, count)), SUB(x.exponent, EXPONENT(count))};
}

/* Shifts the highest digit that is set to the top. */
static struct number
normalize(struct nc_solver *s, struct number x)
{
   const unsigned size = SIZE(x.digits);
   nc_term shifted = NULL;
   for (unsigned step = util_next_power_of_two(size) / 2; step; step /= 2) {
      nc_term is_clear = IS(BITS(x.digits, size - step, step), 0);
      x.digits = IF(is_clear, CONCAT(BITS(x.digits, 0, size - step), BV(0, step)), x.digits);
      shifted = shifted ? CONCAT(shifted, TO_BIT(is_clear)) : TO_BIT(is_clear);
   }
   return (struct number){x.digits, SUB(x.exponent, ZEXT(shifted, SIZE(x.exponent)))};
}

static nc_term
with_sticky_bit(struct nc_solver *s, nc_term digits, nc_term lost)
{
   return CONCAT(BITS(digits, 1, SIZE(digits) - 1), TO_BIT(OR(BIT_SET(digits, 0), lost)));
}

static nc_term
shift_right(struct nc_solver *s, nc_term digits, nc_term count)
{
   const unsigned size = SIZE(digits), stages = util_logbase2(size - 1) + 1;
   nc_term all = ZEXT(TO_BIT(NONZERO(digits)), size);
   for (unsigned i = 0, step = 1; i < stages; i++, step *= 2) {
      nc_term shifted = with_sticky_bit(s, ZEXT(BITS(digits, step, size - step), size),
                                        NONZERO(BITS(digits, 0, step)));
      digits = IF(BIT_SET(count, i), shifted, digits);
   }
   return IF(NONZERO(BITS(count, stages, SIZE(count) - stages)), all, digits);
}

static nc_term
round_to(struct nc_solver *s, struct number x, unsigned bit_size, nir_rounding_mode mode)
{
   const unsigned mantissa_bits = nc_mantissa_bits(bit_size), kept = mantissa_bits + 3;
   nc_term is_zero = IS(x.digits, 0);
   x = normalize(s, x);
   if (SIZE(x.digits) <= kept)
      x = append_zeros(s, x, kept + 1 - SIZE(x.digits));

   /* The hidden bit is added to this field. */
   const unsigned size = SIZE(x.digits);
   nc_term field = ADD(x.exponent, EXPONENT(size - 2 + bias(bit_size)));
   nc_term digits = with_sticky_bit(s, BITS(x.digits, size - kept, kept),
                                    NONZERO(BITS(x.digits, 0, size - kept)));
   digits = IF(NEGATIVE(field), shift_right(s, digits, NEG(field)), digits);
   nc_term goes_up = mode == nir_rounding_mode_rtz ? s->no
                     : mode == nir_rounding_mode_ru
                        ? NONZERO(BITS(digits, 0, 2))
                        : AND(BIT_SET(digits, 1), OR(BIT_SET(digits, 0), BIT_SET(digits, 2)));

   nc_term base =
      CONCAT(BITS(IF(NEGATIVE(field), EXPONENT(0), field), 0, bit_size - 1 - mantissa_bits),
             BV(0, mantissa_bits));
   nc_term result = ADD(ADD(base, ZEXT(BITS(digits, 2, kept - 2), bit_size - 1)),
                        ZEXT(TO_BIT(goes_up), bit_size - 1));
   const uint64_t infinity = (2ull * bias(bit_size) + 1) << mantissa_bits;
   result = IF(SLT(field, EXPONENT(2 * bias(bit_size))), result,
               LIKE(result, infinity - (mode == nir_rounding_mode_rtz)));
   return IF(is_zero, LIKE(result, 0), result);
}

/* The two have as many digits, and `large` is not the smaller. */
static struct number
add(struct nc_solver *s, struct number large, struct number small, nc_term subtracts)
{
   large = append_zeros(s, large, 3);
   small = append_zeros(s, small, 3);
   const unsigned size = SIZE(large.digits) + 1;
   nc_term aligned = ZEXT(shift_right(s, small.digits, SUB(large.exponent, small.exponent)), size);
   return (struct number){ADD(ZEXT(large.digits, size), IF(subtracts, NEG(aligned), aligned)),
                          large.exponent};
}

static struct number
multiply(struct nc_solver *s, struct number a, struct number b)
{
   const unsigned size = 2 * SIZE(a.digits);
   return (struct number){MUL(ZEXT(a.digits, size), ZEXT(b.digits, size)),
                          ADD(a.exponent, b.exponent)};
}

static struct number
select_number(struct nc_solver *s, nc_term condition, struct number a, struct number b)
{
   return (struct number){IF(condition, a.digits, b.digits), IF(condition, a.exponent, b.exponent)};
}

static nc_term
is_less(struct nc_solver *s, struct number a, struct number b)
{
   return IF(EQ(a.exponent, b.exponent), ULT(a.digits, b.digits), SLT(a.exponent, b.exponent));
}

nc_term
nc_rounded_sum(struct nc_solver *s, nc_term a, nc_term b, nc_term subtracts, nir_rounding_mode mode)
{
   const struct number large = unpack(s, IF(ULT(a, b), b, a)),
                       small = unpack(s, IF(ULT(a, b), a, b));
   return round_to(s, add(s, large, small, subtracts), SIZE(a) + 1, mode);
}

nc_term
nc_rounded_product(struct nc_solver *s, nc_term a, nc_term b, nir_rounding_mode mode)
{
   return round_to(s, multiply(s, unpack(s, a), unpack(s, b)), SIZE(a) + 1, mode);
}

nc_term
nc_rounded_fma(struct nc_solver *s, nc_term a, nc_term b, nc_term c, nc_term subtracts,
               nir_rounding_mode mode)
{
   const struct number product = normalize(s, multiply(s, unpack(s, a), unpack(s, b)));
   const struct number addend =
      append_zeros(s, normalize(s, unpack(s, c)), SIZE(product.digits) / 2);
   nc_term less = is_less(s, product, addend);
   const struct number sum = add(s, select_number(s, less, addend, product),
                                 select_number(s, less, product, addend), subtracts);
   return CONCAT(CONCAT(TO_BIT(is_less(s, addend, product)), TO_BIT(less)),
                 round_to(s, sum, SIZE(a) + 1, mode));
}

/* Long division. */
nc_term
nc_rounded_quotient(struct nc_solver *s, nc_term a, nc_term b, nir_rounding_mode mode)
{
   const struct number x = normalize(s, unpack(s, a)), y = normalize(s, unpack(s, b));
   const unsigned size = SIZE(x.digits), steps = size + 2;
   nc_term rest = ZEXT(x.digits, size + 1), divisor = ZEXT(y.digits, size + 1), digits = NULL;
   for (unsigned i = 0; i < steps; i++) {
      nc_term fits = ULE(divisor, rest);
      digits = i ? CONCAT(digits, TO_BIT(fits)) : TO_BIT(fits);
      rest = CONCAT(BITS(IF(fits, SUB(rest, divisor), rest), 0, size), BV(0, 1));
   }
   const struct number quotient = {CONCAT(digits, TO_BIT(NONZERO(rest))),
                                   SUB(SUB(x.exponent, y.exponent), EXPONENT(steps))};
   return round_to(s, quotient, SIZE(a) + 1, mode);
}

/* One digit of the root for each two of the operand. */
nc_term
nc_rounded_root(struct nc_solver *s, nc_term a, nir_rounding_mode mode)
{
   struct number x = normalize(s, unpack(s, a));
   const unsigned steps = SIZE(x.digits) + 2, size = 2 * steps;
   x = append_zeros(s, x, size - SIZE(x.digits));
   nc_term is_odd = BIT_SET(x.exponent, 0);
   nc_term square = IF(is_odd, LSHR(x.digits, BV(1, size)), x.digits);

   nc_term root = BV(0, 1), rest = BV(0, 2);
   for (unsigned i = 1; i <= steps; i++) {
      nc_term next = CONCAT(rest, BITS(square, size - 2 * i, 2));
      nc_term trial = ZEXT(CONCAT(root, BV(1, 2)), SIZE(next)), fits = ULE(trial, next);
      rest = BITS(IF(fits, SUB(next, trial), next), 0, i + 2);
      root = CONCAT(root, TO_BIT(fits));
   }
   nc_term exponent = ASHR(SUB(x.exponent, EXPONENT(1)), EXPONENT(1));
   return round_to(s, (struct number){CONCAT(root, TO_BIT(NONZERO(rest))), exponent}, SIZE(a) + 1,
                   mode);
}

nc_term
nc_rounded_scale(struct nc_solver *s, nc_term a, nc_term scale, unsigned bit_size,
                 nir_rounding_mode mode)
{
   struct number x = unpack(s, a);
   nc_term least = BV(-MAX_SCALE, 32), most = BV(MAX_SCALE, 32);
   scale = IF(SLT(scale, least), least, IF(SLT(most, scale), most, scale));
   x.exponent = ADD(x.exponent, BITS(scale, 0, SIZE(x.exponent)));
   return round_to(s, x, bit_size, mode);
}

nc_term
nc_rounded_integer(struct nc_solver *s, nc_term a, unsigned bit_size, nir_rounding_mode mode)
{
   return round_to(s, (struct number){a, EXPONENT(0)}, bit_size, mode);
}

nc_term
nc_exponent_of(struct nc_solver *s, nc_term a)
{
   const struct number x = normalize(s, unpack(s, a));
   return SEXT(ADD(x.exponent, EXPONENT(SIZE(x.digits) - 1)), 32);
}
