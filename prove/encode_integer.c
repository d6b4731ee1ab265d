/* SPDX-License-Identifier: MIT */

/* The opcodes on integers and Booleans, as nir_opcodes.py and interp/alu/integer.c define them. */

#include "prove/opcodes.h"

#define EXTEND(a, bit_size, is_signed) nc_term_resize(s, a, bit_size, is_signed)
#define LOW(a, count, is_signed) EXTEND(BITS(a, 0, count), SIZE(a), is_signed)
#define ABS(a) IF(NEGATIVE(a), NEG(a), a)
#define UMIN(a, b) IF(ULT(a, b), a, b)
#define UMAX(a, b) IF(ULT(a, b), b, a)
#define DISTANCE(a, b) IF(ULT(a, b), SUB(b, a), SUB(a, b))
/* So many low bits set. */
#define MASK(count) BVNOT(SHL(LIKE(count, UINT64_MAX), count))

/* The low bits of `count` that shift a value of `bit_size`, in `result_size`. A Boolean is shifted
 * as a byte.
 */
static nc_term
shift_count(struct nc_solver *s, nc_term count, unsigned bit_size, unsigned result_size)
{
   nc_term low = BITS(count, 0, util_logbase2(MAX2(bit_size, 8)));
   return result_size == 1 ? TO_BIT(NONZERO(low)) : ZEXT(low, result_size);
}
#define COUNT(a, count) shift_count(s, count, SIZE(a), SIZE(a))

/* `wide` has more bits than `bit_size`, and is signed. */
static nc_term
saturate(struct nc_solver *s, nc_term wide, unsigned bit_size, bool is_signed)
{
   nc_term narrow = BITS(wide, 0, bit_size);
   nc_term least = BV(is_signed ? u_intN_min(bit_size) : 0, bit_size);
   return IF(EQ(EXTEND(narrow, SIZE(wide), is_signed), wide), narrow,
             IF(NEGATIVE(wide), least, BVNOT(least)));
}

static nc_term
wide_sum(struct nc_solver *s, nc_term a, nc_term b, bool is_signed, bool subtracts)
{
   nc_term x = EXTEND(a, SIZE(a) + 2, is_signed), y = EXTEND(b, SIZE(a) + 2, is_signed);
   return subtracts ? SUB(x, y) : ADD(x, y);
}

static nc_term
wide_product(struct nc_solver *s, nc_term a, nc_term b, bool is_signed)
{
   return MUL(EXTEND(a, 2 * SIZE(a), is_signed), EXTEND(b, 2 * SIZE(a), is_signed));
}

nc_term
nc_encode_wrap(struct nc_encoding *e, bool is_signed)
{
   struct nc_solver *s = e->s;
   nc_term a = e->src[0][0], b = e->src[1][0], exact;
   if (IS_OP("ishl")) {
      nc_term count = COUNT(a, b), shifted = SHL(a, count);
      return NOT(EQ(a, is_signed ? ASHR(shifted, count) : LSHR(shifted, count)));
   }
   if (IS_OP("iadd") || IS_OP("isub"))
      exact = wide_sum(s, a, b, is_signed, IS_OP("isub"));
   else if (IS_OP("ineg"))
      exact = wide_sum(s, LIKE(a, 0), a, is_signed, true);
   else if (IS_OP("imul") || IS_OP("amul"))
      exact = wide_product(s, a, b, is_signed);
   else
      return s->no;
   return NOT(EQ(exact, LOW(exact, SIZE(a), is_signed)));
}

static nc_term
division(struct nc_encoding *e)
{
   struct nc_solver *s = e->s;
   nc_term a = e->src[0][0], b = e->src[1][0];
   e->outside_domain = IS(b, 0);
   OP("udiv", Z3_mk_bvudiv(s->z3, a, b));
   OP("umod", Z3_mk_bvurem(s->z3, a, b));

   /* Where the quotient overflows, a step may count on the remainder's being 0 or not. */
   if (IS_OP("idiv") || e->operation->reading == NC_EARLIER)
      e->outside_domain = OR(IS(b, 0), AND(IS(a, u_intN_min(SIZE(a))), IS(b, UINT64_MAX)));
   nc_term signs_differ = XOR(NEGATIVE(a), NEGATIVE(b));
   nc_term quotient = Z3_mk_bvudiv(s->z3, ABS(a), ABS(b));
   OP("idiv", IF(signs_differ, NEG(quotient), quotient));
   nc_term remainder = Z3_mk_bvurem(s->z3, ABS(a), ABS(b));
   remainder = IF(NEGATIVE(a), NEG(remainder), remainder);
   OP("irem", remainder);
   return IF(AND(signs_differ, NONZERO(remainder)), ADD(remainder, b), remainder);
}

static nc_term
relaxed_product(struct nc_encoding *e, bool is_signed)
{
   struct nc_solver *s = e->s;
   nc_term a = e->src[0][0], b = e->src[1][0];
   e->outside_domain = NOT(AND(EQ(a, LOW(a, 24, is_signed)), EQ(b, LOW(b, 24, is_signed))));
   return MUL(a, b);
}

static nc_term
arithmetic(struct nc_encoding *e)
{
   struct nc_solver *s = e->s;
   nc_term a = e->src[0][0], b = e->src[1][0], c = e->src[2][0], d = e->src[3][0];
   const unsigned size = SIZE(a);
   const bool is_signed = e->name[0] == 'i';
   OP("ineg", NEG(a));
   OP("iabs", ABS(a));
   OP("isign", IF(NEGATIVE(a), LIKE(a, UINT64_MAX), ZEXT(TO_BIT(NONZERO(a)), size)));
   OP("iadd", ADD(a, b));
   OP("isub", SUB(a, b));
   OP("iadd3", ADD(ADD(a, b), c));
   OP("imin", IF(SLT(a, b), a, b));
   OP("imax", IF(SLT(a, b), b, a));
   OP("umin", UMIN(a, b));
   OP("umax", UMAX(a, b));
   if (IS_OP("iadd_sat") || IS_OP("uadd_sat") || IS_OP("isub_sat") || IS_OP("usub_sat"))
      return saturate(s, wide_sum(s, a, b, is_signed, e->name[1] == 's'), size, is_signed);
   OP("uadd_carry", ZEXT(BITS(wide_sum(s, a, b, false, false), size, 1), size));
   OP("usub_borrow", ZEXT(TO_BIT(ULT(a, b)), size));
   OP("uabs_isub", IF(SLT(a, b), SUB(b, a), SUB(a, b)));
   OP("uabs_usub", DISTANCE(a, b));
   if (IS_OP("ihadd") || IS_OP("uhadd"))
      return BITS(wide_sum(s, a, b, is_signed, false), 1, size);
   if (IS_OP("irhadd") || IS_OP("urhadd"))
      return BITS(ADD(wide_sum(s, a, b, is_signed, false), BV(1, size + 2)), 1, size);
   OP("uadd64_32", BITS(ADD(CONCAT(b, a), ZEXT(c, 64)), 32 * e->component, 32));
   OP("umad64_32", BITS(ADD(wide_product(s, a, b, false), CONCAT(d, c)), 32 * e->component, 32));

   OP("imul", MUL(a, b));
   OP("amul", MUL(a, b));
   OP("imad", ADD(MUL(a, b), c));
   if (IS_OP("imul_2x32_64") || IS_OP("umul_2x32_64"))
      return wide_product(s, a, b, is_signed);
   if (IS_OP("imul_high") || IS_OP("umul_high"))
      return BITS(wide_product(s, a, b, is_signed), size, size);
   if (IS_OP("imul_32x16") || IS_OP("umul_32x16"))
      return MUL(a, LOW(b, 16, is_signed));
   if (IS_OP("umul_16x16") || IS_OP("umul_low"))
      return MUL(LOW(a, size / 2, false), LOW(b, size / 2, false));
   if (IS_OP("imul24") || IS_OP("umul24"))
      return MUL(LOW(a, 24, is_signed), LOW(b, 24, is_signed));
   if (IS_OP("imad24_ir3") || IS_OP("umad24"))
      return ADD(MUL(LOW(a, 24, is_signed), LOW(b, 24, is_signed)), c);
   if (IS_OP("imul24_relaxed") || IS_OP("umul24_relaxed"))
      return relaxed_product(e, is_signed);
   OP("umad24_relaxed", ADD(relaxed_product(e, false), c));
   OP("imadsh_mix16", ADD(CONCAT(MUL(BITS(a, 0, 16), BITS(b, 16, 16)), BV(0, 16)), c));

   if (IS_OP("udiv") || IS_OP("umod") || IS_OP("idiv") || IS_OP("irem") || IS_OP("imod"))
      return division(e);
   if (IS_OP("udiv_aligned_4") && size > 1) {
      e->outside_domain = NONZERO(BITS(a, 0, 2));
      return LSHR(a, LIKE(a, 2));
   }
   return NULL;
}

static nc_term
comparison(struct nc_encoding *e)
{
   struct nc_solver *s = e->s;
   nc_term a = e->src[0][0], b = e->src[1][0];
   OP("ieq", EQ(a, b));
   OP("ine", NOT(EQ(a, b)));
   OP("ilt", SLT(a, b));
   OP("ige", NOT(SLT(a, b)));
   OP("ult", ULT(a, b));
   OP("uge", NOT(ULT(a, b)));
   if (IS_OP("bitz") || IS_OP("bitnz")) {
      nc_term is_set = BIT_SET(SIZE(a) == 1 ? a : LSHR(a, COUNT(a, b)), 0);
      return IS_OP("bitz") ? NOT(is_set) : is_set;
   }
   if (!IS_OP("ball_iequal") && !IS_OP("bany_inequal"))
      return NULL;
   nc_term all = s->yes;
   for (unsigned c = 0; c < e->width; c++)
      all = AND(all, EQ(e->src[0][c], e->src[1][c]));
   return IS_OP("ball_iequal") ? all : NOT(all);
}

/* The position of the highest or lowest bit that is set, counted from either end, or else `none`.
 */
static nc_term
find_bit(struct nc_solver *s, nc_term a, bool highest, bool from_top, int none)
{
   const unsigned size = SIZE(a);
   nc_term position = BV(none, 8);
   for (unsigned i = 0; i < size; i++) {
      const unsigned bit = highest ? i : size - 1 - i;
      position = IF(BIT_SET(a, bit), BV(from_top ? size - 1 - bit : bit, 8), position);
   }
   return SEXT(position, 32);
}

static nc_term
count_bits(struct nc_solver *s, nc_term a)
{
   const unsigned half = SIZE(a) / 2;
   if (!half)
      return a;
   nc_term low = count_bits(s, BITS(a, 0, half)), high = count_bits(s, BITS(a, half, half));
   return ADD(ZEXT(low, SIZE(low) + 1), ZEXT(high, SIZE(low) + 1));
}

static nc_term
reverse(struct nc_solver *s, nc_term a)
{
   nc_term result = BITS(a, 0, 1);
   for (unsigned bit = 1; bit < SIZE(a); bit++)
      result = CONCAT(result, BITS(a, bit, 1));
   return result;
}

/* A field that passes the end of `base` is cut there. */
static nc_term
extract_field(struct nc_solver *s, nc_term base, nc_term offset, nc_term count, bool is_signed)
{
   nc_term mask = MASK(count);
   if (!is_signed)
      return BVAND(LSHR(base, offset), mask);
   nc_term field = ASHR(base, offset), sign = BVXOR(mask, LSHR(mask, LIKE(mask, 1)));
   return IF(NONZERO(BVAND(field, sign)), BVOR(field, BVNOT(mask)), BVAND(field, mask));
}

static nc_term
blend(struct nc_solver *s, nc_term mask, nc_term ones, nc_term zeros)
{
   return BVOR(BVAND(mask, ones), BVAND(BVNOT(mask), zeros));
}

/* GLSL's bitfieldExtract() and bitfieldInsert(). */
static nc_term
glsl_field(struct nc_encoding *e, bool inserts)
{
   struct nc_solver *s = e->s;
   nc_term base = e->src[0][0], offset = e->src[1 + inserts][0], count = e->src[2 + inserts][0];
   const unsigned size = SIZE(base);
   e->outside_domain =
      AND(NONZERO(count), ULT(BV(size, 34), wide_sum(s, offset, count, false, false)));
   offset = ZEXT(offset, size);
   count = ZEXT(count, size);
   return inserts ? blend(s, SHL(MASK(count), offset), SHL(e->src[1][0], offset), base)
                  : extract_field(s, base, offset, count, e->name[0] == 'i');
}

/* extract_u8, insert_u16 and the like. */
static nc_term
byte_or_word(struct nc_encoding *e)
{
   struct nc_solver *s = e->s;
   nc_term a = e->src[0][0];
   const char *type = strchr(e->name, '_') + 1;
   const unsigned size = SIZE(a), width = type[1] == '8' ? 8 : 16, wide = MAX2(size, 32);
   nc_term offset = MUL(ZEXT(e->src[1][0], wide), BV(width, wide));
   e->outside_domain = ULE(BV(size, wide), offset);
   offset = ZEXT(offset, size);
   return e->name[0] == 'e' ? LOW(LSHR(a, offset), MIN2(width, size), type[0] == 'i')
                            : SHL(LOW(a, MIN2(width, size), false), offset);
}

static nc_term
bitwise(struct nc_encoding *e)
{
   struct nc_solver *s = e->s;
   nc_term a = e->src[0][0], b = e->src[1][0], c = e->src[2][0];
   const unsigned size = SIZE(a);
   OP("inot", size == 1 ? NOT(NONZERO(a)) : BVNOT(a));
   OP("iand", size == 1 ? AND(NONZERO(a), NONZERO(b)) : BVAND(a, b));
   OP("ior", size == 1 ? OR(NONZERO(a), NONZERO(b)) : BVOR(a, b));
   OP("ixor", size == 1 ? XOR(NONZERO(a), NONZERO(b)) : BVXOR(a, b));
   OP("ishl", SHL(a, COUNT(a, b)));
   OP("ishr", ASHR(a, COUNT(a, b)));
   OP("ushr", LSHR(a, COUNT(a, b)));
   OP("urol", size == 1 ? a : BVOR(SHL(a, COUNT(a, b)), LSHR(a, COUNT(a, NEG(b)))));
   OP("uror", size == 1 ? a : BVOR(LSHR(a, COUNT(a, b)), SHL(a, COUNT(a, NEG(b)))));
   OP("shfr", BITS(LSHR(CONCAT(a, b), shift_count(s, c, 32, 64)), 0, 32));

   OP("bit_count", ZEXT(count_bits(s, a), 32));
   OP("bitfield_reverse", reverse(s, a));
   OP("find_lsb", find_bit(s, a, false, false, -1));
   OP("ufind_msb", find_bit(s, a, true, false, -1));
   OP("ifind_msb", find_bit(s, IF(NEGATIVE(a), BVNOT(a), a), true, false, -1));
   OP("uclz", find_bit(s, a, true, true, 32));
   OP("ufind_msb_rev", size < 32 ? BV(-1, 32) : find_bit(s, BITS(a, 0, 32), true, true, -1));
   OP("ifind_msb_rev", find_bit(s, IF(NEGATIVE(a), BVNOT(a), a), true, true, -1));

   OP("bitfield_select", blend(s, a, b, c));
   OP("bfm", SHL(MASK(COUNT(a, a)), COUNT(a, b)));
   OP("bfi", blend(s, a, SHL(b, find_bit(s, a, false, false, 0)), c));
   if (IS_OP("ubfe") || IS_OP("ibfe"))
      return extract_field(s, a, COUNT(a, b), COUNT(a, c), IS_OP("ibfe"));
   if (IS_OP("ubitfield_extract") || IS_OP("ibitfield_extract") || IS_OP("bitfield_insert"))
      return glsl_field(e, IS_OP("bitfield_insert"));
   if (nc_starts_with(e->name, "extract_") || nc_starts_with(e->name, "insert_u"))
      return byte_or_word(e);
   return NULL;
}

/* The low bits of each component, or of each source, side by side. */
static nc_term
pack(struct nc_encoding *e)
{
   struct nc_solver *s = e->s;
   const unsigned count = e->width * nir_op_infos[e->operation->op].num_inputs;
   const unsigned part_size = e->bit_size / count;
   nc_term result = NULL;
   for (unsigned i = 0; i < count; i++) {
      nc_term part = e->src[i / e->width][i % e->width];
      if (IS_OP("pack_uint_2x16") || IS_OP("pack_sint_2x16"))
         part = saturate(s, EXTEND(part, 33, IS_OP("pack_sint_2x16")), 16, IS_OP("pack_sint_2x16"));
      result = i ? CONCAT(BITS(part, 0, part_size), result) : BITS(part, 0, part_size);
   }
   return result;
}

static nc_term
conversion(struct nc_encoding *e)
{
   struct nc_solver *s = e->s;
   nc_term a = e->src[0][0];
   const unsigned size = e->bit_size;
   if (nc_starts_with(e->name, "i2i") || nc_starts_with(e->name, "u2u"))
      return EXTEND(a, size, e->name[0] == 'i');
   if (nc_starts_with(e->name, "b2i"))
      return IF(NONZERO(a), BV(1, size), BV(0, size));
   OP("bb", NONZERO(a));

   if (IS_OP("pack_32_to_r11g11b10_v3d"))
      return NULL;
   if (nc_starts_with(e->name, "pack_32_") || nc_starts_with(e->name, "pack_64_") ||
       nc_starts_with(e->name, "pack_uvec") || IS_OP("pack_uint_2x16") || IS_OP("pack_sint_2x16") ||
       IS_OP("pack_double_2x32_dxil") || IS_OP("pack_2x32_to_2x16_v3d"))
      return pack(e);
   if (nc_starts_with(e->name, "unpack_32_") || nc_starts_with(e->name, "unpack_64_") ||
       IS_OP("unpack_double_2x32_dxil")) {
      const char *half = strstr(e->name, "_split_");
      return BITS(a, size * (half ? !strcmp(half, "_split_y") : e->component), size);
   }
   return NULL;
}

/* sdot_4x8_iadd, udot_2x16_uadd_sat and the like. */
static nc_term
dot_product(struct nc_encoding *e)
{
   struct nc_solver *s = e->s;
   const bool a_is_signed = e->name[0] == 's', b_is_signed = nc_starts_with(e->name, "sdot");
   const bool saturates = strstr(e->name, "_sat");
   const unsigned width = strstr(e->name, "4x8") ? 8 : 16, size = saturates ? 35 : 32;
   /* Products of bytes cannot overflow. */
   const unsigned sum_size = width == 8 ? 32 : size;
   nc_term sum = BV(0, sum_size);
   for (unsigned first = 0; first < 32; first += width) {
      nc_term product = MUL(EXTEND(BITS(e->src[0][0], first, width), 32, a_is_signed),
                            EXTEND(BITS(e->src[1][0], first, width), 32, b_is_signed));
      sum = ADD(sum, EXTEND(product, sum_size, a_is_signed));
   }
   if (IS_OP("udot_2x16_uadd_sat"))
      e->outside_domain = BIT_SET(sum, 32);
   sum = ADD(EXTEND(sum, size, a_is_signed), EXTEND(e->src[2][0], size, a_is_signed));
   return saturates ? saturate(s, sum, 32, a_is_signed) : sum;
}

static nc_term
masked_distance(struct nc_solver *s, nc_term reference, nc_term value, nc_term sum)
{
   for (unsigned first = 0; first < 32; first += 8) {
      nc_term x = BITS(reference, first, 8), y = BITS(value, first, 8);
      sum = ADD(sum, ZEXT(IF(IS(x, 0), x, DISTANCE(x, y)), 32));
   }
   return sum;
}

/* Byte `i` of an opcode that works on each, or NULL. */
static nc_term
result_byte(struct nc_encoding *e, unsigned i)
{
   struct nc_solver *s = e->s;
   nc_term a = e->src[0][0], b = e->src[1][0], c = e->src[2][0];
   nc_term x = BITS(a, 8 * i, 8), y = BITS(b, 8 * i, 8);
   OP("usadd_4x8_vc4", saturate(s, wide_sum(s, x, y, false, false), 8, false));
   OP("ussub_4x8_vc4", saturate(s, wide_sum(s, x, y, false, true), 8, false));
   OP("umin_4x8_vc4", UMIN(x, y));
   OP("umax_4x8_vc4", UMAX(x, y));
   OP("umul_unorm_4x8_vc4",
      BITS(Z3_mk_bvudiv(s->z3, wide_product(s, x, y, false), BV(255, 16)), 0, 8));
   OP("pack_4x16_to_4x8_v3d", BITS(i < 2 ? a : b, i % 2 * 16, 8));
   if (IS_OP("prmt_nv")) {
      nc_term byte = BITS(LSHR(CONCAT(c, b), ZEXT(CONCAT(BITS(a, 4 * i, 3), BV(0, 3)), 64)), 0, 8);
      return IF(BIT_SET(a, 4 * i + 3), ASHR(byte, BV(7, 8)), byte);
   }
   if (!IS_OP("byte_perm_amd"))
      return NULL;
   nc_term selector = BITS(c, 8 * i, 8), byte = IF(IS(selector, 12), BV(0, 8), BV(0xff, 8));
   for (unsigned k = 0; k < 12; k++) {
      nc_term picked =
         k < 8 ? BITS(CONCAT(a, b), 8 * k, 8) : SEXT(BITS(CONCAT(a, b), 16 * (k - 8) + 15, 1), 8);
      byte = IF(IS(selector, k), picked, byte);
   }
   return byte;
}

static nc_term
hardware(struct nc_encoding *e)
{
   struct nc_solver *s = e->s;
   nc_term a = e->src[0][0], b = e->src[1][0], c = e->src[2][0], d = e->src[3][0];
   if (strstr(e->name, "dot_4x8_") || strstr(e->name, "dot_2x16_"))
      return dot_product(e);
   OP("msad_4x8", masked_distance(s, a, b, c));
   OP("mqsad_4x8", masked_distance(s, a, BITS(CONCAT(e->src[1][1], b), 8 * e->component, 32),
                                   e->src[2][e->component]));
   OP("alignbyte_amd", BITS(LSHR(CONCAT(a, b), ZEXT(CONCAT(BITS(c, 0, 2), BV(0, 3)), 64)), 0, 32));
   OP("shrm_ir3", BVAND(LSHR(a, COUNT(a, b)), c));
   OP("shlm_ir3", BVAND(SHL(a, COUNT(a, b)), c));
   OP("shrg_ir3", BVOR(LSHR(a, COUNT(a, b)), c));
   OP("shlg_ir3", BVOR(SHL(a, COUNT(a, b)), c));
   OP("andg_ir3", BVOR(BVAND(a, b), c));
   OP("lea_nv", ADD(a, SIZE(a) == 1 ? b : SHL(b, COUNT(a, c))));
   OP("bounds_agx", IF(SLT(c, b), LIKE(a, 0), a));

   /* C leaves a longer shift undefined, and the hardware has none. */
   if (IS_OP("imadshl_agx") || IS_OP("imsubshl_agx")) {
      e->outside_domain = NOT(ULT(d, LIKE(d, SIZE(d))));
      return IS_OP("imadshl_agx") ? ADD(MUL(a, b), SHL(c, d)) : SUB(MUL(a, b), SHL(c, d));
   }
   if (IS_OP("ilea_agx") || IS_OP("ulea_agx")) {
      e->outside_domain = NOT(ULT(c, LIKE(c, 64)));
      return ADD(a, SHL(EXTEND(b, 64, IS_OP("ilea_agx")), ZEXT(c, 64)));
   }
   if (IS_OP("extr_agx")) {
      e->outside_domain = NOT(ULT(d, LIKE(d, 32)));
      nc_term shifted = BITS(LSHR(CONCAT(b, a), ZEXT(BITS(c, 0, 7), 64)), 0, 32);
      return IF(IS(d, 0), shifted, BVAND(shifted, MASK(d)));
   }

   nc_term result = NULL;
   if (IS_OP("interleave") || IS_OP("interleave_agx")) {
      for (unsigned i = 0; i < 32; i++)
         result = i ? CONCAT(BITS(i % 2 ? b : a, i / 2, 1), result) : BITS(a, 0, 1);
   } else if (b && SIZE(a) == 32 && SIZE(b) == 32 && result_byte(e, 0)) {
      for (unsigned i = 0; i < 4; i++)
         result = i ? CONCAT(result_byte(e, i), result) : result_byte(e, 0);
   }
   return result;
}

nc_term
nc_encode_integer(struct nc_encoding *e)
{
   nc_term (*const groups[])(struct nc_encoding *) = {comparison, bitwise, arithmetic, conversion,
                                                      hardware};
   nc_term result = NULL;
   for (unsigned i = 0; i < ARRAY_SIZE(groups) && !result; i++)
      result = groups[i](e);
   return result;
}
