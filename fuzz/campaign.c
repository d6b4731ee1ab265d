/* SPDX-License-Identifier: MIT */

#include "fuzz/campaign.h"

#include <poll.h>

#include "support/process.h"

#define TICK_SECONDS 0.1

/* For each reduction: the most that it gets, and the least once the campaign's time is up. */
#define MOST_REDUCING_SECONDS 20
#define LEAST_REDUCING_SECONDS 1

struct worker {
   bool busy;
   struct nc_fuzz_job job;
   struct nc_worker_slot *slot;
};

/* A run that has ended, and waits for those before it. */
struct answer {
   struct nc_result *result;
   struct nc_coverage *coverage;
};

struct state {
   const struct nc_campaign *campaign;
   struct nc_progress *progress;
   struct worker *workers;
   struct pollfd *waits; /* one for each worker */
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
   const uint64_t next = campaign->campaign_state->progress.next_run;
   uint64_t count = 0;
   for (uint64_t run = next; run < MIN2(next + NC_PARTITIONS, campaign->runs); run++)
      count += is_ours(campaign, run) ? DIV_ROUND_UP(campaign->runs - run, NC_PARTITIONS) : 0;
   return count;
}

static double
seconds_left(const struct state *s)
{
   return s->campaign->seconds ? s->campaign->seconds - s->progress->seconds : INFINITY;
}

static bool
is_being_reduced(const struct state *s, const char *signature)
{
   for (unsigned i = 0; i < s->num_workers; i++) {
      if (s->workers[i].busy && s->workers[i].job.signature == signature)
         return true;
   }
   return false;
}

static bool
next_reduction(const struct state *s, struct nc_fuzz_job *job)
{
   const struct util_dynarray *waiting = &s->campaign->campaign_state->unreduced;
   util_dynarray_foreach(waiting, struct nc_unreduced, item) {
      if (!s->campaign->reduce || is_being_reduced(s, item->signature))
         continue;
      const double share =
         seconds_left(s) / (1 + util_dynarray_num_elements(waiting, struct nc_unreduced));
      job->run = item->run;
      job->recipe = item->recipe;
      job->signature = item->signature;
      job->reduce = s->campaign->reduce_options;
      job->reduce.time = CLAMP(share, LEAST_REDUCING_SECONDS, MOST_REDUCING_SECONDS);
      return true;
   }
   return false;
}

static bool
next_run(struct state *s, struct nc_fuzz_job *job)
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

/* Returns how many workers are busy. */
static unsigned
start_jobs(struct state *s)
{
   unsigned busy = 0;
   for (unsigned i = 0; i < s->num_workers; i++) {
      struct worker *worker = &s->workers[i];
      struct nc_fuzz_job job = {.plan = &s->campaign->plan, .seed = s->progress->feedback.seed};
      if (!worker->busy && (next_reduction(s, &job) || next_run(s, &job))) {
         worker->job = job;
         worker->busy = true;
         s->waits[i] = (struct pollfd){nc_fuzz_job_start(&job, worker->slot), POLLIN, 0};
      }
      if (!worker->busy)
         s->waits[i] = (struct pollfd){.fd = -1};
      busy += worker->busy;
   }
   return busy;
}

static void
take_answers_in_order(struct state *s)
{
   struct nc_progress *progress = s->progress;
   while (progress->next_run < s->next_start) {
      struct answer *answer = &s->answers[progress->next_run % NC_WINDOW];
      if (!is_ours(s->campaign, progress->next_run)) {
         progress->next_run++;
      } else if (answer->result) {
         nc_campaign_state_add_run(s->campaign->campaign_state, answer->result, answer->coverage);
         ralloc_free(answer->result);
         answer->result = NULL;
      } else {
         return;
      }
   }
}

static void
finish_job(struct state *s, const struct worker *worker)
{
   if (worker->job.signature) {
      struct nc_reduction *reduction = nc_fuzz_job_reduction(s, worker->slot);
      nc_campaign_state_add_reduction(s->campaign->campaign_state, worker->job.signature,
                                      reduction);
      ralloc_free(reduction);
      return;
   }
   struct answer *answer = &s->answers[worker->job.run % NC_WINDOW];
   answer->result = nc_fuzz_job_result(s, &worker->job, worker->slot);
   answer->coverage =
      ralloc_memdup(answer->result, nc_fuzz_job_coverage(worker->slot), sizeof(struct nc_coverage));
   take_answers_in_order(s);
}

/* What ends after an interrupt may have been cut short by it, and is not believed. */
static void
collect_jobs(struct state *s)
{
   if (poll(s->waits, s->num_workers, TICK_SECONDS * 1000) <= 0)
      return;
   for (unsigned i = 0; i < s->num_workers && !nc_interrupted(); i++) {
      struct worker *worker = &s->workers[i];
      if (s->waits[i].revents) {
         worker->busy = false;
         nc_fuzz_job_end(worker->slot);
         finish_job(s, worker);
      }
   }
}

static void
stop_runs(struct state *s)
{
   for (unsigned i = 0; i < s->num_workers; i++) {
      struct worker *worker = &s->workers[i];
      if (worker->busy && !worker->job.signature) {
         nc_worker_slot_clear(worker->slot);
         worker->busy = false;
      }
   }
}

static bool
work(struct state *s)
{
   const double start = nc_now() - s->progress->seconds;
   double last_tick = 0;
   while (!nc_interrupted() && start_jobs(s)) {
      collect_jobs(s);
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
   struct state *s = rzalloc(NULL, struct state);
   s->campaign = campaign;
   s->progress = &campaign->campaign_state->progress;
   s->next_start = s->progress->next_run;
   s->num_workers = MIN2(campaign->plan.suite->jobs, NC_WINDOW);
   s->workers = rzalloc_array(s, struct worker, s->num_workers);
   s->waits = rzalloc_array(s, struct pollfd, s->num_workers);
   for (unsigned i = 0; i < s->num_workers; i++)
      s->workers[i].slot = nc_worker_slot_create();

   const bool finished = work(s);
   for (unsigned i = 0; i < s->num_workers; i++)
      nc_worker_slot_destroy(s->workers[i].slot);
   ralloc_free(s);
   return finished;
}
