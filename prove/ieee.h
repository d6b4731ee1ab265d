/* SPDX-License-Identifier: MIT */

/* IEEE 754 on the bits of floats of 16, 32 and 64 bits. A NaN that is computed is the usual quiet
 * one. Nothing here flushes denormals.
 */
#pragma once

#include "ir/compat/compat.h"
#include "prove/smt.h"

nc_term nc_fp_constant(struct nc_solver *s, double value, unsigned bit_size);
#define FP(like, value) nc_fp_constant(s, value, SIZE(like))

/* All bits but the sign. */
#define MAGNITUDE(a) BITS(a, 0, SIZE(a) - 1)

nc_term nc_fp_is_nan(struct nc_solver *s, nc_term a);
nc_term nc_fp_is_inf(struct nc_solver *s, nc_term a);
nc_term nc_fp_is_finite(struct nc_solver *s, nc_term a);
nc_term nc_fp_is_zero(struct nc_solver *s, nc_term a);
nc_term nc_fp_is_below_normal(struct nc_solver *s, nc_term a); /* a denormal or a zero */
nc_term nc_fp_less(struct nc_solver *s, nc_term a, nc_term b);
nc_term nc_fp_less_or_equal(struct nc_solver *s, nc_term a, nc_term b);
nc_term nc_fp_equal(struct nc_solver *s, nc_term a, nc_term b);

/* `negative` is a condition. */
nc_term nc_fp_with_sign(struct nc_solver *s, nc_term a, nc_term negative);
nc_term nc_fp_negate(struct nc_solver *s, nc_term a);
nc_term nc_fp_flush(struct nc_solver *s, nc_term a);
/* minimumNumber and maximumNumber. */
nc_term nc_fp_min(struct nc_solver *s, nc_term a, nc_term b);
nc_term nc_fp_max(struct nc_solver *s, nc_term a, nc_term b);

/* These round to nearest even or toward zero. */
nc_term nc_fp_add(struct nc_solver *s, nc_term a, nc_term b, nir_rounding_mode rounding);
nc_term nc_fp_multiply(struct nc_solver *s, nc_term a, nc_term b, nir_rounding_mode rounding);
nc_term nc_fp_fma(struct nc_solver *s, nc_term a, nc_term b, nc_term c, nir_rounding_mode rounding);
nc_term nc_fp_from_integer(struct nc_solver *s, nc_term a, bool is_signed, unsigned bit_size,
                           nir_rounding_mode rounding);

/* These round to nearest even. */
nc_term nc_fp_divide(struct nc_solver *s, nc_term a, nc_term b);
nc_term nc_fp_sqrt(struct nc_solver *s, nc_term a);
nc_term nc_fp_ldexp(struct nc_solver *s, nc_term a, nc_term exponent);

/* These take any mode. */
nc_term nc_fp_convert(struct nc_solver *s, nc_term a, unsigned bit_size,
                      nir_rounding_mode rounding);
nc_term nc_fp_round(struct nc_solver *s, nc_term a, nir_rounding_mode rounding);

/* Truncates. The result means nothing if it does not fit. */
nc_term nc_fp_to_integer(struct nc_solver *s, nc_term a, unsigned bit_size);

/* As C's frexp(), which leaves a zero, an infinity and a NaN alone. */
nc_term nc_fp_frexp(struct nc_solver *s, nc_term a, nc_term *exponent);
