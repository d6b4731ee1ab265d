/* SPDX-License-Identifier: MIT */

/* A load's `range` is "the amount of data, starting from BASE or RANGE_BASE, that this instruction
 * may access" (nir_intrinsics.py), and a driver may upload no more than that. Loads are widened and
 * hoisted past it on purpose, so the bytes outside are corrupted, and must not reach a result.
 */

#include "validate/claims/family.h"

#include "ir/shader.h"

/* The source that has the offset in bytes, or NULL if the instruction claims no range. */
static nir_src *
offset_of(nir_intrinsic_instr *intr)
{
   if (!intr || !nir_intrinsic_has_range(intr) || !nir_intrinsic_range(intr) ||
       nir_intrinsic_range(intr) == UINT32_MAX)
      return NULL;

   switch (intr->intrinsic) {
   case nir_intrinsic_load_ubo:
      return &intr->src[1];
   case nir_intrinsic_load_push_constant:
   case nir_intrinsic_load_kernel_input:
   case nir_intrinsic_load_constant:
      return &intr->src[0];
   default:
      return NULL;
   }
}

/* An intrinsic with BASE adds it to its offset, so its range starts at offset 0. */
static uint32_t
range_start(const nir_intrinsic_instr *intr)
{
   return nir_intrinsic_has_range_base(intr) ? nir_intrinsic_range_base(intr) : 0;
}

static bool
is_inside(const nir_intrinsic_instr *intr, uint32_t offset, unsigned size)
{
   return offset >= range_start(intr) &&
          (uint64_t)offset - range_start(intr) + size <= nir_intrinsic_range(intr);
}

static uint32_t
fingerprint(UNUSED const nir_shader *shader, nir_instr *instr)
{
   nir_intrinsic_instr *intr = nc_as_intrinsic(instr);
   const nir_src *offset = offset_of(intr);
   if (!offset || (nir_src_is_const(*offset) &&
                   is_inside(intr, nir_src_as_uint(*offset), nc_def_bytes(&intr->def))))
      return 0;

   const uint32_t base =
      nir_intrinsic_has_base(intr) ? (uint32_t)nir_intrinsic_base(intr) : range_start(intr);
   return nc_fingerprint(intr->intrinsic << 8 | nc_def_bytes(&intr->def), base,
                         nir_intrinsic_range(intr));
}

static void
note_offset(struct nc_invocation *inv, const struct nc_claim *claim)
{
   const struct nc_value *offset = nc_claimed_value(inv, claim);
   *nc_claim_counter(inv, claim->number) = offset->undefined ? UINT64_MAX : offset->bits;
}

static void
corrupt_outside(struct nc_invocation *inv, const struct nc_claim *claim)
{
   const nir_intrinsic_instr *intr = nir_instr_as_intrinsic(claim->instr);
   const uint64_t offset = *nc_claim_counter(inv, claim->number);
   const unsigned size = intr->def.bit_size / 8;
   if (offset == UINT64_MAX)
      return;

   nc_claim_holds(inv, claim, true);
   for (unsigned c = 0; c < intr->def.num_components; c++) {
      uint64_t outside = 0;
      for (unsigned byte = 0; byte < size; byte++)
         outside |= is_inside(intr, offset + c * size + byte, 1) ? 0 : 0xffull << 8 * byte;

      if (outside && nc_corrupt(inv, claim, nc_claimed_value(inv, claim) + c, outside)) {
         nc_refute(inv, claim, claim->instr,
                   "a result depends on a load of %u bytes at offset %u, which is claimed to stay "
                   "within the %u bytes from offset %u",
                   nc_def_bytes(&intr->def), (uint32_t)offset, nir_intrinsic_range(intr),
                   range_start(intr));
      }
   }
}

static void
gather(struct nc_claim_set *set)
{
   nc_foreach_instr(instr, set->shader) {
      if (!fingerprint(set->shader, instr))
         continue;
      nir_intrinsic_instr *intr = nir_instr_as_intrinsic(instr);
      const unsigned counter = nc_claim_new_counter(set);
      nc_claim_after(
         set, instr,
         (struct nc_claim){note_offset, instr, offset_of(intr)->ssa, .number = counter});
      nc_claim_after(set, instr,
                     (struct nc_claim){corrupt_outside, instr, &intr->def, .number = counter});
   }
}

const struct nc_claim_family nc_range_claims = {"range", gather, .corrupts = true,
                                                .fingerprint = fingerprint};
