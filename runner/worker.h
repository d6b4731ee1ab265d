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

struct nc_board_job {
   atomic_bool loaded;
   atomic_uint num_cases, next_case, cases_done;
};

/* What a worker is doing, for when it dies. */
struct nc_desk {
   enum {
      NC_IDLE,
      NC_LOADING,
      NC_RUNNING,
   } activity;
   unsigned job;
   char name[1024];
};

/* In memory that all share. */
struct nc_board {
   unsigned num_jobs;
   atomic_uint next_job, jobs_done;
   struct nc_board_job jobs[];
};

const struct nc_source *nc_job_source(const struct nc_suite *suite, unsigned job);
const struct nc_target *nc_job_target(const struct nc_suite *suite, unsigned job);

/* Marks the desk's case as done or, if it was loading a file that nobody else has, its job. */
void nc_board_finish(struct nc_board *board, struct nc_desk *desk);

/* Works until nothing is left. Each result goes to `output` as a uint32_t size and that many bytes
 * from nc_result_pack().
 */
NORETURN void nc_worker_run(const struct nc_suite *suite, struct nc_board *board,
                            struct nc_desk *desk, int output);
