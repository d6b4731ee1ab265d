/* SPDX-License-Identifier: MIT */

/* The checks that run the shader: `miscompile`, `memory` and the running half of `alignment`.
 *
 * Each snapshot is run once on each launch, and serves as one step's `after` and the next one's
 * `before`. Faults in the case's first snapshot are the kernel's own. A fault that a later one adds
 * is its step's; and if the snapshot before could not be run, nobody's that we know of.
 */

#include "validate/refinement/refinement.h"

#include "validate/inputs/generate_inputs.h"
#include "validate/inputs/launch_kinds.h"
#include "validate/refinement/compare_runs.h"
#include "validate/refinement/messages.h"
#include "validate/refinement/runs.h"

/* Steps for one launch that was given: at first, and for all of them around each step. */
#define STEPS_FOR_GIVEN (2u << 20)
/* What lowering may make of that. */
#define STEPS_AT_MOST (64u << 20)

struct launch_state {
   const struct nc_launch *launch;
   struct nc_fault_set own; /* the kernel's */
   bool broken;             /* a step has been blamed for what it does */
};

struct launches {
   struct util_dynarray launches; /* struct launch_state: those given, then those invented */
   bool invented;
   struct nc_outcome without_launch; /* if none is of use */
   const struct nc_launch *spare;    /* one that was of no use for comparing, or NULL */
};

/* One snapshot on one launch. */
struct launch_run {
   bool tried;
   struct nc_run *run; /* NULL if the launch has been dropped */
   struct nc_outcome dropped;
};

struct runs {
   struct nc_program *program;
   bool is_first;                    /* no step has touched this snapshot */
   struct util_dynarray launch_runs; /* struct launch_run, by launch */
};

static struct runs *
runs_of(struct nc_snapshot *snapshot, const nir_shader *library)
{
   struct runs *runs = snapshot->cache[NC_CHECK_MISCOMPILE];
   if (!runs) {
      runs = snapshot->cache[NC_CHECK_MISCOMPILE] = rzalloc(snapshot, struct runs);
      runs->program = nc_decode(runs, snapshot->shader, snapshot->interface, library, 0);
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
add_launches(struct launches *state, const struct util_dynarray *launches)
{
   util_dynarray_foreach(launches, const struct nc_launch *, launch)
      nc_append(&state->launches, struct launch_state, (struct launch_state){.launch = *launch});
}

static void
invent(struct nc_check_context *ctx, const struct runs *runs, struct nc_verdict *verdict)
{
   struct launches *state = ctx->state[NC_CHECK_MISCOMPILE];
   struct util_dynarray launches, faulty_runs;
   util_dynarray_init(&launches, state);
   util_dynarray_init(&faulty_runs, state);
   enum nc_ending ending;
   const char *failure =
      nc_generate_inputs(state, runs->program, ctx->seed, &launches, &faulty_runs, &ending);
   add_launches(state, &launches);
   if (launches.size) {
      struct util_dynarray more = nc_array(state);
      nc_add_launch_kinds(&(struct nc_launch_request){
         state, runs->program, launches.data, util_dynarray_num_elements(&launches, void *),
         ctx->has_focus, (uint64_t)ctx->seed << 32 | 1u << 31, &more});
      add_launches(state, &more);
   }
   state->invented = !failure || ending != NC_GAVE_UP;
   state->without_launch = !failure ? nc_unknown(NC_REASON_NO_LAUNCH)
                           : ending == NC_AT_FAULT && !runs->is_first
                              ? nc_unknown(NC_REASON_UB_AFTER_GAP)
                              : not_run(state, failure);

   util_dynarray_foreach(&faulty_runs, struct nc_run *, run) {
      if (runs->is_first)
         nc_report_input_ub(verdict, *run);
      if (!state->spare || !(*run)->faults)
         state->spare = (*run)->launch;
   }
}

/* The launches are invented on the first snapshot that can be run. */
static struct launches *
state_of(struct nc_check_context *ctx, struct runs *runs, struct nc_verdict *verdict)
{
   struct launches *state = ctx->state[NC_CHECK_MISCOMPILE];
   if (!state) {
      state = ctx->state[NC_CHECK_MISCOMPILE] = rzalloc(ctx, struct launches);
      state->without_launch = nc_unknown(NC_REASON_NO_LAUNCH);
      util_dynarray_init(&state->launches, state);
      add_launches(state, &ctx->launches);
      runs->is_first = true;
   }
   if (ctx->invent && !state->invented)
      invent(ctx, runs, verdict);
   return state;
}

static struct launch_run *
launch_run_of(struct runs *runs, unsigned index)
{
   while (util_dynarray_num_elements(&runs->launch_runs, struct launch_run) <= index)
      nc_append(&runs->launch_runs, struct launch_run, (struct launch_run){0});
   return util_dynarray_element(&runs->launch_runs, struct launch_run, index);
}

/* The snapshot's run, which is made now if no step has left one. */
static struct launch_run *
ensure_run(struct runs *runs, unsigned index, const struct nc_launch *launch, uint64_t max_steps)
{
   struct launch_run *launch_run = launch_run_of(runs, index);
   if (!launch_run->tried) {
      const struct nc_run_options options = {.max_steps = max_steps, .monitors = nc_ub_monitors};
      *launch_run = (struct launch_run){true, .run = nc_run(runs, runs->program, launch, &options)};
   }
   return launch_run;
}

/* Why nothing can be held against this run. It has no reason if something can. */
static struct nc_outcome
why_unusable(struct nc_check_context *ctx, const struct nc_run *run,
             const struct launch_state *state)
{
   if (run->ending != NC_FINISHED)
      return not_run(ctx, run->reason);
   if (!(run->faults & NC_FATAL_FAULTS))
      return nc_unknown(NC_REASON_NONE);
   if (state->own.faults & NC_FATAL_FAULTS)
      return nc_unknown(NC_REASON_INPUT_UB);
   return nc_unknown(state->broken ? NC_REASON_BROKEN_EARLIER : NC_REASON_NEW_UB);
}

static struct nc_outcome
judge_launch(struct nc_comparison *comparison, struct runs *earlier, struct runs *later,
             unsigned index, struct launch_state *state)
{
   const struct launch_run *before = launch_run_of(earlier, index);
   struct launch_run *after = launch_run_of(later, index);
   const struct nc_outcome unusable =
      before->run ? why_unusable(comparison->ctx, before->run, state) : before->dropped;
   if (unusable.reason) {
      /* What the interpreter could not run, the next step may turn into something that it can. */
      if (!before->run || before->run->ending != NC_GAVE_UP)
         *after = (struct launch_run){true, .dropped = unusable};
      return unusable;
   }

   struct nc_run *run = before->run;
   struct nc_run_options options = nc_later_run_options(run, later->program);
   options.max_steps = MIN2(options.max_steps, STEPS_AT_MOST);
   *after =
      (struct launch_run){true, .run = nc_run(later, later->program, state->launch, &options)};

   /* A step may settle the subgroup size, which the earlier shader left open. */
   if (run->used_subgroups && run->subgroup_size != after->run->subgroup_size) {
      options.subgroup_size = after->run->subgroup_size;
      options.monitors = nc_ub_monitors;
      run = nc_run(later, earlier->program, state->launch, &options);
      if (why_unusable(comparison->ctx, run, state).reason)
         return nc_unknown(NC_REASON_SUBGROUP_SIZE);
   }

   const struct nc_outcome outcome = nc_compare_runs(comparison, run, after->run, state->own);
   state->broken |= outcome.kind == NC_DIFFERS;
   return outcome;
}

void
nc_check_refinement(struct nc_check_context *ctx, const struct nc_transition *t,
                    struct nc_verdict *verdict)
{
   struct runs *earlier = runs_of(t->before[t->stage], ctx->library);
   struct runs *later = runs_of(t->after[t->stage], ctx->library);
   const struct launches *state = state_of(ctx, earlier, verdict);
   struct nc_comparison comparison = {.ctx = ctx, .verdict = verdict};
   util_dynarray_init(&comparison.causes, verdict);

   struct nc_outcome joined = state->without_launch;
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
         nc_report_input_ub(verdict, run);
         if (limited)
            nc_report_missed_values(verdict, NULL, run);
      } else if (is_new && (run->faults & ~launch->own.faults & NC_FATAL_FAULTS) &&
                 !launch->broken) {
         *launch_run_of(earlier, index) =
            (struct launch_run){true, .dropped = nc_unknown(NC_REASON_UB_AFTER_GAP)};
      }

      joined = nc_outcome_join(joined, judge_launch(&comparison, earlier, later, index++, launch));
   }
   verdict->checks[NC_CHECK_MISCOMPILE] = verdict->checks[NC_CHECK_MEMORY] = joined;
}

bool
nc_find_input_ub(struct nc_check_context *ctx, struct nc_snapshot *snapshot,
                 struct nc_verdict *verdict)
{
   struct runs *runs = runs_of(snapshot, ctx->library);
   const struct launches *state = state_of(ctx, runs, verdict);
   bool ran = state->launches.size;
   unsigned index = 0;
   util_dynarray_foreach(&state->launches, struct launch_state, launch) {
      const uint64_t max_steps =
         ctx->invent && !launch->launch->invented ? STEPS_FOR_GIVEN : STEPS_AT_MOST;
      const struct nc_run *run = ensure_run(runs, index++, launch->launch, max_steps)->run;
      nc_report_input_ub(verdict, run);
      ran &= run->ending == NC_FINISHED;
   }
   return ran;
}

const struct nc_launch *
nc_first_launch(struct nc_check_context *ctx, struct nc_snapshot *snapshot)
{
   struct nc_verdict *ignored = nc_verdict_create(NULL);
   const struct launches *state = state_of(ctx, runs_of(snapshot, ctx->library), ignored);
   ralloc_free(ignored);
   const struct launch_state *first = state->launches.data;
   return state->launches.size ? first->launch : state->spare;
}

const struct nc_program *
nc_snapshot_program(struct nc_check_context *ctx, struct nc_snapshot *snapshot)
{
   return runs_of(snapshot, ctx->library)->program;
}

unsigned
nc_count_launches(struct nc_check_context *ctx, struct nc_snapshot *snapshot,
                  struct nc_verdict *verdict)
{
   const struct launches *state = state_of(ctx, runs_of(snapshot, ctx->library), verdict);
   return util_dynarray_num_elements(&state->launches, struct launch_state);
}

struct nc_run *
nc_snapshot_run(struct nc_check_context *ctx, struct nc_snapshot *snapshot, unsigned index)
{
   const struct launches *state = ctx->state[NC_CHECK_MISCOMPILE];
   const struct nc_launch *launch =
      util_dynarray_element(&state->launches, struct launch_state, index)->launch;
   const uint64_t max_steps = ctx->invent && !launch->invented ? STEPS_FOR_GIVEN : STEPS_AT_MOST;
   struct nc_run *run = ensure_run(runs_of(snapshot, ctx->library), index, launch, max_steps)->run;
   return run && run->ending == NC_FINISHED && !(run->faults & NC_FATAL_FAULTS) ? run : NULL;
}
