/* SPDX-License-Identifier: MIT */

/* The checks that run the shader: `miscompile`, `memory` and the running half of `alignment`.
 *
 * Faults in the case's first snapshot are the kernel's own. A fault that a later one adds is its
 * step's; and if the snapshot before could not be run, nobody's that we know of.
 */

#include "validate/refinement/refinement.h"

#include "validate/search/search.h"
#include "validate/refinement/messages.h"

/* Makes the earlier run if no step has left one. `steps_left` is for those that were given. */
static void
run_earlier(const struct nc_comparison *comparison, struct nc_runs *earlier, unsigned index,
            uint64_t *steps_left)
{
   if (nc_launch_run_of(earlier, index)->faults_noted)
      return;

   struct nc_check_context *ctx = comparison->ctx;
   struct nc_case_launch *launch = nc_case_launch(ctx, index);
   const bool limited = ctx->invent && !launch->launch->invented;
   struct nc_run *run =
      nc_ensure_run(ctx, earlier, index, limited ? *steps_left : NC_STEPS_AT_MOST);
   nc_launch_run_of(earlier, index)->faults_noted = true;
   if (limited)
      *steps_left -= MIN2(run->steps, *steps_left / 2);

   if (earlier->is_first) {
      launch->own = (struct nc_fault_set){run->faults, run->misaligned_kinds};
      nc_report_input_ub(comparison->verdict, run);
      if (limited)
         nc_report_missed_values(comparison->verdict, NULL, run);
   } else if ((run->faults & ~launch->own.faults & NC_FATAL_FAULTS) && !launch->broken) {
      *nc_launch_run_of(earlier, index) =
         (struct nc_launch_run){true, true, .dropped = nc_unknown(NC_REASON_UB_AFTER_GAP)};
   }
}

void
nc_run_as_first(struct nc_check_context *ctx, const struct nc_snapshot *snapshot,
                struct nc_verdict *verdict)
{
   if (ctx->state[NC_CHECK_MISCOMPILE])
      return;

   struct nc_runs *runs =
      nc_runs_of(ctx, nc_snapshot_take(ctx, snapshot->shader, snapshot->interface));
   struct nc_case_launches *state = nc_launches_of(ctx, runs, verdict);
   const struct nc_comparison comparison = {.ctx = ctx, .verdict = verdict};
   uint64_t steps_left = NC_STEPS_FOR_GIVEN;
   for (unsigned i = 0; i < nc_num_launches(state); i++) {
      if (nc_case_launch(ctx, i)->on_demand)
         continue;
      run_earlier(&comparison, runs, i, &steps_left);
      if (nc_launch_run_of(runs, i)->run->ending == NC_FINISHED)
         state->first = runs->program;
   }
}

/* NULL if the solver is not to be asked. A fuzzer gains more from another shader. */
static const struct nc_solver_effort *
solver_effort(const struct nc_check_context *ctx)
{
   static const struct nc_solver_effort full = {2000000, 24}, slight = {200000, 4};
   if (!(ctx->prove_all || (ctx->focused && ctx->prove_focus)) ||
       !(ctx->checks & BITFIELD_BIT(NC_CHECK_MISCOMPILE)))
      return NULL;
   return ctx->focused && ctx->invent ? &full : &slight;
}

static bool
is_proved(const struct nc_transition *t, const struct nc_solver_effort *effort)
{
   const struct nc_snapshot *before = t->before[t->stage], *after = t->after[t->stage];
   return nc_prove_step(before->shader, before->interface, after->shader, after->interface, effort);
}

void
nc_check_refinement(struct nc_check_context *ctx, const struct nc_transition *t,
                    struct nc_verdict *verdict)
{
   struct nc_runs *earlier = nc_runs_of(ctx, t->before[t->stage]);
   struct nc_runs *later = nc_runs_of(ctx, t->after[t->stage]);
   struct nc_case_launches *state = nc_launches_of(ctx, earlier, verdict);
   struct nc_comparison comparison = {.ctx = ctx, .verdict = verdict, .step = t->step};
   util_dynarray_init(&comparison.causes, verdict);

   struct nc_outcome joined = state->without_launch;
   uint64_t steps_left = NC_STEPS_FOR_GIVEN;
   bool ran = false;
   for (unsigned i = 0; i < nc_num_launches(state); i++) {
      if (!nc_case_launch(ctx, i)->on_demand) {
         run_earlier(&comparison, earlier, i, &steps_left);
         joined = nc_outcome_join(joined, nc_judge_launch(&comparison, earlier, later, i));
      }
      ran |= nc_case_launch(ctx, i)->on_demand || nc_launch_run_of(later, i)->run;
   }

   /* It tells whether a launch that is made later is one that the kernel allows. */
   if (ran && !state->first) {
      ralloc_steal(state, t->before[t->stage]);
      state->first = earlier->program;
   }

   const struct nc_solver_effort *solver = solver_effort(ctx);
   const bool proved = solver && joined.kind != NC_DIFFERS && is_proved(t, solver);
   if (ran && joined.kind != NC_DIFFERS && (!joined.conflict || ctx->focused))
      joined = nc_reach_changes(&comparison, earlier, later, joined, proved ? NULL : solver);
   /* What a run has seen counts for more than a proof. */
   if (proved && joined.kind != NC_DIFFERS && !joined.conflict)
      joined = (struct nc_outcome){NC_EQUAL, .proved = true};
   verdict->checks[NC_CHECK_MISCOMPILE] = verdict->checks[NC_CHECK_MEMORY] = joined;
}

bool
nc_find_input_ub(struct nc_check_context *ctx, struct nc_snapshot *snapshot,
                 struct nc_verdict *verdict)
{
   struct nc_runs *runs = nc_runs_of(ctx, snapshot);
   const unsigned count = nc_num_launches(nc_launches_of(ctx, runs, verdict));
   bool ran = count && !nc_case_launch(ctx, 0)->on_demand;
   for (unsigned i = 0; i < count; i++) {
      const bool limited = ctx->invent && !nc_case_launch(ctx, i)->launch->invented;
      const struct nc_run *run =
         nc_ensure_run(ctx, runs, i, limited ? NC_STEPS_FOR_GIVEN : NC_STEPS_AT_MOST);
      nc_report_input_ub(verdict, run);
      ran &= run->ending == NC_FINISHED;
   }
   return ran;
}

const struct nc_launch *
nc_first_launch(struct nc_check_context *ctx, struct nc_snapshot *snapshot)
{
   struct nc_verdict *ignored = nc_verdict_create(NULL);
   const struct nc_case_launches *state = nc_launches_of(ctx, nc_runs_of(ctx, snapshot), ignored);
   ralloc_free(ignored);
   return state->launches.size ? nc_case_launch(ctx, 0)->launch : state->spare;
}
