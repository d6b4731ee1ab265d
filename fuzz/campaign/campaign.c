/* SPDX-License-Identifier: MIT */

#include "fuzz/campaign/campaign.h"

#include "support/pool.h"
#include "support/process.h"

#define TICK_SECONDS 0.1

/* For each reduction, once the campaign's time is up. */
#define LEAST_REDUCING_SECONDS 1

/* A run that has ended, and waits for those before it. */
struct answer {
   struct nc_result *result;
   struct nc_coverage *coverage;
};

struct scheduler {
   const struct nc_campaign *campaign;
   struct nc_progress *progress;
   struct nc_pool *pool;
   struct nc_fuzz_shared *shared; /* one for each worker */
   unsigned num_workers;
   uint64_t next_start;
   struct answer answers[NC_WINDOW];
};

static bool
is_ours(const struct nc_campaign *campaign, uint64_t run)
{
   return run % NC_PARTITIONS % campaign->fraction == campaign->fraction_start - 1;
}

uint64_t
nc_campaign_undone(const struct nc_campaign *campaign)
{
   const uint64_t next = campaign->state->progress.next_run;
   uint64_t count = 0;
   for (uint64_t run = next; run < MIN2(next + NC_PARTITIONS, campaign->runs); run++)
      count += is_ours(campaign, run) ? DIV_ROUND_UP(campaign->runs - run, NC_PARTITIONS) : 0;
   return count;
}

static double
seconds_left(const struct scheduler *s)
{
   return s->campaign->seconds ? s->campaign->seconds - s->progress->seconds : INFINITY;
}

static bool
is_being_reduced(const struct scheduler *s, const char *signature)
{
   for (unsigned i = 0; i < s->num_workers; i++) {
      const struct nc_fuzz_job *job = nc_pool_task(s->pool, i);
      if (job && !strcmp(job->signature, signature))
         return true;
   }
   return false;
}

static bool
next_reduction(const struct scheduler *s, struct nc_fuzz_job *job)
{
   const struct util_dynarray *waiting = &s->campaign->state->unreduced;
   util_dynarray_foreach(waiting, struct nc_unreduced, item) {
      if (!s->campaign->reduce || is_being_reduced(s, item->signature))
         continue;
      const double share =
         seconds_left(s) / (1 + util_dynarray_num_elements(waiting, struct nc_unreduced));
      job->run = item->run;
      job->recipe = item->recipe;
      snprintf(job->signature, sizeof(job->signature), "%s", item->signature);
      job->reduce = s->campaign->reduce_options;
      job->reduce.time = MIN2(MAX2(share, LEAST_REDUCING_SECONDS), job->reduce.time);
      return true;
   }
   return false;
}

static bool
next_run(struct scheduler *s, struct nc_fuzz_job *job)
{
   const struct nc_campaign *campaign = s->campaign;
   if (seconds_left(s) <= 0 || campaign->fraction_start > NC_PARTITIONS)
      return false;
   while (!is_ours(campaign, s->next_start))
      s->next_start++;
   if ((campaign->runs && s->next_start >= campaign->runs) ||
       s->next_start >= s->progress->next_run + NC_WINDOW)
      return false;

   job->run = s->next_start++;
   job->recipe = s->progress->feedback.planned[job->run % NC_WINDOW];
   return true;
}

static bool
next_job(void *data, unsigned worker, void *task)
{
   struct scheduler *s = data;
   struct nc_fuzz_job *job = task;
   *job = (struct nc_fuzz_job){.plan = &s->campaign->plan, .seed = s->progress->feedback.seed};
   memset(&s->shared[worker], 0, sizeof(s->shared[worker]));
   return next_reduction(s, job) || next_run(s, job);
}

static bool
do_job(void *data, unsigned worker, const void *job, struct blob *answer)
{
   return nc_fuzz_job_do(job, &((struct scheduler *)data)->shared[worker], answer);
}

static void
take_answers_in_order(struct scheduler *s)
{
   struct nc_progress *progress = s->progress;
   while (progress->next_run < s->next_start) {
      struct answer *answer = &s->answers[progress->next_run % NC_WINDOW];
      if (!is_ours(s->campaign, progress->next_run)) {
         progress->next_run++;
      } else if (answer->result) {
         nc_campaign_state_add_run(s->campaign->state, answer->result, answer->coverage);
         ralloc_free(answer->result);
         answer->result = NULL;
      } else {
         return;
      }
   }
}

/* What ends after an interrupt may have been cut short by it, and is not believed. */
static void
finish_job(void *data, unsigned worker, const void *task, struct blob_reader *reader,
           UNUSED int status)
{
   struct scheduler *s = data;
   const struct nc_fuzz_job *job = task;
   if (nc_interrupted())
      return;
   if (*job->signature) {
      nc_campaign_state_add_reduction(s->campaign->state, job->signature,
                                      nc_reduction_unpack(reader));
      return;
   }

   const struct nc_fuzz_shared *shared = &s->shared[worker];
   struct answer *answer = &s->answers[job->run % NC_WINDOW];
   answer->result = reader ? nc_result_unpack(s, reader) : nc_fuzz_job_died(s, job, shared);
   answer->coverage = ralloc_memdup(answer->result, &shared->coverage, sizeof(shared->coverage));
   take_answers_in_order(s);
}

static void
stop_runs(struct scheduler *s)
{
   for (unsigned i = 0; i < s->num_workers; i++) {
      const struct nc_fuzz_job *job = nc_pool_task(s->pool, i);
      if (job && !*job->signature)
         nc_pool_end_worker(s->pool, i);
   }
}

static bool
work(struct scheduler *s)
{
   const double start = nc_now() - s->progress->seconds;
   double last_tick = 0;
   while (!nc_interrupted() && nc_pool_poll(s->pool)) {
      s->progress->seconds = nc_now() - start;
      if (seconds_left(s) <= 0)
         stop_runs(s);
      if (s->progress->seconds - last_tick >= TICK_SECONDS) {
         last_tick = s->progress->seconds;
         if (!s->campaign->tick(s->campaign->data))
            return false;
      }
   }
   return !nc_interrupted();
}

bool
nc_campaign_run(const struct nc_campaign *campaign)
{
   struct scheduler *s = rzalloc(NULL, struct scheduler);
   s->campaign = campaign;
   s->progress = &campaign->state->progress;
   s->next_start = s->progress->next_run;
   s->num_workers = MIN2(campaign->plan.suite->jobs, NC_WINDOW);
   s->shared = nc_shared_alloc(s->num_workers * sizeof(*s->shared));
   s->pool = nc_pool_create(&(struct nc_pool_options){
      .num_workers = s->num_workers,
      .task_size = sizeof(struct nc_fuzz_job),
      .next = next_job,
      .work = do_job,
      .done = finish_job,
      .data = s,
   });

   const bool finished = work(s);
   nc_pool_destroy(s->pool);
   nc_shared_free(s->shared, s->num_workers * sizeof(*s->shared));
   ralloc_free(s);
   return finished;
}
