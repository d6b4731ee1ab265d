/* SPDX-License-Identifier: MIT */

/* What a lowered IO intrinsic says that its result does not depend on. The interpreter finds a slot
 * by `location`, and so sees a wrong one as a miscompile. But `num_slots` must cover the offset,
 * and a back end that goes by `base` must come to the same slots.
 */

#include "validate/claims/graphics/io_access.h"

#include <inttypes.h>

#include "ir/shader.h"

static uint32_t
slots_fingerprint(UNUSED const nir_shader *shader, nir_instr *instr)
{
   if (!nc_is_lowered_io(instr))
      return 0;
   nir_intrinsic_instr *intr = nir_instr_as_intrinsic(instr);
   const nir_src offset = *nir_get_io_offset_src(intr);
   const unsigned slots = nir_intrinsic_io_semantics(intr).num_slots;
   /* One that a driver has made for itself may have no semantics. */
   if (!slots || (nir_src_is_const(offset) && nir_src_as_uint(offset) < slots))
      return 0;
   return nc_fingerprint(intr->intrinsic, nir_intrinsic_io_semantics(intr).location, slots);
}

static void
test_offset(struct nc_invocation *inv, const struct nc_claim *claim)
{
   const struct nc_value *offset = nc_claimed_value(inv, claim);
   if (!offset->undefined && !nc_claim_holds(inv, claim, offset->bits < claim->number)) {
      nc_refute(inv, claim, claim->instr, "num_slots is %" PRIu64 ", but the offset is %" PRIu64,
                claim->number, offset->bits);
   }
}

static void
gather_slots(struct nc_claim_set *set)
{
   nc_foreach_instr(instr, set->shader) {
      if (!slots_fingerprint(set->shader, instr))
         continue;
      nir_intrinsic_instr *intr = nir_instr_as_intrinsic(instr);
      nc_claim_after(set, instr,
                     (struct nc_claim){test_offset, instr, nir_get_io_offset_src(intr)->ssa,
                                       .number = nir_intrinsic_io_semantics(intr).num_slots});
   }
}

/* A slot's upper half of a dvec4, or its second source for blending, has a base of its own. */
#define NUM_PLACES (2 * NUM_TOTAL_VARYING_SLOTS)

/* The bases of a shader's inputs, or of its outputs. */
struct bases {
   int of_place[NUM_PLACES]; /* -1 where nothing is accessed */
   unsigned count;           /* as the shader states it */
   /* The first access that disagrees with an earlier one, or with the count. */
   const struct nc_io_access *wrong;
   const char *why;
};

static unsigned
place_of(const struct nc_io_access *access, unsigned slot)
{
   const nir_io_semantics semantics = nir_intrinsic_io_semantics(access->intr);
   return 2 * slot + (semantics.high_dvec2 || semantics.dual_source_blend_index);
}

static const char *
place_name(void *mem_ctx, const nir_shader *shader, bool is_output, unsigned place)
{
   return ralloc_asprintf(mem_ctx, "%s%s", nc_slot_name(shader->info.stage, is_output, place / 2),
                          place % 2 == 0 ? ""
                          : is_output    ? " (index 1)"
                                         : " (high_dvec2)");
}

static const char *
add_base(struct bases *bases, const nir_shader *shader, bool is_output, unsigned place, int base)
{
   const int earlier = bases->of_place[place];
   if (earlier == base)
      return NULL;

   const char *name = place_name(bases, shader, is_output, place);
   if (earlier >= 0)
      return ralloc_asprintf(bases, "%s has both base %d and base %d", name, earlier, base);
   bases->of_place[place] = base;
   for (unsigned other = 0; other < NUM_PLACES; other++) {
      if (other != place && bases->of_place[other] == base) {
         return ralloc_asprintf(bases, "%s and %s both have base %d",
                                place_name(bases, shader, is_output, other), name, base);
      }
   }
   return bases->count && (unsigned)base >= bases->count
             ? ralloc_asprintf(bases, "%s has base %d, but num_%sputs is %u", name, base,
                               is_output ? "out" : "in", bases->count)
             : NULL;
}

/* How an offset counts among 16-bit slots, views and halves of attributes is up to the driver. */
static unsigned
end_of_known_slots(const struct nc_io_access *access, const nir_shader *shader)
{
   const nir_io_semantics semantics = nir_intrinsic_io_semantics(access->intr);
   const bool plain = semantics.location < VARYING_SLOT_VAR0_16BIT && !semantics.per_view &&
                      (access->is_output || shader->info.stage != MESA_SHADER_VERTEX);
   return MIN2(nc_end_slot(access), plain ? NUM_TOTAL_VARYING_SLOTS : semantics.location + 1u);
}

static struct bases *
find_bases(void *mem_ctx, const nir_shader *shader, bool is_output)
{
   struct bases *bases = rzalloc(mem_ctx, struct bases);
   const struct util_dynarray accesses = nc_list_io_accesses(bases, shader);
   memset(bases->of_place, -1, sizeof(bases->of_place));
   bases->count = is_output ? shader->num_outputs : shader->num_inputs;

   util_dynarray_foreach(&accesses, struct nc_io_access, access) {
      if (access->var || access->is_output != is_output)
         continue;
      const int base = nir_intrinsic_base(access->intr);
      const unsigned location = nir_intrinsic_io_semantics(access->intr).location;
      const unsigned end = MIN2(end_of_known_slots(access, shader), NUM_TOTAL_VARYING_SLOTS);
      for (unsigned slot = nc_first_slot(access); slot < end; slot++) {
         const char *why =
            add_base(bases, shader, is_output, place_of(access, slot), base + slot - location);
         if (why && !bases->wrong) {
            bases->wrong = access;
            bases->why = why;
         }
      }
   }
   return bases;
}

static bool
reaches_new_slots(const struct bases *before, const struct bases *after)
{
   for (unsigned place = 0; place < NUM_PLACES; place++) {
      if (after->of_place[place] >= 0 && before->of_place[place] < 0)
         return true;
   }
   return false;
}

static bool
renumbers(const struct bases *before, const struct bases *after)
{
   for (unsigned place = 0; place < NUM_PLACES; place++) {
      if (before->of_place[place] >= 0 && after->of_place[place] >= 0 &&
          before->of_place[place] != after->of_place[place])
         return true;
   }
   return before->count != after->count;
}

/* Bases mean nothing until they are assigned, and again from when a step adds or moves a varying
 * until they are recomputed. A driver may number them as it likes.
 */
static bool
must_keep_bases(const struct nc_claim_step *step, const struct bases *before,
                const struct bases *after)
{
   if (!step->pass || strstr(step->pass, "varyings"))
      return false;
   if (!strcmp(step->pass, "nir_recompute_io_bases") && renumbers(before, after))
      return true;
   return !before->wrong && before->count && !reaches_new_slots(before, after) &&
          (nc_starts_with(step->pass, "nir_") || !renumbers(before, after));
}

static void
refute_base(struct nc_invocation *inv, const struct nc_claim *claim)
{
   if (!nc_claim_holds(inv, claim, false))
      nc_refute(inv, claim, claim->instr, "%s", (const char *)claim->data);
}

/* A back end lays its registers out by the bases, whether or not an access runs. */
static void
gather_bases(struct nc_claim_set *set)
{
   for (unsigned is_output = 0; set->step && is_output < 2; is_output++) {
      const struct bases *after = find_bases(set, set->shader, is_output);
      if (after->wrong &&
          must_keep_bases(set->step, find_bases(set, set->earlier, is_output), after)) {
         nc_claim_on_entry(
            set, nir_start_block(nc_entry_impl(set->shader)),
            (struct nc_claim){refute_base, &after->wrong->intr->instr, .data = after->why});
      }
   }
}

static uint32_t
base_fingerprint(const nir_shader *shader, nir_instr *instr)
{
   if (!nc_is_lowered_io(instr))
      return 0;
   const nir_intrinsic_instr *intr = nir_instr_as_intrinsic(instr);
   const nir_io_semantics semantics = nir_intrinsic_io_semantics(intr);
   return nc_fingerprint(intr->intrinsic << 16 | shader->num_inputs << 8 | shader->num_outputs,
                         semantics.location << 8 | semantics.num_slots << 1 | semantics.high_dvec2,
                         nir_intrinsic_base(intr));
}

const struct nc_claim_family nc_io_base_claims = {
   "base", gather_bases, .fingerprint = base_fingerprint, .is_mostly_static = true};

/* A driver that gives its own meaning to the base does so to the offset too. */
static bool
keeps_numbering(const struct nc_claim_step *step, const nir_instr *instr)
{
   if (step->pass && nc_starts_with(step->pass, "nir_"))
      return true;

   const bool is_output = strstr(nc_instr_name(instr), "output");
   struct bases *before = find_bases(NULL, step->before->shader, is_output);
   const bool kept = !before->wrong && before->count &&
                     !renumbers(before, find_bases(before, step->after->shader, is_output));
   ralloc_free(before);
   return kept;
}

/* An index that leaves an input's array is the shader's own, and shows only once it is an offset.
 * If `num_slots` is too small for one that does not, the load is undefined, which `memory` finds.
 */
static bool
offset_is_steps_fault(const struct nc_claim_step *step, const nir_instr *access)
{
   nc_foreach_instr(instr, step->before->shader) {
      const nir_deref_instr *deref =
         instr->type == nir_instr_type_deref ? nir_instr_as_deref(instr) : NULL;
      if (deref && deref->deref_type == nir_deref_type_array &&
          (deref->modes & (nir_var_shader_in | nir_var_shader_out)) &&
          !nir_src_is_const(deref->arr.index))
         return false;
   }
   return keeps_numbering(step, access);
}

const struct nc_claim_family nc_io_slot_claims = {
   .name = "num-slots",
   .gather = gather_slots,
   .fingerprint = slots_fingerprint,
   .is_steps_fault = offset_is_steps_fault,
};
