/* SPDX-License-Identifier: MIT */

/* The masks of slots in shader_info must cover the accesses that run.
 *
 * Like its flags they may go stale, so they are tested as answers of nir_shader_gather_info. But a
 * step that takes a slot in use out of a mask has made that mask its job, and must leave it whole.
 */

#include "validate/claims/graphics/io_access.h"
#include "validate/claims/step_info.h"

enum kind {
   ANY,
   INDIRECT,
   OTHER_VERTEX, /* than the invocation's own */
   HIGH_HALF,    /* of a dvec3 or dvec4 attribute */
   PER_PRIMITIVE,
};

enum {
   INPUT = BITFIELD_BIT(0),
   LOAD_OUTPUT = BITFIELD_BIT(1),
   STORE_OUTPUT = BITFIELD_BIT(2),
};

struct mask {
   const char *name;
   uint8_t size;
   uint16_t offset;
   unsigned first_slot; /* of its bit 0 */
   unsigned accesses;
   enum kind kind;
   int stage; /* that has it, or -1 for all */
};

#define MASK_(member, ...)                                                                         \
   {                                                                                               \
#member, sizeof(((shader_info *)NULL)->member), offsetof(shader_info, member), __VA_ARGS__   \
   }
#define MASK(...) MASK_(__VA_ARGS__)
#define INDIRECTLY(start, how, end)                                                                \
   NC_IF_MESA_HAS(outputs_read_indirectly, start##how##end, start##accessed##end)

static const struct mask masks[] = {
   MASK(inputs_read, 0, INPUT, ANY, -1),
   MASK(outputs_written, 0, STORE_OUTPUT, ANY, -1),
   MASK(outputs_read, 0, LOAD_OUTPUT, ANY, -1),
   MASK(patch_inputs_read, VARYING_SLOT_PATCH0, INPUT, ANY, -1),
   MASK(patch_outputs_written, VARYING_SLOT_PATCH0, STORE_OUTPUT, ANY, -1),
   MASK(patch_outputs_read, VARYING_SLOT_PATCH0, LOAD_OUTPUT, ANY, -1),
   MASK(inputs_read_16bit, VARYING_SLOT_VAR0_16BIT, INPUT, ANY, -1),
   MASK(outputs_written_16bit, VARYING_SLOT_VAR0_16BIT, STORE_OUTPUT, ANY, -1),
   MASK(outputs_read_16bit, VARYING_SLOT_VAR0_16BIT, LOAD_OUTPUT, ANY, -1),
#define NUM_PLAIN_MASKS 9
   MASK(inputs_read_indirectly, 0, INPUT, INDIRECT, -1),
   MASK(INDIRECTLY(outputs_, written, _indirectly), 0, STORE_OUTPUT, INDIRECT, -1),
   MASK(INDIRECTLY(outputs_, read, _indirectly), 0, LOAD_OUTPUT, INDIRECT, -1),
   MASK(patch_inputs_read_indirectly, VARYING_SLOT_PATCH0, INPUT, INDIRECT, -1),
   MASK(INDIRECTLY(patch_outputs_, written, _indirectly), VARYING_SLOT_PATCH0, STORE_OUTPUT,
        INDIRECT, -1),
   MASK(INDIRECTLY(patch_outputs_, read, _indirectly), VARYING_SLOT_PATCH0, LOAD_OUTPUT, INDIRECT,
        -1),
   MASK(dual_slot_inputs, 0, INPUT, HIGH_HALF, MESA_SHADER_VERTEX),
   MASK(per_primitive_inputs, 0, INPUT, PER_PRIMITIVE, MESA_SHADER_FRAGMENT),
   MASK(per_primitive_outputs, 0, STORE_OUTPUT, PER_PRIMITIVE, MESA_SHADER_MESH),
   MASK(tess.tcs_cross_invocation_inputs_read, 0, INPUT, OTHER_VERTEX, MESA_SHADER_TESS_CTRL),
   MASK(tess.tcs_cross_invocation_outputs_read, 0, LOAD_OUTPUT, OTHER_VERTEX,
        MESA_SHADER_TESS_CTRL),
   MASK(mesh.ms_cross_invocation_output_access, 0, LOAD_OUTPUT | STORE_OUTPUT, OTHER_VERTEX,
        MESA_SHADER_MESH),
};

static uint64_t
value_of(const struct mask *mask, const shader_info *info)
{
   uint64_t value = 0;
   memcpy(&value, (const uint8_t *)info + mask->offset, mask->size);
   return value;
}

static bool
is_of_kind(const struct nc_io_access *access, enum kind kind)
{
   const nir_intrinsic_op op = access->intr->intrinsic;
   switch (kind) {
   case INDIRECT:
      /* An index into a compact array is lowered before anybody asks. */
      return access->num_indices && access->indices[0].stride >= 4;
   case OTHER_VERTEX:
      return access->vertex;
   case HIGH_HALF:
      return !access->var && nir_intrinsic_io_semantics(access->intr).high_dvec2;
   case PER_PRIMITIVE:
      return access->var ? access->var->data.per_primitive
                         : op == nir_intrinsic_load_per_primitive_input ||
                              op == nir_intrinsic_store_per_primitive_output;
   default:
      return true;
   }
}

/* In slots of 16-bit varyings an index counts halves, so only the first is known. */
static bool
concerns(const struct mask *mask, const struct nc_io_access *access, const nir_shader *shader)
{
   const unsigned what = !access->is_output ? INPUT : access->is_store ? STORE_OUTPUT : LOAD_OUTPUT;
   const unsigned slot = nc_first_slot(access);
   if (slot >= VARYING_SLOT_VAR0_16BIT &&
       (access->var || access->num_indices ||
        slot != nir_intrinsic_io_semantics(access->intr).location))
      return false;
   return (mask->accesses & what) && (mask->stage < 0 || mask->stage == (int)shader->info.stage) &&
          slot - mask->first_slot < 8u * mask->size && is_of_kind(access, mask->kind);
}

static uint64_t
bits_of(const struct mask *mask, unsigned first, unsigned end)
{
   uint64_t bits = 0;
   for (unsigned slot = first; slot < MIN2(end, mask->first_slot + 8u * mask->size); slot++)
      bits |= BITFIELD64_BIT(slot - mask->first_slot);
   return bits;
}

/* An access that may reach a slot which a mask lacks. */
struct suspect {
   struct nc_io_access access;
   const struct mask *mask;
   uint64_t value;   /* of the mask */
   unsigned counter; /* holds what the indices add to the start, in components */
};

#define OUTSIDE (1ull << 32)

static void
start_at_zero(struct nc_invocation *inv, const struct nc_claim *claim)
{
   *nc_claim_counter(inv, ((const struct suspect *)claim->data)->counter) = 0;
}

static void
add_index(struct nc_invocation *inv, const struct nc_claim *claim)
{
   const struct suspect *suspect = claim->data;
   const struct nc_io_index *index = &suspect->access.indices[claim->number];
   const struct nc_value *value = nc_claimed_value(inv, claim);
   *nc_claim_counter(inv, suspect->counter) +=
      value->undefined || value->bits >= index->length ? OUTSIDE : value->bits * index->stride;
}

static bool
is_own_vertex(struct nc_invocation *inv, const struct nc_value *vertex)
{
   const bool is_mesh = inv->machine->program->shader->info.stage == MESA_SHADER_MESH;
   return vertex->undefined ||
          vertex->bits ==
             nc_system_value(
                inv, is_mesh ? SYSTEM_VALUE_LOCAL_INVOCATION_INDEX : SYSTEM_VALUE_INVOCATION_ID, 0);
}

static void
test(struct nc_invocation *inv, const struct nc_claim *claim)
{
   const struct suspect *suspect = claim->data;
   const struct mask *mask = suspect->mask;
   const uint64_t added = *nc_claim_counter(inv, suspect->counter);
   if (added >= OUTSIDE || (claim->def && is_own_vertex(inv, nc_claimed_value(inv, claim))))
      return;

   const unsigned slot = (suspect->access.start + added) / 4;
   const uint64_t missing = bits_of(mask, slot, slot + suspect->access.slots) & ~suspect->value;
   if (nc_claim_holds(inv, claim, !missing))
      return;

   const unsigned bit = ffsll(missing) - 1;
   struct nc_witness *witness =
      nc_refute(inv, claim, claim->instr, "info.%s lacks %s, which is %s", mask->name,
                nc_slot_name(inv->machine->program->shader->info.stage, suspect->access.is_output,
                             mask->first_slot + bit),
                suspect->access.is_store ? "written" : "read");
   witness->kind = nc_member_kind(mask->name);
   witness->subject = NULL;
   witness->expectation = ralloc_asprintf(
      witness->message, "(shader->info.%s & BITFIELD64_BIT(%u)) != 0", mask->name, bit);
}

static void
claim_mask(struct nc_claim_set *set, const struct util_dynarray *accesses, const struct mask *mask)
{
   const uint64_t value = value_of(mask, &set->shader->info);
   util_dynarray_foreach(accesses, struct nc_io_access, access) {
      if (!concerns(mask, access, set->shader) ||
          !(bits_of(mask, nc_first_slot(access), nc_end_slot(access)) & ~value))
         continue;

      struct suspect *suspect = ralloc(set, struct suspect);
      *suspect = (struct suspect){*access, mask, value, nc_claim_new_counter(set)};
      nir_instr *instr = &access->intr->instr;
      nc_claim_after(set, instr, (struct nc_claim){start_at_zero, .data = suspect});
      for (unsigned i = 0; i < access->num_indices; i++) {
         nc_claim_after(set, instr,
                        (struct nc_claim){add_index, instr, access->indices[i].def, .number = i,
                                          .data = suspect});
      }
      nc_claim_after(set, instr,
                     (struct nc_claim){test, instr,
                                       mask->kind == OTHER_VERTEX ? access->vertex : NULL,
                                       .data = suspect});
   }
}

void
nc_claim_io_masks(struct nc_claim_set *set)
{
   const struct util_dynarray accesses = nc_list_io_accesses(set, set->shader);
   for (unsigned i = 0; i < ARRAY_SIZE(masks); i++)
      claim_mask(set, &accesses, &masks[i]);
}

/* The pipeline may have gathered the info anew since `before`. That keeps the slots in use, but for
 * those of a copy's source.
 */
static bool
is_rewritten(const struct mask *mask, const struct util_dynarray *earlier, const nir_shader *before,
             const nir_shader *after)
{
   uint64_t certain = 0, possible = 0;
   util_dynarray_foreach(earlier, struct nc_io_access, access) {
      if (!concerns(mask, access, before))
         continue;
      const uint64_t bits = bits_of(mask, nc_first_slot(access), nc_end_slot(access));
      possible |= bits;
      if (access->intr->intrinsic == nir_intrinsic_copy_deref && !access->is_store)
         return false;
      certain |= access->num_indices ? 0 : bits;
   }
   return !(possible & ~value_of(mask, &before->info)) && (certain & ~value_of(mask, &after->info));
}

void
nc_copy_io_masks(shader_info *to, const shader_info *from)
{
   for (const struct mask *mask = masks; mask < masks + NUM_PLAIN_MASKS; mask++)
      memcpy((uint8_t *)to + mask->offset, (const uint8_t *)from + mask->offset, mask->size);
}

bool
nc_loses_a_slot(const nir_shader *before, const nir_shader *after)
{
   for (unsigned i = 0; i < NUM_PLAIN_MASKS; i++) {
      if (value_of(&masks[i], &before->info) & ~value_of(&masks[i], &after->info))
         return true;
   }
   return false;
}

static void
gather_from_ir(struct nc_claim_set *set)
{
   if (!set->earlier)
      return;

   const struct util_dynarray earlier = nc_list_io_accesses(set, set->earlier);
   const struct util_dynarray accesses = nc_list_io_accesses(set, set->shader);
   for (unsigned i = 0; i < NUM_PLAIN_MASKS; i++) {
      if (is_rewritten(&masks[i], &earlier, set->earlier, set->shader))
         claim_mask(set, &accesses, &masks[i]);
   }
}

const struct nc_claim_family nc_io_mask_claims = {
   "info", gather_from_ir, .changed = nc_loses_a_slot, .is_mostly_static = true};
