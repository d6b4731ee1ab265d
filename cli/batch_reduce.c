/* SPDX-License-Identifier: MIT */

/* Reducing a batch's new findings, -j at a time. Each gets a process of its own, which loads the
 * kernel again, so the main process still reads no input and one reduction cannot affect the next.
 */

#include <signal.h>
#include <sys/wait.h>
#include <unistd.h>

#include "cli/batch.h"
#include "report/terminal.h"
#include "runner/case/spec_search.h"
#include "support/escape.h"
#include "support/process.h"

#include "util/blob.h"

/* In shared memory. */
struct job {
   pid_t pid; /* while it runs */
   size_t size;
   _Alignas(8) uint8_t reduction[1 << 20];
};

static void
answer(struct job *job, const struct nc_reduction *reduction)
{
   struct blob blob;
   blob_init_fixed(&blob, job->reduction, sizeof(job->reduction));
   nc_reduction_pack(&blob, reduction);
   job->size = blob.size;
}

static void
fail(struct job *job, const char *why)
{
   answer(job, &(struct nc_reduction){.error = why});
}

struct queue {
   struct nc_reporting *reporting;
   struct nc_bug **bugs;
   struct job *jobs;
   unsigned count, started, running;
   double deadline; /* or 0 */
};

/* The summary has names only, and those as valid UTF-8. */
static bool
is_named(void *mem_ctx, const char *text, const char *name)
{
   return !strcmp(nc_escape(mem_ctx, text, NC_ESCAPE_INVALID), name);
}

static bool
find_case(void *mem_ctx, const struct nc_suite *suite, const struct nc_example *example,
          struct nc_case *c)
{
   const struct nc_target *target = NULL;
   util_dynarray_foreach(&suite->targets, const struct nc_target *, candidate) {
      if (is_named(mem_ctx, (*candidate)->name, example->target))
         target = *candidate;
   }

   util_dynarray_foreach(&suite->sources, struct nc_source, source) {
      if (!target || !is_named(mem_ctx, source->path, example->path))
         continue;
      const struct nc_module *module = nc_suite_load(mem_ctx, suite, source, target);
      if (module->error || module->skip)
         continue;
      util_dynarray_foreach(&module->entries, struct nc_entry, entry) {
         *c = nc_suite_case(mem_ctx, suite, module, entry, target);
         if (is_named(mem_ctx, c->name, example->name)) {
            nc_pipeline_prepare(module);
            return true;
         }
      }
   }
   return false;
}

static void
do_job(struct nc_options *options, const struct nc_example *example, double seconds,
       struct job *job)
{
   const struct nc_reduce_options how = {
      .output = options->output,
      .time = seconds,
      .arguments = options->case_arguments,
   };
   struct nc_case c;
   if (!find_case(options, &options->suite, example, &c)) {
      fail(job, "its file no longer gives this case");
      return;
   }

   nc_case_choose_spec(options, &c, example->finding.signature);
   answer(job, nc_reduce(options, &c, &example->finding, &how));
}

/* What is left of --time is shared out evenly among the rounds still to come. */
static void
start_job(struct queue *queue)
{
   struct nc_options *options = queue->reporting->options;
   const unsigned rounds = DIV_ROUND_UP(queue->count - queue->started, options->suite.jobs);
   const double seconds = queue->deadline ? (queue->deadline - nc_now()) / rounds : 0;
   const struct nc_bug *bug = queue->bugs[queue->started];
   struct job *job = &queue->jobs[queue->started++];

   if (nc_interrupted() || (queue->deadline && seconds <= 0)) {
      fail(job, nc_stop_text(nc_interrupted() ? NC_STOP_INTERRUPTED : NC_STOP_TIME));
      return;
   }

   nc_clear_progress();
   nc_show_progress("reducing finding %u of %u: %s", queue->started, queue->count, bug->signature);
   fail(job, nc_stop_text(NC_STOP_DIED));
   const pid_t pid = nc_fork();
   if (pid == 0) {
      do_job(options, nc_bug_best(bug), seconds, job);
      _exit(0);
   }
   job->pid = pid;
   queue->running++;
}

static void
wait_for_a_job(struct queue *queue)
{
   /* The signal may have been sent to us alone. */
   for (unsigned i = 0; i < queue->started && nc_interrupted(); i++) {
      if (queue->jobs[i].pid)
         kill(queue->jobs[i].pid, SIGTERM);
   }

   const pid_t pid = wait(NULL);
   for (unsigned i = 0; i < queue->started; i++) {
      if (queue->jobs[i].pid == pid) {
         queue->jobs[i].pid = 0;
         queue->running--;
      }
   }
}

void
nc_reduce_batch(struct nc_reporting *reporting, double deadline)
{
   /* New findings come first in a sorted summary. */
   struct queue queue = {
      .reporting = reporting,
      .bugs = reporting->summary->bugs.data,
      .count = nc_summary_num_bugs(reporting->summary, NC_NEW),
      .deadline = deadline,
   };
   if (!queue.count)
      return;

   queue.jobs = nc_shared_alloc(queue.count * sizeof(struct job));
   while (queue.started < queue.count || queue.running) {
      if (queue.started < queue.count && queue.running < reporting->options->suite.jobs)
         start_job(&queue);
      else
         wait_for_a_job(&queue);
   }

   for (unsigned i = 0; i < queue.count; i++) {
      struct blob_reader reader;
      blob_reader_init(&reader, queue.jobs[i].reduction, queue.jobs[i].size);
      nc_bug_set_reduction(queue.bugs[i], reporting->options->output,
                           nc_reduction_unpack(reporting, &reader));
   }
   nc_shared_free(queue.jobs, queue.count * sizeof(struct job));
}
