/* SPDX-License-Identifier: MIT */

/* Decides which check a fault or a wrong result belongs to, and how many bugs they make. */

#include "validate/refinement/compare_runs.h"

#include "interp/monitors/monitor.h"
#include "ir/shader.h"
#include "validate/claims/info_flags.h"
#include "validate/inputs/memory_launches.h"
#include "validate/refinement/dependence.h"
#include "validate/refinement/explain.h"
#include "validate/refinement/memory/new_races.h"
#include "validate/refinement/memory/orders.h"
#include "validate/refinement/memory/robustness.h"
#include "validate/refinement/memory/step_launches.h"
#include "validate/refinement/messages.h"

/* Of the lists that nc_find_differences() gives. Each costs dozens of runs. */
#define MAX_BATCHES 16
#define MAX_STEPS (64u << 20)
/* Tried for a wrong result to show a race by. */
#define SCHEDULES_FOR_RACE 4

static bool
is_on(const struct nc_comparison *comparison, enum nc_check_id check)
{
   return comparison->ctx->checks & BITFIELD_BIT(check);
}

static struct nc_outcome
undecided(enum nc_reason reason, const char *detail)
{
   return (struct nc_outcome){.reason = reason, .detail = detail, .conflict = true};
}

/* One bug shows in many results. A further one is a bug of its own if it starts at another opcode,
 * in an instruction that neither depends on an earlier cause nor leads to one. Where no opcode is
 * to blame, any instruction like an earlier cause may be the real one.
 */
static bool
is_another_bug(const struct nc_comparison *comparison, const struct nc_first_mismatch *mismatch)
{
   const nir_instr *cause = mismatch->before ? mismatch->before->instr : NULL;
   if (!cause)
      return false;

   const bool has_opcode = !strcmp(mismatch->kind, nc_instr_name(cause));
   util_dynarray_foreach(&comparison->causes, const nir_instr *, earlier) {
      if (!strcmp(nc_instr_name(*earlier), nc_instr_name(cause)) ||
          nc_may_affect(*earlier, cause) || nc_may_affect(cause, *earlier) ||
          (!has_opcode && nc_opcode_may_affect(nc_instr_name(*earlier), cause)))
         return false;
   }
   return true;
}

static bool
add_diagnostic(struct nc_comparison *comparison, struct nc_diagnostic diagnostic)
{
   if (!is_on(comparison, diagnostic.check) ||
       nc_verdict_has(comparison->verdict, diagnostic.check, diagnostic.kind))
      return false;
   nc_verdict_report(comparison->verdict, diagnostic);
   return true;
}

/* A fault does not show where it comes from, so it counts only as the first of its check. */
static void
report(struct nc_comparison *comparison, struct nc_diagnostic diagnostic)
{
   if (!nc_verdict_has(comparison->verdict, diagnostic.check, NULL))
      add_diagnostic(comparison, diagnostic);
}

static enum nc_check_id
check_for_undefined(const struct nc_comparison *comparison, uint32_t provenance)
{
   const enum nc_cause cause = nc_provenance_cause(provenance);
   return cause == NC_CAUSE_POISON || cause == NC_CAUSE_WRAP || !is_on(comparison, NC_CHECK_MEMORY)
             ? NC_CHECK_MISCOMPILE
             : NC_CHECK_MEMORY;
}

/* A new fault after which the later run is not worth comparing, or -1. */
static int
new_fault(const struct nc_run *before, const struct nc_run *after, struct nc_fault_set known)
{
   unsigned faults = after->faults & NC_FATAL_FAULTS;
   /* Splitting a load that was widened past the end may leave a piece wholly outside. */
   if (!before->partial_oob_load &&
       !((before->faults | known.faults) & BITFIELD_BIT(NC_FAULT_BAD_LOAD)))
      faults |= after->faults & BITFIELD_BIT(NC_FAULT_BAD_LOAD);
   return ffs(faults) - 1;
}

static void
report_fault(struct nc_comparison *comparison, const struct nc_run *after, int kind)
{
   struct nc_verdict *verdict = comparison->verdict;
   if (kind < 0) {
      const char *message = "a loop that ended before the step no longer does";
      report(comparison, nc_run_diagnostic(verdict, after, "loop", message));
      return;
   }

   const struct nc_fault *fault = &after->first[kind];
   const enum nc_check_id check = kind == NC_FAULT_DIVERGENT_BARRIER
                                     ? NC_CHECK_MISCOMPILE
                                     : check_for_undefined(comparison, fault->provenance);
   report(comparison, nc_fault_diagnostic(verdict, check, after, fault));
}

static struct nc_run *
trace(void *mem_ctx, const struct nc_run *run)
{
   const struct nc_run_options options = {.max_steps = run->steps + 1,
                                          .subgroup_size = run->subgroup_size,
                                          .monitors = nc_trace_monitors};
   return nc_run(mem_ctx, run->program, run->launch, &options);
}

static void
report_differences(struct nc_comparison *comparison, const struct nc_run *before,
                   const struct nc_run *after, const struct util_dynarray *differences)
{
   void *mem_ctx = ralloc_context(NULL);
   struct util_dynarray mismatches;
   util_dynarray_init(&mismatches, mem_ctx);
   nc_find_first_mismatches(trace(mem_ctx, before), trace(mem_ctx, after), differences,
                            &mismatches);

   util_dynarray_foreach(&mismatches, struct nc_first_mismatch, mismatch) {
      const struct nc_difference *difference = mismatch->difference;
      const enum nc_check_id check =
         (difference->after.undefined & ~difference->before.undefined) &&
               difference->after.provenance
            ? check_for_undefined(comparison, difference->after.provenance)
            : NC_CHECK_MISCOMPILE;
      const bool is_first =
         mismatch == mismatches.data && !nc_verdict_has(comparison->verdict, check, NULL);
      if ((is_first || is_another_bug(comparison, mismatch)) &&
          add_diagnostic(comparison, nc_difference_diagnostic(comparison->verdict, check, before,
                                                              after, mismatch)) &&
          mismatch->before)
         nc_append(&comparison->causes, const nir_instr *, mismatch->before->instr);
   }
   ralloc_free(mem_ctx);
}

static void
check_claims(struct nc_comparison *comparison, const struct nc_run *before,
             const struct nc_run *after, struct nc_fault_set known)
{
   const unsigned kinds =
      after->misaligned_kinds & ~before->misaligned_kinds & ~known.misaligned_kinds;
   if (kinds) {
      report(comparison, nc_fault_diagnostic(comparison->verdict, NC_CHECK_ALIGNMENT, after,
                                             &after->first_misaligned[ffs(kinds) - 1]));
   }
}

static bool
binds_global_offset(const struct nc_interface *interface)
{
   util_dynarray_foreach(&interface->rows, struct nc_binding, row) {
      if (row->resource == NC_RESOURCE_SYSTEM_VALUE &&
          row->index == SYSTEM_VALUE_BASE_GLOBAL_INVOCATION_ID)
         return true;
   }
   return false;
}

static bool
emits_above_stream_0(const nir_shader *shader)
{
   nc_foreach_instr(instr, shader) {
      if (nc_emitted_stream(instr) > 1)
         return true;
   }
   return false;
}

/* Without transform feedback a driver may drop every stream above 0, as brw does. What its counts
 * of vertices then mean is up to its back end.
 */
static bool
drops_uncaptured_streams(const nir_shader *before, const nir_shader *after)
{
   return before->info.stage == MESA_SHADER_GEOMETRY &&
          !before->info.has_transform_feedback_varyings && !before->xfb_info &&
          emits_above_stream_0(before) && !emits_above_stream_0(after);
}

/* Why no difference between the two runs need be the step's fault, or NC_REASON_NONE. */
static enum nc_reason
find_excuse(const struct nc_run *before, const struct nc_run *after, struct nc_fault_set known)
{
   const uint32_t *offset = before->launch->compute.global_offset;
   if (((before->faults | known.faults) & NC_EXCUSING_FAULTS) || before->unfenced)
      return NC_REASON_DIFFERS_AFTER_UB;
   if ((offset[0] | offset[1] | offset[2]) && before->program->reads_global_offset &&
       !after->program->reads_global_offset && !binds_global_offset(after->program->interface))
      return NC_REASON_GLOBAL_OFFSET;
   if (before->oob_load && after->program->reads_buffer_size && !before->program->reads_buffer_size)
      return NC_REASON_BOUNDS_CHECKS;
   if (drops_uncaptured_streams(before->program->shader, after->program->shader))
      return NC_REASON_APPLIES_STATE;
   return NC_REASON_NONE;
}

static struct nc_outcome
compare_results(struct nc_comparison *comparison, struct nc_run *before, struct nc_run *after,
                enum nc_reason excuse)
{
   struct util_dynarray differences;
   util_dynarray_init(&differences, after);
   struct nc_output_cursor cursor = {0};
   enum nc_reason doubt =
      nc_outputs_match_in_size(before, after) ? NC_REASON_NONE : NC_REASON_BUFFER_SIZE;
   bool by_order = false, more = true, same = true, wrong = false,
        has_results = nc_run_has_results(before);

   for (unsigned batch = 0; more && batch < MAX_BATCHES; batch++) {
      util_dynarray_clear(&differences);
      more = nc_find_differences(before, after, &cursor, &differences);
      if (!differences.size)
         break;
      if (excuse)
         return undecided(excuse, NULL);

      if (before->program->has_atomics && !batch && !more) {
         struct util_dynarray by_no_order = nc_array(after);
         by_order = nc_bound_orders(before, &differences, &by_no_order);
         wrong = by_no_order.size;
         if (wrong)
            report_differences(comparison, before, after, &by_no_order);
         if (!differences.size)
            break;
      }

      const struct nc_explanation explanation = nc_explain_differences(before, after, &differences);
      doubt = doubt ? doubt : explanation.undecided;
      has_results &= !explanation.all_undefined;
      same = false;
      wrong |= differences.size != 0;
      if (differences.size)
         report_differences(comparison, before, after, &differences);
   }
   util_dynarray_fini(&differences);

   if (wrong)
      return (struct nc_outcome){.kind = NC_DIFFERS};
   if (!same && comparison->ctx->invent)
      nc_report_missed_values(comparison->verdict, before, after);
   if (doubt || more)
      return undecided(doubt ? doubt : NC_REASON_TOO_MANY_DIFFERENCES, NULL);
   /* Under one schedule, two shaders with other atomics do not take the same turns. So it is for
    * the launches without one to agree.
    */
   if (by_order)
      return nc_unknown(NC_REASON_ORDER);
   if (!has_results)
      return nc_unknown(NC_REASON_NO_RESULTS);
   return (struct nc_outcome){NC_EQUAL, .evidence = same ? NC_EXACT : NC_WITHIN_TOLERANCE};
}

struct nc_run_options
nc_later_run_options(const struct nc_run *before, UNUSED const struct nc_program *later)
{
   static const struct nc_monitor *const all[] = {&nc_restrict_monitor, &nc_race_log_monitor, NULL};
   const struct nc_monitor *const *monitors = nc_launch_overlaps(before->launch) ? all
                                              : nc_count_invocations(before->launch) > 1
                                                 ? nc_race_log_monitors
                                                 : NULL;
   return (struct nc_run_options){.max_steps = 4096 * before->steps + 1000000,
                                  .max_loops = 128 * before->steps + 1000,
                                  .monitors = monitors,
                                  .unfenced = before->unfenced};
}

/* A wrong result says more than the race behind it, and is the finding that the same mistake gives
 * where the invocations happen to run in a bad order anyway.
 */
static bool
shows_under_a_schedule(struct nc_comparison *comparison, const struct nc_run *before,
                       const struct nc_run *after, struct nc_fault_set known)
{
   bool shown = false;
   for (unsigned i = 1; i <= SCHEDULES_FOR_RACE && !before->launch->schedule && !shown; i++) {
      struct nc_launch *launch = nc_launch_vary(comparison->verdict, before->launch);
      launch->invented = before->launch->invented;
      launch->schedule = i;
      struct nc_run_options options = {.max_steps = 8 * MAX2(before->steps, after->steps) + 10000,
                                       .subgroup_size = after->subgroup_size};
      struct nc_run *earlier = nc_run(NULL, before->program, launch, &options);
      struct nc_run *later = nc_run(earlier, after->program, launch, &options);
      shown = earlier->ending == NC_FINISHED && later->ending == NC_FINISHED &&
              !((earlier->faults | later->faults) & NC_FATAL_FAULTS) &&
              compare_results(comparison, earlier, later, find_excuse(before, after, known)).kind ==
                 NC_DIFFERS;
      ralloc_free(earlier);
   }
   return shown;
}

/* One race does something else on each launch, so it counts only as a step's first finding. */
static struct nc_outcome
judge_race(struct nc_comparison *comparison, struct nc_run *before, struct nc_run *after,
           struct nc_fault_set known, const struct nc_race *race)
{
   const bool is_first = !nc_verdict_has(comparison->verdict, NC_CHECK_MISCOMPILE, NULL) &&
                         !nc_verdict_has(comparison->verdict, NC_CHECK_MEMORY, NULL);
   const bool differs =
      !is_first ||
      compare_results(comparison, before, after, find_excuse(before, after, known)).kind ==
         NC_DIFFERS;

   /* No later step is to be blamed for it. */
   after->faults |= BITFIELD_BIT(NC_FAULT_RACE);
   after->first[NC_FAULT_RACE] = race->fault;
   if (differs)
      return (struct nc_outcome){.kind = NC_DIFFERS};
   if (((before->faults | known.faults) & NC_EXCUSING_FAULTS) || nc_raced_already(before, after))
      return undecided(NC_REASON_DIFFERS_AFTER_UB, NULL);

   if (race->is_unfenced || !shows_under_a_schedule(comparison, before, after, known))
      report(comparison, nc_race_diagnostic(comparison->verdict, after, race));
   return (struct nc_outcome){.kind = NC_DIFFERS};
}

/* A promise that the launch breaks, and that the earlier shader did not make. */
static bool
check_restrict(struct nc_comparison *comparison, const struct nc_run *after, enum nc_reason excuse)
{
   const struct nc_fault *fault = &after->first[NC_FAULT_ALIASING];
   if (excuse || !(after->faults & BITFIELD_BIT(NC_FAULT_ALIASING)) ||
       fault->instr->type != nir_instr_type_intrinsic ||
       nir_intrinsic_has_dst_access(nir_instr_as_intrinsic(fault->instr)))
      return false;

   struct nc_diagnostic diagnostic =
      nc_fault_diagnostic(comparison->verdict, NC_CHECK_MISCOMPILE, after, fault);
   diagnostic.kind = "restrict";
   report(comparison, diagnostic);
   return true;
}

/* Where the earlier run left its buffers, the later one may do anything inside them. */
static struct nc_outcome
check_bounds_checks(struct nc_comparison *comparison, const struct nc_run *after)
{
   const struct nc_fault *fault = nc_find_unchecked_access(comparison->verdict, after);
   if (!fault)
      return nc_unknown(NC_REASON_BOUNDS_CHECKS);
   report(comparison, nc_fault_diagnostic(comparison->verdict, check_for_undefined(comparison, 0),
                                          after, fault));
   return (struct nc_outcome){.kind = NC_DIFFERS};
}

static struct nc_outcome
compare_on_launch(struct nc_comparison *comparison, struct nc_run *before, struct nc_run *after,
                  struct nc_fault_set known)
{
   if (before->launch->robust &&
       nc_adds_bounds_checks(comparison->step, before->program, after->program) &&
       nc_find_unchecked_access(comparison->verdict, before))
      return check_bounds_checks(comparison, after);

   enum nc_reason excuse = find_excuse(before, after, known);
   const int fault = new_fault(before, after, known);
   if (fault >= 0 || after->ending == NC_OUT_OF_LOOPS) {
      if (!excuse && fault == NC_FAULT_BAD_LOAD && nc_loads_outside_a_block(before))
         excuse = NC_REASON_DIFFERS_AFTER_UB;
      excuse = excuse ? excuse : nc_explain_fault(before, after, fault);
      if (excuse)
         return undecided(excuse, NULL);
      report_fault(comparison, after, fault);
      return (struct nc_outcome){.kind = NC_DIFFERS};
   }
   if (after->ending != NC_FINISHED)
      return undecided(NC_REASON_NOT_RUN, after->reason);

   check_claims(comparison, before, after, known);
   if (check_restrict(comparison, after, excuse))
      return (struct nc_outcome){.kind = NC_DIFFERS};
   const struct nc_race *race = nc_find_harmful_race(before, after);
   return race ? judge_race(comparison, before, after, known, race)
               : compare_results(comparison, before, after, excuse);
}

struct nc_outcome
nc_compare_runs(struct nc_comparison *comparison, struct nc_run *before, struct nc_run *after,
                struct nc_fault_set known)
{
   return nc_compare_on_step_launches(comparison, before, after, known,
                                      compare_on_launch(comparison, before, after, known));
}

struct nc_outcome
nc_run_and_compare(struct nc_comparison *comparison, struct nc_run *before,
                   const struct nc_program *later, struct nc_fault_set known)
{
   struct nc_run_options options = nc_later_run_options(before, later);
   options.max_steps = MIN2(options.max_steps, MAX_STEPS);
   struct nc_run *after = nc_run(NULL, later, before->launch, &options);
   struct nc_outcome outcome = compare_on_launch(comparison, before, after, known);
   outcome.detail = ralloc_strdup(comparison->verdict, outcome.detail);
   ralloc_free(after);
   return outcome;
}
