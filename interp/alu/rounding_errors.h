/* SPDX-License-Identifier: MIT */

/* How large an error each float opcode may make, however it is rewritten or lowered. */
#pragma once

#include "interp/alu/alu.h"

#include <math.h>

#define NC_NOISE_ULPS 4

static inline bool
nc_is_float_type(nir_alu_type type)
{
   return nir_alu_type_get_base_type(type) == nir_type_float;
}

static inline double
nc_ulp_of(double scale, unsigned bit_size)
{
   return ldexp(scale, -(int)nc_mantissa_bits(bit_size));
}

static inline double
nc_float_operand(const struct nc_alu *alu, unsigned src, unsigned component)
{
   return nc_float(alu->src[src][component].bits, alu->src_bit_size[src]);
}

/* The size of number whose rounding errors a result may have, or 0 if it has none. */
double nc_error_scale(const struct nc_machine *machine, const struct nc_alu *alu, double result,
                      bool exact);
