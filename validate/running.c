/* SPDX-License-Identifier: MIT */

/* The checks that run the shader: `miscompile`, `memory` and the running half of `alignment`.
 *
 * Each snapshot is run once on each launch, and serves as one step's `after` and the next one's
 * `before`. Faults in the first snapshot that is run are the kernel's own. A fault that a later one
 * adds is its step's.
 */

#include "validate/running_report.h"

#include "validate/exec/invent.h"

/* Steps for one launch that was given: at first, and for all of them around each step. */
#define STEPS_FOR_GIVEN (2u << 20)
/* What lowering may make of that. */
#define STEPS_AT_MOST (64u << 20)

struct nc_exec_state {
   struct util_dynarray launches; /* const struct nc_launch *: those given, then those invented */
   bool invented;
   const char *none_invented;     /* why */
   const struct nc_launch *spare; /* one that was of no use for comparing, or NULL */
};

/* One snapshot on one launch. */
struct trial {
   const struct nc_launch *launch;
   struct nc_run *run;  /* NULL if the launch has been dropped */
   const char *dropped; /* why */
   bool original;       /* its faults are the kernel's */
   /* Faults of the kernel's that an earlier snapshot showed. They may only be out of sight. */
   unsigned inherited_faults, inherited_misaligned;
};

struct nc_runs {
   struct nc_program *program;
   struct util_dynarray trials; /* struct trial, by launch */
};

/* One step being judged. */
struct judging {
   struct nc_subject *subject;
   struct nc_verdict *verdict;
   struct nc_runs *before, *after;
   unsigned reported; /* a bit for each check */
};

static struct nc_runs *
runs_of(struct nc_snapshot *snapshot, const nir_shader *library)
{
   if (!snapshot->runs) {
      snapshot->runs = rzalloc(snapshot, struct nc_runs);
      snapshot->runs->program =
         nc_decode(snapshot->runs, snapshot->shader, snapshot->bindings, library, 0);
      util_dynarray_init(&snapshot->runs->trials, snapshot->runs);
   }
   return snapshot->runs;
}

/* The launches are invented on the first snapshot that can be run. */
static struct nc_exec_state *
state_of(struct nc_subject *subject, const struct nc_program *program, struct nc_verdict *verdict)
{
   if (!subject->exec) {
      subject->exec = rzalloc(subject, struct nc_exec_state);
      util_dynarray_init(&subject->exec->launches, subject->exec);
      util_dynarray_foreach(&subject->launches, const struct nc_launch *, launch)
         nc_append(&subject->exec->launches, const struct nc_launch *, *launch);
   }
   struct nc_exec_state *state = subject->exec;
   if (!subject->invent || state->invented)
      return state;

   struct util_dynarray faulty_runs;
   util_dynarray_init(&faulty_runs, state);
   bool gave_up;
   const char *flaw =
      nc_invent_launches(state, program, subject->seed, &state->launches, &faulty_runs, &gave_up);
   state->none_invented = ralloc_strdup(state, flaw);
   state->invented = !flaw || !gave_up;
   util_dynarray_foreach(&faulty_runs, struct nc_run *, run) {
      nc_report_kernel_faults(verdict, *run);
      if (!state->spare || !(*run)->faults)
         state->spare = (*run)->launch;
   }
   return state;
}

static struct trial *
trial_of(struct nc_runs *runs, unsigned index)
{
   while (util_dynarray_num_elements(&runs->trials, struct trial) <= index)
      nc_append(&runs->trials, struct trial, (struct trial){0});
   return util_dynarray_element(&runs->trials, struct trial, index);
}

/* The snapshot's run, which is made now if no step has left one. */
static struct trial *
first_trial(struct nc_runs *runs, unsigned index, const struct nc_launch *launch,
            uint64_t max_steps)
{
   struct trial *trial = trial_of(runs, index);
   if (trial->launch != launch) {
      const struct nc_run_options options = {.max_steps = max_steps, .find_races = true};
      *trial =
         (struct trial){launch, nc_run(runs, runs->program, launch, &options), .original = true};
   }
   return trial;
}

/* Why nothing can be held against this run, or NULL. */
static const char *
why_useless(const struct trial *trial)
{
   if (!trial->run)
      return trial->dropped;
   if (trial->run->ending != NC_FINISHED)
      return trial->run->reason;
   if (trial->run->faults & NC_FATAL_FAULTS)
      return trial->original ? "the kernel has undefined behaviour"
                             : "an earlier step broke the shader";
   return NULL;
}

static bool
wants(const struct judging *judging, enum nc_check_id check)
{
   return judging->subject->checks & ~judging->reported & BITFIELD_BIT(check);
}

static void
report(struct judging *judging, struct nc_problem problem)
{
   nc_append(&judging->verdict->problems, struct nc_problem, problem);
   judging->reported |= BITFIELD_BIT(problem.check);
}

static enum nc_check_id
check_for_undefined(uint32_t marks)
{
   const enum nc_cause cause = nc_marks_cause(marks);
   return cause == NC_CAUSE_POISON || cause == NC_CAUSE_WRAP ? NC_CHECK_MISCOMPILE
                                                             : NC_CHECK_MEMORY;
}

/* A new fault after which the later run is not worth comparing, or -1. */
static int
new_fault(const struct trial *before, const struct nc_run *after)
{
   unsigned faults = after->faults & NC_FATAL_FAULTS;
   /* Splitting a load that was widened past the end may leave a piece wholly outside. */
   if (!before->run->overhangs &&
       !((before->run->faults | before->inherited_faults) & BITFIELD_BIT(NC_FAULT_BAD_LOAD)))
      faults |= after->faults & BITFIELD_BIT(NC_FAULT_BAD_LOAD);
   return ffs(faults) - 1;
}

static void
report_fault(struct judging *judging, const struct nc_run *after, int kind)
{
   if (kind < 0) {
      if (wants(judging, NC_CHECK_MISCOMPILE))
         report(judging, nc_run_problem(judging->verdict, after, "loop",
                                        "a loop that ended before the step no longer does"));
      return;
   }

   const struct nc_fault *fault = &after->first[kind];
   enum nc_check_id check =
      kind == NC_FAULT_DIVERGENT_BARRIER ? NC_CHECK_MISCOMPILE : check_for_undefined(fault->marks);
   if (!(judging->subject->checks & BITFIELD_BIT(NC_CHECK_MEMORY)))
      check = NC_CHECK_MISCOMPILE;
   if (wants(judging, check))
      report(judging, nc_fault_problem(judging->verdict, check, after, fault));
}

static void
report_difference(struct judging *judging, const struct nc_run *before, const struct nc_run *after,
                  const struct nc_difference *difference)
{
   enum nc_check_id check = NC_CHECK_MISCOMPILE;
   if ((difference->after.undefined & ~difference->before.undefined) &&
       (judging->subject->checks & BITFIELD_BIT(NC_CHECK_MEMORY)))
      check = check_for_undefined(difference->after.marks);
   if (wants(judging, check))
      report(judging, nc_difference_problem(judging->verdict, check, before, after, difference));
}

static void
check_claims(struct judging *judging, const struct trial *before, const struct nc_run *after)
{
   const unsigned kinds =
      after->misaligned_kinds & ~before->run->misaligned_kinds & ~before->inherited_misaligned;
   if (kinds && wants(judging, NC_CHECK_ALIGNMENT)) {
      report(judging, nc_fault_problem(judging->verdict, NC_CHECK_ALIGNMENT, after,
                                       &after->first_misaligned[ffs(kinds) - 1]));
   }
}

static bool
binds_global_offset(const struct nc_bindings *bindings)
{
   util_dynarray_foreach(&bindings->rows, struct nc_binding, row) {
      if (row->thing == NC_THING_SYSTEM_VALUE &&
          row->index == SYSTEM_VALUE_BASE_GLOBAL_INVOCATION_ID)
         return true;
   }
   return false;
}

/* Why a difference between the two runs need not be the step's fault, or NULL. */
static const char *
find_excuse(const struct trial *before, const struct nc_run *after)
{
   const uint32_t *offset = before->launch->global_offset;
   if ((before->run->faults | before->inherited_faults) & NC_EXCUSING_FAULTS)
      return "the runs differ, but the shader already had undefined behaviour";
   if ((offset[0] | offset[1] | offset[2]) && before->run->program->reads_global_offset &&
       !after->program->reads_global_offset && !binds_global_offset(after->program->bindings))
      return "the step takes the global offset to be zero";
   if (before->run->strays && after->program->reads_buffer_size &&
       !before->run->program->reads_buffer_size)
      return "the step adds bounds checks, and a load was out of bounds already";
   return NULL;
}

/* Returns NULL if the two runs were compared, and otherwise why not. */
static const char *
compare_runs(struct judging *judging, const struct trial *before, struct nc_run *after)
{
   const int fault = new_fault(before, after);
   const bool broken = fault >= 0 || after->ending == NC_OUT_OF_LOOPS;
   if (!broken && after->ending != NC_FINISHED)
      return after->reason;

   struct util_dynarray differences;
   util_dynarray_init(&differences, after);
   if (!broken) {
      check_claims(judging, before, after);
      nc_find_differences(before->run, after, &differences);
      if (!differences.size)
         return nc_run_has_results(before->run) ? NULL : "it stores nothing defined";
   }

   const char *excuse = find_excuse(before, after);
   if (excuse)
      return excuse;

   const bool adrift = nc_explore_freedom(before->run, &differences, broken);
   if (broken && !adrift)
      report_fault(judging, after, fault);
   else if (!broken && differences.size)
      report_difference(judging, before->run, after, differences.data);
   else if (adrift)
      return "its course depends on floats that NIR leaves open";
   else if (judging->subject->invent)
      nc_report_missed_values(judging->verdict, before->run, after);
   return NULL;
}

static const char *
judge_launch(struct judging *judging, unsigned index, struct trial *before)
{
   const struct nc_launch *launch = before->launch;
   struct trial *after = trial_of(judging->after, index);
   const char *useless = why_useless(before);
   if (useless) {
      /* What the executor could not run, the next step may turn into something that it can. */
      if (before->run && before->run->ending == NC_GAVE_UP)
         return useless;
      *after = (struct trial){launch, .dropped = ralloc_strdup(judging->after, useless)};
      return useless;
   }

   struct nc_run_options options = {
      .max_steps = MIN2(STEPS_AT_MOST, 4096 * before->run->steps + 1000000),
      .max_loops = 128 * before->run->steps + 1000,
   };
   const unsigned own = before->original ? UINT_MAX : 0;
   *after = (struct trial){
      launch,
      nc_run(judging->after, judging->after->program, launch, &options),
      .inherited_faults = before->inherited_faults | (before->run->faults & own),
      .inherited_misaligned = before->inherited_misaligned | (before->run->misaligned_kinds & own),
   };

   /* A step may settle the subgroup size, which the earlier shader left open. */
   struct trial earlier = *before;
   if (before->run->used_subgroups && before->run->subgroup_size != after->run->subgroup_size) {
      options.subgroup_size = after->run->subgroup_size;
      options.find_races = earlier.original = true;
      earlier.run = nc_run(judging->after, judging->before->program, launch, &options);
      useless = why_useless(&earlier);
   }
   return useless ? useless : compare_runs(judging, &earlier, after->run);
}

void
nc_check_by_running(struct nc_subject *subject, struct nc_snapshot *before,
                    struct nc_snapshot *after, struct nc_verdict *verdict)
{
   struct judging judging = {subject, verdict, runs_of(before, subject->library),
                             runs_of(after, subject->library), 0};
   const struct nc_exec_state *state = state_of(subject, judging.before->program, verdict);
   const char *reason = state->none_invented;

   /* The static check has said all there is to say about a claim that it found. */
   util_dynarray_foreach(&verdict->problems, struct nc_problem, problem)
      judging.reported |= BITFIELD_BIT(problem->check);

   unsigned index = 0;
   uint64_t steps_left = STEPS_FOR_GIVEN;
   util_dynarray_foreach(&state->launches, const struct nc_launch *, launch) {
      const bool limited = subject->invent && !(*launch)->invented;
      struct trial *trial =
         first_trial(judging.before, index, *launch, limited ? steps_left : STEPS_AT_MOST);
      if (trial->original) {
         nc_report_kernel_faults(verdict, trial->run);
         if (limited)
            nc_report_missed_values(verdict, NULL, trial->run);
         steps_left -= limited ? MIN2(trial->run->steps, steps_left / 2) : 0;
      }

      const char *why_not = judge_launch(&judging, index++, trial);
      verdict->compared |= !why_not;
      reason = why_not ? why_not : reason;
   }
   if (!verdict->compared)
      verdict->not_compared = ralloc_strdup(verdict, reason ? reason : "it has no launch");
}

void
nc_find_kernel_faults(struct nc_subject *subject, struct nc_snapshot *snapshot,
                      struct nc_verdict *verdict)
{
   struct nc_runs *runs = runs_of(snapshot, subject->library);
   const struct nc_exec_state *state = state_of(subject, runs->program, verdict);
   if (!state->launches.size)
      verdict->not_compared = state->none_invented ? state->none_invented : "it has no launch";

   unsigned index = 0;
   util_dynarray_foreach(&state->launches, const struct nc_launch *, launch) {
      const uint64_t max_steps =
         subject->invent && !(*launch)->invented ? STEPS_FOR_GIVEN : STEPS_AT_MOST;
      const struct trial *trial = first_trial(runs, index++, *launch, max_steps);
      if (trial->run)
         nc_report_kernel_faults(verdict, trial->run);
      if (!trial->run || trial->run->ending != NC_FINISHED)
         verdict->not_compared = ralloc_strdup(verdict, why_useless(trial));
   }
}

const struct nc_launch *
nc_first_launch(struct nc_subject *subject, struct nc_snapshot *snapshot)
{
   struct nc_verdict *ignored = nc_verdict_create(NULL);
   const struct nc_exec_state *state =
      state_of(subject, runs_of(snapshot, subject->library)->program, ignored);
   ralloc_free(ignored);
   return state->launches.size ? *(const struct nc_launch **)state->launches.data : state->spare;
}
