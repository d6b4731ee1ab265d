/* SPDX-License-Identifier: MIT */

/* Knowing a call of a pass again. PASS#N holds for one Mesa and one input: with another, a loop may
 * take a round more, or a driver may have gained a call. The pass that comes before is steadier.
 */
#pragma once

#include "runner/case.h"

/* The passes of the last two steps that were named. */
struct nc_trail {
   char current[NC_STEP_NAME_SIZE], previous[NC_STEP_NAME_SIZE];
};

/* Has `c` keep `trail` up to date in its child, in place of any callbacks that it had. */
void nc_case_keep_trail(struct nc_case *c, struct nc_trail *trail);

/* The steps of `c` that may be the one once called `step`, as const char *, likeliest first.
 * `follows` may be NULL.
 */
struct util_dynarray nc_likely_calls(void *mem_ctx, const struct nc_case *c, const char *step,
                                     const char *follows);
