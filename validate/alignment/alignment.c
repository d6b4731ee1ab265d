/* SPDX-License-Identifier: MIT */

/* Blames a step for an alignment claim that is provably false after it, unless the claim may be
 * the heir of one that was in doubt before.
 *
 * A step does not say which instruction became which, so heirs are told by their error: the
 * address less the claimed offset. Splitting, merging, lowering or folding an access correctly
 * leaves the error as it was. So a false claim is excused if an earlier one could have had the same
 * error, and either was false already, or looks just like it, or has gone.
 */

#include "validate/alignment/alignment.h"

#include "ir/text.h"
#include "validate/alignment/claims.h"

#include <inttypes.h>

#define foreach_claim(claim, array) util_dynarray_foreach(array, struct nc_claim, claim)

static const struct util_dynarray *
claims_of(struct nc_snapshot *snapshot)
{
   struct util_dynarray *claims = snapshot->cache[NC_CHECK_ALIGNMENT];
   if (!claims) {
      claims = snapshot->cache[NC_CHECK_ALIGNMENT] = ralloc(snapshot, struct util_dynarray);
      util_dynarray_init(claims, claims);
      nc_find_claims(snapshot->shader, NC_AS_PLACED, claims);
   }
   return claims;
}

static bool
is_wrong(const struct nc_claim *claim)
{
   return claim->truth >= NC_CLAIM_FALSE && !claim->implied;
}

unsigned
nc_count_false_claims(struct nc_snapshot *snapshot)
{
   struct nc_survey survey = {0};
   nc_shader_survey(snapshot->shader, &survey);
   const bool has_any = nc_has_false_claim(snapshot->shader, &survey);
   util_dynarray_fini(&survey.aligned);
   if (!has_any)
      return 0;

   unsigned count = 0;
   foreach_claim(claim, claims_of(snapshot))
      count += is_wrong(claim);
   return count;
}

static bool
same_name(const struct nc_claim *a, const struct nc_claim *b)
{
   return a->name == b->name;
}

static bool
look_alike(const struct nc_claim *a, const struct nc_claim *b)
{
   return a->name == b->name && a->mul == b->mul && a->offset == b->offset && a->bytes == b->bytes;
}

struct step {
   const struct util_dynarray *before, *after;
   /* The claims before, judged without the luck of where variables happen to lie. */
   struct util_dynarray as_declared;
};

/* Passes often leave what they replace for nir_opt_dce, so an unused result weighs less. */
static unsigned
weigh_like(const struct util_dynarray *claims, const struct nc_claim *model,
           bool (*like)(const struct nc_claim *, const struct nc_claim *))
{
   unsigned count = 0;
   foreach_claim(claim, claims) {
      if (like(claim, model)) {
         nir_def *def = claim->instr ? nir_instr_def((nir_instr *)claim->instr) : NULL;
         count += def && nir_def_is_unused(def) ? 1 : 2;
      }
   }
   return count;
}

static bool
has_fewer(const struct step *step, const struct nc_claim *old,
          bool (*like)(const struct nc_claim *, const struct nc_claim *))
{
   return weigh_like(step->after, old, like) < weigh_like(step->before, old, like);
}

static bool
could_share_error(const struct nc_claim *old, const struct nc_claim *claim)
{
   if (old->truth == NC_CLAIM_MALFORMED || claim->truth == NC_CLAIM_MALFORMED)
      return old->truth == NC_CLAIM_MALFORMED;

   /* The error must also be one that the older claim, which may be weaker, would have had. */
   const struct nc_bits a = nc_claim_error(old), b = nc_claim_error(claim);
   const bool may_show = (b.value | ~b.known) & (old->mul - 1);
   return old->truth != NC_CLAIM_TRUE && may_show && !((a.value ^ b.value) & a.known & b.known);
}

static bool
has_forebear(const struct step *step, const struct util_dynarray *earlier,
             const struct nc_claim *claim)
{
   foreach_claim(old, earlier) {
      if ((look_alike(old, claim) || (old->truth >= NC_CLAIM_FALSE && same_name(old, claim))) &&
          could_share_error(old, claim))
         return true;
   }

   /* Only now those that have gone, as each takes a count of all claims. */
   foreach_claim(old, earlier) {
      if (could_share_error(old, claim) && has_fewer(step, old, look_alike) &&
          (same_name(old, claim) || old->instr == NULL ||
           old->instr->type == nir_instr_type_deref || has_fewer(step, old, same_name)))
         return true;
   }
   return false;
}

static const char *
subject_of(void *mem_ctx, const struct nc_claim *claim)
{
   if (claim->var)
      return ralloc_asprintf(mem_ctx, "variable %s",
                             claim->var->name ? claim->var->name : "(unnamed)");
   if (claim->instr->type == nir_instr_type_deref)
      return "the cast";
   return nir_instr_def((nir_instr *)claim->instr) ? "the load" : "the store";
}

static const char *
describe(void *mem_ctx, const struct nc_claim *claim)
{
   const char *ctx = subject_of(mem_ctx, claim);
   if (claim->truth == NC_CLAIM_MALFORMED) {
      return ralloc_asprintf(
         mem_ctx, "%s claims align_mul=%u, align_offset=%u, but %s", ctx, claim->mul, claim->offset,
         util_is_power_of_two_nonzero(claim->mul) ? "the offset must be below the multiplier"
                                                  : "the multiplier must be a power of two");
   }

   const uint64_t low = nc_bits_low_mask(claim->address);
   const uint64_t shown = low & (claim->mul - 1);
   const char *fact;
   if (low >= UINT32_MAX) {
      fact = ralloc_asprintf(mem_ctx, "is %" PRIu64, claim->address.value & low);
   } else if ((claim->address.value ^ claim->offset) & shown) {
      fact = ralloc_asprintf(mem_ctx, "is %" PRIu64 " modulo %" PRIu64,
                             claim->address.value & shown, shown + 1);
   } else {
      const struct nc_bits bits = nc_bits_within(claim->address, claim->mul - 1);
      fact = ralloc_asprintf(mem_ctx, "has 0x%" PRIx64 " in the bits 0x%" PRIx64, bits.value,
                             bits.known);
   }
   return ralloc_asprintf(mem_ctx, "the %s %s, but %s claims %u modulo %u",
                          strstr(claim->name, "global") ? "address" : "offset", fact, ctx,
                          claim->offset, claim->mul);
}

/* The instruction, under the one that it most likely replaced. */
static const char *
detail_of(void *mem_ctx, const struct step *step, const struct nc_claim *claim)
{
   if (!claim->instr)
      return NULL;

   const struct nc_claim *replaced = NULL;
   foreach_claim(old, step->before) {
      if (same_name(old, claim) && !old->implied && (!replaced || old->offset == claim->offset) &&
          has_fewer(step, old, look_alike))
         replaced = old;
   }
   char *detail = ralloc_strdup(mem_ctx, "");
   if (replaced)
      ralloc_asprintf_append(&detail, "- %s\n", nc_instr_text(mem_ctx, replaced->instr));
   ralloc_asprintf_append(&detail, "+ %s\n", nc_instr_text(mem_ctx, claim->instr));
   return detail;
}

void
nc_check_alignment(UNUSED struct nc_check_context *ctx, const struct nc_transition *t,
                   struct nc_verdict *verdict)
{
   struct nc_snapshot *before = t->before[t->stage], *after = t->after[t->stage];
   nc_verdict_accept(verdict, NC_CHECK_ALIGNMENT);
   if (t->survey && !nc_has_false_claim(t->live, t->survey))
      return;

   struct step step = {.before = claims_of(before), .after = claims_of(after)};
   util_dynarray_init(&step.as_declared, verdict);
   foreach_claim(claim, step.after) {
      if (!is_wrong(claim) || nc_verdict_has(verdict, NC_CHECK_ALIGNMENT, claim->name) ||
          has_forebear(&step, step.before, claim))
         continue;
      if (!step.as_declared.size)
         nc_find_claims(before->shader, NC_AS_DECLARED, &step.as_declared);
      if (has_forebear(&step, &step.as_declared, claim))
         continue;

      const struct nc_diagnostic diagnostic = {
         .check = NC_CHECK_ALIGNMENT,
         .kind = claim->name,
         .message = describe(verdict, claim),
         .detail = detail_of(verdict, &step, claim),
      };
      nc_verdict_report(verdict, diagnostic);
   }
}
