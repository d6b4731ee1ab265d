/* SPDX-License-Identifier: MIT */

/* One run, or the reduction of one finding, in a worker process. */
#pragma once

#include "fuzz/coverage/feedback.h"
#include "fuzz/make_case.h"
#include "reducer/reduce.h"

struct nc_fuzz_job {
   const struct nc_fuzz_plan *plan;
   uint64_t seed, run; /* for the case's name */
   struct nc_recipe recipe;
   char signature[1024]; /* of the finding to reduce, or "" */
   struct nc_reduce_options reduce;
};

/* Shared with a worker and the children that run its cases, for what must outlive them. */
struct nc_fuzz_shared {
   volatile bool in_mesa;
   struct nc_coverage coverage;
};

/* Answers with a packed result or reduction. Returns whether the worker is fit for another job. */
bool nc_fuzz_job_do(const struct nc_fuzz_job *job, struct nc_fuzz_shared *shared,
                    struct blob *answer);

/* The result of a run whose worker died. */
struct nc_result *nc_fuzz_job_died(void *mem_ctx, const struct nc_fuzz_job *job,
                                   const struct nc_fuzz_shared *shared);
