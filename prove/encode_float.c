/* SPDX-License-Identifier: MIT */

/* The opcodes that take or give floats, as nir_opcodes.py defines them. encode.c has flushed the
 * operands, and flushes the result.
 */

#include "prove/ieee.h"
#include "prove/opcodes.h"

#include <math.h>

#define NEAREST nir_rounding_mode_rtne
#define FADD(a, b) nc_fp_add(s, a, b, NEAREST)
#define FSUB(a, b) FADD(a, nc_fp_negate(s, b))
#define FMUL(a, b) nc_fp_multiply(s, a, b, NEAREST)
#define FLT(a, b) nc_fp_less(s, a, b)
#define FLE(a, b) nc_fp_less_or_equal(s, a, b)
#define FEQ(a, b) nc_fp_equal(s, a, b)
#define CLAMP_FLOAT(a, least, most) nc_fp_min(s, nc_fp_max(s, a, FP(a, least)), FP(a, most))
#define ONE_IF(condition) IF(condition, nc_fp_constant(s, 1, e->bit_size), BV(0, e->bit_size))

static nir_rounding_mode
rounding_of(const struct nc_encoding *e, unsigned bit_size)
{
   return nir_is_rounding_mode_rtz(e->operation->float_mode, bit_size) ? nir_rounding_mode_rtz
                                                                       : NEAREST;
}

static nc_term
comparison(struct nc_encoding *e)
{
   struct nc_solver *s = e->s;
   nc_term a = e->src[0][0], b = e->src[1][0];
   OP("flt", FLT(a, b));
   OP("fge", FLE(b, a));
   OP("feq", FEQ(a, b));
   OP("fneu", NOT(FEQ(a, b)));
   OP("fltu", NOT(FLE(b, a)));
   OP("fgeu", NOT(FLT(a, b)));
   OP("fneo", OR(FLT(a, b), FLT(b, a)));
   OP("fequ", NOT(OR(FLT(a, b), FLT(b, a))));
   OP("funord", OR(nc_fp_is_nan(s, a), nc_fp_is_nan(s, b)));
   OP("ford", NOT(OR(nc_fp_is_nan(s, a), nc_fp_is_nan(s, b))));
   OP("slt", ONE_IF(FLT(a, b)));
   OP("sge", ONE_IF(FLE(b, a)));
   OP("seq", ONE_IF(FEQ(a, b)));
   OP("sne", ONE_IF(NOT(FEQ(a, b))));
   OP("fisfinite", nc_fp_is_finite(s, a));
   OP("fisnormal", AND(nc_fp_is_finite(s, a), NOT(nc_fp_is_below_normal(s, a))));

   const bool wants_all = IS_OP("ball_fequal") || IS_OP("fall_equal");
   if (!wants_all && !IS_OP("bany_fnequal") && !IS_OP("fany_nequal"))
      return NULL;
   nc_term all = s->yes;
   for (unsigned c = 0; c < e->width; c++)
      all = AND(all, FEQ(e->src[0][c], e->src[1][c]));
   nc_term result = wants_all ? all : NOT(all);
   return e->name[0] == 'f' ? ONE_IF(result) : result;
}

/* The opcodes that round once, or not at all. */
static nc_term
arithmetic(struct nc_encoding *e)
{
   struct nc_solver *s = e->s;
   nc_term a = e->src[0][0], b = e->src[1][0], c = e->src[2][0], exponent;
   const nir_rounding_mode rounding = rounding_of(e, e->bit_size);
   OP("fcanonicalize", a);
   OP("fneg", nc_fp_negate(s, a));
   OP("fabs", nc_fp_with_sign(s, a, s->no));
   OP("fcopysign_pco", nc_fp_with_sign(s, a, NEGATIVE(b)));
   OP("fsign", IF(nc_fp_is_nan(s, a), FP(a, 0),
                  IF(nc_fp_is_zero(s, a), a, nc_fp_with_sign(s, FP(a, 1), NEGATIVE(a)))));
   OP("fmin", nc_fp_min(s, a, b));
   OP("fmax", nc_fp_max(s, a, b));
   OP("fsat", CLAMP_FLOAT(a, 0, 1));
   OP("fsat_signed", CLAMP_FLOAT(a, -1, 1));
   OP("fclamp_pos", nc_fp_max(s, a, FP(a, 0)));
   OP("ftrunc", nc_fp_round(s, a, nir_rounding_mode_rtz));
   OP("ffloor", nc_fp_round(s, a, nir_rounding_mode_rd));
   OP("fceil", nc_fp_round(s, a, nir_rounding_mode_ru));
   OP("fround_even", nc_fp_round(s, a, NEAREST));
   OP("frexp_sig", nc_fp_frexp(s, a, &exponent));
   OP("frexp_exp", (nc_fp_frexp(s, a, &exponent), exponent));

   OP("fadd", nc_fp_add(s, a, b, rounding));
   OP("fsub", nc_fp_add(s, a, nc_fp_negate(s, b), rounding));
   OP("ffract",
      nc_fp_add(s, a, nc_fp_negate(s, nc_fp_round(s, a, nir_rounding_mode_rd)), rounding));
   OP("fmul", nc_fp_multiply(s, a, b, rounding));
   OP("fmul_rtz", nc_fp_multiply(s, a, b, nir_rounding_mode_rtz));
   if (nc_starts_with(e->name, "ffma") && e->operation->unfused) {
      nc_term product = nc_fp_multiply(s, a, b, rounding);
      if (IS_OP("ffmaz"))
         product = IF(OR(nc_fp_is_zero(s, a), nc_fp_is_zero(s, b)), FP(a, 0), product);
      const bool flushes = nir_is_denorm_flush_to_zero(e->operation->float_mode, e->bit_size);
      return nc_fp_add(s, flushes ? nc_fp_flush(s, product) : product, c, rounding);
   }
   OP("ffma", nc_fp_fma(s, a, b, c, rounding));
   if (IS_OP("fmulz") || IS_OP("ffmaz")) {
      nc_term has_zero = OR(nc_fp_is_zero(s, a), nc_fp_is_zero(s, b));
      return IS_OP("fmulz") ? IF(has_zero, FP(a, 0), nc_fp_multiply(s, a, b, rounding))
                            : IF(has_zero, FADD(FP(a, 0), c), nc_fp_fma(s, a, b, c, rounding));
   }
   return NULL;
}

static nc_term
sum_of(struct nc_solver *s, const nc_term *terms, unsigned count, bool from_last)
{
   nc_term sum = terms[from_last ? count - 1 : 0];
   for (unsigned i = 1; i < count; i++)
      sum = FADD(sum, terms[from_last ? count - 1 - i : i]);
   return sum;
}

static nc_term
formula(struct nc_encoding *e)
{
   struct nc_solver *s = e->s;
   nc_term a = e->src[0][0], b = e->src[1][0], c = e->src[2][0];
   OP("fdiv", nc_fp_divide(s, a, b));
   OP("frcp", nc_fp_divide(s, FP(a, 1), a));
   OP("fsqrt", nc_fp_sqrt(s, a));
   OP("fmod", FSUB(a, FMUL(b, nc_fp_round(s, nc_fp_divide(s, a, b), nir_rounding_mode_rd))));
   OP("frem", FSUB(a, FMUL(b, nc_fp_round(s, nc_fp_divide(s, a, b), nir_rounding_mode_rtz))));
   OP("flrp", FADD(FMUL(a, FSUB(FP(a, 1), c)), FMUL(b, c)));
   if (IS_OP("ldexp") || IS_OP("ldexp16_pan"))
      return nc_fp_flush(s, nc_fp_ldexp(s, a, b));
   OP("fsum", sum_of(s, e->src[0], e->width, false));

   const bool is_homogeneous = IS_OP("fdph") || IS_OP("fdph_replicated");
   if (!is_homogeneous && !IS_OP("fdot") && !IS_OP("fdot_replicated"))
      return NULL;
   nc_term products[NIR_MAX_VEC_COMPONENTS] = {0};
   for (unsigned i = 0; i < e->width; i++)
      products[i] = FMUL(e->src[0][i], e->src[1][i]);
   nc_term sum = sum_of(s, products, e->width, !is_homogeneous);
   return is_homogeneous ? FADD(sum, e->src[1][3]) : sum;
}

/* Mesa's evaluator works these out to nearest even, and those of halves as floats. */
static nc_term
rounded_formula(struct nc_encoding *e)
{
   const nir_op_info *info = &nir_op_infos[e->operation->op];
   const bool rounds_once = IS_OP("fdiv") || IS_OP("frcp") || IS_OP("fsqrt");
   if (e->bit_size != 16 || (rounds_once && rounding_of(e, 16) == NEAREST))
      return formula(e);

   struct nc_encoding wide = *e;
   for (unsigned i = 0; i < info->num_inputs; i++) {
      const bool is_float = nir_alu_type_get_base_type(info->input_types[i]) == nir_type_float;
      for (unsigned c = 0; is_float && c < MAX2(info->input_sizes[i], 1u); c++)
         wide.src[i][c] = nc_fp_convert(e->s, e->src[i][c], 32, NEAREST);
   }
   nc_term result = formula(&wide);
   return result ? nc_fp_convert(e->s, result, 16, rounding_of(e, 16)) : NULL;
}

static nc_term
to_integer(struct nc_encoding *e)
{
   struct nc_solver *s = e->s;
   const bool is_signed = e->name[2] == 'i';
   const unsigned size = e->bit_size;
   nc_term a = IS_OP("f2i32_rtne") ? nc_fp_round(s, e->src[0][0], NEAREST) : e->src[0][0];
   nc_term value = nc_fp_to_integer(s, a, size);
   const double end = ldexp(1, (int)size - is_signed);
   nc_term is_below = OR(FLT(a, FP(a, is_signed ? -end : 0)), EQ(a, FP(a, -INFINITY)));
   nc_term is_above = FLE(FP(a, end), a);
   if (!strstr(e->name, "_sat")) {
      e->outside_domain = OR(nc_fp_is_nan(s, a), OR(is_below, is_above));
      return value;
   }
   nc_term least = BV(is_signed ? u_intN_min(size) : 0, size);
   return IF(nc_fp_is_nan(s, a), BV(0, size),
             IF(is_below, least, IF(is_above, BVNOT(least), value)));
}

static nc_term
conversion(struct nc_encoding *e)
{
   struct nc_solver *s = e->s;
   nc_term a = e->src[0][0];
   const unsigned size = e->bit_size;
   if (nc_starts_with(e->name, "b2f"))
      return ONE_IF(NONZERO(a));
   if (nc_starts_with(e->name, "f2i") || nc_starts_with(e->name, "f2u"))
      return to_integer(e);
   if (nc_starts_with(e->name, "i2f") || nc_starts_with(e->name, "u2f"))
      return nc_fp_from_integer(s, a, e->name[0] == 'i', size, rounding_of(e, size));
   OP("f2f16_rtne", nc_fp_convert(s, a, 16, NEAREST));
   OP("f2f16_rtz", nc_fp_convert(s, a, 16, nir_rounding_mode_rtz));
   OP("f2f16_ru", nc_fp_convert(s, a, 16, nir_rounding_mode_ru));
   OP("f2f16_rd", nc_fp_convert(s, a, 16, nir_rounding_mode_rd));
   if (nc_starts_with(e->name, "f2f"))
      return nc_fp_convert(s, a, size, rounding_of(e, size));
   OP("fquantize2f16", IF(FLT(nc_fp_with_sign(s, a, s->no), FP(a, 0x1p-14)),
                          nc_fp_with_sign(s, FP(a, 0), NEGATIVE(a)),
                          nc_fp_convert(s, nc_fp_convert(s, a, 16, NEAREST), size, NEAREST)));
   OP("bf2f", CONCAT(a, BV(0, 16)));
   return NULL;
}

static nc_term
pack(struct nc_encoding *e)
{
   struct nc_solver *s = e->s;
   const bool is_signed = strstr(e->name, "snorm");
   const unsigned count = e->width * nir_op_infos[e->operation->op].num_inputs, size = 32 / count;
   nc_term result = NULL;
   for (unsigned i = 0; i < count; i++) {
      nc_term part = e->src[i / e->width][i % e->width];
      part = nc_fp_convert(s, part, MAX2(SIZE(part), 32u), NEAREST);
      if (strstr(e->name, "half")) {
         part =
            nc_fp_convert(s, part, 16, strstr(e->name, "_rtz") ? nir_rounding_mode_rtz : NEAREST);
         if (nir_is_denorm_flush_to_zero(e->operation->float_mode, 16))
            part = nc_fp_flush(s, part);
      } else {
         part = FMUL(CLAMP_FLOAT(part, -is_signed, 1), FP(part, BITFIELD_MASK(size - is_signed)));
         part = nc_fp_to_integer(s, nc_fp_round(s, part, NEAREST), size);
      }
      result = i ? CONCAT(part, result) : part;
   }
   return result;
}

static nc_term
unpack(struct nc_encoding *e)
{
   struct nc_solver *s = e->s;
   const bool is_signed = strstr(e->name, "snorm");
   const unsigned size = strstr(e->name, "4x8") ? 8 : 16;
   const unsigned index =
      nir_op_infos[e->operation->op].output_size ? e->component : strstr(e->name, "_y") != NULL;
   nc_term part = BITS(e->src[0][0], size * index, size);
   if (strstr(e->name, "half")) {
      const bool flushes =
         nir_is_denorm_flush_to_zero(e->operation->float_mode, 16) || strstr(e->name, "flush");
      return nc_fp_convert(s, flushes ? nc_fp_flush(s, part) : part, 32, NEAREST);
   }
   part = nc_fp_from_integer(s, part, is_signed, 32, NEAREST);
   part = nc_fp_divide(s, part, FP(part, BITFIELD_MASK(size - is_signed)));
   return is_signed ? CLAMP_FLOAT(part, -1, 1) : part;
}

nc_term
nc_encode_float(struct nc_encoding *e)
{
   const bool has_format = strstr(e->name, "_half_") || strstr(e->name, "norm_");
   if (has_format && nc_starts_with(e->name, "pack_"))
      return pack(e);
   if (has_format && nc_starts_with(e->name, "unpack_"))
      return unpack(e);

   nc_term (*const groups[])(struct nc_encoding *) = {comparison, arithmetic, conversion,
                                                      rounded_formula};
   nc_term result = NULL;
   for (unsigned i = 0; i < ARRAY_SIZE(groups) && !result; i++)
      result = groups[i](e);
   return result;
}
