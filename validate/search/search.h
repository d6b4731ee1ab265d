/* SPDX-License-Identifier: MIT */

/* The search for launches on which a step's changes run, and meet edge values. */
#pragma once

#include "prove/step/step.h"
#include "validate/refinement/runs.h"

/* `so_far` is the outcome of the case's usual launches. Returns the step's: one that is equal only
 * if some of its changes have reached a result, and partial unless all have. With `solver`, that is
 * asked for launches too.
 */
struct nc_outcome nc_reach_changes(struct nc_comparison *comparison, struct nc_runs *earlier,
                                   struct nc_runs *later, struct nc_outcome so_far,
                                   const struct nc_solver_effort *solver);
