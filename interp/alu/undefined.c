/* SPDX-License-Identifier: MIT */

/* Which bits of an ALU result are undefined, given those of its sources.
 *
 * Passes that widen, pack and mask carry undefined bits next to defined ones, so the opcodes that
 * they use are followed bit by bit. For all others, one undefined bit makes the result undefined.
 */

#include "interp/alu/alu.h"

#include "interp/random.h"

/* For an opcode that only moves bits, the sources that it moves. The others say where to. */
static unsigned
moved_sources(nir_op op)
{
   switch (op) {
   case nir_op_u2u8:
   case nir_op_u2u16:
   case nir_op_u2u32:
   case nir_op_u2u64:
   case nir_op_i2i8:
   case nir_op_i2i16:
   case nir_op_i2i32:
   case nir_op_i2i64:
   case nir_op_ishl:
   case nir_op_ishr:
   case nir_op_ushr:
   case nir_op_urol:
   case nir_op_uror:
   case nir_op_bitfield_reverse:
   case nir_op_extract_u8:
   case nir_op_extract_i8:
   case nir_op_extract_u16:
   case nir_op_extract_i16:
   case nir_op_insert_u8:
   case nir_op_insert_u16:
   case nir_op_ubfe:
   case nir_op_ibfe:
   case nir_op_ubitfield_extract:
   case nir_op_ibitfield_extract:
   case nir_op_pack_32_4x8:
   case nir_op_pack_32_2x16:
   case nir_op_pack_64_2x32:
   case nir_op_pack_64_4x16:
   case nir_op_pack_uvec2_to_uint:
   case nir_op_pack_uvec4_to_uint:
   case nir_op_unpack_32_4x8:
   case nir_op_unpack_32_2x16:
   case nir_op_unpack_64_2x32:
   case nir_op_unpack_64_4x16:
   case nir_op_unpack_32_2x16_split_x:
   case nir_op_unpack_32_2x16_split_y:
   case nir_op_unpack_64_2x32_split_x:
   case nir_op_unpack_64_2x32_split_y:
      return 0x1;
   case nir_op_pack_32_2x16_split:
   case nir_op_pack_64_2x32_split:
   case nir_op_bitfield_insert:
   case nir_op_shfr:
   case nir_op_alignbyte_amd:
      return 0x3;
   case nir_op_bfi:
   case nir_op_bitfield_select:
      return 0x6;
   case nir_op_pack_32_4x8_split:
      return 0xf;
   default:
      return 0;
   }
}

static unsigned
undefined_sources(const struct nc_alu *alu, uint32_t *provenance)
{
   unsigned sources = 0;
   for (unsigned i = 0; i < alu->num_inputs; i++) {
      for (unsigned c = 0; c < alu->src_components[i]; c++) {
         sources |= alu->src[i][c].undefined ? BITFIELD_BIT(i) : 0;
         *provenance = nc_provenance_join(*provenance, alu->src[i][c].provenance & ~NC_INEXACT);
      }
   }
   return sources;
}

static void
spread_through_select(struct nc_alu *alu)
{
   const struct nc_value condition = alu->src[0][0], a = alu->src[1][0], b = alu->src[2][0];
   struct nc_value *dest = &alu->dest[0];

   if (condition.undefined) {
      dest->undefined |= a.undefined | b.undefined | (a.bits ^ b.bits);
      dest->provenance = nc_provenance_join(
         dest->provenance,
         nc_provenance_join(condition.provenance, nc_provenance_join(a.provenance, b.provenance)));
   } else {
      uint64_t chose_first;
      alu->src[1][0].bits = nc_mask(alu->bit_size) >> (alu->bit_size > 2 ? 2 : 0);
      alu->src[2][0].bits = 0;
      nc_evaluate(alu, 0, 0, &chose_first);
      alu->src[1][0] = a;
      alu->src[2][0] = b;

      const struct nc_value *chosen = chose_first ? &a : &b;
      dest->undefined |= chosen->undefined;
      dest->provenance = nc_provenance_join(dest->provenance, chosen->provenance);
   }
   if (!dest->undefined)
      dest->provenance &= NC_INEXACT;
}

/* A carry only travels upward. */
static uint64_t
and_above(uint64_t bits)
{
   return bits | -bits;
}

/* Each factor's undefined bits move up by the other's trailing zeros. */
static uint64_t
of_product(const struct nc_value *a, const struct nc_value *b)
{
   const uint64_t may_be_one_a = a->bits | a->undefined, may_be_one_b = b->bits | b->undefined;
   return and_above(a->undefined * (may_be_one_b & -may_be_one_b)) |
          and_above(b->undefined * (may_be_one_a & -may_be_one_a));
}

/* A bit for each of the four bytes that is not 0. */
static unsigned
bytes_of(uint64_t bits)
{
   unsigned bytes = 0;
   for (unsigned i = 0; i < 4; i++)
      bytes |= !!(bits >> 8 * i & 0xff) << i;
   return bytes;
}

static uint64_t
undefined_bits(const struct nc_alu *alu)
{
   const struct nc_value *a = &alu->src[0][0], *b = alu->num_inputs > 1 ? &alu->src[1][0] : a;
   const uint64_t either = a->undefined | b->undefined;
   const uint64_t may_be_one_a = a->bits | a->undefined, may_be_one_b = b->bits | b->undefined;

   switch ((unsigned)alu->op) {
   case nir_op_iand:
      return either & may_be_one_a & may_be_one_b;
   case nir_op_ior:
      return either & (~a->bits | a->undefined) & (~b->bits | b->undefined);
   case nir_op_ixor:
   case nir_op_inot:
      return either;
   case nir_op_iadd:
      return may_be_one_a & may_be_one_b ? and_above(either) : either;
   case nir_op_isub:
   case nir_op_ineg:
      return and_above(either);
   case nir_op_imul:
   case nir_op_amul:
   case nir_op_imul_32x16:
   case nir_op_umul_32x16:
   case nir_op_imul24:
   case nir_op_umul24:
   case nir_op_imul24_relaxed:
   case nir_op_umul24_relaxed:
   case nir_op_umul_16x16:
      return of_product(a, b);
   case nir_op_imul_high:
   case nir_op_umul_high:
   case nir_op_imul_2x32_64:
   case nir_op_umul_2x32_64:
      return may_be_one_a && may_be_one_b ? UINT64_MAX : 0;
   case nir_op_umad24:
   case nir_op_umad24_relaxed:
   case nir_op_imad24_ir3:
   case nir_op_imadsh_mix16:
      return of_product(a, b) | and_above(alu->src[2][0].undefined);
   case nir_op_udot_4x8_uadd:
      return (bytes_of(a->undefined) & bytes_of(may_be_one_b)) ||
                   (bytes_of(b->undefined) & bytes_of(may_be_one_a))
                ? UINT64_MAX
                : and_above(alu->src[2][0].undefined);
   case nir_op_iadd3:
      return and_above(either | alu->src[2][0].undefined);
   case nir_op_b2i8:
   case nir_op_b2i16:
   case nir_op_b2i32:
   case nir_op_b2i64:
      return 1;
   case nir_op_ieq:
   case nir_op_ine:
   case nir_op_ieq32:
   case nir_op_ine32:
      return (a->bits ^ b->bits) & ~either ? 0 : UINT64_MAX;
   default:
      return UINT64_MAX;
   }
}

static void
spread_poison_strictly(struct nc_alu *alu)
{
   const unsigned count = nir_op_is_selection(alu->op) ? 1 : alu->num_inputs;
   for (unsigned i = 0; i < count; i++) {
      for (unsigned c = 0; c < alu->src_components[i]; c++) {
         const enum nc_cause cause = nc_provenance_cause(alu->src[i][c].provenance);
         for (unsigned d = 0;
              d < alu->components && (cause == NC_CAUSE_POISON || cause == NC_CAUSE_WRAP); d++)
            nc_taint(&alu->dest[d], alu->bit_size, &alu->src[i][c]);
      }
   }
}

void
nc_spread_undefined(struct nc_alu *alu, bool strict_poison)
{
   if (strict_poison)
      spread_poison_strictly(alu);
   if (nir_op_is_selection(alu->op)) {
      spread_through_select(alu);
      return;
   }

   if (alu->op == nir_op_ishl || alu->op == nir_op_ishr || alu->op == nir_op_ushr)
      alu->src[1][0].undefined &= alu->bit_size - 1;

   uint32_t provenance = 0;
   const unsigned sources = undefined_sources(alu, &provenance);
   if (!sources)
      return;

   uint64_t masks[NIR_MAX_VEC_COMPONENTS];
   const unsigned moved = moved_sources(alu->op);
   const bool only_moved = !(sources & ~moved);
   if (only_moved)
      nc_evaluate(alu, moved, 0, masks);

   for (unsigned c = 0; c < alu->components; c++) {
      const uint64_t mask = (only_moved ? masks[c] : undefined_bits(alu)) & nc_mask(alu->bit_size);
      alu->dest[c].undefined |= mask;
      if (mask)
         alu->dest[c].provenance = nc_provenance_join(alu->dest[c].provenance, provenance);
   }
}

/* The first runs give every value the same limit, and the later ones mix those with others. */
static uint64_t
pick_bits(struct nc_machine *machine, uint64_t mask)
{
   const uint64_t sign = BITFIELD64_BIT(util_last_bit64(mask) - 1);
   const uint64_t random = nc_random(&machine->random);
   const uint64_t choices[] = {UINT64_MAX, 0, random, 1, sign, ~sign, random % 64, sign >> 1};
   const unsigned run = machine->options.pick - 1, count = ARRAY_SIZE(choices);
   return choices[run < count ? run : nc_random_below(&machine->random, count)] & mask;
}

void
nc_pick_undefined(struct nc_machine *machine, struct nc_value *values, unsigned count, uint32_t op)
{
   for (struct nc_value *value = values; machine->options.pick && value < values + count; value++) {
      if (value->undefined && nc_provenance_op(value->provenance) == op)
         value->bits = (value->bits & ~value->undefined) | pick_bits(machine, value->undefined);
   }
}
