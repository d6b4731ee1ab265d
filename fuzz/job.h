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
struct nc_bench;
struct nc_bench *nc_bench_create(void);
void nc_bench_destroy(struct nc_bench *bench);

/* Returns a descriptor that becomes readable when the job has ended. Then call nc_fuzz_job_end().
 */
int nc_fuzz_job_start(const struct nc_fuzz_job *job, struct nc_bench *bench);
void nc_fuzz_job_end(struct nc_bench *bench);

/* Ends the worker, in the middle of a job or not. */
void nc_bench_clear(struct nc_bench *bench);

/* Once the job has ended, however that was. These are never NULL. */
struct nc_result *nc_fuzz_job_result(void *mem_ctx, const struct nc_fuzz_job *job,
                                     const struct nc_bench *bench);
const struct nc_coverage *nc_fuzz_job_coverage(const struct nc_bench *bench);
struct nc_reduction *nc_fuzz_job_reduction(void *mem_ctx, const struct nc_bench *bench);
