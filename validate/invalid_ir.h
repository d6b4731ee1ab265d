/* SPDX-License-Identifier: MIT */

/* The `invalid-ir` check: Mesa's own validator, made to say what it found. */
#pragma once

#include "validate/check.h"

/* Returns whether the shader can still be used. Stale metadata is a `contract` problem, and is
 * dropped.
 */
bool nc_check_valid(nir_shader *shader, struct nc_verdict *verdict);
