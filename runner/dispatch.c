/* SPDX-License-Identifier: MIT */

/* The main process's side of a suite. It loads no module itself, so no input can crash it.
 *
 * A worker loads the next job's module and is then given its cases. When no job is left it joins in
 * on the cases of another's, so one big file keeps all cores busy.
 */

#include <signal.h>
#include <sys/wait.h>

#include "runner/worker.h"
#include "support/pool.h"
#include "support/process.h"

#define XXH_INLINE_ALL
#include "util/xxhash.h"

struct job {
   bool loaded;
   unsigned num_cases, next_case, cases_done;
   char **names; /* of the cases, each until it is done */
   uint64_t module_hash;
};

struct worker {
   struct job *job; /* whose cases it holds, or NULL */
   unsigned next_to_join;
};

#define LOAD UINT_MAX

struct task {
   unsigned job;
   unsigned index; /* of the case to run, or LOAD */
};

struct dispatcher {
   const struct nc_suite *suite;
   struct job *jobs;
   unsigned num_jobs, next_job, jobs_done;
   struct worker *workers;
   struct util_dynarray cases; /* struct nc_case: in a worker, those that it has loaded */
};

static bool
has_cases_left(const struct job *job)
{
   return job && job->next_case < job->num_cases;
}

static bool
next_task(void *data, unsigned index, void *item)
{
   struct dispatcher *d = data;
   struct worker *worker = &d->workers[index];
   struct task *task = item;
   if (has_cases_left(worker->job)) {
      *task = (struct task){worker->job - d->jobs, worker->job->next_case++};
      return true;
   }
   if (d->next_job < d->num_jobs) {
      *task = (struct task){d->next_job++, LOAD};
      return true;
   }
   while (worker->next_to_join < d->num_jobs && d->jobs[worker->next_to_join].loaded) {
      *task = (struct task){worker->next_to_join++, LOAD};
      if (has_cases_left(&d->jobs[task->job]))
         return true;
   }
   return false;
}

static bool
do_task(void *data, UNUSED unsigned worker, const void *item, struct blob *answer)
{
   struct dispatcher *d = data;
   const struct task *task = item;
   if (task->index == LOAD)
      nc_worker_load(d->suite, task->job, &d->cases, answer);
   else
      nc_worker_run(d->suite, task->job,
                    util_dynarray_element(&d->cases, struct nc_case, task->index), answer);
   return true;
}

static void
deliver(const struct dispatcher *d, struct nc_result *result)
{
   d->suite->done(d->suite->data, result, d->jobs_done, d->num_jobs);
   ralloc_free(result);
}

static struct nc_result *
death_result(const struct dispatcher *d, const struct task *task, int status)
{
   const char *name = task->index == LOAD ? NULL : d->jobs[task->job].names[task->index];
   struct nc_result *result = nc_job_result(d->suite, task->job, name, NC_CRASH, "");
   const int signal = WIFSIGNALED(status) ? WTERMSIG(status) : 0;
   const char *how = signal ? ralloc_asprintf(result, "SIG%s", sigabbrev_np(signal))
                            : ralloc_asprintf(result, "status %d", WEXITSTATUS(status));
   if (task->index == LOAD && signal && signal != SIGKILL) {
      result->status = NC_BAD_INPUT;
      result->reason = signal == SIGPROF
                          ? ralloc_asprintf(result, "%s: reading it takes too long", result->path)
                          : ralloc_asprintf(result, "%s: reading it ends in %s", result->path, how);
   } else {
      result->own_failure = true;
      result->reason = ralloc_asprintf(result, "its worker was ended by %s", how);
   }
   return result;
}

/* Returns whether the worker can run the job's cases. A file that has changed since the first
 * worker read it is left to that one.
 */
static bool
take_cases(struct dispatcher *d, struct job *job, struct blob_reader *answer)
{
   const uint64_t module_hash = blob_read_uint64(answer);
   const unsigned num_cases = blob_read_uint32(answer);
   if (job->loaded)
      return num_cases == job->num_cases;

   job->module_hash = module_hash;
   job->num_cases = num_cases;
   job->names = num_cases ? ralloc_array(d, char *, num_cases) : NULL;
   for (unsigned i = 0; i < num_cases; i++)
      job->names[i] = ralloc_strdup(job->names, blob_read_string(answer));
   if (answer->current < answer->end)
      deliver(d, nc_result_unpack(NULL, answer));
   return true;
}

static void
finish_task(void *data, unsigned index, const void *item, struct blob_reader *answer, int status)
{
   struct dispatcher *d = data;
   const struct task *task = item;
   struct worker *worker = &d->workers[index];
   struct job *job = &d->jobs[task->job];
   if (!answer)
      deliver(d, death_result(d, task, status));

   if (task->index == LOAD) {
      worker->job = answer && take_cases(d, job, answer) ? job : NULL;
      d->jobs_done += !job->loaded && !job->num_cases;
      job->loaded = true;
      return;
   }

   job->names[task->index] = NULL;
   if (++job->cases_done == job->num_cases) {
      ralloc_free(job->names);
      d->jobs_done++;
   }
   if (answer)
      deliver(d, nc_result_unpack(NULL, answer));
   else
      *worker = (struct worker){0}; /* Its successor comes back for the other cases. */
}

static void
report_missing(const struct dispatcher *d, unsigned index, const char *reason)
{
   const struct job *job = &d->jobs[index];
   if (!job->loaded)
      deliver(d, nc_job_result(d->suite, index, NULL, NC_MISSING,
                               "the time ran out before the file was read"));
   for (unsigned i = 0; job->cases_done < job->num_cases && i < job->num_cases; i++) {
      if (job->names[i])
         deliver(d, nc_job_result(d->suite, index, job->names[i], NC_MISSING, reason));
   }
}

static uint64_t
hash_modules(const struct dispatcher *d)
{
   uint64_t hash = 1;
   for (unsigned job = 0; job < d->num_jobs; job++) {
      if (!d->jobs[job].loaded)
         return 0;
      hash = XXH64(&d->jobs[job].module_hash, sizeof(uint64_t), hash);
   }
   return hash;
}

unsigned
nc_suite_run(const struct nc_suite *suite)
{
   const double deadline = suite->time ? nc_now() + suite->time : INFINITY;
   struct dispatcher *d = rzalloc(NULL, struct dispatcher);
   d->suite = suite;
   d->num_jobs = nc_num_jobs(suite);
   d->jobs = rzalloc_array(d, struct job, d->num_jobs);
   d->workers = rzalloc_array(d, struct worker, suite->jobs);
   struct nc_pool *pool = nc_pool_create(&(struct nc_pool_options){
      .num_workers = suite->jobs,
      .task_size = sizeof(struct task),
      .own_process_groups = true,
      .next = next_task,
      .work = do_task,
      .done = finish_task,
      .data = d,
   });
   while (!nc_interrupted() && nc_now() < deadline && nc_pool_poll(pool))
      continue;
   const char *reason =
      nc_now() < deadline ? "the file changed during the run" : "the time ran out";
   nc_pool_destroy(pool);

   for (unsigned job = 0; job < d->num_jobs && !nc_interrupted(); job++)
      report_missing(d, job, reason);
   if (suite->modules_hash)
      *suite->modules_hash = hash_modules(d);
   const unsigned undone = d->num_jobs - d->jobs_done;
   ralloc_free(d);
   return undone;
}
