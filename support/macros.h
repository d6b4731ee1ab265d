/* SPDX-License-Identifier: MIT */

/* The parts of Mesa's util library that all our code uses. */
#pragma once

/* GCC follows the header's test for an array on the stack into a case that cannot happen. */
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Warray-bounds"
#include "util/u_dynarray.h"
#pragma GCC diagnostic pop

#include "util/hash_table.h"
#include "util/macros.h"
#include "util/ralloc.h"
#include "util/u_math.h"

/* Appends `value` to a util_dynarray of `type`. */
#define nc_append(array, type, value) (*(type *)util_dynarray_grow(array, type, 1) = (value))

/* An empty util_dynarray that grows in `ctx`. */
#define nc_array(ctx) ((struct util_dynarray){.mem_ctx = (ctx)})

#define nc_starts_with(text, prefix) (!strncmp(text, prefix, strlen(prefix)))
