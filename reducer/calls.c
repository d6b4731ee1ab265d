/* SPDX-License-Identifier: MIT */

#include "reducer/calls.h"

#include "runner/case/probe.h"
#include "support/process.h"

#define MAX_CALLS 256

static bool
note_recent_step(void *data, const struct nc_step *step)
{
   struct nc_recent_steps *recent = data;
   memcpy(recent->previous, recent->current, sizeof(recent->previous));
   memcpy(recent->current, step->pass, sizeof(recent->current));
   return false;
}

void
nc_case_keep_recent_steps(struct nc_case *c, struct nc_recent_steps *recent)
{
   c->skip_step = note_recent_step;
   c->on_step = NULL;
   c->on_stop = NULL;
   c->data = recent;
}

/* Shared with the child that runs the pipeline. */
struct call_counts {
   const char *pass, *follows;
   struct nc_recent_steps recent;
   unsigned num_calls;
   bool fits[MAX_CALLS + 1]; /* by number: whether the call comes after `follows` */
   bool any_fits;
};

static bool
count_call(void *data, const struct nc_step *step)
{
   struct call_counts *call_counts = data;
   note_recent_step(&call_counts->recent, step);
   if (!strcmp(step->pass, call_counts->pass) && call_counts->num_calls < MAX_CALLS) {
      const bool fits =
         call_counts->follows && !strcmp(call_counts->recent.previous, call_counts->follows);
      call_counts->fits[++call_counts->num_calls] = fits;
      call_counts->any_fits |= fits;
   }
   return false;
}

struct util_dynarray
nc_likely_calls(void *mem_ctx, const struct nc_case *c, const char *step, const char *follows)
{
   const char *colon = strchr(step, ':'), *mark = strrchr(step, '#');
   const char *pass = colon && colon < mark ? colon + 1 : step;
   struct call_counts *call_counts = nc_shared_alloc(sizeof(*call_counts));
   call_counts->pass = ralloc_strndup(mem_ctx, pass, mark - pass);
   call_counts->follows = follows;

   /* No step has this name, so the pipeline runs to its end, without checks. */
   struct nc_case counted = *c;
   counted.skip_step = count_call;
   counted.data = call_counts;
   nc_probe_at(&counted, "", NULL, NULL);

   struct util_dynarray calls;
   util_dynarray_init(&calls, mem_ctx);
   const long once = CLAMP(strtol(mark + 1, NULL, 10), 1, MAX_CALLS);
   for (long i = 1; i <= 2 * MAX_CALLS; i++) {
      const long number = i % 2 ? once - i / 2 : once + i / 2;
      if (number >= 1 && number <= call_counts->num_calls &&
          call_counts->fits[number] == call_counts->any_fits)
         nc_append(&calls, const char *,
                   ralloc_asprintf(mem_ctx, "%.*s#%ld", (int)(mark - step), step, number));
   }
   nc_shared_free(call_counts, sizeof(*call_counts));
   return calls;
}

/* Only a finding that a launch shows needs the shaders to be run. */
struct nc_case
nc_case_for_finding(const struct nc_case *c, const struct nc_finding *finding)
{
   return (struct nc_case){
      .name = c->name,
      .pipeline = c->pipeline,
      .checks = BITFIELD_BIT(finding->check) | BITFIELD_BIT(NC_CHECK_INVALID_IR) |
                (*finding->launch ? c->checks & NC_RUNNING_CHECKS : 0),
      .timeout = c->timeout,
      .max_bytes = c->max_bytes,
      .launches = c->launches,
      .invent = c->invent,
      .seed = c->seed,
      .until = finding->signature,
   };
}

bool
nc_is_endless_loop(const struct nc_finding *finding)
{
   return finding->check == NC_CHECK_HANG && !strcmp(strrchr(finding->signature, '-'), "-loop");
}

static int
arrive(UNUSED struct nc_probe *probe, UNUSED void *data)
{
   return 0;
}

double
nc_seconds_to_step(const struct nc_case *c, const char *step)
{
   const double start = nc_now();
   nc_probe_at(c, step, arrive, NULL);
   return nc_now() - start;
}
