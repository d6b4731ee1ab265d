/* SPDX-License-Identifier: MIT */

/* Reducing a batch's new findings, -j at a time. Each gets a process of its own, which loads the
 * kernel again, so the main process still reads no input and one reduction cannot affect the next.
 */

#include "cli/reporting.h"
#include "report/terminal.h"
#include "runner/case/spec_search.h"
#include "support/escape.h"
#include "support/pool.h"
#include "support/process.h"

struct queue {
   const struct nc_reporting *reporting;
   struct nc_options *options;
   struct nc_bug **bugs;
   unsigned count, started;
   double deadline; /* or 0 */
};

struct task {
   struct nc_bug *bug;
   double seconds;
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
            nc_pipeline_prepare(target, module);
            return true;
         }
      }
   }
   return false;
}

static bool
reduce_bug(void *data, UNUSED unsigned worker, const void *item, struct blob *answer)
{
   const struct nc_reporting *reporting = ((struct queue *)data)->reporting;
   struct nc_options *options = reporting->options;
   const struct task *task = item;
   const struct nc_example *example = nc_bug_best(task->bug);
   const struct nc_reduce_options how = {
      .output = options->output,
      .time = task->seconds,
   };
   struct nc_reduction reduction = {.note = "its file no longer gives this case"};
   struct nc_case c;
   if (reporting->reduce) {
      reduction = reporting->reduce(reporting->reduce_data, example, how);
   } else if (find_case(options, &options->suite, example, &c)) {
      nc_case_choose_spec(options, &c, example->finding.signature);
      reduction = nc_reduce(options, &c, &example->finding, &how);
   }
   nc_reduction_pack(answer, reduction);
   return false;
}

/* What is left of --time is shared out evenly among the rounds still to come. */
static bool
next_bug(void *data, UNUSED unsigned worker, void *item)
{
   struct queue *queue = data;
   const double left = queue->deadline ? queue->deadline - nc_now() : 0;
   if (queue->started == queue->count || nc_interrupted() || (queue->deadline && left <= 0))
      return false;

   struct task *task = item;
   const unsigned rounds = DIV_ROUND_UP(queue->count - queue->started, queue->options->suite.jobs);
   *task = (struct task){queue->bugs[queue->started++], left / rounds};
   nc_clear_progress();
   nc_show_progress("reducing finding %u of %u: %s", queue->started, queue->count,
                    task->bug->signature);
   return true;
}

static void
take_reduction(void *data, UNUSED unsigned worker, const void *task, struct blob_reader *answer,
               UNUSED int status)
{
   const struct queue *queue = data;
   nc_bug_set_reduction(((const struct task *)task)->bug, queue->options->output,
                        nc_reduction_unpack(answer));
}

void
nc_reduce_batch(struct nc_reporting *reporting, double deadline)
{
   /* New findings come first in a sorted summary. */
   struct queue queue = {
      .reporting = reporting,
      .options = reporting->options,
      .bugs = reporting->summary->bugs.data,
      .count = nc_summary_num_bugs(reporting->summary, NC_NEW),
      .deadline = deadline,
   };
   struct nc_pool *pool = nc_pool_create(&(struct nc_pool_options){
      .num_workers = queue.options->suite.jobs,
      .task_size = sizeof(struct task),
      .next = next_bug,
      .work = reduce_bug,
      .done = take_reduction,
      .data = &queue,
   });
   while (nc_pool_poll(pool))
      continue;
   nc_pool_destroy(pool);

   const char *why = nc_stop_text(nc_interrupted() ? NC_STOP_INTERRUPTED : NC_STOP_TIME);
   for (unsigned i = queue.started; i < queue.count; i++)
      nc_bug_set_reduction(queue.bugs[i], NULL, (struct nc_reduction){.note = why});
}
