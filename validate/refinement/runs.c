/* SPDX-License-Identifier: MIT */

/* Each snapshot is run at most once on each launch, and serves as one step's `after` and the next
 * one's `before`.
 */

#include "validate/refinement/runs.h"

#include "validate/inputs/generate_inputs.h"
#include "validate/inputs/launch_kinds.h"
#include "validate/refinement/messages.h"

struct nc_runs *
nc_runs_of(struct nc_check_context *ctx, struct nc_snapshot *snapshot)
{
   struct nc_runs *runs = snapshot->cache[NC_CHECK_MISCOMPILE];
   if (!runs) {
      runs = snapshot->cache[NC_CHECK_MISCOMPILE] = rzalloc(snapshot, struct nc_runs);
      runs->program = nc_decode(runs, snapshot->shader, snapshot->interface, ctx->library, 0);
      util_dynarray_init(&runs->launch_runs, runs);
   }
   return runs;
}

/* `words` are the interpreter's. */
static struct nc_outcome
not_run(void *mem_ctx, const char *words)
{
   return (struct nc_outcome){.reason = NC_REASON_NOT_RUN, .detail = ralloc_strdup(mem_ctx, words)};
}

static void
add_launches(struct nc_case_launches *state, const struct util_dynarray *launches, bool are_seeds)
{
   util_dynarray_foreach(launches, const struct nc_launch *, launch) {
      nc_append(&state->launches, struct nc_case_launch,
                ((struct nc_case_launch){*launch, .is_seed = are_seeds}));
   }
}

static void
add_kinds(const struct nc_check_context *ctx, const struct nc_runs *runs,
          const struct util_dynarray *plain)
{
   struct nc_case_launches *state = ctx->state[NC_CHECK_MISCOMPILE];
   struct util_dynarray more = nc_array(state);
   if (plain->size) {
      nc_add_launch_kinds(&(struct nc_launch_request){
         state, runs->program, plain->data, util_dynarray_num_elements(plain, void *),
         ctx->has_focus, (uint64_t)ctx->seed << 32 | 1u << 31, &more});
   }
   add_launches(state, &more, false);
}

static void
invent(struct nc_check_context *ctx, const struct nc_runs *runs, struct nc_verdict *verdict)
{
   struct nc_case_launches *state = ctx->state[NC_CHECK_MISCOMPILE];
   struct util_dynarray launches = nc_array(state), faulty_runs = nc_array(state);
   enum nc_ending ending;
   const char *failure = nc_generate_inputs(state, runs->program, ctx->seed, ctx->num_invented,
                                            &launches, &faulty_runs, &ending);
   add_launches(state, &launches, true);
   add_kinds(ctx, runs, &launches);
   state->invented = !failure || ending != NC_GAVE_UP;
   state->without_launch = !failure ? nc_unknown(NC_REASON_NO_LAUNCH)
                           : ending == NC_AT_FAULT && !runs->is_first
                              ? nc_unknown(NC_REASON_UB_AFTER_GAP)
                              : not_run(state, failure);

   const struct nc_launch *idle = NULL;
   util_dynarray_foreach(&faulty_runs, struct nc_run *, run) {
      if (runs->is_first)
         nc_report_input_ub(verdict, *run);
      if (!state->spare || !(*run)->faults)
         state->spare = (*run)->launch;
      if (!idle && !(*run)->faults)
         idle = (*run)->launch;
   }

   /* All of its stores may be behind a guard, which a search can pass. */
   if (failure && idle) {
      nc_append(&state->launches, struct nc_case_launch,
                ((struct nc_case_launch){idle, .is_seed = true, .on_demand = true}));
   }
}

struct nc_case_launches *
nc_launches_of(struct nc_check_context *ctx, struct nc_runs *runs, struct nc_verdict *verdict)
{
   struct nc_case_launches *state = ctx->state[NC_CHECK_MISCOMPILE];
   if (!state) {
      state = ctx->state[NC_CHECK_MISCOMPILE] = rzalloc(ctx, struct nc_case_launches);
      state->without_launch = nc_unknown(NC_REASON_NO_LAUNCH);
      util_dynarray_init(&state->launches, state);
      add_launches(state, &ctx->launches, true);
      runs->is_first = true;

      struct util_dynarray may_vary = nc_array(state);
      util_dynarray_foreach(&ctx->launches, const struct nc_launch *, launch) {
         if ((*launch)->may_vary)
            nc_append(&may_vary, const struct nc_launch *, *launch);
      }
      add_kinds(ctx, runs, &may_vary);
   }
   if (ctx->invent && !state->invented)
      invent(ctx, runs, verdict);
   return state;
}

struct nc_launch_run *
nc_launch_run_of(struct nc_runs *runs, unsigned index)
{
   while (util_dynarray_num_elements(&runs->launch_runs, struct nc_launch_run) <= index)
      nc_append(&runs->launch_runs, struct nc_launch_run, (struct nc_launch_run){0});
   return util_dynarray_element(&runs->launch_runs, struct nc_launch_run, index);
}

struct nc_run *
nc_ensure_run(struct nc_check_context *ctx, struct nc_runs *runs, unsigned index,
              uint64_t max_steps)
{
   struct nc_launch_run *launch_run = nc_launch_run_of(runs, index);
   if (!launch_run->tried) {
      const struct nc_run_options options = {.max_steps = max_steps, .monitors = nc_ub_monitors};
      launch_run->tried = true;
      launch_run->run = nc_run(runs, runs->program, nc_case_launch(ctx, index)->launch, &options);
   }
   return launch_run->run;
}

/* Why nothing can be held against this run. It has no reason if something can. */
static struct nc_outcome
why_unusable(struct nc_check_context *ctx, const struct nc_run *run,
             const struct nc_case_launch *state)
{
   if (run->ending != NC_FINISHED)
      return not_run(ctx, run->reason);
   if (!(run->faults & NC_FATAL_FAULTS))
      return nc_unknown(NC_REASON_NONE);
   if (state->own.faults & NC_FATAL_FAULTS)
      return nc_unknown(NC_REASON_INPUT_UB);
   return nc_unknown(state->broken ? NC_REASON_BROKEN_EARLIER : NC_REASON_NEW_UB);
}

struct nc_outcome
nc_run_later(struct nc_comparison *comparison, struct nc_run *before, struct nc_runs *later,
             const struct nc_case_launch *launch, struct nc_run **after)
{
   struct nc_run_options options = nc_later_run_options(before, later->program);
   options.max_steps = MIN2(options.max_steps, NC_STEPS_AT_MOST);
   *after = nc_run(later, later->program, launch->launch, &options);

   /* A step may settle the subgroup size, which the earlier shader left open. */
   if (before->used_subgroups && before->subgroup_size != (*after)->subgroup_size) {
      options.subgroup_size = (*after)->subgroup_size;
      options.monitors = nc_ub_monitors;
      before = nc_run(*after, before->program, launch->launch, &options);
      if (why_unusable(comparison->ctx, before, launch).reason)
         return nc_unknown(NC_REASON_SUBGROUP_SIZE);
   }
   return nc_compare_runs(comparison, before, *after, launch->own);
}

struct nc_outcome
nc_judge_launch(struct nc_comparison *comparison, struct nc_runs *earlier, struct nc_runs *later,
                unsigned index)
{
   struct nc_case_launch *launch = nc_case_launch(comparison->ctx, index);
   const struct nc_launch_run *before = nc_launch_run_of(earlier, index);
   struct nc_launch_run *after = nc_launch_run_of(later, index);
   const struct nc_outcome unusable =
      before->run ? why_unusable(comparison->ctx, before->run, launch) : before->dropped;
   if (unusable.reason) {
      /* What the interpreter could not run, the next step may turn into something that it can. */
      if (!before->run || before->run->ending != NC_GAVE_UP)
         *after = (struct nc_launch_run){true, true, .dropped = unusable};
      return unusable;
   }

   *after = (struct nc_launch_run){.tried = true, .faults_noted = true};
   after->outcome = nc_run_later(comparison, before->run, later, launch, &after->run);
   launch->broken |= after->outcome.kind == NC_DIFFERS;
   return after->outcome;
}

const struct nc_program *
nc_snapshot_program(struct nc_check_context *ctx, struct nc_snapshot *snapshot)
{
   return nc_runs_of(ctx, snapshot)->program;
}

unsigned
nc_count_launches(struct nc_check_context *ctx, struct nc_snapshot *snapshot,
                  struct nc_verdict *verdict)
{
   return nc_num_launches(nc_launches_of(ctx, nc_runs_of(ctx, snapshot), verdict));
}

struct nc_run *
nc_snapshot_run(struct nc_check_context *ctx, struct nc_snapshot *snapshot, unsigned index)
{
   const struct nc_case_launch *launch = nc_case_launch(ctx, index);
   const bool limited = (ctx->invent && !launch->launch->invented) || launch->on_demand;
   struct nc_run *run = launch->retired
                           ? NULL
                           : nc_ensure_run(ctx, nc_runs_of(ctx, snapshot), index,
                                           limited ? NC_STEPS_FOR_GIVEN : NC_STEPS_AT_MOST);
   return run && run->ending == NC_FINISHED && !(run->faults & NC_FATAL_FAULTS) ? run : NULL;
}
