/* SPDX-License-Identifier: MIT */

/* Tries a new launch on both sides of a step, and keeps those that a search can go on from.
 *
 * A launch must be free of faults in the earlier shader, and also in the case's first: lowering
 * hides some, such as an index outside its array, that a pass may still count on not happening. The
 * first shader is slow, so it is asked only before a launch is kept or a step is blamed.
 */

#include "validate/search/searcher.h"

#include "validate/inputs/generate_inputs.h"
#include "validate/inputs/memory_launches.h"
#include "validate/search/mutate_launch.h"

/* What setting a run up costs, in steps. */
#define STEPS_FOR_SET_UP 250
/* Explaining a difference in floats takes about this many runs. */
#define RUNS_TO_EXPLAIN 16

/* Launches beyond these would use up the budget. */
#define MAX_SEED_STEPS 400000
#define MAX_SEED_BYTES (128u << 10)

uint64_t
nc_run_cost(const struct nc_run *run)
{
   return run->steps + run->program->num_registers / 4 + STEPS_FOR_SET_UP;
}

const uint8_t *
nc_seed_coverage(struct nc_searcher *s, struct nc_search_seed *seed, enum nc_side side)
{
   struct nc_run *run = seed->runs[side];
   const uint8_t **coverage = seed->index < 0
                                 ? &seed->coverage[side]
                                 : &nc_launch_run_of(s->sides[side], seed->index)->coverage;
   if (!*coverage)
      *coverage = nc_find_coverage(run, run->program, run->decisions);
   return *coverage;
}

/* A launch without results shows no more than that both sides take the same course to nothing. */
static void
note_reached(struct nc_searcher *s, struct nc_search_seed *seed, bool has_results)
{
   for (unsigned side = 0; side < NC_NUM_SIDES; side++) {
      struct util_dynarray *unreached = &s->unreached[side];
      if (!unreached->size)
         continue;

      const struct nc_program *program = s->sides[side]->program;
      const bool took_every_way =
         !memcmp(seed->runs[side]->decisions, s->sides[side]->numbering->ways, program->num_ops);
      const uint8_t *coverage = took_every_way ? NULL : nc_seed_coverage(s, seed, side);
      uint32_t *kept = unreached->data;
      util_dynarray_foreach(unreached, uint32_t, at) {
         if ((took_every_way || coverage[*at] == NC_REACHED) &&
             (has_results || program->ops[*at].code >= NC_OP_JUMP))
            s->reached_any = true;
         else
            *kept++ = *at;
      }
      unreached->size = (char *)kept - (char *)unreached->data;
   }
}

static void
add_ways(uint8_t *ways, const struct nc_run *run)
{
   for (uint32_t at = 0; at < run->program->num_ops; at++)
      ways[at] |= run->decisions[at];
}

const uint8_t *
nc_search_ways(struct nc_searcher *s, enum nc_side side)
{
   if (!s->ways[side]) {
      s->ways[side] = rzalloc_size(s, s->sides[side]->program->num_ops);
      util_dynarray_foreach(&s->seeds, struct nc_search_seed *, seed)
         add_ways(s->ways[side], (*seed)->runs[side]);
   }
   return s->ways[side];
}

static bool
has_way_beyond(const struct nc_run *run, const uint8_t *ways)
{
   for (uint32_t at = 0; at < run->program->num_ops; at++) {
      if (run->decisions[at] & ~ways[at])
         return true;
   }
   return false;
}

static bool
is_news(struct nc_searcher *s, struct nc_search_seed *seed, bool has_results)
{
   for (unsigned side = 0; side < NC_NUM_SIDES; side++) {
      if (has_way_beyond(seed->runs[side], nc_search_ways(s, side)))
         return true;
      util_dynarray_foreach(&s->unreached[side], uint32_t, at) {
         if (has_results && nc_seed_coverage(s, seed, side)[*at] == NC_REACHED)
            return true;
      }
   }
   return false;
}

static bool
is_small(const struct nc_search_seed *seed)
{
   uint64_t bytes = 0;
   for (unsigned i = 0; i < seed->launch.launch->num_inputs; i++)
      bytes += seed->launch.launch->inputs[i].size;
   return bytes <= MAX_SEED_BYTES && seed->runs[NC_BEFORE]->steps <= MAX_SEED_STEPS;
}

static bool
agrees(struct nc_outcome outcome)
{
   return outcome.kind == NC_EQUAL || outcome.reason == NC_REASON_NO_RESULTS;
}

static void
add_seed(struct nc_searcher *s, struct nc_search_seed *seed, struct nc_outcome outcome)
{
   if (agrees(outcome))
      note_reached(s, seed, outcome.kind == NC_EQUAL);
   if (!seed->launch.is_seed || !is_small(seed))
      return;

   nc_append(&s->seeds, struct nc_search_seed *, seed);
   for (unsigned side = 0; side < NC_NUM_SIDES; side++) {
      if (s->ways[side])
         add_ways(s->ways[side], seed->runs[side]);
   }
}

void
nc_search_add_seed(struct nc_searcher *s, unsigned index)
{
   const struct nc_launch_run *after = nc_launch_run_of(s->sides[NC_AFTER], index);
   if (!after->run || after->run->ending != NC_FINISHED || (after->run->faults & NC_FATAL_FAULTS))
      return;

   struct nc_search_seed *seed = ralloc(s, struct nc_search_seed);
   *seed = (struct nc_search_seed){
      *nc_case_launch(s->comparison->ctx, index), index,
      .runs = {nc_launch_run_of(s->sides[NC_BEFORE], index)->run, after->run}};
   if ((!seed->launch.on_demand || !s->usual_steps) && is_small(seed))
      s->usual_steps = MAX2(s->usual_steps, seed->runs[NC_BEFORE]->steps);
   add_seed(s, seed, after->outcome);
}

struct nc_solver
nc_search_solver(struct nc_searcher *s, struct nc_search_seed *seed, enum nc_side side)
{
   const struct nc_run *run = seed->runs[side];
   if (!seed->flows[side]) {
      seed->flows[side] = nc_dataflow_create(s, run->program);
      const struct nc_run_options options = {2 * run->steps, .dataflow = seed->flows[side]};
      ralloc_free(nc_run(NULL, run->program, run->launch, &options));
      *s->credit -= 3 * nc_run_cost(run);
   }

   struct nc_launch *launch = nc_launch_variant(s, run->launch, run->program);
   return (struct nc_solver){run->program, seed->flows[side], launch, &s->random,
                             .fixed = nc_array(launch)};
}

static struct nc_run *
run_checked(struct nc_searcher *s, const struct nc_program *program, struct nc_launch *launch,
            uint64_t max_steps)
{
   const struct nc_run_options options = {max_steps, .monitors = nc_ub_monitors,
                                          .stop_at_fault = true};
   struct nc_run *run = nc_run(launch, program, launch, &options);
   *s->credit -= nc_run_cost(run);
   return run;
}

/* Faults that the kernel has on the parent launch too are no reason to turn a launch down. */
static bool
is_clean(const struct nc_run *run, const struct nc_search_seed *parent)
{
   const unsigned known = parent->launch.own.faults | parent->runs[NC_BEFORE]->faults;
   return run->ending == NC_FINISHED && !(run->faults & NC_EXCUSING_FAULTS & ~known);
}

/* NULL unless it is clean. */
static struct nc_run *
run_earlier(struct nc_searcher *s, struct nc_launch *launch, const struct nc_search_seed *parent,
            bool may_refit)
{
   const struct nc_program *program = s->sides[NC_BEFORE]->program;
   const uint64_t max_steps = 4 * s->usual_steps + s->effort->more_steps;
   struct nc_run *run = run_checked(s, program, launch, max_steps);
   if (may_refit &&
       ((run->faults & BITFIELD_BIT(NC_FAULT_BAD_STORE)) ||
        (run->oob_load && !(parent->runs[NC_BEFORE]->oob_load && is_clean(run, parent))))) {
      struct nc_launch *fitted = nc_launch_clone(launch, launch);
      bool fits;
      *s->credit -= nc_fit_buffers(fitted, program, max_steps, &fits) + STEPS_FOR_SET_UP;
      if (fits) {
         *launch = *fitted;
         run = run_checked(s, program, launch, max_steps);
      }
   }

   /* Guarded code often has all invocations store to one place. */
   const struct nc_launch *alone = may_refit && (run->faults & BITFIELD_BIT(NC_FAULT_RACE))
                                      ? nc_launch_one_invocation(launch, program, launch)
                                      : NULL;
   if (alone) {
      launch->compute = alone->compute;
      launch->draw = alone->draw;
      run = run_checked(s, program, launch, max_steps);
   }
   return is_clean(run, parent) ? run : NULL;
}

static bool
kernel_allows(struct nc_searcher *s, struct nc_launch *launch, const struct nc_run *before,
              const struct nc_search_seed *parent)
{
   if (s->launches->first == before->program)
      return true;

   struct nc_run *run = run_checked(s, s->launches->first, launch, 64 * before->steps + 100000);
   const bool allowed = is_clean(run, parent) || (run->ending == NC_GAVE_UP && !run->faults);
   ralloc_free(run);
   return allowed;
}

static unsigned
count_kept(const struct nc_searcher *s)
{
   unsigned count = 0;
   util_dynarray_foreach(&s->launches->launches, struct nc_case_launch, launch)
      count += launch->on_demand && !launch->retired;
   return count;
}

/* Adds the seed to the case's launches, in place of its parent if it goes every way that did. */
static void
keep(struct nc_searcher *s, struct nc_search_seed *seed, const struct nc_search_seed *parent)
{
   if (parent->index >= 0 && parent->launch.on_demand &&
       !has_way_beyond(parent->runs[NC_AFTER], seed->runs[NC_AFTER]->decisions))
      nc_case_launch(s->comparison->ctx, parent->index)->retired = true;
   if (count_kept(s) >= s->effort->kept)
      return;

   seed->index = nc_num_launches(s->launches);
   nc_append(&s->launches->launches, struct nc_case_launch, seed->launch);
   ralloc_steal(s->launches, (void *)seed->launch.launch);
   for (unsigned side = 0; side < NC_NUM_SIDES; side++) {
      ralloc_steal(s->sides[side], seed->runs[side]);
      *nc_launch_run_of(s->sides[side], seed->index) =
         (struct nc_launch_run){true, .run = seed->runs[side]};
   }
}

/* Compares without a word to the verdict. Returns whether there is something to report. */
static bool
compare_quietly(struct nc_searcher *s, struct nc_search_seed *seed, struct nc_outcome *outcome)
{
   struct nc_comparison quiet = *s->comparison;
   quiet.verdict = nc_verdict_create(NULL);
   quiet.causes = nc_array(quiet.verdict);
   *outcome = nc_run_later(&quiet, seed->runs[NC_BEFORE], s->sides[NC_AFTER], &seed->launch,
                           &seed->runs[NC_AFTER]);
   ralloc_steal(seed, seed->runs[NC_AFTER]);
   const bool reports = quiet.verdict->diagnostics.size || outcome->kind == NC_DIFFERS;
   ralloc_free(quiet.verdict);

   *s->credit -= nc_run_cost(seed->runs[NC_AFTER]);
   if (outcome->conflict || outcome->evidence != NC_EXACT)
      *s->credit -= RUNS_TO_EXPLAIN * nc_run_cost(seed->runs[NC_BEFORE]);
   return reports;
}

static void
note_outcome(struct nc_searcher *s, struct nc_outcome outcome)
{
   /* The interpreter's words belong to a run that is about to be freed. */
   if (outcome.conflict && !s->undecided.reason) {
      s->undecided = outcome;
      s->undecided.detail = ralloc_strdup(s->comparison->verdict, outcome.detail);
   } else if (outcome.kind != NC_UNKNOWN) {
      s->outcome = nc_outcome_join(s->outcome, outcome);
   }
}

bool
nc_search_try(struct nc_searcher *s, struct nc_launch *launch, const struct nc_search_seed *parent,
              unsigned flags)
{
   struct nc_search_seed *seed = ralloc(launch, struct nc_search_seed);
   *seed = (struct nc_search_seed){{launch, parent->launch.own, .is_seed = true, .on_demand = true},
                                   .index = -1,
                                   .runs = {run_earlier(s, launch, parent, flags & NC_TRY_REFIT)}};
   struct nc_outcome outcome = {0};
   const bool reports = seed->runs[NC_BEFORE] && compare_quietly(s, seed, &outcome);
   const bool is_new =
      (flags & NC_TRY_KEEP) && agrees(outcome) && is_news(s, seed, outcome.kind == NC_EQUAL);
   const bool matters = reports || is_new || (outcome.conflict && !s->undecided.reason);
   if (!matters || !kernel_allows(s, launch, seed->runs[NC_BEFORE], parent)) {
      ralloc_free(launch);
      return false;
   }

   if (reports) {
      outcome = nc_run_later(s->comparison, seed->runs[NC_BEFORE], s->sides[NC_AFTER],
                             &seed->launch, &seed->runs[NC_AFTER]);
      seed->launch.broken = outcome.kind == NC_DIFFERS;
      /* A false claim leaves the results equal, but there is no more to look for. */
      *s->credit = 0;
      ralloc_steal(s->launches, launch);
   }
   note_outcome(s, outcome);
   if (is_new && !reports) {
      keep(s, seed, parent);
      add_seed(s, seed, outcome);
   }
   return is_new;
}
