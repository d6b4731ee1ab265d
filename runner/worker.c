/* SPDX-License-Identifier: MIT */

#include "runner/worker.h"

#include <unistd.h>

#include "runner/case/shared_state.h"
#include "runner/case/spec_search.h"
#include "support/process.h"

#include "util/blob.h"

#define XXH_INLINE_ALL
#include "util/xxhash.h"

/* CPU time for reading and validating one file. */
#define LEAST_LOAD_SECONDS 60

struct worker {
   const struct nc_suite *suite;
   struct nc_work_queue *queue;
   struct nc_worker_status *worker_status;
   FILE *output;
};

const struct nc_source *
nc_job_source(const struct nc_suite *suite, unsigned job)
{
   const unsigned num_sources = util_dynarray_num_elements(&suite->sources, struct nc_source);
   return util_dynarray_element(&suite->sources, struct nc_source, job % num_sources);
}

const struct nc_target *
nc_job_target(const struct nc_suite *suite, unsigned job)
{
   const unsigned num_sources = util_dynarray_num_elements(&suite->sources, struct nc_source);
   return *util_dynarray_element(&suite->targets, const struct nc_target *, job / num_sources);
}

void
nc_work_queue_finish(struct nc_work_queue *queue, struct nc_worker_status *worker_status)
{
   struct nc_work_queue_job *job = &queue->jobs[worker_status->job];
   const bool job_done = worker_status->activity == NC_LOADING
                            ? !atomic_exchange(&job->loaded, true)
                            : ++job->cases_done == job->num_cases;
   queue->jobs_done += job_done;
   worker_status->activity = NC_IDLE;
}

static void
send_blob(const struct worker *worker, uint32_t index, struct blob *blob)
{
   const struct nc_message message = {blob->size, worker->worker_status->job, index};
   fwrite(&message, sizeof(message), 1, worker->output);
   if (blob->size)
      fwrite(blob->data, 1, blob->size, worker->output);
   fflush(worker->output);
   blob_finish(blob);
}

static void
send_result(const struct worker *worker, const struct nc_result *result)
{
   struct blob blob;
   blob_init(&blob);
   nc_result_pack(&blob, result);
   send_blob(worker, worker->worker_status->index, &blob);
}

static void
send_names(const struct worker *worker, const struct util_dynarray *cases)
{
   struct blob blob;
   blob_init(&blob);
   util_dynarray_foreach(cases, struct nc_case, c)
      blob_write_string(&blob, c->name);
   send_blob(worker, NC_CASE_NAMES, &blob);
}

/* The result of something that does not get to run. */
static void
send_verdict(const struct worker *worker, const char *name, enum nc_status status,
             const char *reason)
{
   struct nc_result *result = nc_result_create(NULL, name);
   result->status = status;
   result->reason = reason;
   result->target = nc_job_target(worker->suite, worker->worker_status->job)->name;
   result->path = nc_job_source(worker->suite, worker->worker_status->job)->path;
   send_result(worker, result);
   ralloc_free(result);
}

static bool
is_wanted(const struct nc_suite *suite, const char *name, enum nc_item item)
{
   return !suite->wanted || suite->wanted(suite->data, name, item);
}

static const char *
skip_reason(const struct nc_suite *suite, const char *name, enum nc_item item)
{
   return suite->skipped ? suite->skipped(suite->data, name, item) : NULL;
}

/* spirv_to_nir trusts its input, so it cannot be blamed where nobody could validate that. A later
 * step answers for the NIR that it was given.
 */
static const char *
unvalidated_failure(const struct nc_module *module, struct nc_result *result)
{
   util_dynarray_foreach(&result->findings, struct nc_finding, finding) {
      if (module->unvalidated && !strcmp(finding->pass, "spirv_to_nir")) {
         return ralloc_asprintf(result,
                                "spirv_to_nir fails, and the fault may be the module's, as %s is "
                                "newer than the validator: %s",
                                module->unvalidated, finding->message);
      }
   }
   return NULL;
}

static void
run_case(const struct worker *worker, const struct nc_case *c)
{
   const struct nc_suite *suite = worker->suite;
   const char *skip = skip_reason(suite, c->name, NC_ITEM_CASE);
   if (skip || c->pipeline.entry->skip) {
      const enum nc_status status = !skip && c->pipeline.entry->error ? NC_BAD_INPUT : NC_SKIP;
      send_verdict(worker, c->name, status, skip ? skip : c->pipeline.entry->skip);
      return;
   }

   nc_pipeline_prepare(c->pipeline.module);
   struct nc_case specialized = *c;
   struct nc_result *result = nc_case_run_any_spec(NULL, &specialized);
   nc_result_warn_if_not_compared(result, c->checks);
   skip = unvalidated_failure(c->pipeline.module, result);
   if (skip)
      send_verdict(worker, c->name, NC_SKIP, skip);
   else
      send_result(worker, result);
   ralloc_free(result);
}

static void
add_case(const struct nc_suite *suite, const struct nc_case *c, struct util_dynarray *cases)
{
   if (is_wanted(suite, c->name, NC_ITEM_CASE))
      nc_append(cases, struct nc_case, *c);
}

static void
list_cases(const struct nc_suite *suite, struct nc_module *module, const struct nc_target *target,
           struct util_dynarray *cases)
{
   util_dynarray_foreach(&module->entries, struct nc_entry, entry) {
      if (suite->entry && strcmp(suite->entry, entry->name) != 0)
         continue;

      struct nc_case c = nc_suite_case(cases->mem_ctx, suite, module, entry, target);
      c.may_use_fast_mode = !c.on_step && !c.on_stop;
      if (!suite->tests) {
         add_case(suite, &c, cases);
         continue;
      }

      /* The pipeline's own findings explain a test that cannot run; running it is the test. */
      c.checks &= BITFIELD_BIT(NC_CHECK_INVALID_IR);
      util_dynarray_foreach(&entry->launches, const struct nc_launch *, test) {
         c.test = *test;
         c.name = ralloc_asprintf(cases->mem_ctx, "%s/%s/%s", target->name, module->source->name,
                                  c.test->name);
         add_case(suite, &c, cases);
      }
   }
}

static void
report_file(const struct worker *worker, const char *name, const struct nc_module *module)
{
   const enum nc_item item = module->skip ? NC_ITEM_SKIPPED_FILE : NC_ITEM_BAD_FILE;
   if (!is_wanted(worker->suite, name, item))
      return;

   const char *skip = skip_reason(worker->suite, name, item);
   skip = skip ? skip : module->skip;
   send_verdict(worker, name, skip ? NC_SKIP : NC_BAD_INPUT, skip ? skip : module->error);
}

static void
load_cases(const struct worker *worker, unsigned job, struct util_dynarray *cases)
{
   const struct nc_suite *suite = worker->suite;
   const struct nc_source *source = nc_job_source(suite, job);
   const struct nc_target *target = nc_job_target(suite, job);
   const char *name = ralloc_asprintf(cases->mem_ctx, "%s/%s", target->name, source->name);
   nc_set_text(worker->worker_status->name, name);
   worker->worker_status->job = job;
   worker->worker_status->index = NC_WHOLE_FILE;
   worker->worker_status->activity = NC_LOADING;

   nc_limit_cpu_time(MAX2(suite->prototype.timeout, LEAST_LOAD_SECONDS));
   struct nc_module *module = nc_suite_load(cases->mem_ctx, suite, source, target);
   nc_limit_cpu_time(0);

   const bool has_cases = !module->error && !module->skip;
   if (has_cases)
      list_cases(suite, module, target, cases);
   if (worker->queue->jobs[job].loaded)
      return;

   if (has_cases && module->words && suite->modules_hash)
      worker->queue->jobs[job].module_hash =
         XXH64(module->words, module->num_words * sizeof(*module->words), 0);
   if (!has_cases)
      report_file(worker, name, module);
   send_names(worker, cases);
}

static void
work_on(const struct worker *worker, unsigned index)
{
   struct nc_work_queue_job *job = &worker->queue->jobs[index];
   struct util_dynarray cases;
   util_dynarray_init(&cases, ralloc_context(NULL));
   load_cases(worker, index, &cases);

   const unsigned num_cases = util_dynarray_num_elements(&cases, struct nc_case);
   if (!job->loaded && num_cases) {
      job->num_cases = num_cases;
      job->loaded = true;
   }
   /* A file that has changed since the first worker read it is left to that one. */
   const bool usable = num_cases == job->num_cases;
   nc_work_queue_finish(worker->queue, worker->worker_status);

   for (unsigned next; usable && (next = job->next_case++) < num_cases;) {
      const struct nc_case *c = util_dynarray_element(&cases, struct nc_case, next);
      nc_set_text(worker->worker_status->name, c->name);
      worker->worker_status->index = next;
      worker->worker_status->activity = NC_RUNNING;
      run_case(worker, c);
      nc_work_queue_finish(worker->queue, worker->worker_status);
   }
   ralloc_free(cases.mem_ctx);
}

void
nc_worker_run(const struct nc_suite *suite, struct nc_work_queue *queue,
              struct nc_worker_status *worker_status, int output)
{
   const struct worker worker = {suite, queue, worker_status, fdopen(output, "w")};
   for (unsigned job; (job = queue->next_job++) < queue->num_jobs;)
      work_on(&worker, job);

   for (unsigned job = 0; job < queue->num_jobs; job++) {
      while (!queue->jobs[job].loaded)
         usleep(1000);
      if (queue->jobs[job].next_case < queue->jobs[job].num_cases)
         work_on(&worker, job);
   }
   _exit(0);
}
