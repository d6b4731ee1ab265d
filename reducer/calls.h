/* SPDX-License-Identifier: MIT */

/* Getting back to the step of a finding.
 *
 * PASS#N holds for one Mesa and one input: with another, a loop may
 * take a round more, or a driver may have gained a call. The pass that comes before is steadier.
 */
#pragma once

#include "runner/case/case.h"

/* The passes of the last two steps that were named. */
struct nc_recent_steps {
   char current[NC_PASS_NAME_SIZE], previous[NC_PASS_NAME_SIZE];
   struct nc_observer observer;
};

/* Has `c` keep `recent` up to date in its child, in place of any callbacks that it had. */
void nc_case_keep_recent_steps(struct nc_case *c, struct nc_recent_steps *recent);

/* The steps of `c` that may be the one once called `step`, as struct nc_step_id, likeliest first.
 * `follows` may be NULL.
 */
struct util_dynarray nc_likely_calls(void *mem_ctx, const struct nc_case *c, struct nc_step_id step,
                                     const char *follows);

/* `c` with no callbacks and only the checks that `finding` needs, ending when that shows. A
 * launch that was searched for is given to it, as a smaller case need not find it again.
 */
struct nc_case nc_case_for_finding(void *mem_ctx, const struct nc_case *c,
                                   const struct nc_finding *finding);

/* How long `c` takes to get to a step, without checks. */
double nc_seconds_to_step(const struct nc_case *c, const char *step);
