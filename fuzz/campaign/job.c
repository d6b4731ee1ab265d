/* SPDX-License-Identifier: MIT */

#include "fuzz/campaign/job.h"

#include <inttypes.h>
#include <malloc.h>

#include "fuzz/campaign/failures.h"
#include "support/process.h"

/* CPU time for making one case, which may have to load libclc. */
#define MAKING_SECONDS 10

/* Every case forks the worker twice, which must stay cheap. */
#define MAX_WORKER_HEAP (8 << 20)
/* The solver takes several times as long as all the rest of a case. */
#define CASES_FOR_EACH_SOLVED 32

static const char *
case_name(void *mem_ctx, const struct nc_fuzz_job *job, const struct nc_target *target)
{
   return ralloc_asprintf(mem_ctx, "%s/fuzz/%" PRIu64 "/%06" PRIu64, target->name, job->seed,
                          job->run);
}

static struct nc_made_case
make(void *mem_ctx, const struct nc_fuzz_job *job, struct nc_fuzz_shared *shared)
{
   uint8_t bytes[NC_INPUT_BYTES];
   nc_recipe_expand(&job->recipe, bytes);
   nc_limit_cpu_time(MAKING_SECONDS);
   struct nc_made_case made =
      nc_make_case(mem_ctx, job->plan, bytes, sizeof(bytes), &shared->in_mesa);
   nc_limit_cpu_time(0);
   made.c.name = case_name(mem_ctx, job, made.c.pipeline.target);
   made.c.no_solver = (job->run + 1) % CASES_FOR_EACH_SOLVED != 0;
   return made;
}

static struct nc_result *
run(void *mem_ctx, struct nc_made_case *made, const struct nc_fuzz_job *job,
    struct nc_fuzz_shared *shared)
{
   if (made->error || made->discarded) {
      struct nc_result *result = nc_result_create(mem_ctx, made->c.name);
      result->status = made->error ? NC_BAD_INPUT : NC_SKIP;
      result->reason = made->error ? made->error : made->discarded;
      return result;
   }
   shared->coverage.focus_pass = made->c.focus;
   shared->coverage.read = (struct nc_bytes_read){made->shader_bytes, made->pipeline_bytes};
   made->c.on_start = nc_cover_start;
   made->c.on_step = nc_cover_step;
   made->c.data = &shared->coverage;
   struct nc_result *result = nc_case_run(mem_ctx, &made->c);
   nc_result_warn_if_not_compared(result, made->c.checks);
   if (job->plan->failure_folder && result->findings.size) {
      const char *stem = ralloc_asprintf(mem_ctx, "%" PRIu64 "-%06" PRIu64, job->seed, job->run);
      nc_save_failures(job->plan->failure_folder, stem, &made->c, result);
   }
   return result;
}

static struct nc_reduction
reduce(void *mem_ctx, struct nc_made_case *made, const struct nc_fuzz_job *job)
{
   const struct nc_reduction gone = {.note = "it did not show again"};
   if (made->error || made->discarded)
      return gone;
   struct nc_case again = made->c;
   again.until = nc_goal_parse(job->signature);
   const struct nc_finding *finding = nc_result_find(nc_case_run(mem_ctx, &again), job->signature);
   if (!finding || strcmp(finding->signature, job->signature) != 0)
      return gone;
   return nc_reduce(mem_ctx, &made->c, finding, &job->reduce);
}

static size_t
heap_size(void)
{
   const struct mallinfo2 heap = mallinfo2();
   return heap.arena + heap.hblkhd;
}

bool
nc_fuzz_job_do(const struct nc_fuzz_job *job, struct nc_fuzz_shared *shared, struct blob *answer)
{
   static size_t heap_limit;
   if (!heap_limit)
      heap_limit = heap_size() + MAX_WORKER_HEAP;

   void *mem_ctx = ralloc_context(NULL);
   struct nc_made_case made = make(mem_ctx, job, shared);
   if (*job->signature)
      nc_reduction_pack(answer, reduce(mem_ctx, &made, job));
   else
      nc_result_pack(answer, run(mem_ctx, &made, job, shared));
   if (made.discarded) /* A pass may have been stopped half way. */
      return false;
   ralloc_free(mem_ctx);
   return heap_size() < heap_limit;
}

struct nc_result *
nc_fuzz_job_died(void *mem_ctx, const struct nc_fuzz_job *job, const struct nc_fuzz_shared *shared)
{
   const struct nc_target *target = *(const struct nc_target **)job->plan->suite->targets.data;
   struct nc_result *result = nc_result_create(mem_ctx, "");
   result->name = case_name(result, job, target);
   result->own_failure = !shared->in_mesa;
   result->status = shared->in_mesa ? NC_SKIP : NC_CRASH;
   result->reason = shared->in_mesa ? NC_FAILED_ON_THE_WAY : "nircheck died while making this case";
   return result;
}
