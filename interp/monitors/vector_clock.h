/* SPDX-License-Identifier: MIT */

/* Vector clocks. A clock gives each invocation a count: its accesses in all earlier epochs have
 * happened. Clocks never change once they are made, so a whole workgroup can share one, and NULL is
 * the empty clock.
 */
#pragma once

#include "ir/compat/compat.h"

/* Invocations that run the same code have the same count, so a clock is a few ranges. */
struct nc_clock_range {
   uint32_t first, end;
   uint32_t count;
};

struct nc_clock {
   unsigned num_ranges;
   struct nc_clock_range ranges[]; /* in order, and apart */
};

/* Where clocks come from. It starts as zeros but for `arena` and `draft`. */
struct nc_clock_pool {
   linear_ctx *arena;
   struct util_dynarray draft; /* struct nc_clock_range */
   uint64_t work;              /* ranges that have been visited */
   unsigned joins;
   struct nc_clock_join {
      const struct nc_clock *a, *b, *joined;
   } recent[8];
};

/* Makes a clock of ranges that are added in order. No join may come in between. */
void nc_clock_add(struct nc_clock_pool *pool, struct nc_clock_range range);
const struct nc_clock *nc_clock_finish(struct nc_clock_pool *pool);

const struct nc_clock *nc_clock_join(struct nc_clock_pool *pool, const struct nc_clock *a,
                                     const struct nc_clock *b);

bool nc_clock_covers(const struct nc_clock *clock, uint32_t invocation, uint32_t epoch);
