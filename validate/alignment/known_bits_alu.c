/* SPDX-License-Identifier: MIT */

/* Integer arithmetic on partly known values. Anything not handled here is simply unknown. */

#include "validate/alignment/known_bits.h"

static const struct nc_bits unknown;

struct nc_bits
nc_bits_either(struct nc_bits a, struct nc_bits b)
{
   return nc_bits_within(a, b.known & ~(a.value ^ b.value));
}

uint64_t
nc_bits_low_mask(struct nc_bits bits)
{
   return bits.known & ~(bits.known + 1);
}

static uint64_t
largest(struct nc_bits bits)
{
   return bits.value | ~bits.known;
}

static uint64_t
zeros(struct nc_bits bits)
{
   return bits.known & ~bits.value;
}

/* A carry is known where the smallest and the largest sum agree about it. */
struct nc_bits
nc_bits_add(struct nc_bits a, struct nc_bits b)
{
   const uint64_t least = a.value + b.value;
   const uint64_t least_carries = least ^ a.value ^ b.value;
   const uint64_t most_carries = (largest(a) + largest(b)) ^ largest(a) ^ largest(b);
   return nc_bits_within(nc_bits_exactly(least),
                         a.known & b.known & ~(least_carries ^ most_carries));
}

static unsigned
trailing_ones(uint64_t mask)
{
   return mask == UINT64_MAX ? 64 : ffsll(~mask) - 1;
}

/* Each factor's unknown part is moved up by the other's trailing zeros. */
struct nc_bits
nc_bits_multiply(struct nc_bits a, struct nc_bits b)
{
   const unsigned known = MIN2(trailing_ones(a.known) + trailing_ones(zeros(b)),
                               trailing_ones(b.known) + trailing_ones(zeros(a)));
   return nc_bits_within(nc_bits_exactly(a.value * b.value), BITFIELD64_MASK(MIN2(known, 64)));
}

static struct nc_bits
invert(struct nc_bits a)
{
   return (struct nc_bits){a.known, zeros(a)};
}

static struct nc_bits
negate(struct nc_bits a)
{
   return nc_bits_add(invert(a), nc_bits_exactly(1));
}

static struct nc_bits
extend(struct nc_bits a, unsigned bit_size, bool is_signed)
{
   a = nc_bits_within(a, BITFIELD64_MASK(bit_size));
   if (is_signed)
      return (struct nc_bits){util_sign_extend(a.known, bit_size),
                              util_sign_extend(a.value, bit_size)};
   return (struct nc_bits){a.known | ~BITFIELD64_MASK(bit_size), a.value};
}

static struct nc_bits
shift_left(struct nc_bits a, unsigned count)
{
   return (struct nc_bits){a.known << count | BITFIELD64_MASK(count), a.value << count};
}

static struct nc_bits
shift_right(struct nc_bits a, unsigned count, bool is_signed)
{
   return extend((struct nc_bits){a.known >> count, a.value >> count}, 64 - count, is_signed);
}

static struct nc_bits
shift(nir_op op, struct nc_bits a, struct nc_bits count, unsigned bit_size)
{
   const unsigned mask = bit_size - 1;
   if ((count.known & mask) != mask) {
      const unsigned low_zeros = trailing_ones(zeros(a)) + (count.value & mask);
      return op == nir_op_ishl ? (struct nc_bits){BITFIELD64_MASK(MIN2(low_zeros, 64)), 0}
                               : unknown;
   }
   return op == nir_op_ishl ? shift_left(a, count.value & mask)
                            : shift_right(a, count.value & mask, op == nir_op_ishr);
}

static bool
is_exact(struct nc_bits a)
{
   return a.known == UINT64_MAX;
}

static struct nc_bits
truth(bool value)
{
   return nc_bits_exactly(value ? UINT64_MAX : 0);
}

static struct nc_bits
equal(struct nc_bits a, struct nc_bits b)
{
   if ((a.value ^ b.value) & a.known & b.known)
      return truth(false);
   return is_exact(a) && is_exact(b) ? truth(true) : unknown;
}

static struct nc_bits
less(struct nc_bits a, struct nc_bits b, bool is_signed)
{
   if (is_signed) {
      a.value ^= a.known & BITFIELD64_BIT(63);
      b.value ^= b.known & BITFIELD64_BIT(63);
   }
   if (largest(a) < b.value)
      return truth(true);
   return a.value >= largest(b) ? truth(false) : unknown;
}

static struct nc_bits
choose(struct nc_bits condition, struct nc_bits a, struct nc_bits b)
{
   if (condition.value)
      return a;
   return is_exact(condition) ? b : nc_bits_either(a, b);
}

static struct nc_bits
divide(nir_op op, struct nc_bits a, struct nc_bits b)
{
   if (!is_exact(b) || !b.value)
      return unknown;
   if (is_exact(a))
      return nc_bits_exactly(op == nir_op_udiv ? a.value / b.value : a.value % b.value);
   if (op == nir_op_umod) /* a less a multiple of b */
      return nc_bits_add(a, nc_bits_multiply(unknown, b));
   return util_is_power_of_two_nonzero64(b.value) ? shift_right(a, ffsll(b.value) - 1, false)
                                                  : unknown;
}

static struct nc_bits
field(struct nc_bits a, struct nc_bits index, unsigned width, bool is_signed)
{
   if (!is_exact(index) || index.value >= 64 / width)
      return unknown;
   return extend(shift_right(a, index.value * width, false), width, is_signed);
}

/* The sources are extended to 64 bits as their types say, and the result is cut afterwards. */
static struct nc_bits
evaluate(nir_op op, const struct nc_bits *src, unsigned bit_size)
{
   const struct nc_bits a = src[0], b = src[1];
   switch (op) {
   case nir_op_mov:
      return a;
   case nir_op_iadd:
      return nc_bits_add(a, b);
   case nir_op_iadd3:
      return nc_bits_add(nc_bits_add(a, b), src[2]);
   case nir_op_isub:
      return nc_bits_add(a, negate(b));
   case nir_op_ineg:
      return negate(a);
   case nir_op_imul:
   case nir_op_imul_2x32_64:
   case nir_op_umul_2x32_64:
      return nc_bits_multiply(a, b);
   case nir_op_amul:
   case nir_op_imul24:
   case nir_op_umul24:
   case nir_op_imul_32x16:
   case nir_op_umul_32x16: /* These agree with imul in the low 16 bits. */
      return nc_bits_within(nc_bits_multiply(a, b), 0xffff);
   case nir_op_imad:
      return nc_bits_add(nc_bits_multiply(a, b), src[2]);
   case nir_op_umad24:
   case nir_op_imad24_ir3:
      return nc_bits_within(nc_bits_add(nc_bits_multiply(a, b), src[2]), 0xffffff);
   case nir_op_udiv:
   case nir_op_umod:
      return divide(op, a, b);
   case nir_op_inot:
      return invert(a);
   case nir_op_iand:
      return (struct nc_bits){(a.known & b.known) | zeros(a) | zeros(b), a.value & b.value};
   case nir_op_ior:
      return (struct nc_bits){(a.known & b.known) | a.value | b.value, a.value | b.value};
   case nir_op_ixor:
      return nc_bits_within(nc_bits_exactly(a.value ^ b.value), a.known & b.known);
   case nir_op_ishl:
   case nir_op_ishr:
   case nir_op_ushr:
      return shift(op, a, b, bit_size);
   case nir_op_imin:
   case nir_op_umin:
      return choose(less(a, b, op == nir_op_imin), a, b);
   case nir_op_imax:
   case nir_op_umax:
      return choose(less(a, b, op == nir_op_imax), b, a);
   case nir_op_bcsel:
   case nir_op_b32csel:
      return choose(a, b, src[2]);
   case nir_op_ieq:
   case nir_op_ieq32:
      return equal(a, b);
   case nir_op_ine:
   case nir_op_ine32:
      return invert(equal(a, b));
   case nir_op_ilt:
   case nir_op_ilt32:
      return less(a, b, true);
   case nir_op_ult:
   case nir_op_ult32:
      return less(a, b, false);
   case nir_op_ige:
   case nir_op_ige32:
      return invert(less(a, b, true));
   case nir_op_uge:
   case nir_op_uge32:
      return invert(less(a, b, false));
   case nir_op_extract_u8:
   case nir_op_extract_i8:
      return field(a, b, 8, op == nir_op_extract_i8);
   case nir_op_extract_u16:
   case nir_op_extract_i16:
      return field(a, b, 16, op == nir_op_extract_i16);
   case nir_op_pack_64_2x32_split:
   case nir_op_pack_32_2x16_split:
      return nc_bits_add(a, shift_left(b, bit_size / 2));
   case nir_op_unpack_64_2x32_split_x:
   case nir_op_unpack_32_2x16_split_x:
      return a;
   case nir_op_unpack_64_2x32_split_y:
   case nir_op_unpack_32_2x16_split_y:
      return shift_right(a, bit_size, false);
   case nir_op_u2u8:
   case nir_op_u2u16:
   case nir_op_u2u32:
   case nir_op_u2u64:
   case nir_op_i2i8:
   case nir_op_i2i16:
   case nir_op_i2i32:
   case nir_op_i2i64:
      return a;
   case nir_op_b2i8:
   case nir_op_b2i16:
   case nir_op_b2i32:
   case nir_op_b2i64:
      return choose(a, nc_bits_exactly(1), nc_bits_exactly(0));
   default:
      return unknown;
   }
}

struct nc_bits
nc_bits_of_alu(const nir_alu_instr *alu, const struct nc_bits *srcs)
{
   const nir_op_info *info = &nir_op_infos[alu->op];
   struct nc_bits wide[3] = {0};
   for (unsigned i = 0; i < MIN2(info->num_inputs, ARRAY_SIZE(wide)); i++) {
      wide[i] = extend(srcs[i], alu->src[i].src.ssa->bit_size,
                       nir_alu_type_get_base_type(info->input_types[i]) == nir_type_int);
   }
   return nc_bits_within(evaluate(alu->op, wide, alu->def.bit_size),
                         BITFIELD64_MASK(alu->def.bit_size));
}
