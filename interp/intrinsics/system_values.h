/* SPDX-License-Identifier: MIT */

/* System values while they are still variables. */
#pragma once

#include "interp/driver.h"

/* A pointer to one is its gl_system_value times this. */
#define NC_SYSTEM_VALUE_SIZE 256

void nc_load_system_variable(struct nc_invocation *inv, const struct nc_decoded_instr *decoded,
                             uint64_t address);
