/* SPDX-License-Identifier: MIT */

/* Running one snapshot by itself. nc_check_refinement() compares two. */
#pragma once

#include "validate/check.h"

/* Runs the snapshot on the context's launches, and lists its faults as the verdict's input UB.
 * Returns false if a run could not be made or did not end.
 */
bool nc_find_input_ub(struct nc_check_context *ctx, struct nc_snapshot *snapshot,
                      struct nc_verdict *verdict);

/* Unless the case has run a shader already, makes a copy of this one its first: the one whose
 * faults are the kernel's own.
 */
void nc_run_as_first(struct nc_check_context *ctx, const struct nc_snapshot *snapshot,
                     struct nc_verdict *verdict);

/* The first launch that was given or invented, or else one that was tried in vain; or NULL. */
const struct nc_launch *nc_first_launch(struct nc_check_context *ctx, struct nc_snapshot *snapshot);

/* Runs one test against its expected values. Returns NULL if they hold, else the cause. */
char *nc_run_test(void *mem_ctx, struct nc_snapshot *snapshot, const struct nc_launch *test);
