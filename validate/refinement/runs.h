/* SPDX-License-Identifier: MIT */

/* A case's launches and a snapshot's runs on them, for every check that runs shaders. */
#pragma once

#include "validate/refinement/compare_runs.h"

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

/* The rest is for refinement and its search. */

/* Steps for one launch that was given: at first, and for all of them around each step. */
#define NC_STEPS_FOR_GIVEN (2u << 20)
/* What lowering may make of that. */
#define NC_STEPS_AT_MOST (64u << 20)

struct nc_case_launch {
   const struct nc_launch *launch;
   struct nc_fault_set own; /* the kernel's */
   bool broken;             /* a step has been blamed for what it does */
   bool is_seed;            /* a search may start from it */
   bool on_demand;          /* it is run only for a step that the others do not cover */
   bool retired;            /* a later one covers all that it did */
};

struct nc_case_launches {
   struct util_dynarray launches; /* struct nc_case_launch: given, invented, then searched */
   bool invented;
   struct nc_outcome without_launch; /* if none is of use */
   const struct nc_launch *spare;    /* one that was of no use for comparing, or NULL */
   const struct nc_program *first;   /* the first that could be run, or NULL */
   struct nc_search_state *search;
};

/* One snapshot on one launch. */
struct nc_launch_run {
   bool tried;
   bool faults_noted;  /* they have been put down to the kernel, to a step or to nobody */
   struct nc_run *run; /* NULL if the launch has been dropped */
   struct nc_outcome dropped;
   struct nc_outcome outcome; /* of the step that left this snapshot */
   const uint8_t *coverage;   /* of `run`, once it has been needed */
};

struct nc_runs {
   struct nc_program *program;
   struct nc_numbering *numbering;   /* once it has been needed */
   bool is_first;                    /* no step has touched this snapshot */
   struct util_dynarray launch_runs; /* struct nc_launch_run, by launch */
};

struct nc_runs *nc_runs_of(struct nc_check_context *ctx, struct nc_snapshot *snapshot);

/* The launches are invented on the first snapshot that can be run. */
struct nc_case_launches *nc_launches_of(struct nc_check_context *ctx, struct nc_runs *runs,
                                        struct nc_verdict *verdict);

static inline unsigned
nc_num_launches(const struct nc_case_launches *state)
{
   return util_dynarray_num_elements(&state->launches, struct nc_case_launch);
}

static inline struct nc_case_launch *
nc_case_launch(const struct nc_check_context *ctx, unsigned index)
{
   const struct nc_case_launches *state = ctx->state[NC_CHECK_MISCOMPILE];
   return util_dynarray_element(&state->launches, struct nc_case_launch, index);
}

/* It moves when a later one is first asked for. */
struct nc_launch_run *nc_launch_run_of(struct nc_runs *runs, unsigned index);

/* The snapshot's run, which is made now if no step has left one. NULL if it has been dropped. */
struct nc_run *nc_ensure_run(struct nc_check_context *ctx, struct nc_runs *runs, unsigned index,
                             uint64_t max_steps);

/* Runs `later` on the launch of a run that is fit for nc_compare_runs(), and compares the two. */
struct nc_outcome nc_run_later(struct nc_comparison *comparison, struct nc_run *before,
                               struct nc_runs *later, const struct nc_case_launch *launch,
                               struct nc_run **after);

/* The same for one of the case's launches, whose earlier run has been ensured. */
struct nc_outcome nc_judge_launch(struct nc_comparison *comparison, struct nc_runs *earlier,
                                  struct nc_runs *later, unsigned index);
