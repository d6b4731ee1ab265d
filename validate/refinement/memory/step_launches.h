/* SPDX-License-Identifier: MIT */

/* Launches that are worth their time only around certain steps. */
#pragma once

#include "validate/refinement/compare_runs.h"

/* `before` and `after` have been compared, with this outcome. Compares their shaders on launches
 * made from theirs too, if the step calls for that, and returns the outcome of all.
 */
struct nc_outcome nc_compare_on_step_launches(struct nc_comparison *comparison,
                                              const struct nc_run *before,
                                              const struct nc_run *after, struct nc_fault_set known,
                                              struct nc_outcome outcome);
