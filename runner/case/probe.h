/* SPDX-License-Identifier: MIT */

/* Trying many shaders on one step. A child runs the pipeline up to the step and stops there, then
 * forks for each candidate. That reaches any pass, static ones too, with its real arguments.
 */
#pragma once

#include "runner/case/case.h"
#include "support/process.h"

#include "util/blob.h"

struct nc_probe;

/* A step's input. */
struct nc_candidate {
   /* Those that the step works on, and any that are to be their neighbours. */
   struct nc_stage stages[NC_MAX_STAGES];
   nir_metadata metadata;          /* valid when the step begins */
   const struct nc_launch *launch; /* the only one to run, or NULL for the case's own */
   bool invent; /* without `launch`: make some up, as the case's own do not suit it */
};

typedef int nc_probe_function(struct nc_probe *probe, void *data, struct blob *answer);

/* Runs `c` up to `step`, and there calls `fn`, as nc_call_in_child() does, with the caller's
 * standard output and error and no time limit. Returns what fn returns, from 0 to 200, or
 * NC_CHILD_DIED, or this.
 */
#define NC_PROBE_UNREACHED (-1)
int nc_probe_at(const struct nc_case *c, struct nc_step_id step, nc_probe_function *fn, void *data,
                void *mem_ctx, struct blob_reader *answer);

/* What the pipeline itself brought to the step. */
struct nc_candidate nc_probe_input(const struct nc_probe *probe);

/* A bit for each stage that the step works on. */
unsigned nc_probe_stages(const struct nc_probe *probe);

/* Runs the step and its checks on `candidate`, which must be valid and have those stages, within
 * `timeout` CPU seconds. If `output` is not NULL it receives their shaders after the step as text,
 * or NULL if the step did not end.
 */
struct nc_result *nc_probe_try(void *mem_ctx, struct nc_probe *probe,
                               const struct nc_candidate *candidate, double timeout, char **output);
