/* SPDX-License-Identifier: MIT */

/* Each such launch is first tried on the earlier shader and on the case's first, whose faults
 * lowering may have hidden, and is dropped if either faults on it.
 */

#include "validate/refinement/memory/step_launches.h"

#include "interp/random.h"
#include "validate/inputs/memory_launches.h"
#include "validate/refinement/memory/robustness.h"
#include "validate/refinement/runs.h"

/* How many of a step's launches have others made from them. */
#define LAUNCHES_VARIED 2
#define LAUNCHES_VARIED_IN_FOCUS 4
/* The fuzzer gains more from its next case than from every robust launch of this one. */
#define FUZZED_ONE_IN 8

struct trial {
   struct nc_comparison *comparison;
   const struct nc_run *before, *after;
   struct nc_fault_set known;
   struct nc_outcome outcome;
};

static bool
is_clean(const struct nc_run *run)
{
   return run->ending == NC_FINISHED && !(run->faults & NC_EXCUSING_FAULTS);
}

static bool
kernel_allows(const struct trial *trial, const struct nc_launch *launch,
              struct nc_run_options options)
{
   const struct nc_case_launches *state = trial->comparison->ctx->state[NC_CHECK_MISCOMPILE];
   if (!state->first || state->first == trial->before->program)
      return true;

   options.max_steps *= 16;
   struct nc_run *run = nc_run(NULL, state->first, launch, &options);
   const bool allowed = is_clean(run) || (run->ending == NC_GAVE_UP && !run->faults);
   ralloc_free(run);
   return allowed;
}

/* Frees the launch, unless a diagnostic names it. */
static void
try_launch(struct trial *trial, struct nc_launch *launch)
{
   if (!launch || trial->outcome.kind == NC_DIFFERS) {
      ralloc_free(launch);
      return;
   }

   const struct nc_launch *old = trial->before->launch;
   const uint64_t growth = nc_count_invocations(launch) * MAX2(launch->draw.domain_points, 1) /
                           (nc_count_invocations(old) * MAX2(old->draw.domain_points, 1));
   const struct nc_run_options options = {.max_steps =
                                             4 * (growth + 1) * trial->before->steps + 10000,
                                          .subgroup_size = trial->after->subgroup_size,
                                          .monitors = nc_ub_monitors,
                                          .stop_at_fault = true};
   struct nc_run *before = nc_run(NULL, trial->before->program, launch, &options);
   if (is_clean(before) && kernel_allows(trial, launch, options)) {
      before->unfenced |= trial->before->unfenced;
      const struct nc_outcome outcome =
         nc_run_and_compare(trial->comparison, before, trial->after->program, trial->known);
      if (outcome.kind == NC_DIFFERS || outcome.conflict)
         trial->outcome = nc_outcome_join(trial->outcome, outcome);
   }
   ralloc_free(before);
   if (trial->outcome.kind != NC_DIFFERS)
      ralloc_free(launch);
}

/* The same for two programs that have the same barriers and atomics. */
static uint64_t
hash_synchronisation(const struct nc_program *program)
{
   uint64_t hash = program->has_subgroups;
   if (!program->has_barriers && !program->has_subgroups && !program->has_atomics)
      return hash;

   for (unsigned i = 0; i < program->num_ops; i++) {
      const struct nc_op *op = &program->ops[i];
      const bool is_decoded = op->code == NC_OP_INSTR || op->code == NC_OP_CONVERGENT;
      const nir_intrinsic_instr *intr = is_decoded ? op->decoded->intr
                                        : op->code == NC_OP_BARRIER
                                           ? nir_instr_as_intrinsic(op->instr)
                                           : NULL;
      if (intr && intr->intrinsic == nir_intrinsic_barrier) {
         const uint32_t indices[] = {
            nir_intrinsic_execution_scope(intr), nir_intrinsic_memory_scope(intr),
            nir_intrinsic_memory_semantics(intr), nir_intrinsic_memory_modes(intr)};
         hash += XXH64(indices, sizeof(indices), 0);
      } else if (intr && nir_intrinsic_has_atomic_op(intr)) {
         hash += nc_random(&(uint64_t){nir_intrinsic_atomic_op(intr)});
      }
   }
   return hash;
}

static bool
may_vary(const struct nc_check_context *ctx, const struct nc_launch *launch)
{
   return !launch->schedule && !launch->robust && !nc_launch_overlaps(launch) &&
          (launch->may_vary || (ctx->invent && launch->invented));
}

struct nc_outcome
nc_compare_on_step_launches(struct nc_comparison *comparison, const struct nc_run *before,
                            const struct nc_run *after, struct nc_fault_set known,
                            struct nc_outcome outcome)
{
   const struct nc_check_context *ctx = comparison->ctx;
   if (outcome.kind == NC_DIFFERS || after->ending != NC_FINISHED || !may_vary(ctx, before->launch))
      return outcome;

   struct trial trial = {comparison, before, after, known, outcome};
   void *mem_ctx = comparison->verdict;
   /* With one invocation there is only one order. */
   if (outcome.reason == NC_REASON_ORDER)
      try_launch(&trial, nc_launch_one_invocation(mem_ctx, before->program, before->launch));

   const unsigned varied = comparison->launches_varied++;
   if (varied >= (ctx->focused ? LAUNCHES_VARIED_IN_FOCUS : LAUNCHES_VARIED))
      return trial.outcome;

   /* A scope shows only where there are invocations beyond it. */
   if ((!varied || ctx->focused) &&
       hash_synchronisation(before->program) != hash_synchronisation(after->program)) {
      try_launch(&trial, nc_launch_more_invocations(mem_ctx, before, after->subgroup_size));
      for (unsigned i = 1; ctx->focused && before->program->has_atomics && i <= 4; i++) {
         struct nc_launch *launch = nc_launch_vary(mem_ctx, before->launch);
         launch->schedule = 16 * varied + i;
         try_launch(&trial, launch);
      }
   }

   if (nc_asks_for_robustness(comparison->step, before->program)) {
      struct util_dynarray launches = nc_array(NULL);
      nc_add_robust_launches(mem_ctx, before, ctx->invent ? 1 : FUZZED_ONE_IN, &launches);
      util_dynarray_foreach(&launches, struct nc_launch *, launch)
         try_launch(&trial, *launch);
      util_dynarray_fini(&launches);
   }
   return trial.outcome;
}
