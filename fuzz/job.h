/* SPDX-License-Identifier: MIT */

/* One run, or the reduction of one finding, in a process of its own. */
#pragma once

#include <sys/types.h>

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

/* Memory that a job's process leaves its answer in. It can be used again and again. */
struct nc_bench;
struct nc_bench *nc_bench_create(void);
void nc_bench_destroy(struct nc_bench *bench);

pid_t nc_fuzz_job_start(const struct nc_fuzz_job *job, struct nc_bench *bench);

/* Once the process has ended, however that was. These are never NULL. */
struct nc_result *nc_fuzz_job_result(void *mem_ctx, const struct nc_fuzz_job *job,
                                     const struct nc_bench *bench);
const struct nc_coverage *nc_fuzz_job_coverage(const struct nc_bench *bench);
struct nc_reduction *nc_fuzz_job_reduction(void *mem_ctx, const struct nc_bench *bench);

struct blob;
struct blob_reader;
void nc_reduction_pack(struct blob *blob, const struct nc_reduction *reduction);
struct nc_reduction *nc_reduction_unpack(void *mem_ctx, struct blob_reader *reader);
