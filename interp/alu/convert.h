/* SPDX-License-Identifier: MIT */

/* Rounding a number to a float of any size, in any mode. */
#pragma once

#include "ir/compat/compat.h"

/* Returns the float's bits. */
uint64_t nc_round_to_float(long double x, unsigned size, nir_rounding_mode mode, bool saturate);
