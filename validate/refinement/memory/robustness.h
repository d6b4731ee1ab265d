/* SPDX-License-Identifier: MIT */

/* The steps that promise something about accesses that are out of bounds. */
#pragma once

#include "hooks/steps.h"
#include "interp/run.h"

/* Whether the step must hold on robust launches. `step` may be NULL. */
bool nc_asks_for_robustness(const struct nc_step *step, const struct nc_program *earlier);

/* Whether the step is one that makes a shader robust on hardware that is not. */
bool nc_adds_bounds_checks(const struct nc_step *step, const struct nc_program *earlier,
                           const struct nc_program *later);

/* Repeats a robust run, and returns its first access that is out of bounds although such a step
 * would have checked it; or NULL.
 */
const struct nc_fault *nc_find_unchecked_access(void *mem_ctx, const struct nc_run *run);

/* Whether the run loads from outside a UBO or an SSBO with no robustness. That does not trap, but
 * may once the load is lowered to a global one.
 */
bool nc_loads_outside_a_block(const struct nc_run *run);
