/* SPDX-License-Identifier: MIT */

/* What another order of atomics can make of a buffer as a whole. */
#pragma once

#include "validate/refinement/compare.h"

/* `differences` (struct nc_difference) are all that there are between `before` and a later run.
 * Moves to `wrong` those of the buffers that no order can leave like that. On a launch with a
 * schedule, also drops those of the other buffers that depend on the order, and returns whether
 * there were any.
 */
bool nc_bound_orders(struct nc_run *before, struct util_dynarray *differences,
                     struct util_dynarray *wrong);
