/* SPDX-License-Identifier: MIT */

/* Worker processes that are handed one task at a time, and answer each. A worker is forked when it
 * is first needed, and again after it has ended.
 */
#pragma once

#include "util/blob.h"

struct nc_pool_options {
   unsigned num_workers;
   size_t task_size; /* It is copied as bytes: what it points to must be older than the pool. */
   /* Keeps the terminal's Ctrl-C from the workers, and ends their compilers with them. Otherwise
    * they hear of an interrupt through nc_interrupted(), and can still answer.
    */
   bool own_process_groups;

   /* Fills in an idle worker's task, or returns false if there is none for now. */
   bool (*next)(void *data, unsigned worker, void *task);
   /* Called in the worker. Returns whether it is fit for another task. */
   bool (*work)(void *data, unsigned worker, const void *task, struct blob *answer);
   /* If the worker died first, `answer` is NULL and `status` is its wait status. */
   void (*done)(void *data, unsigned worker, const void *task, struct blob_reader *answer,
                int status);
   void *data;
};

struct nc_pool *nc_pool_create(const struct nc_pool_options *options);

/* Ends the workers, busy or not. */
void nc_pool_destroy(struct nc_pool *pool);

/* Hands out tasks, and takes in the answers that come within a tenth of a second. Returns false if
 * no worker has anything to do.
 */
bool nc_pool_poll(struct nc_pool *pool);

/* What the worker is busy with, or NULL. */
const void *nc_pool_task(const struct nc_pool *pool, unsigned worker);

/* Ends the worker and drops its task. Returns its wait status. */
int nc_pool_end_worker(struct nc_pool *pool, unsigned worker);
