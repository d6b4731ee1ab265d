/* SPDX-License-Identifier: MIT */

/* A case's launches and a snapshot's runs on them, for every check that runs shaders. */
#pragma once

#include "interp/run.h"
#include "validate/check.h"

/* Decoded once, and kept with the snapshot. Never NULL; see its `error`. */
const struct nc_program *nc_snapshot_program(struct nc_check_context *ctx,
                                             struct nc_snapshot *snapshot);

/* How many launches the case has: those given, then those invented. The first call invents them for
 * `snapshot`, so it must be a step's `before`. Later steps may add more.
 */
unsigned nc_count_launches(struct nc_check_context *ctx, struct nc_snapshot *snapshot,
                           struct nc_verdict *verdict);

/* The snapshot's run on one of them, which is made now if no step has left one. NULL unless it
 * finished without a fatal fault. Its `launch` and `steps` say how to repeat it with monitors.
 */
struct nc_run *nc_snapshot_run(struct nc_check_context *ctx, struct nc_snapshot *snapshot,
                               unsigned index);
