/* SPDX-License-Identifier: MIT */

/* Expressions that a pass may rewrite as for real numbers, to more effect than a rounding error. */
#pragma once

#include "ir/compat/compat.h"

/* Of the longest product that the instruction is a part of, which may be regrouped; or 0. */
unsigned nc_count_factors(const nir_alu_instr *instr);

/* a * b + a * c may become a * (b + c), which holds for reals but can give the other zero. */
bool nc_may_be_factored(const nir_alu_instr *sum);

/* fmulz(a, b) * c may become fmulz(a * c, b), whose zero has no sign. */
bool nc_may_move_into_fmulz(const nir_alu_instr *product);

/* -a + (a + b) may become b, which holds for reals but not for an infinity, a NaN or a zero. */
bool nc_may_cancel(const nir_alu_instr *sum);
