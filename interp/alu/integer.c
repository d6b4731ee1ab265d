/* SPDX-License-Identifier: MIT */

/* Integer opcodes defined apart from Mesa's evaluator.
 *
 * Constant folding uses that evaluator, so a mistake in it would be made alike on both sides of the
 * step and never show. These are written from what the opcodes mean, in 128-bit arithmetic.
 */

#include "interp/alu/alu.h"

__extension__ typedef __int128 wide;
__extension__ typedef unsigned __int128 unsigned_wide;

static wide
saturate_signed(wide value, unsigned bit_size)
{
   return CLAMP(value, (wide)u_intN_min(bit_size), (wide)u_intN_max(bit_size));
}

static wide
saturate_unsigned(wide value, unsigned bit_size)
{
   return value < 0 ? 0 : MIN2(value, (wide)nc_mask(bit_size));
}

static wide
absolute(wide value)
{
   return value < 0 ? -value : value;
}

static uint64_t
rotate_left(uint64_t bits, unsigned count, unsigned bit_size)
{
   count %= bit_size;
   return count ? bits << count | bits >> (bit_size - count) : bits;
}

static uint64_t
reverse(uint64_t bits, unsigned bit_size)
{
   return ((uint64_t)util_bitreverse(bits) << 32 | util_bitreverse(bits >> 32)) >> (64 - bit_size);
}

/* Mesa's definitions keep only 32 bits of the base. nc_integer_fault() rejects a field past its
 * end. */
static uint64_t
extract_field(uint64_t base, uint64_t offset, uint64_t bits, bool is_signed)
{
   if (!bits || offset + bits > 64)
      return 0;
   const uint64_t field = base >> offset & nc_mask(bits);
   return is_signed ? (uint64_t)nc_signed(field, bits) : field;
}

bool
nc_integer_result(const struct nc_alu *alu, uint64_t *result)
{
   const unsigned size = alu->src_bit_size[0];
   const bool binary = alu->num_inputs > 1;
   const uint64_t a = alu->src[0][0].bits, b = binary ? alu->src[1][0].bits : 0;
   const wide sa = nc_signed(a, size), sb = binary ? nc_signed(b, alu->src_bit_size[1]) : 0;

#define RESULT(name, value)                                                                        \
   case nir_op_##name:                                                                             \
      *result = (value);                                                                           \
      return true

   switch (alu->op) {
      RESULT(iadd, a + b);
      RESULT(isub, a - b);
      RESULT(imul, a * b);
      RESULT(iabs, absolute(sa));
      RESULT(isign, (sa > 0) - (sa < 0));
      RESULT(imin, MIN2(sa, sb));
      RESULT(imax, MAX2(sa, sb));
      RESULT(umin, MIN2(a, b));
      RESULT(umax, MAX2(a, b));
      RESULT(iadd_sat, saturate_signed(sa + sb, size));
      RESULT(isub_sat, saturate_signed(sa - sb, size));
      RESULT(uadd_sat, saturate_unsigned((wide)a + b, size));
      RESULT(usub_sat, saturate_unsigned((wide)a - b, size));
      RESULT(uadd_carry, ((wide)a + b) >> size);
      RESULT(usub_borrow, a < b);
      RESULT(uabs_isub, absolute(sa - sb));
      RESULT(uabs_usub, absolute((wide)a - b));
      RESULT(ihadd, (sa + sb) >> 1);
      RESULT(uhadd, ((wide)a + b) >> 1);
      RESULT(irhadd, (sa + sb + 1) >> 1);
      RESULT(urhadd, ((wide)a + b + 1) >> 1);
      RESULT(imul_high, sa * sb >> size);
      RESULT(umul_high, (unsigned_wide)a * b >> size);
      RESULT(imul_2x32_64, sa * sb);
      RESULT(umul_2x32_64, a * b);
      RESULT(imadsh_mix16, ((a & 0xffff) * (b >> 16) << 16) + alu->src[2][0].bits);
      RESULT(udiv, b ? a / b : 0);
      RESULT(umod, b ? a % b : 0);
      RESULT(idiv, b ? sa / sb : 0);
      RESULT(irem, b ? sa % sb : 0);
      RESULT(imod, b ? (sa % sb + sb) % sb : 0);
      RESULT(urol, rotate_left(a, b, size));
      RESULT(uror, rotate_left(a, size - b % size, size));
      RESULT(bit_count, util_bitcount64(a));
      RESULT(bitfield_reverse, reverse(a, size));
      RESULT(ubitfield_extract, extract_field(a, b, alu->src[2][0].bits, false));
      RESULT(ibitfield_extract, extract_field(a, b, alu->src[2][0].bits, true));
      RESULT(uclz, size - util_last_bit64(a));
      RESULT(ufind_msb, util_last_bit64(a) - 1);
      RESULT(ifind_msb, util_last_bit64(sa < 0 ? ~sa : sa) - 1);
      RESULT(find_lsb, ffsll(a) - 1);
   default:
      return false;
   }
#undef RESULT
}

static bool
wraps(const struct nc_alu *alu, bool is_signed)
{
   const unsigned size = alu->bit_size;
   const uint64_t a_bits = alu->src[0][0].bits;
   const uint64_t b_bits = alu->num_inputs > 1 ? alu->src[1][0].bits : 0;
   const wide a = is_signed ? (wide)nc_signed(a_bits, size) : (wide)a_bits;
   const wide b = is_signed ? (wide)nc_signed(b_bits, size) : (wide)b_bits;

   wide exact;
   switch (alu->op) {
   case nir_op_iadd:
      exact = a + b;
      break;
   case nir_op_isub:
      exact = a - b;
      break;
   case nir_op_ineg:
      exact = -a;
      break;
   case nir_op_imul:
   case nir_op_amul:
      exact = (wide)((unsigned_wide)a * (unsigned_wide)b);
      break;
   case nir_op_ishl:
      exact = a * ((wide)1 << b_bits % size);
      break;
   default:
      return false;
   }
   return exact != (is_signed ? saturate_signed(exact, size) : saturate_unsigned(exact, size));
}

enum nc_cause
nc_integer_fault(struct nc_machine *machine, const struct nc_alu *alu)
{
   if (alu->instr && ((alu->instr->no_signed_wrap && wraps(alu, true)) ||
                      (alu->instr->no_unsigned_wrap && wraps(alu, false))))
      return NC_CAUSE_WRAP;

   /* The evaluator gives these a value, but no lowering keeps to it. */
   switch (alu->op) {
   case nir_op_idiv:
   case nir_op_irem:
   case nir_op_imod:
      if (alu->src[0][0].bits == BITFIELD64_BIT(alu->bit_size - 1) &&
          alu->src[1][0].bits == nc_mask(alu->bit_size)) {
         /* Only the quotient overflows. A step may count on the remainder's being 0, as
          * nir_opt_algebraic_integer_promotion does, or lower it to a division.
          */
         machine->run->made_poison = true;
         return alu->op == nir_op_idiv || machine->options.strict_poison ? NC_CAUSE_POISON
                                                                         : NC_DEFINED;
      }
      FALLTHROUGH;
   case nir_op_udiv:
   case nir_op_umod:
      return alu->src[1][0].bits ? NC_DEFINED : NC_CAUSE_POISON;
   case nir_op_bitfield_insert:
   case nir_op_ubitfield_extract:
   case nir_op_ibitfield_extract: {
      /* The evaluator's own test of this sum overflows. */
      const uint64_t offset = alu->src[alu->num_inputs - 2][0].bits;
      const uint64_t bits = alu->src[alu->num_inputs - 1][0].bits;
      return bits && offset + bits > alu->bit_size ? NC_CAUSE_POISON : NC_DEFINED;
   }
   default:
      return NC_DEFINED;
   }
}
