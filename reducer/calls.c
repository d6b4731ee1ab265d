/* SPDX-License-Identifier: MIT */

#include "reducer/calls.h"

#include "runner/crash/crash_triage.h"
#include "runner/case/probe.h"
#include "support/process.h"
#include "validate/search/mutate_launch.h"

#define MAX_CALLS 256

static void
note_recent_step(void *data, struct nc_step *step)
{
   struct nc_recent_steps *recent = data;
   memcpy(recent->previous, recent->current, sizeof(recent->previous));
   memcpy(recent->current, step->id.pass, sizeof(recent->current));
}

void
nc_case_keep_recent_steps(struct nc_case *c, struct nc_recent_steps *recent)
{
   recent->observer = (struct nc_observer){.begin = note_recent_step, .data = recent};
   c->observer = &recent->observer;
   c->on_step = NULL;
   c->on_stop = NULL;
}

/* Shared with the child that runs the pipeline. */
struct call_counts {
   const char *pass, *follows;
   struct nc_recent_steps recent;
   unsigned num_calls;
   bool fits[MAX_CALLS + 1]; /* by number: whether the call comes after `follows` */
   bool any_fits;
};

static void
count_call(void *data, struct nc_step *step)
{
   struct call_counts *counts = data;
   note_recent_step(&counts->recent, step);
   if (!strcmp(step->id.pass, counts->pass) && counts->num_calls < MAX_CALLS) {
      const bool fits = counts->follows && !strcmp(counts->recent.previous, counts->follows);
      counts->fits[++counts->num_calls] = fits;
      counts->any_fits |= fits;
   }
}

struct util_dynarray
nc_likely_calls(void *mem_ctx, const struct nc_case *c, struct nc_step_id step, const char *follows)
{
   struct call_counts *counts = nc_shared_alloc(sizeof(*counts));
   *counts = (struct call_counts){step.pass, .follows = follows};

   /* No step has this id, so the pipeline runs to its end, without checks. */
   struct nc_case counted = *c;
   counted.observer = &(struct nc_observer){.begin = count_call, .data = counts};
   nc_probe_at(&counted, (struct nc_step_id){0}, NULL, NULL, NULL, NULL);

   struct util_dynarray calls = nc_array(mem_ctx);
   const unsigned once = CLAMP(step.n, 1, MAX_CALLS);
   for (unsigned i = 1; i <= 2 * MAX_CALLS; i++) {
      step.n = i % 2 ? once - i / 2 : once + i / 2;
      if (step.n >= 1 && step.n <= counts->num_calls && counts->fits[step.n] == counts->any_fits)
         nc_append(&calls, struct nc_step_id, step);
   }
   nc_shared_free(counts, sizeof(*counts));
   return calls;
}

static struct util_dynarray
launches_for(void *mem_ctx, const struct nc_case *c, const struct nc_finding *finding)
{
   char *error;
   const struct nc_launch *found = *finding->launch && (c->invent || c->focus)
                                      ? nc_launch_read(mem_ctx, finding->launch, 1, &error)
                                      : NULL;
   if (!found || !found->invented || (!c->focus && strcmp(found->name, NC_SEARCHED_LAUNCH) != 0))
      return c->launches;

   struct util_dynarray launches = nc_array(mem_ctx);
   nc_append(&launches, const struct nc_launch *, found);
   util_dynarray_foreach(&c->launches, const struct nc_launch *, launch)
      nc_append(&launches, const struct nc_launch *, *launch);
   return launches;
}

/* Only a finding that a launch shows needs the shaders to be run. */
struct nc_case
nc_case_for_finding(void *mem_ctx, const struct nc_case *c, const struct nc_finding *finding)
{
   return (struct nc_case){
      .name = c->name,
      .pipeline = c->pipeline,
      .checks = BITFIELD_BIT(finding->check) | BITFIELD_BIT(NC_CHECK_INVALID_IR) |
                (nc_crashed_in_copy(finding) ? BITFIELD_BIT(NC_CHECK_CONTRACT) : 0) |
                (*finding->launch ? c->checks & NC_RUNNING_CHECKS : 0),
      .timeout = c->timeout,
      .max_bytes = c->max_bytes,
      .launches = launches_for(mem_ctx, c, finding),
      .invent = c->invent,
      .seed = c->seed,
      .num_invented = c->num_invented,
      .until = nc_goal_parse(finding->signature),
   };
}

static int
arrive(UNUSED struct nc_probe *probe, UNUSED void *data, UNUSED struct blob *answer)
{
   return 0;
}

double
nc_seconds_to_step(const struct nc_case *c, const char *step)
{
   const double start = nc_now();
   nc_probe_at(c, nc_step_id_parse(step), arrive, NULL, NULL, NULL);
   return nc_now() - start;
}
