/* SPDX-License-Identifier: MIT */

#include "runner/worker.h"

#include "runner/case/spec_search.h"
#include "support/process.h"

#define XXH_INLINE_ALL
#include "util/xxhash.h"

/* CPU time for reading and validating one file. */
#define LEAST_LOAD_SECONDS 60

unsigned
nc_num_jobs(const struct nc_suite *suite)
{
   return util_dynarray_num_elements(&suite->sources, struct nc_source) *
          util_dynarray_num_elements(&suite->targets, const struct nc_target *);
}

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

struct nc_result *
nc_job_result(const struct nc_suite *suite, unsigned job, const char *name, enum nc_status status,
              const char *reason)
{
   const struct nc_source *source = nc_job_source(suite, job);
   struct nc_result *result = nc_result_create(NULL, name);
   result->status = status;
   result->reason = reason;
   result->target = nc_job_target(suite, job)->name;
   result->path = source->path;
   if (!name)
      result->name = ralloc_asprintf(result, "%s/%s", result->target, source->name);
   return result;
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

static struct nc_result *
run_case(const struct nc_suite *suite, unsigned job, const struct nc_case *c)
{
   const struct nc_entry *entry = c->pipeline.entry;
   const char *skip = skip_reason(suite, c->name, NC_ITEM_CASE);
   if (skip)
      return nc_job_result(suite, job, c->name, NC_SKIP, skip);
   if (entry->skip)
      return nc_job_result(suite, job, c->name, entry->error ? NC_BAD_INPUT : NC_SKIP, entry->skip);

   nc_pipeline_prepare(c->pipeline.target, c->pipeline.module);
   struct nc_case specialized = *c;
   struct nc_result *result = nc_case_run_any_spec(NULL, &specialized);
   nc_result_warn_if_not_compared(result, c->checks);
   skip = unvalidated_failure(c->pipeline.module, result);
   if (!skip)
      return result;

   struct nc_result *skipped = nc_job_result(suite, job, c->name, NC_SKIP, skip);
   ralloc_steal(skipped, result);
   return skipped;
}

void
nc_worker_run(const struct nc_suite *suite, unsigned job, const struct nc_case *c,
              struct blob *answer)
{
   struct nc_result *result = run_case(suite, job, c);
   nc_result_pack(answer, result);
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
      if (module->environment == NC_ENV_GLSL) {
         static const struct nc_launch all_probes = {.name = "probes"};
         c.test = &all_probes;
         add_case(suite, &c, cases);
      }
      util_dynarray_foreach(&entry->launches, const struct nc_launch *, test) {
         c.test = *test;
         c.name = ralloc_asprintf(cases->mem_ctx, "%s/%s/%s", target->name, module->source->name,
                                  c.test->name ? c.test->name : entry->name);
         add_case(suite, &c, cases);
      }
   }
}

static void
report_file(const struct nc_suite *suite, unsigned job, const struct nc_module *module,
            struct blob *answer)
{
   const enum nc_item item = module->skip ? NC_ITEM_SKIPPED_FILE : NC_ITEM_BAD_FILE;
   struct nc_result *result = nc_job_result(suite, job, NULL, NC_BAD_INPUT, module->error);
   const char *skip = skip_reason(suite, result->name, item);
   if (skip || module->skip) {
      result->status = NC_SKIP;
      result->reason = skip ? skip : module->skip;
   }
   if (is_wanted(suite, result->name, item))
      nc_result_pack(answer, result);
   ralloc_free(result);
}

static uint64_t
hash_module(const struct nc_module *module)
{
   uint64_t hash =
      module->words ? XXH64(module->words, module->num_words * sizeof(*module->words), 0) : 0;
   for (unsigned i = 0; i < module->num_stages; i++)
      hash += hash_module(module->stages[i].module);
   return hash;
}

void
nc_worker_load(const struct nc_suite *suite, unsigned job, struct util_dynarray *cases,
               struct blob *answer)
{
   ralloc_free(cases->mem_ctx);
   util_dynarray_init(cases, ralloc_context(NULL));
   const struct nc_target *target = nc_job_target(suite, job);
   nc_limit_cpu_time(MAX2(suite->prototype.timeout, LEAST_LOAD_SECONDS));
   struct nc_module *module =
      nc_suite_load(cases->mem_ctx, suite, nc_job_source(suite, job), target);
   nc_limit_cpu_time(0);

   const bool has_cases = !module->error && !module->skip;
   if (has_cases)
      list_cases(suite, module, target, cases);

   blob_write_uint64(answer, has_cases && suite->modules_hash ? hash_module(module) : 0);
   blob_write_uint32(answer, util_dynarray_num_elements(cases, struct nc_case));
   util_dynarray_foreach(cases, struct nc_case, c)
      blob_write_string(answer, c->name);
   if (!has_cases)
      report_file(suite, job, module, answer);
}
