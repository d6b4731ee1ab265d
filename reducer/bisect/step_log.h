/* SPDX-License-Identifier: MIT */

/* The steps that a case took, and running it again with some of them left out. */
#pragma once

#include "runner/case/case.h"

#define NC_MAX_LOGGED_STEPS 65536

struct nc_step_record {
   char name[NC_STEP_NAME_SIZE];
   uint64_t site;  /* the place that calls it */
   unsigned visit; /* how often that place had been passed before */
   unsigned depth;
   bool changed;
};

/* In memory that is shared with the children that run the case. */
struct nc_step_log {
   unsigned length;
   struct nc_step_record steps[NC_MAX_LOGGED_STEPS];
   /* Of the last run. */
   bool passed_goal;
   bool wrote_before, wrote_after;
};

/* One more run that follows a log. */
struct nc_bisect_run {
   const bool *keep; /* for each step; NULL keeps all */
   /* The step that matters, whose site is never skipped. The run ends when it leaves the log
    * after that. NULL for the end of the pipeline.
    */
   const struct nc_step_record *goal;
   /* If not NULL, files that get the shader on both sides of the goal, where the run then ends.
    * With no goal, the last shader.
    */
   const char *before_path, *after_path;
};

/* Runs `c`, as far as its `until`, and writes down its steps. Free with nc_step_log_free(). */
struct nc_step_log *nc_step_log_record(void *mem_ctx, const struct nc_case *c,
                                       struct nc_result **result);
void nc_step_log_free(struct nc_step_log *log);

/* `name` may start with "before:" or "after:". NULL if there is no such step. */
struct nc_step_record *nc_step_log_find(struct nc_step_log *log, const char *name);

struct nc_result *nc_step_log_replay(void *mem_ctx, struct nc_step_log *log,
                                     const struct nc_case *c, const struct nc_bisect_run *plan);
