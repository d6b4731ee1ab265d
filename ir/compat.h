/* SPDX-License-Identifier: MIT */

/* NIR's headers, and one spelling for what differs between the Mesa versions we build against. */
#pragma once

#include "nc_config.h"

/* GCC follows the header's test for an array on the stack into a case that cannot happen. */
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Warray-bounds"
#include "util/u_dynarray.h"
#pragma GCC diagnostic pop

#include "nir.h"
#include "nir_builder.h"
#include "util/ralloc.h"

#include "ir/older_mesa.h"

/* Appends `value` to a util_dynarray of `type`. */
#define nc_append(array, type, value) (*(type *)util_dynarray_grow(array, type, 1) = (value))
