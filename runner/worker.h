/* SPDX-License-Identifier: MIT */

/* A worker process, and the board that all workers take their work from.
 *
 * A job is one file on one target. A worker takes the next job, loads its module and runs its
 * cases. When no job is left it joins in on the cases of another's, so one big file keeps all cores
 * busy.
 */
#pragma once

#include <stdatomic.h>

#include "runner/suite.h"

struct nc_work_queue_job {
   atomic_bool loaded;
   atomic_uint num_cases, next_case, cases_done;
   uint64_t module_hash;
};

/* What a worker is doing, for when it dies. */
struct nc_worker_status {
   enum {
      NC_IDLE,
      NC_LOADING,
      NC_RUNNING,
   } activity;
   unsigned job, index; /* of the case, while it runs */
   char name[1024];
};

/* In memory that all share. */
struct nc_work_queue {
   unsigned num_jobs;
   atomic_uint next_job, jobs_done;
   struct nc_work_queue_job jobs[];
};

/* What a worker sends: this, and then `size` bytes. */
struct nc_message {
   uint32_t size, job;
   uint32_t
      index; /* of the job's case, whose result follows from nc_result_pack(); or one of these */
};
#define NC_WHOLE_FILE UINT32_MAX       /* the result of a file that gives no cases */
#define NC_CASE_NAMES (UINT32_MAX - 1) /* the names of the job's cases, each ending in a zero */

const struct nc_source *nc_job_source(const struct nc_suite *suite, unsigned job);
const struct nc_target *nc_job_target(const struct nc_suite *suite, unsigned job);

/* Marks the desk's case as done or, if it was loading a file that nobody else has, its job. */
void nc_work_queue_finish(struct nc_work_queue *queue, struct nc_worker_status *worker_status);

/* Works until nothing is left, and sends its messages to `output`. */
NORETURN void nc_worker_run(const struct nc_suite *suite, struct nc_work_queue *queue,
                            struct nc_worker_status *worker_status, int output);
