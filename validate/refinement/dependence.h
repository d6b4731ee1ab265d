/* SPDX-License-Identifier: MIT */

/* Whether one wrong instruction can account for another, so that the two are one bug. */
#pragma once

#include "ir/compat/compat.h"

/* Whether the value of `cause` reaches `effect` through its sources, or a branch that may decide
 * whether `effect` runs. Memory is not followed. Blocks must have their indices.
 */
bool nc_may_affect(const nir_instr *cause, const nir_instr *effect);

/* The same for any instruction of that name in the function of `effect`. */
bool nc_opcode_may_affect(const char *name, const nir_instr *effect);
