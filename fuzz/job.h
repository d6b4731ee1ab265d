/* SPDX-License-Identifier: MIT */

/* One run, or the reduction of one finding, in a worker process. */
#pragma once

#include "fuzz/feedback.h"
#include "fuzz/make_case.h"
#include "reducer/reduce.h"

struct nc_fuzz_job {
   const struct nc_fuzz_plan *plan;
   uint64_t seed, run; /* for the case's name */
   struct nc_recipe recipe;
   const char *signature; /* the finding to reduce, or NULL */
   struct nc_reduce_options reduce;
};

/* A worker, and the memory that it leaves its answer in. One that dies or grows is replaced. */
struct nc_worker_slot;
struct nc_worker_slot *nc_worker_slot_create(void);
void nc_worker_slot_destroy(struct nc_worker_slot *slot);

/* Returns a descriptor that becomes readable when the job has ended. Then call nc_fuzz_job_end().
 */
int nc_fuzz_job_start(const struct nc_fuzz_job *job, struct nc_worker_slot *slot);
void nc_fuzz_job_end(struct nc_worker_slot *slot);

/* Ends the worker, in the middle of a job or not. */
void nc_worker_slot_clear(struct nc_worker_slot *slot);

/* Once the job has ended, however that was. These are never NULL. */
struct nc_result *nc_fuzz_job_result(void *mem_ctx, const struct nc_fuzz_job *job,
                                     const struct nc_worker_slot *slot);
const struct nc_coverage *nc_fuzz_job_coverage(const struct nc_worker_slot *slot);
struct nc_reduction *nc_fuzz_job_reduction(void *mem_ctx, const struct nc_worker_slot *slot);
