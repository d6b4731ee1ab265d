/* SPDX-License-Identifier: MIT */

/* A worker's side of a suite. A job is one file on one target. */
#pragma once

#include "runner/suite.h"

#include "util/blob.h"

unsigned nc_num_jobs(const struct nc_suite *suite);
const struct nc_source *nc_job_source(const struct nc_suite *suite, unsigned job);
const struct nc_target *nc_job_target(const struct nc_suite *suite, unsigned job);

/* The result of a case that does not get to run or, if `name` is NULL, of the job's whole file. */
struct nc_result *nc_job_result(const struct nc_suite *suite, unsigned job, const char *name,
                                enum nc_status status, const char *reason);

/* Replaces `cases` with the job's. The answer is the module's hash, the number of cases and their
 * names, and then the file's own packed result if it has one.
 */
void nc_worker_load(const struct nc_suite *suite, unsigned job, struct util_dynarray *cases,
                    struct blob *answer);

/* Answers with the packed result of one of those cases. */
void nc_worker_run(const struct nc_suite *suite, unsigned job, const struct nc_case *c,
                   struct blob *answer);
