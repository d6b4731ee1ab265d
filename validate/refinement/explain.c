/* SPDX-License-Identifier: MIT */

/* Each difference goes through these stages, for as long as it is not known to be allowed.
 *
 * 1. The earlier shader, with poison as strict as NIR defines it.
 * 2. The earlier shader, with floats and the order of invocations perturbed.
 * 3. The earlier shader, with its variables elsewhere.
 * 4. The later shader, with values picked for what is undefined: a finding needs a witness.
 * 5. The earlier shader again, with more noise, to be sure of what is about to be called wrong.
 * 6. The later shader, with floats perturbed, in case its plain run met a rare outcome.
 *
 * A stage that meets something that it cannot bound leaves a doubt. A difference with a doubt may
 * still turn out to be allowed, but is never called wrong.
 */

#include "validate/refinement/explain.h"

#include "interp/stages/outputs.h"
#include "validate/refinement/tolerance.h"

#define PERTURBED_RUNS 24
#define RUNS_FOR_DOUBTED 6
#define AMPLIFIED_RUNS 8
#define AMPLIFIED_RUNS_IF_MOVED 72
#define SHUFFLED_RUNS 4
#define PICKED_RUNS 16
/* Of the later shader's perturbed runs. A choice between two, as of a zero's sign, misses more. */
#define MOST_MISSES (PERTURBED_RUNS / 4)

static_assert(1 + PERTURBED_RUNS + AMPLIFIED_RUNS_IF_MOVED <= NC_MAX_SAMPLES, "no room to sort");

struct suspect {
   struct nc_difference difference;
   struct nc_samples samples;
   enum nc_reason doubt;
   bool allowed;
   unsigned misses; /* perturbed runs of the later shader that disagree with the samples */
};

struct explainer {
   struct nc_run *before, *after;
   struct util_dynarray suspects; /* struct suspect: those not yet allowed */
   struct nc_explanation result;
};

#define foreach_suspect(name, explainer)                                                           \
   util_dynarray_foreach(&(explainer)->suspects, struct suspect, name)

static struct nc_run *
run_again(const struct nc_run *run, const struct nc_program *program, struct nc_run_options options)
{
   options.max_steps = 8 * run->steps + 10000;
   options.subgroup_size = run->subgroup_size;
   return nc_run(NULL, program, run->launch, &options);
}

/* Whether `again` ended, and with no fault that `run` lacks. */
static bool
went_as_well(const struct nc_run *run, const struct nc_run *again)
{
   return again->ending == NC_FINISHED &&
          !(again->faults & ~run->faults & (NC_FATAL_FAULTS | BITFIELD_BIT(NC_FAULT_BAD_LOAD)));
}

static bool
can_be_perturbed(const struct nc_run *run)
{
   return run->program->has_floats || run->program->has_atomics;
}

static struct nc_value
value_in(struct nc_run *run, const struct nc_difference *difference)
{
   return nc_region_read(&run->buffers[difference->buffer_slot], difference->offset,
                         difference->size);
}

static bool
has_become_undefined(const struct nc_difference *difference)
{
   return difference->after.undefined & ~difference->before.undefined;
}

/* Whether the bits that differ are among those that are undefined in `value`. */
static bool
is_covered(const struct nc_difference *difference, const struct nc_value *value)
{
   struct nc_value before = difference->before;
   before.undefined |= value->undefined;
   return nc_value_refines(&before, &difference->after);
}

static void
add_doubt(struct suspect *suspect, enum nc_reason doubt)
{
   suspect->doubt = suspect->doubt ? suspect->doubt : doubt;
}

/* Drops the suspects that are allowed and, with `doubted`, those that can only be undecided. */
static void
drop_settled(struct explainer *explainer, bool doubted)
{
   struct suspect *kept = explainer->suspects.data;
   foreach_suspect(suspect, explainer)
   {
      if (suspect->allowed)
         continue;
      if (!doubted || !suspect->doubt)
         *kept++ = *suspect;
      else if (!explainer->result.undecided)
         explainer->result.undecided = suspect->doubt;
   }
   explainer->suspects.size = (char *)kept - (char *)explainer->suspects.data;
}

/* nir_opcodes.py defines poison as LLVM's deferred undefined behaviour, which spoils every result
 * but a select's that does not choose it. So (x >= 0) & (y >= 0) is poison if y is, whatever x is.
 * A plain run follows bits, and takes that for false.
 */
static void
try_strict_poison(struct explainer *explainer)
{
   const struct nc_run *before = explainer->before;
   if (!before->made_poison)
      return;

   struct nc_run *run =
      run_again(before, before->program, (struct nc_run_options){.strict_poison = true});
   foreach_suspect(suspect, explainer)
   {
      const struct nc_value value = value_in(run, &suspect->difference);
      const bool covered = is_covered(&suspect->difference, &value);
      suspect->allowed = covered && has_become_undefined(&suspect->difference);
      if (covered || !went_as_well(before, run))
         add_doubt(suspect, NC_REASON_POISON);
   }
   ralloc_free(run);
}

static void
take_sample(struct explainer *explainer, struct suspect *suspect, struct nc_run *run,
            bool amplified)
{
   const struct nc_difference *difference = &suspect->difference;
   const struct nc_value value = value_in(run, difference);
   const bool unbounded =
      value.undefined && nc_provenance_cause(value.provenance) == NC_CAUSE_UNBOUNDED;
   const struct nc_page *page =
      nc_region_page(&run->buffers[difference->buffer_slot], difference->offset);

   if (run->fp_dependent_control &&
       (unbounded || !page->element[difference->offset % NC_PAGE_SIZE])) {
      add_doubt(suspect, NC_REASON_FP_DEPENDENT_CONTROL);
      return;
   }
   if (unbounded) {
      if (is_covered(difference, &value))
         add_doubt(suspect, NC_REASON_FP_RANGE);
   } else if (is_covered(difference, &value)) {
      suspect->allowed = true;
      explainer->result.all_undefined |= !nc_run_has_results(run);
      return;
   }

   /* Bits that either run leaves undefined are taken to be what they became. */
   const uint64_t free_bits = difference->before.undefined | (unbounded ? 0 : value.undefined);
   nc_append(&suspect->samples.values, uint64_t,
             (value.bits & ~free_bits) | (difference->after.bits & free_bits));
   suspect->samples.amplified += amplified;
   suspect->samples.is_float |= (value.provenance & NC_INEXACT) && difference->size > 1;
   suspect->allowed |= !has_become_undefined(difference) &&
                       nc_within_tolerance(&suspect->samples, difference->after.bits);
}

static void
run_perturbed(struct explainer *explainer, uint32_t perturbation, bool amplified)
{
   const struct nc_run *before = explainer->before;
   struct nc_run *run =
      run_again(before, before->program,
                (struct nc_run_options){.perturbation = perturbation, .amplified = amplified});
   foreach_suspect(suspect, explainer)
   {
      if (went_as_well(before, run))
         take_sample(explainer, suspect, run, amplified);
      else
         add_doubt(suspect,
                   before->program->has_floats ? NC_REASON_FP_DEPENDENT_CONTROL : NC_REASON_ORDER);
   }
   ralloc_free(run);
}

static void
try_perturbing(struct explainer *explainer)
{
   for (unsigned i = 1; i <= PERTURBED_RUNS && explainer->suspects.size; i++) {
      run_perturbed(explainer, i, false);
      drop_settled(explainer, i >= RUNS_FOR_DOUBTED);
   }
}

/* This matters to a kernel that looks at addresses. */
static void
try_moving_variables(struct explainer *explainer)
{
   const struct nc_program *program = explainer->before->program;
   for (unsigned i = 1; i <= SHUFFLED_RUNS && explainer->suspects.size; i++) {
      struct nc_program *moved =
         nc_decode(NULL, program->shader, program->interface, program->library, 0x9e3779b1u * i);
      struct nc_run *run = run_again(explainer->before, moved, (struct nc_run_options){0});
      foreach_suspect(suspect, explainer)
      {
         if (run->ending != NC_FINISHED)
            break;
         const struct nc_value value = value_in(run, &suspect->difference);
         if (!nc_value_refines(&suspect->difference.before, &value))
            add_doubt(suspect, NC_REASON_ADDRESSES);
      }
      ralloc_free(run);
      ralloc_free(moved);
      drop_settled(explainer, true);
   }
}

/* An opcode that is not followed bit by bit passes on an undefined operand even where that cannot
 * change the result, as in imin(-5, undef) >= 0.
 */
static void
look_for_witnesses(struct explainer *explainer)
{
   unsigned unseen = 0;
   foreach_suspect(suspect, explainer)
   {
      if (has_become_undefined(&suspect->difference)) {
         suspect->doubt = NC_REASON_NO_WITNESS;
         unseen++;
      }
   }

   const struct nc_run *after = explainer->after;
   for (unsigned i = 1; i <= PICKED_RUNS && unseen; i++) {
      struct nc_run *run = run_again(after, after->program, (struct nc_run_options){.pick = i});
      foreach_suspect(suspect, explainer)
      {
         /* Bits that were undefined before are no witness. */
         const struct nc_value *before = &suspect->difference.before;
         const uint64_t bits = (value_in(run, &suspect->difference).bits & ~before->undefined) |
                               (before->bits & before->undefined);
         if (suspect->doubt &&
             (!went_as_well(after, run) || !nc_within_tolerance(&suspect->samples, bits))) {
            suspect->doubt = NC_REASON_NONE;
            unseen--;
         }
      }
      ralloc_free(run);
   }
   drop_settled(explainer, true);
}

static bool
any_suspect_moves(const struct explainer *explainer)
{
   foreach_suspect(suspect, explainer)
   {
      if (nc_samples_vary(&suspect->samples))
         return true;
   }
   return false;
}

static void
confirm(struct explainer *explainer)
{
   for (unsigned i = 0;
        explainer->suspects.size &&
        i < (any_suspect_moves(explainer) ? AMPLIFIED_RUNS_IF_MOVED : AMPLIFIED_RUNS);
        i++) {
      run_perturbed(explainer, PERTURBED_RUNS + 1 + i, true);
      drop_settled(explainer, true);
   }

   /* Too few of the orders of invocations are tried for their outcomes to be exhausted. */
   const bool ordered = explainer->before->program->has_atomics;
   foreach_suspect(suspect, explainer)
   {
      if (!has_become_undefined(&suspect->difference) &&
          !nc_beyond_tolerance(&suspect->samples, suspect->difference.after.bits) &&
          (ordered || suspect->samples.is_float || !nc_samples_are_exhaustive(&suspect->samples)))
         suspect->doubt =
            ordered && !suspect->samples.is_float ? NC_REASON_ORDER : NC_REASON_FP_SCATTERS;
   }
}

/* A hash that is compared with a threshold, as in fract(x * 1e5) > 0.99, has outcomes too rare for
 * the samples to hold. If the later shader met one by its rounding, noise takes it back to the
 * common outcome, which a wrong computation would go on missing.
 */
static void
look_for_rare_outcomes(struct explainer *explainer)
{
   const struct nc_run *after = explainer->after;
   bool any_left = explainer->suspects.size;
   for (unsigned i = 1; i <= PERTURBED_RUNS && any_left; i++) {
      struct nc_run *run =
         run_again(after, after->program, (struct nc_run_options){.perturbation = i});
      any_left = false;
      foreach_suspect(suspect, explainer)
      {
         const struct nc_difference *difference = &suspect->difference;
         if (!went_as_well(after, run) || has_become_undefined(difference)) {
            suspect->misses = PERTURBED_RUNS;
            continue;
         }
         const struct nc_value value = value_in(run, difference);
         suspect->misses += (value.undefined & ~difference->before.undefined) ||
                            !nc_within_tolerance(&suspect->samples, value.bits);
         any_left |= suspect->misses <= MOST_MISSES;
      }
      ralloc_free(run);
   }
   foreach_suspect(suspect, explainer)
   {
      if (suspect->misses <= MOST_MISSES)
         add_doubt(suspect, NC_REASON_FP_SCATTERS);
   }
}

static bool
is_declared_float(const struct nc_run *run, const struct nc_difference *difference)
{
   const struct nc_region *region = &run->buffers[difference->buffer_slot];
   const int arg = region->arg;
   if (region->outputs)
      return nc_output_type(region, difference->offset) == (nir_type_float | difference->size * 8);
   return arg >= 0 &&
          util_dynarray_element(&run->program->interface->args, struct nc_arg, arg)->type ==
             (nir_type_float | difference->size * 8);
}

struct nc_explanation
nc_explain_differences(struct nc_run *before, struct nc_run *after,
                       struct util_dynarray *differences)
{
   void *mem_ctx = ralloc_context(NULL);
   struct explainer explainer = {.before = before, .after = after};
   util_dynarray_init(&explainer.suspects, mem_ctx);
   util_dynarray_foreach(differences, struct nc_difference, difference) {
      struct suspect suspect = {
         .difference = *difference,
         .samples = {difference->size * 8, .is_float = is_declared_float(before, difference)},
      };
      util_dynarray_init(&suspect.samples.values, mem_ctx);
      nc_append(&suspect.samples.values, uint64_t,
                (difference->before.bits & ~difference->before.undefined) |
                   (difference->after.bits & difference->before.undefined));
      nc_append(&explainer.suspects, struct suspect, suspect);
   }

   try_strict_poison(&explainer);
   drop_settled(&explainer, false);
   if (can_be_perturbed(before))
      try_perturbing(&explainer);
   drop_settled(&explainer, true);
   try_moving_variables(&explainer);
   look_for_witnesses(&explainer);
   if (can_be_perturbed(before))
      confirm(&explainer);
   drop_settled(&explainer, true);
   /* With atomics, a perturbed run would also hide a result that only some orders get wrong. */
   if (before->program->has_floats && after->program->has_floats && !after->program->has_atomics)
      look_for_rare_outcomes(&explainer);
   drop_settled(&explainer, true);

   util_dynarray_clear(differences);
   foreach_suspect(suspect, &explainer)
      nc_append(differences, struct nc_difference, suspect->difference);
   ralloc_free(mem_ctx);
   return explainer.result;
}

/* Whether a result that is defined in `before` has other bits in `run`, defined there or not. */
static bool
has_other_bits(struct nc_run *before, struct nc_run *run)
{
   struct util_dynarray differences;
   util_dynarray_init(&differences, run);
   bool differs = nc_find_differences(before, run, &(struct nc_output_cursor){0}, &differences);
   util_dynarray_foreach(&differences, struct nc_difference, difference) {
      differs |=
         ((difference->before.bits ^ difference->after.bits) & ~difference->before.undefined) != 0;
   }
   return differs;
}

static bool
fault_has_witness(struct nc_run *before, const struct nc_run *after)
{
   bool seen = false;
   for (unsigned i = 1; i <= PICKED_RUNS && !seen; i++) {
      struct nc_run *run = run_again(after, after->program, (struct nc_run_options){.pick = i});
      seen = !went_as_well(before, run) || has_other_bits(before, run);
      ralloc_free(run);
   }
   return seen;
}

static bool
keeps_its_course(const struct nc_run *before, struct nc_run_options options)
{
   struct nc_run *run = run_again(before, before->program, options);
   const bool kept = went_as_well(before, run) && !run->fp_dependent_control;
   ralloc_free(run);
   return kept;
}

enum nc_reason
nc_explain_fault(struct nc_run *before, struct nc_run *after, int kind)
{
   if (before->made_poison &&
       !keeps_its_course(before, (struct nc_run_options){.strict_poison = true}))
      return NC_REASON_POISON_DEPENDENT_CONTROL;

   for (unsigned i = 1; i <= PERTURBED_RUNS && can_be_perturbed(before); i++) {
      if (!keeps_its_course(before, (struct nc_run_options){.perturbation = i}))
         return before->program->has_floats ? NC_REASON_FP_DEPENDENT_CONTROL : NC_REASON_ORDER;
   }

   const bool uses_undefined =
      kind == NC_FAULT_UNDEFINED_ADDRESS || kind == NC_FAULT_UNDEFINED_BRANCH;
   return uses_undefined && !fault_has_witness(before, after) ? NC_REASON_NO_WITNESS
                                                              : NC_REASON_NONE;
}
