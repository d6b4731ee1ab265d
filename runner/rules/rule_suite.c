/* SPDX-License-Identifier: MIT */

/* The cache is one file for each version of the prover, with a verdict for each case's name. As the
 * name is the rule's text, an edit leaves the other rules' verdicts in force. For a refuted rule it
 * has only the witness, which is run again.
 */

#include "runner/rules/rule_suite.h"

#include <malloc.h>
#include <signal.h>
#include <sys/wait.h>

#include "support/cache_file.h"
#include "support/pool.h"
#include "support/process.h"

#define XXH_INLINE_ALL
#include "util/xxhash.h"

#define SECONDS_BETWEEN_SAVES 20
#define KEPT_BYTES (64 << 20)

struct verdict {
   enum nc_status status;
   const char *reason;
   struct nc_rule_input *witness; /* if it is NC_FAIL */
};

struct job {
   const struct nc_algebraic_rule *rule;
   unsigned index;
   const char *name;
   bool is_done;
};

struct task {
   struct job *job;
   bool has_witness;
   struct nc_rule_input witness;
};

struct nc_rule_suite {
   const struct nc_suite *suite;
   struct nc_rule_settings settings;
   struct util_dynarray jobs;
   unsigned num_jobs, next_job, jobs_done;
   uint64_t hash;

   const char *cache_path;
   struct hash_table *verdicts; /* by name */
   bool has_news;
};

static void
remember(struct nc_rule_suite *r, const char *name, enum nc_status status, const char *reason,
         const struct nc_rule_input *witness)
{
   struct verdict *verdict = ralloc(r, struct verdict);
   *verdict = (struct verdict){status, ralloc_strdup(verdict, reason),
                               status == NC_FAIL ? ralloc_memdup(verdict, witness, sizeof(*witness))
                                                 : NULL};
   _mesa_hash_table_insert(r->verdicts, ralloc_strdup(verdict, name), verdict);
}

static const struct verdict *
recall(const struct nc_rule_suite *r, const char *name)
{
   const struct hash_entry *entry = _mesa_hash_table_search(r->verdicts, name);
   return entry ? entry->data : NULL;
}

/* Adds what is not known yet, so that runs side by side keep each other's verdicts. */
static void
read_cache(struct nc_rule_suite *r)
{
   void *scratch = ralloc_context(NULL);
   struct blob_reader entry;
   const bool exists = nc_cache_file_read(scratch, r->cache_path, &entry);
   while (exists && entry.current < entry.end) {
      const char *name = blob_read_string(&entry), *reason = blob_read_string(&entry);
      const enum nc_status status = blob_read_uint8(&entry);
      const void *witness =
         status == NC_FAIL ? blob_read_bytes(&entry, sizeof(struct nc_rule_input)) : NULL;
      if (entry.overrun)
         break;
      if (!recall(r, name))
         remember(r, name, status, reason, witness);
   }
   ralloc_free(scratch);
}

static void
write_cache(struct nc_rule_suite *r)
{
   if (!r->has_news)
      return;
   r->has_news = false;
   read_cache(r);

   struct blob entry;
   nc_cache_file_begin(&entry, &nc_array(NULL));
   hash_table_foreach(r->verdicts, item) {
      const struct verdict *verdict = item->data;
      blob_write_string(&entry, item->key);
      blob_write_string(&entry, verdict->reason);
      blob_write_uint8(&entry, verdict->status);
      if (verdict->witness)
         blob_write_bytes(&entry, verdict->witness, sizeof(*verdict->witness));
   }
   nc_cache_file_write(r->cache_path, &entry);
   blob_finish(&entry);
}

struct nc_rule_suite *
nc_rule_suite_create(void *mem_ctx, const struct nc_suite *suite, struct nc_rule_settings settings)
{
   struct nc_rule_suite *r = rzalloc(mem_ctx, struct nc_rule_suite);
   *r = (struct nc_rule_suite){suite, settings, nc_array(r),
                               .verdicts = _mesa_string_hash_table_create(r)};
   for (unsigned i = 0; i < nc_num_algebraic_rules; i++) {
      const struct nc_algebraic_rule *rule = &nc_algebraic_rules[i];
      if (suite->prototype.focus && strcmp(suite->prototype.focus, rule->pass) != 0)
         continue;
      for (unsigned index = 0; index < MAX2(rule->num_instances, 1); index++) {
         const struct job job = {rule, index, nc_rule_instance_name(r, rule, index), false};
         r->hash = XXH64(job.name, strlen(job.name), r->hash);
         if (suite->wanted(suite->data, job.name, NC_ITEM_CASE))
            nc_append(&r->jobs, struct job, job);
      }
   }
   r->num_jobs = util_dynarray_num_elements(&r->jobs, struct job);

   const char *key = ralloc_asprintf(r, "rules %s %s %u %u %d", nc_prover_version,
                                     nc_solver_version(), settings.limits.resources,
                                     settings.limits.megabytes, settings.strict_drivers);
   r->cache_path = nc_cache_file_path(r, key, strlen(key));
   read_cache(r);
   return r;
}

static void
deliver(struct nc_rule_suite *r, struct job *job, struct nc_result *result)
{
   job->is_done = true;
   r->jobs_done += result->status != NC_MISSING;
   r->suite->done(r->suite->data, result, r->jobs_done, r->num_jobs);
   ralloc_free(result);
}

/* NULL if it takes a worker. */
static struct nc_result *
known_result(const struct nc_rule_suite *r, const struct job *job)
{
   const struct nc_algebraic_rule *rule = job->rule;
   const char *skip = r->suite->skipped(r->suite->data, job->name, NC_ITEM_CASE);
   if (skip)
      return nc_rule_result(rule, job->index, NC_SKIP, skip);
   if (!rule->variants)
      return nc_rule_result(rule, 0, NC_WARN, rule->text);
   if (!rule->variants->options)
      return nc_rule_result(rule, job->index, NC_SKIP,
                            NC_NEVER_FIRES ": its condition is always false");
   if (!rule->num_instances)
      return nc_rule_result(rule, 0, NC_SKIP, NC_NEVER_FIRES ": no bit size holds its constants");

   const struct verdict *verdict = recall(r, job->name);
   return verdict && !verdict->witness
             ? nc_rule_result(rule, job->index, verdict->status, verdict->reason)
             : NULL;
}

static bool
next_task(void *data, UNUSED unsigned worker, void *item)
{
   struct nc_rule_suite *r = data;
   struct task *task = item;
   while (r->next_job < r->num_jobs) {
      struct job *job = util_dynarray_element(&r->jobs, struct job, r->next_job++);
      struct nc_result *result = known_result(r, job);
      if (result) {
         deliver(r, job, result);
         continue;
      }
      const struct verdict *verdict = recall(r, job->name);
      *task = (struct task){.job = job, .has_witness = verdict};
      if (verdict)
         task->witness = *verdict->witness;
      return true;
   }
   return false;
}

static bool
do_task(void *data, UNUSED unsigned worker, const void *item, struct blob *answer)
{
   const struct nc_rule_suite *r = data;
   struct task task = *(const struct task *)item;
   /* Each solver takes the same megabytes, which would otherwise be mapped and cleared anew. */
   mallopt(M_MMAP_THRESHOLD, KEPT_BYTES / 2);
   mallopt(M_TRIM_THRESHOLD, KEPT_BYTES);

   const double start = nc_now();
   nc_limit_cpu_time(ceil(r->suite->prototype.timeout));
   struct nc_result *result = nc_rule_check(r->suite, &r->settings, task.job->rule, task.job->index,
                                            task.has_witness, &task.witness);
   nc_limit_cpu_time(0);
   result->seconds = nc_now() - start;

   blob_write_bytes(answer, &task.witness, sizeof(task.witness));
   nc_result_pack(answer, result);
   ralloc_free(result);
   return true;
}

static void
finish_task(void *data, UNUSED unsigned worker, const void *item, struct blob_reader *answer,
            int status)
{
   struct nc_rule_suite *r = data;
   struct job *job = ((const struct task *)item)->job;
   if (!answer) {
      const bool is_late = WIFSIGNALED(status) && WTERMSIG(status) == SIGPROF;
      deliver(r, job,
              nc_rule_result(job->rule, job->index, NC_WARN,
                             is_late ? "the solver ran out of time" : "the solver's process died"));
      return;
   }

   const void *witness = blob_read_bytes(answer, sizeof(struct nc_rule_input));
   struct nc_result *result = nc_result_unpack(NULL, answer);
   const struct verdict *old = recall(r, job->name);
   r->has_news |= !old || old->status != result->status;
   remember(r, job->name, result->status, result->reason, witness);
   deliver(r, job, result);
}

unsigned
nc_rule_suite_run(struct nc_rule_suite *r)
{
   const double deadline = r->suite->time ? nc_now() + r->suite->time : INFINITY;
   struct nc_pool *pool = nc_pool_create(&(struct nc_pool_options){
      .num_workers = r->suite->jobs,
      .task_size = sizeof(struct task),
      .own_process_groups = true,
      .next = next_task,
      .work = do_task,
      .done = finish_task,
      .data = r,
   });
   for (double saved = nc_now(); !nc_interrupted() && nc_now() < deadline && nc_pool_poll(pool);) {
      if (nc_now() > saved + SECONDS_BETWEEN_SAVES) {
         write_cache(r);
         saved = nc_now();
      }
   }
   nc_pool_destroy(pool);
   write_cache(r);

   util_dynarray_foreach(&r->jobs, struct job, job) {
      if (!job->is_done && !nc_interrupted())
         deliver(r, job, nc_rule_result(job->rule, job->index, NC_MISSING, "the time ran out"));
   }
   return r->num_jobs - r->jobs_done;
}

struct nc_case
nc_rule_suite_case(void *mem_ctx, const struct nc_rule_suite *r, const char *name)
{
   const struct job *job = r->jobs.data;
   while (strcmp(job->name, name) != 0)
      job++;
   const struct nc_rule_instance *instance =
      nc_rule_instance_create(mem_ctx, job->rule, job->index);
   struct nc_case c = nc_rule_case(mem_ctx, r->suite, instance, recall(r, name)->witness, false);
   c.name = name;
   return c;
}

uint64_t
nc_rule_suite_hash(const struct nc_rule_suite *r)
{
   return r->hash;
}
