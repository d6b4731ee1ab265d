/* SPDX-License-Identifier: MIT */

/* Mesa's built-in types by name: vectors, matrices, images and samplers. */
#pragma once

#include "ir/compat/compat.h"

/* NULL if there is none of that name. */
const glsl_type *nc_builtin_type(const char *name);
