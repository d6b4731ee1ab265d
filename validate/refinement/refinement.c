/* SPDX-License-Identifier: MIT */

/* The checks that run the shader: `miscompile`, `memory` and the running half of `alignment`.
 *
 * Each snapshot is run once on each launch, and serves as one step's `after` and the next one's
 * `before`. Faults in the case's first snapshot are the kernel's own. A fault that a later one adds
 * is its step's; and if the snapshot before could not be run, nobody's that we know of.
 */

#include "validate/refinement/compare_runs.h"
#include "validate/refinement/generate_inputs.h"
#include "validate/refinement/messages.h"

/* Steps for one launch that was given: at first, and for all of them around each step. */
#define STEPS_FOR_GIVEN (2u << 20)
/* What lowering may make of that. */
#define STEPS_AT_MOST (64u << 20)

#define AFTER_A_GAP "undefined behaviour first shows after a step that could not be run"

struct launch_state {
   const struct nc_launch *launch;
   struct nc_fault_set own; /* the kernel's */
   bool broken;             /* a step has been blamed for what it does */
};

struct nc_exec_state {
   struct util_dynarray launches; /* struct launch_state: those given, then those invented */
   bool invented;
   const char *none_invented;     /* why */
   const struct nc_launch *spare; /* one that was of no use for comparing, or NULL */
};

/* One snapshot on one launch. */
struct launch_run {
   bool tried;
   struct nc_run *run;  /* NULL if the launch has been dropped */
   const char *dropped; /* why */
};

struct nc_runs {
   struct nc_program *program;
   bool is_first;                    /* no step has touched this snapshot */
   struct util_dynarray launch_runs; /* struct trial, by launch */
};

static struct nc_runs *
runs_of(struct nc_snapshot *snapshot, const nir_shader *library)
{
   if (!snapshot->runs) {
      snapshot->runs = rzalloc(snapshot, struct nc_runs);
      snapshot->runs->program =
         nc_decode(snapshot->runs, snapshot->shader, snapshot->interface, library, 0);
      util_dynarray_init(&snapshot->runs->launch_runs, snapshot->runs);
   }
   return snapshot->runs;
}

static void
add_launches(struct nc_exec_state *state, const struct util_dynarray *launches)
{
   util_dynarray_foreach(launches, const struct nc_launch *, launch)
      nc_append(&state->launches, struct launch_state, (struct launch_state){.launch = *launch});
}

static void
invent(struct nc_check_context *ctx, const struct nc_runs *runs, struct nc_verdict *verdict)
{
   struct nc_exec_state *state = ctx->exec;
   struct util_dynarray launches, faulty_runs;
   util_dynarray_init(&launches, state);
   util_dynarray_init(&faulty_runs, state);
   enum nc_ending ending;
   const char *flaw =
      nc_generate_inputs(state, runs->program, ctx->seed, &launches, &faulty_runs, &ending);
   add_launches(state, &launches);
   state->invented = !flaw || ending != NC_GAVE_UP;
   state->none_invented =
      flaw && ending == NC_AT_FAULT && !runs->is_first ? AFTER_A_GAP : ralloc_strdup(state, flaw);

   util_dynarray_foreach(&faulty_runs, struct nc_run *, run) {
      if (runs->is_first)
         nc_report_kernel_faults(verdict, *run);
      if (!state->spare || !(*run)->faults)
         state->spare = (*run)->launch;
   }
}

/* The launches are invented on the first snapshot that can be run. */
static struct nc_exec_state *
state_of(struct nc_check_context *ctx, struct nc_runs *runs, struct nc_verdict *verdict)
{
   if (!ctx->exec) {
      ctx->exec = rzalloc(ctx, struct nc_exec_state);
      util_dynarray_init(&ctx->exec->launches, ctx->exec);
      add_launches(ctx->exec, &ctx->launches);
      runs->is_first = true;
   }
   if (ctx->invent && !ctx->exec->invented)
      invent(ctx, runs, verdict);
   return ctx->exec;
}

static struct launch_run *
launch_run_of(struct nc_runs *runs, unsigned index)
{
   while (util_dynarray_num_elements(&runs->launch_runs, struct launch_run) <= index)
      nc_append(&runs->launch_runs, struct launch_run, (struct launch_run){0});
   return util_dynarray_element(&runs->launch_runs, struct launch_run, index);
}

/* The snapshot's run, which is made now if no step has left one. */
static struct launch_run *
ensure_run(struct nc_runs *runs, unsigned index, const struct nc_launch *launch, uint64_t max_steps)
{
   struct launch_run *launch_run = launch_run_of(runs, index);
   if (!launch_run->tried) {
      const struct nc_run_options options = {.max_steps = max_steps, .monitors = nc_ub_monitors};
      *launch_run = (struct launch_run){true, .run = nc_run(runs, runs->program, launch, &options)};
   }
   return launch_run;
}

/* Why nothing can be held against this run, or NULL. */
static const char *
why_useless(const struct nc_run *run, const struct launch_state *state)
{
   if (run->ending != NC_FINISHED)
      return run->reason;
   if (!(run->faults & NC_FATAL_FAULTS))
      return NULL;
   if (state->own.faults & NC_FATAL_FAULTS)
      return "the kernel has undefined behaviour";
   return state->broken ? "an earlier step broke the shader"
                        : "the shader has undefined behaviour that it did not start with";
}

static struct nc_outcome
judge_launch(struct nc_comparison *comparison, struct nc_runs *earlier, struct nc_runs *later,
             unsigned index, struct launch_state *state)
{
   const struct launch_run *before = launch_run_of(earlier, index);
   struct launch_run *after = launch_run_of(later, index);
   const char *useless = before->run ? why_useless(before->run, state) : before->dropped;
   if (useless) {
      /* What the executor could not run, the next step may turn into something that it can. */
      if (!before->run || before->run->ending != NC_GAVE_UP)
         *after = (struct launch_run){true, .dropped = ralloc_strdup(later, useless)};
      return (struct nc_outcome){NC_NO_EVIDENCE, useless};
   }

   struct nc_run *run = before->run;
   struct nc_run_options options = {
      .max_steps = MIN2(STEPS_AT_MOST, 4096 * run->steps + 1000000),
      .max_loops = 128 * run->steps + 1000,
   };
   *after =
      (struct launch_run){true, .run = nc_run(later, later->program, state->launch, &options)};

   /* A step may settle the subgroup size, which the earlier shader left open. */
   if (run->used_subgroups && run->subgroup_size != after->run->subgroup_size) {
      options.subgroup_size = after->run->subgroup_size;
      options.monitors = nc_ub_monitors;
      run = nc_run(later, earlier->program, state->launch, &options);
      if (why_useless(run, state))
         return (struct nc_outcome){NC_NO_EVIDENCE,
                                    "the shader cannot be run at its new subgroup size"};
   }

   const struct nc_outcome outcome = nc_compare_runs(comparison, run, after->run, state->own);
   state->broken |= outcome.kind == NC_DIFFERS;
   return outcome;
}

void
nc_check_by_running(struct nc_check_context *ctx, struct nc_snapshot *before,
                    struct nc_snapshot *after, struct nc_verdict *verdict)
{
   struct nc_runs *earlier = runs_of(before, ctx->library);
   struct nc_runs *later = runs_of(after, ctx->library);
   const struct nc_exec_state *state = state_of(ctx, earlier, verdict);
   struct nc_comparison comparison = {.ctx = ctx, .verdict = verdict};
   util_dynarray_init(&comparison.causes, verdict);

   struct nc_outcome joined = {NC_NO_EVIDENCE,
                               state->none_invented ? state->none_invented : "it has no launch"};
   unsigned index = 0;
   uint64_t steps_left = STEPS_FOR_GIVEN;
   util_dynarray_foreach(&state->launches, struct launch_state, launch) {
      const bool limited = ctx->invent && !launch->launch->invented;
      const bool is_new = !launch_run_of(earlier, index)->tried;
      struct nc_run *run =
         ensure_run(earlier, index, launch->launch, limited ? steps_left : STEPS_AT_MOST)->run;
      if (is_new && limited)
         steps_left -= MIN2(run->steps, steps_left / 2);
      if (is_new && earlier->is_first) {
         launch->own = (struct nc_fault_set){run->faults, run->misaligned_kinds};
         nc_report_kernel_faults(verdict, run);
         if (limited)
            nc_report_missed_values(verdict, NULL, run);
      } else if (is_new && (run->faults & ~launch->own.faults & NC_FATAL_FAULTS) &&
                 !launch->broken) {
         *launch_run_of(earlier, index) = (struct launch_run){true, .dropped = AFTER_A_GAP};
      }

      const struct nc_outcome outcome = judge_launch(&comparison, earlier, later, index++, launch);
      if (outcome.kind >= joined.kind)
         joined = outcome;
   }
   verdict->compared = joined.kind == NC_EQUAL || joined.kind == NC_DIFFERS;
   verdict->not_compared = ralloc_strdup(verdict, joined.reason);
}

void
nc_find_kernel_faults(struct nc_check_context *ctx, struct nc_snapshot *snapshot,
                      struct nc_verdict *verdict)
{
   struct nc_runs *runs = runs_of(snapshot, ctx->library);
   const struct nc_exec_state *state = state_of(ctx, runs, verdict);
   if (!state->launches.size)
      verdict->not_compared = state->none_invented ? state->none_invented : "it has no launch";

   unsigned index = 0;
   util_dynarray_foreach(&state->launches, struct launch_state, launch) {
      const uint64_t max_steps =
         ctx->invent && !launch->launch->invented ? STEPS_FOR_GIVEN : STEPS_AT_MOST;
      const struct nc_run *run = ensure_run(runs, index++, launch->launch, max_steps)->run;
      nc_report_kernel_faults(verdict, run);
      if (run->ending != NC_FINISHED)
         verdict->not_compared = ralloc_strdup(verdict, run->reason);
   }
}

const struct nc_launch *
nc_first_launch(struct nc_check_context *ctx, struct nc_snapshot *snapshot)
{
   struct nc_verdict *ignored = nc_verdict_create(NULL);
   const struct nc_exec_state *state = state_of(ctx, runs_of(snapshot, ctx->library), ignored);
   ralloc_free(ignored);
   const struct launch_state *first = state->launches.data;
   return state->launches.size ? first->launch : state->spare;
}
