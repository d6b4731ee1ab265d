/* SPDX-License-Identifier: MIT */

/* The claims in the IR. A step is blamed for one that a run shows to be false, if all of that
 * family hold on the same launch before the step.
 */

#include "validate/claims/family.h"

#include "ir/shader.h"
#include "ir/text.h"
#include "validate/refinement/runs.h"

/* How many launches that decide something are enough for a step, unless it is in focus. */
#define FEW_LAUNCHES 4

static const struct nc_claim_family *const families[] = {
   &nc_access_flag_claims,
   &nc_range_claims,
   &nc_no_wrap_claims,
   &nc_uniform_operand_claims,
   &nc_speculation_claims,
   &nc_hoisted_load_claims,
   &nc_shader_info_claims,
   &nc_volatile_claims,
   &nc_uniform_register_claims,
   &nc_io_mask_claims,
   &nc_io_slot_claims,
   &nc_io_base_claims,
   &nc_xfb_claims,
};

#define NUM_FAMILIES ARRAY_SIZE(families)

/* Of one snapshot. */
struct fingerprints {
   struct util_dynarray lists[NUM_FAMILIES]; /* uint32_t, in the order of instructions */
};

struct case_state {
   unsigned held, broken; /* a bit for each family that held after some step, or that one broke */
};

/* Most instructions claim nothing, and neither do most accesses, which are to private variables. */
static bool
may_claim(const nir_instr *instr)
{
   if (instr->type == nir_instr_type_alu)
      return nir_instr_as_alu(instr)->no_signed_wrap || nir_instr_as_alu(instr)->no_unsigned_wrap;

   const nir_intrinsic_instr *intr = nc_as_intrinsic(instr);
   if (!intr)
      return instr->type == nir_instr_type_tex;
   if (intr->intrinsic != nir_intrinsic_load_deref && intr->intrinsic != nir_intrinsic_store_deref)
      return nir_intrinsic_infos[intr->intrinsic].num_srcs;
   return !nir_deref_mode_must_be(nir_src_as_deref(intr->src[0]),
                                  nir_var_function_temp | nir_var_shader_temp);
}

static const struct fingerprints *
fingerprints_of(struct nc_snapshot *snapshot)
{
   struct fingerprints *prints = snapshot->cache[NC_CHECK_CLAIMS];
   if (prints)
      return prints;

   prints = snapshot->cache[NC_CHECK_CLAIMS] = ralloc(snapshot, struct fingerprints);
   for (unsigned i = 0; i < NUM_FAMILIES; i++)
      prints->lists[i] = nc_array(prints);
   nc_foreach_instr(instr, snapshot->shader) {
      if (!may_claim(instr))
         continue;
      for (unsigned i = 0; i < NUM_FAMILIES; i++) {
         const uint32_t print =
            families[i]->fingerprint ? families[i]->fingerprint(snapshot->shader, instr) : 0;
         if (print)
            nc_append(&prints->lists[i], uint32_t, print);
      }
   }
   return prints;
}

static int
compare_numbers(const void *a, const void *b)
{
   return (*(const uint32_t *)a > *(const uint32_t *)b) -
          (*(const uint32_t *)a < *(const uint32_t *)b);
}

static uint32_t *
sorted(void *mem_ctx, const struct util_dynarray *list)
{
   uint32_t *copy = ralloc_memdup(mem_ctx, list->data, list->size);
   qsort(copy, list->size / sizeof(*copy), sizeof(*copy), compare_numbers);
   return copy;
}

/* Whether `all` has each number as often as `some` has. */
static bool
includes(const struct util_dynarray *all, const struct util_dynarray *some)
{
   if (!some->size || some->size > all->size)
      return !some->size;

   uint32_t *have = sorted(NULL, all);
   const uint32_t *want = sorted(have, some);
   unsigned found = 0;
   for (unsigned i = 0; i < all->size / sizeof(*have) && found < some->size / sizeof(*want); i++)
      found += have[i] == want[found];
   ralloc_free(have);
   return found == some->size / sizeof(*want);
}

static bool
is_worth_testing(const struct nc_claim_step *step, unsigned id, bool thorough)
{
   const struct nc_claim_family *family = families[id];
   const struct util_dynarray *before = &fingerprints_of(step->before)->lists[id],
                              *after = &fingerprints_of(step->after)->lists[id];
   if (family->changed && family->changed(step->before->shader, step->after->shader))
      return true;
   if (!(family->compare ? before : after)->size)
      return false;
   if (thorough)
      return true;
   if (before->size == after->size && !memcmp(before->data, after->data, after->size))
      return false;
   return family->compare || !includes(before, after);
}

/* One family on the two sides of a step. It is a ralloc context. */
struct judge {
   const struct nc_claim_step *step;
   struct case_state *state;
   unsigned id;
   struct nc_claim_set *before, *after; /* the first is made when it is needed */
};

static struct nc_claim_set *
gather(struct judge *judge, struct nc_snapshot *snapshot, const nir_shader *earlier)
{
   struct nc_claim_set *set = nc_claim_set_create(judge, snapshot->shader);
   set->earlier = earlier;
   set->step = earlier ? judge->step : NULL;
   nc_claim_set_gather(set, families[judge->id]);
   return set;
}

/* Every step that touches a family is tested, so what was false before them all is the kernel's. */
static struct nc_outcome
was_false_already(const struct judge *judge, const struct nc_claim_run *earlier)
{
   struct nc_verdict *verdict = judge->step->verdict;
   const struct nc_witness *witness = &earlier->witnesses[0];
   if (judge->state->broken & BITFIELD_BIT(judge->id))
      return nc_unknown(NC_REASON_BROKEN_EARLIER);

   /* What a correct step may do is no fault of the kernel's either. */
   if (families[judge->id]->is_steps_fault)
      return (struct nc_outcome){.kind = NC_EQUAL};
   if (judge->state->held & BITFIELD_BIT(judge->id))
      return nc_unknown(NC_REASON_CLAIM_ORIGIN);

   const char *message =
      ralloc_asprintf(verdict, "%s: %s", witness->message, nc_instr_text(verdict, witness->instr));
   nc_append(&verdict->input_ub, struct nc_input_ub,
             ((struct nc_input_ub){"false-claim", message, earlier->run->launch->invented}));
   return nc_unknown(NC_REASON_INPUT_UB);
}

static struct nc_outcome
judge_witness(struct judge *judge, struct nc_run *before, struct nc_run *after,
              const struct nc_claim_run *later)
{
   const struct nc_claim_family *family = families[judge->id];
   const struct nc_claim_step *step = judge->step;
   if (!judge->before)
      judge->before = gather(judge, step->before, NULL);

   if (judge->before->claiming) {
      const struct nc_claim_run *earlier = nc_claim_set_run(judge->before, before, NULL);
      if (!earlier->conclusive)
         return nc_unknown(NC_REASON_CLAIM_NOT_RUN);
      if (earlier->state)
         later = nc_claim_set_run(judge->after, after, earlier);
      if (later->witnesses[0].kind && earlier->witnesses[0].kind)
         return was_false_already(judge, earlier);
   }

   struct nc_witness witness = later->witnesses[0];
   if (!witness.kind || (family->is_steps_fault && !family->is_steps_fault(step, witness.instr)))
      return (struct nc_outcome){.kind = NC_EQUAL};

   witness.kind =
      ralloc_asprintf(judge, "%s-%s", family->name, nc_opcode_kind(judge, witness.kind));
   nc_verdict_report(step->verdict, nc_witness_diagnostic(step->verdict, after, &witness, '+'));
   return (struct nc_outcome){.kind = NC_DIFFERS};
}

/* The outcome has no reason if the launch comes to none of the claims. */
static struct nc_outcome
judge_launch(struct judge *judge, unsigned launch)
{
   const struct nc_claim_family *family = families[judge->id];
   const struct nc_claim_step *step = judge->step;
   struct nc_run *before = nc_snapshot_run(step->ctx, step->before, launch);
   struct nc_run *after = before ? nc_snapshot_run(step->ctx, step->after, launch) : NULL;
   if (!after || (before->subgroup_size != after->subgroup_size && after->used_subgroups))
      return nc_unknown(NC_REASON_CLAIM_NOT_RUN);
   if (family->may_be_false && !family->may_be_false(after))
      return (struct nc_outcome){.kind = NC_EQUAL};
   if (family->compare)
      return family->compare(step, before, after, nc_is_excused(step->ctx, launch, before));

   if (!judge->after)
      judge->after = gather(judge, step->after, step->before->shader);
   if (!judge->after->claiming)
      return (struct nc_outcome){.kind = NC_EQUAL};

   const struct nc_claim_run *later = nc_claim_set_run(judge->after, after, NULL);
   if (!later->conclusive)
      return nc_unknown(NC_REASON_CLAIM_NOT_RUN);
   if (!later->witnesses[0].kind)
      return (struct nc_outcome){.kind = later->tested ? NC_EQUAL : NC_UNKNOWN};
   if (nc_is_excused(step->ctx, launch, before) || (family->assumes_bounds && before->oob_load))
      return nc_unknown(NC_REASON_INPUT_UB);
   return judge_witness(judge, before, after, later);
}

static struct nc_outcome
judge_family(const struct nc_claim_step *step, unsigned id, bool thorough)
{
   struct judge *judge = ralloc(NULL, struct judge);
   *judge = (struct judge){step, step->ctx->state[NC_CHECK_CLAIMS], .id = id};

   /* Most steps leave these families nothing to doubt, which takes no run to see. */
   if (families[id]->is_mostly_static) {
      judge->after = gather(judge, step->after, step->before->shader);
      if (!judge->after->claiming) {
         ralloc_free(judge);
         return (struct nc_outcome){.kind = NC_EQUAL};
      }
   }

   /* Whether the changed code is reached at all is for the comparison of results to say. */
   struct nc_outcome joined = {.kind = NC_EQUAL};
   const unsigned count = nc_count_launches(step->ctx, step->before, step->verdict);
   unsigned decided = 0;
   for (unsigned i = 0; i < count && (thorough || decided < FEW_LAUNCHES); i++) {
      const struct nc_outcome outcome = judge_launch(judge, i);
      decided += outcome.kind == NC_EQUAL;
      if (outcome.kind || outcome.reason)
         joined = decided || joined.reason ? nc_outcome_join(joined, outcome) : outcome;
      if (joined.kind == NC_DIFFERS)
         break;
   }

   judge->state->held |= joined.kind == NC_EQUAL && decided ? BITFIELD_BIT(id) : 0;
   judge->state->broken |= joined.kind == NC_DIFFERS ? BITFIELD_BIT(id) : 0;
   ralloc_free(judge);
   return count ? joined : nc_unknown(NC_REASON_CLAIM_NOT_RUN);
}

void
nc_check_claims(struct nc_check_context *ctx, const struct nc_transition *t,
                struct nc_verdict *verdict)
{
   if (!ctx->state[NC_CHECK_CLAIMS])
      ctx->state[NC_CHECK_CLAIMS] = rzalloc(ctx, struct case_state);

   /* A step that changes results has its finding, and what it claims is beside the point. */
   struct case_state *state = ctx->state[NC_CHECK_CLAIMS];
   if (((ctx->checks & BITFIELD_BIT(NC_CHECK_MISCOMPILE)) &&
        nc_verdict_has(verdict, NC_CHECK_MISCOMPILE, NULL)) ||
       ((ctx->checks & BITFIELD_BIT(NC_CHECK_MEMORY)) &&
        nc_verdict_has(verdict, NC_CHECK_MEMORY, NULL))) {
      state->broken = ~0u;
      return;
   }

   const struct nc_claim_step step = {ctx, t->step ? t->step->id.pass : NULL, t->before[t->stage],
                                      t->after[t->stage], verdict};
   const bool thorough = ctx->focused || ctx->seeks_claim;
   for (unsigned id = 0; id < NUM_FAMILIES; id++) {
      if (!is_worth_testing(&step, id, thorough))
         continue;
      const struct nc_outcome outcome = judge_family(&step, id, thorough);
      if (outcome.reason && verdict->checks[NC_CHECK_CLAIMS].kind != NC_DIFFERS)
         verdict->checks[NC_CHECK_CLAIMS] = outcome;
   }
   if (verdict->checks[NC_CHECK_CLAIMS].kind == NC_DIFFERS)
      verdict->checks[NC_CHECK_CLAIMS] = (struct nc_outcome){.kind = NC_DIFFERS};
   else if (!verdict->checks[NC_CHECK_CLAIMS].reason)
      nc_verdict_accept(verdict, NC_CHECK_CLAIMS);
}
