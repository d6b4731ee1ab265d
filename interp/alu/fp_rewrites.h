/* SPDX-License-Identifier: MIT */

/* Expressions that a pass may rewrite as for real numbers, to more effect than a rounding error. */
#pragma once

#include "ir/compat/compat.h"

/* Of the longest product that the instruction is a part of, which may be regrouped; or 0. */
unsigned nc_count_factors(const nir_alu_instr *instr);

/* Whether a rewrite that holds for reals can change the sign of a zero that the instruction gives.
 * Mesa's own test of its rules allows that for an inexact one, whatever is to be preserved: see
 * handle_signed_zero() in nir_algebraic_pattern_test.cpp.
 */
bool nc_may_give_other_zero(const nir_alu_instr *instr);

/* -a + (a + b) may become b, which holds for reals but not for an infinity, a NaN or a zero. */
bool nc_may_cancel(const nir_alu_instr *sum);
