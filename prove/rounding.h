/* SPDX-License-Identifier: MIT */

/* Arithmetic that rounds, on the magnitudes of floats: all their bits but the sign. The operands
 * must be finite and not zero. A mode is to nearest even, toward zero, or up.
 */
#pragma once

#include "ir/compat/compat.h"
#include "prove/smt.h"

/* `subtracts` is a condition. */
nc_term nc_rounded_sum(struct nc_solver *s, nc_term a, nc_term b, nc_term subtracts,
                       nir_rounding_mode mode);
nc_term nc_rounded_product(struct nc_solver *s, nc_term a, nc_term b, nir_rounding_mode mode);
/* a * b and c. Above the magnitude are two bits: that c is the larger, and then that it is the
 * smaller. */
nc_term nc_rounded_fma(struct nc_solver *s, nc_term a, nc_term b, nc_term c, nc_term subtracts,
                       nir_rounding_mode mode);
nc_term nc_rounded_quotient(struct nc_solver *s, nc_term a, nc_term b, nir_rounding_mode mode);
nc_term nc_rounded_root(struct nc_solver *s, nc_term a, nir_rounding_mode mode);

/* a * 2^scale, as a float of `bit_size`. `scale` has 32 bits. */
nc_term nc_rounded_scale(struct nc_solver *s, nc_term a, nc_term scale, unsigned bit_size,
                         nir_rounding_mode mode);
/* Of an unsigned integer, which may be zero. */
nc_term nc_rounded_integer(struct nc_solver *s, nc_term a, unsigned bit_size,
                           nir_rounding_mode mode);

/* The power of two of the magnitude's highest bit, in 32 bits. */
nc_term nc_exponent_of(struct nc_solver *s, nc_term a);
