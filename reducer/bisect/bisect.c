/* SPDX-License-Identifier: MIT */

/* Our own checks have already named the step, so what is left is to skip the steps before it. A run
 * that fails in another way proves nothing, and the step whose absence caused that is not to blame.
 */

#include "reducer/bisect/bisect.h"

#include "reducer/calls.h"
#include "support/process.h"

void
nc_bisection_fill(struct nc_bisection *bisection, struct nc_needs_search *search)
{
   const struct nc_step_log *log = search->log;
   const enum nc_need *needs = nc_find_needs(bisection, search);
   unsigned blamed = search->goal ? search->goal - log->steps : 0;
   for (unsigned i = 0; !search->goal && i < log->length; i++) {
      if (needs[i] == NC_NEEDED_TO_FAIL)
         blamed = i;
   }

   bisection->step = ralloc_strdup(bisection, log->steps[blamed].name);
   bisection->earlier = blamed;
   bisection->stop = search->stop;
   util_dynarray_init(&bisection->needed, bisection);
   util_dynarray_init(&bisection->required, bisection);
   for (unsigned i = 0; i < log->length; i++) {
      if (needs[i] != NC_NOT_NEEDED && i != blamed) {
         nc_append(needs[i] == NC_NEEDED_TO_FAIL ? &bisection->needed : &bisection->required,
                   const char *, ralloc_strdup(bisection, log->steps[i].name));
      }
   }
}

struct checks {
   struct nc_case c;
   struct nc_step_log *log;
   const struct nc_step_record *goal;
   const struct nc_result *original;
};

/* A crash that comes from our own ending of the run has no logged step to its name. */
static bool
went_wrong_otherwise(const struct checks *checks, const struct nc_result *result)
{
   util_dynarray_foreach(&result->findings, struct nc_finding, finding) {
      if (finding->check != NC_CHECK_CRASH && !nc_result_find(checks->original, finding->signature))
         return true;
   }
   return false;
}

static enum nc_judgement
judge_by_checks(void *data, const bool *keep)
{
   const struct checks *checks = data;
   const struct nc_bisect_run plan = {.keep = keep, .goal = checks->goal};
   struct nc_result *result = nc_step_log_replay(NULL, checks->log, &checks->c, &plan);
   const bool ended_well = checks->log->passed_goal || result->status == NC_PASS;
   const enum nc_judgement judgement = went_wrong_otherwise(checks, result) ? NC_UNTESTABLE
                                       : nc_result_find(result, checks->c.until.signature) ? NC_BAD
                                       : ended_well                                        ? NC_GOOD
                                                    : NC_UNTESTABLE;
   ralloc_free(result);
   return judgement;
}

struct nc_bisection *
nc_bisect_finding(void *mem_ctx, const struct nc_case *c, const struct nc_finding *finding,
                  double seconds)
{
   struct nc_bisection *bisection = rzalloc(mem_ctx, struct nc_bisection);
   struct checks checks = {.c = nc_case_for_finding(bisection, c, finding)};
   struct nc_needs_search search = {
      .whole_sites = finding->kind == NC_KIND_LIVELOCK,
      .judge = judge_by_checks,
      .data = &checks,
      .deadline = seconds > 0 ? nc_now() + seconds : 0,
   };

   /* Each run that hangs takes all of its time, so allow little more than the way there needs. */
   if (finding->check == NC_CHECK_HANG && !search.whole_sites)
      checks.c.timeout = MIN2(checks.c.timeout, nc_seconds_to_step(c, finding->step) * 4 + 0.1);

   struct nc_result *original;
   search.log = checks.log = nc_step_log_record(bisection, &checks.c, &original);
   checks.original = original;
   finding = nc_result_find(original, finding->signature);
   search.goal = checks.goal = finding ? nc_step_log_find(checks.log, finding->step) : NULL;
   if (search.goal) {
      nc_bisection_fill(bisection, &search);
      bisection->step = finding->step;
   } else {
      bisection->error = "the finding does not show again";
   }
   nc_step_log_free(checks.log);
   return bisection;
}
