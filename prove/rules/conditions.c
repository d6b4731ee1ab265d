/* SPDX-License-Identifier: MIT */

/* A model may hold for more values than Mesa's function does, and never for fewer. Where versions
 * of Mesa differ, it is the wider one.
 */

#include "prove/rules/conditions.h"

#include "prove/ieee.h"

#define NAMED(text) (!strcmp(name, text))
#define ANY_NEGATIVE (NC_CLASS_NEGATIVE_INF | NC_CLASS_NEGATIVE)
#define PAST_ONE (NC_CLASS_ABOVE_ONE | NC_CLASS_POSITIVE_INF)
#define ANY_POSITIVE (NC_CLASS_BELOW_ONE | NC_CLASS_ONE | PAST_ONE)
#define ANY_INF (NC_CLASS_NEGATIVE_INF | NC_CLASS_POSITIVE_INF)

/* Each is "is_NAME", and "is_a_number_NAME" also excludes NaN. */
static const struct {
   const char *name;
   unsigned excluded;
} classes[] = {
   {"lt_zero", ANY_POSITIVE | NC_CLASS_ZERO},
   {"le_zero", ANY_POSITIVE},
   {"not_positive", ANY_POSITIVE},
   {"gt_zero", ANY_NEGATIVE | NC_CLASS_ZERO},
   {"ge_zero", ANY_NEGATIVE},
   {"not_negative", ANY_NEGATIVE},
   {"ne_zero", NC_CLASS_ZERO},
   {"not_zero", NC_CLASS_ZERO},
   {"zero_to_one", ANY_NEGATIVE | PAST_ONE},
   {"le_pos_one", PAST_ONE},
   {"gt_0_and_lt_1", ANY_NEGATIVE | NC_CLASS_ZERO | NC_CLASS_ONE | PAST_ONE},
   {"ge_pos_one", ANY_NEGATIVE | NC_CLASS_ZERO | NC_CLASS_BELOW_ONE},
   {"a_number", NC_CLASS_NAN},
   {"finite", ANY_INF | NC_CLASS_NAN},
   {"finite_not_zero", ANY_INF | NC_CLASS_NAN | NC_CLASS_ZERO},
   {"integral", NC_CLASS_FRACTION},
};

/* These ask only what else is in the shader. */
static const char *const structural[] = {
   "",
   "cannot_add_output_modifier",
   "has_multiple_uses",
   "is_not_const",
   "is_not_const_and_not_fsign",
   "is_not_const_zero",
   "is_not_fmul",
   "is_not_only_used_by_fadd",
   "is_not_used_by_if",
   "is_only_used_by_iadd",
   "is_only_used_by_iand",
   "is_only_used_by_ior",
   "is_used_by_non_fsat",
   "is_used_by_non_ldc_nv",
   "is_used_once",
   "xz_components_unused",
};

static const struct {
   const char *name;
   enum nc_use use;
} uses[] = {
   {"only_lower_8_bits_used", NC_USE_LOW_8},
   {"only_lower_16_bits_used", NC_USE_LOW_16},
   {"is_only_used_as_float", NC_USE_AS_FLOAT},
   {"is_only_used_as_float_nsz", NC_USE_AS_FLOAT_NSZ},
   {"is_only_used_by_fadd", NC_USE_IN_FADD},
   {"is_only_used_by_if", NC_USE_IN_IF},
   {"is_used_by_if", NC_USE_IN_IF},
};

/* These hold only of constants. */
static const char *const of_constants[] = {
   "is_16_bits",
   "is_2x_16_bits",
   "is_5lsb_not_zero",
   "is_any_comp_nan",
   "is_bitcount2",
   "is_const_bfm",
   "is_const_bitmask",
   "is_first_5_bits_uge_2",
   "is_lower_half_negative_one",
   "is_lower_half_zero",
   "is_nan",
   "is_neg2x_16_bits",
   "is_neg_power_of_two",
   "is_not_uint_max",
   "is_not_uint_zero",
   "is_odd",
   "is_pos_power_of_two",
   "is_ult_0xfffc07fc",
   "is_ult_32",
   "is_upper_half_negative_one",
   "is_upper_half_zero",
};

static bool
is_among(const char *name, const char *const *names, unsigned count)
{
   while (count && !NAMED(names[count - 1]))
      count--;
   return count;
}

enum nc_use
nc_use_of(const struct nc_pattern *root)
{
   for (unsigned i = 0; i < ARRAY_SIZE(uses); i++) {
      if (!strcmp(root->condition, uses[i].name))
         return uses[i].use;
   }
   return NC_USE_ALL;
}

static unsigned
named_classes(const struct nc_pattern *use)
{
   const bool is_number = nc_starts_with(use->condition, "is_a_number_");
   const char *name = use->condition + (is_number ? strlen("is_a_number_")
                                        : nc_starts_with(use->condition, "is_") ? strlen("is_")
                                                                                : 0);
   /* An older Mesa takes the value as what its user takes it as. */
   if (use->bit_size < 16 || (NC_LACKS_FP_CLASSES && use->use != nir_type_float))
      return 0;
   for (unsigned i = 0; i < ARRAY_SIZE(classes); i++) {
      if (NAMED(classes[i].name))
         return classes[i].excluded | (is_number ? NC_CLASS_NAN : 0);
   }
   return 0;
}

unsigned
nc_excluded_classes(const struct nc_pattern *use)
{
   /* Mesa does not look for what the user need not preserve. */
   const unsigned controls = use->parent->fp_math_ctrl & ~nc_unused_float_controls(use->parent->op);
   if (NC_LACKS_FP_CLASSES || use->use != nir_type_float)
      return named_classes(use);
   return named_classes(use) & ~((controls & nir_fp_preserve_inf ? 0 : ANY_INF) |
                                 (controls & nir_fp_preserve_nan ? 0 : NC_CLASS_NAN));
}

unsigned
nc_zero_components(const struct nc_pattern *use)
{
   static const char letters[] = "xyzw";
   const char *letter = *use->condition ? strchr(letters, *use->condition) : NULL;
   return letter && !strcmp(use->condition + 1, "_is_zero") ? BITFIELD_BIT(letter - letters) : 0;
}

static unsigned
required_multiple(const char *name)
{
   const char *prefix = "is_unsigned_multiple_of_";
   return nc_starts_with(name, prefix) ? strtoul(name + strlen(prefix), NULL, 10) : 0;
}

static enum nc_origin
origin_for(const struct nc_pattern *use, bool *is_modelled)
{
   const char *name = use->condition;
   *is_modelled = true;
   if (is_among(name, structural, ARRAY_SIZE(structural)))
      return NC_FROM_ANYWHERE;
   if (NAMED("is_fmul") || NAMED("is_created_as_float") || NAMED("can_add_output_modifier"))
      return NC_FROM_FLOAT_OPCODE;
   if (NAMED("is_undef"))
      return NC_FROM_UNDEF;
   if (named_classes(use) || nc_zero_components(use))
      return NC_LACKS_FP_CLASSES ? NC_FROM_CONSTANT : NC_FROM_ANALYSIS;
   *is_modelled = required_multiple(name) || is_among(name, of_constants, ARRAY_SIZE(of_constants));
   return NC_FROM_CONSTANT;
}

enum nc_origin
nc_origin_of(const struct nc_rule_variable *variable)
{
   enum nc_origin origin = variable->is_constant ? NC_FROM_CONSTANT : NC_FROM_ANYWHERE;
   util_dynarray_foreach(&variable->uses, const struct nc_pattern *, use) {
      bool is_modelled;
      const enum nc_origin needed = origin_for(*use, &is_modelled);
      origin = MAX2(origin, needed);
   }
   return origin;
}

const char *
nc_unmodelled_condition(const struct nc_pattern *pattern)
{
   const char *name = pattern->condition;
   bool is_modelled = is_among(name, structural, ARRAY_SIZE(structural)) || nc_use_of(pattern) ||
                      NAMED("no_signed_wrap") || NAMED("no_unsigned_wrap");
   if (pattern->node->type == NC_RULE_VARIABLE)
      origin_for(pattern, &is_modelled);

   const char *found = is_modelled ? NULL : name;
   for (unsigned i = 0; i < pattern->num_srcs && !found; i++)
      found = nc_unmodelled_condition(pattern->srcs[i]);
   return found;
}

static nc_term
is_in_classes(struct nc_solver *s, nc_term a, unsigned mask)
{
   nc_term finite = nc_fp_is_finite(s, a), zero = FP(a, 0), one = FP(a, 1);
   const nc_term tests[] = {
      AND(nc_fp_is_inf(s, a), NEGATIVE(a)),
      AND(finite, nc_fp_less(s, a, zero)),
      nc_fp_is_zero(s, a),
      AND(nc_fp_less(s, zero, a), nc_fp_less(s, a, one)),
      EQ(a, one),
      AND(finite, nc_fp_less(s, one, a)),
      AND(nc_fp_is_inf(s, a), NOT(NEGATIVE(a))),
      nc_fp_is_nan(s, a),
      NOT(EQ(a, nc_fp_round(s, a, nir_rounding_mode_rtz))),
   };
   nc_term any = s->no;
   u_foreach_bit(i, mask)
      any = OR(any, tests[i]);
   return any;
}

static nc_term
without_lowest_bit(struct nc_solver *s, nc_term a)
{
   return BVAND(a, SUB(a, LIKE(a, 1)));
}

static nc_term
is_power_of_two(struct nc_solver *s, nc_term a)
{
   return AND(NONZERO(a), IS(without_lowest_bit(s, a), 0));
}

static nc_term
is_low_mask(struct nc_solver *s, nc_term a)
{
   return IS(BVAND(a, ADD(a, LIKE(a, 1))), 0);
}

static nc_term
fits_16_bits(struct nc_solver *s, nc_term a, int scale)
{
   nc_term fits = s->no;
   for (unsigned is_signed = 0; is_signed < 2; is_signed++) {
      nc_term scaled = MUL(nc_term_resize(s, a, 64, is_signed), BV(scale, 64));
      fits = OR(fits, AND(SLT(BV(-0x8001, 64), scaled), SLT(scaled, BV(0x10000, 64))));
   }
   return fits;
}

static nc_term
integer_condition(struct nc_solver *s, const struct nc_pattern *use, nc_term a)
{
   const char *name = use->condition;
   const unsigned half = SIZE(a) / 2, multiple = required_multiple(name);
   nc_term wide = ZEXT(a, 64);
#define HOLDS(text, condition)                                                                     \
   if (NAMED(text))                                                                                \
   return condition

   HOLDS("is_pos_power_of_two",
         AND(is_power_of_two(s, a), use->use == nir_type_int ? NOT(NEGATIVE(a)) : s->yes));
   HOLDS("is_neg_power_of_two", AND(is_power_of_two(s, NEG(a)), NOT(NEGATIVE(NEG(a)))));
   HOLDS("is_bitcount2", is_power_of_two(s, without_lowest_bit(s, a)));
   HOLDS("is_odd", BIT_SET(a, 0));
   HOLDS("is_ult_32", ULT(wide, BV(32, 64)));
   HOLDS("is_ult_0xfffc07fc", ULT(wide, BV(0xfffc07fc, 64)));
   HOLDS("is_first_5_bits_uge_2", NONZERO(BITS(wide, 1, 4)));
   HOLDS("is_5lsb_not_zero", NONZERO(BITS(wide, 0, 5)));
   HOLDS("is_16_bits", fits_16_bits(s, a, 1));
   HOLDS("is_2x_16_bits", fits_16_bits(s, a, 2));
   HOLDS("is_neg2x_16_bits", fits_16_bits(s, a, -2));
   HOLDS("is_upper_half_zero", half ? IS(BITS(a, half, half), 0) : s->yes);
   HOLDS("is_lower_half_zero", half ? IS(BITS(a, 0, half), 0) : s->yes);
   HOLDS("is_upper_half_negative_one", half ? IS(BITS(a, half, half), UINT64_MAX) : s->yes);
   HOLDS("is_lower_half_negative_one", half ? IS(BITS(a, 0, half), UINT64_MAX) : s->yes);
   HOLDS("is_const_bitmask", AND(is_low_mask(s, a), NOT(NEGATIVE(a))));
   HOLDS("is_const_bfm",
         AND(AND(NONZERO(a), NONZERO(BVNOT(a))), is_low_mask(s, BVOR(a, SUB(a, LIKE(a, 1))))));
   HOLDS("is_not_uint_max", NONZERO(BVNOT(a)));
   HOLDS("is_not_uint_zero", NONZERO(a));
#undef HOLDS
   if (multiple > 1 && util_logbase2(multiple) > SIZE(a))
      return s->no;
   return multiple ? IS(BVAND(wide, BV(multiple - 1, 64)), 0) : s->yes;
}

static nc_term
use_condition(struct nc_solver *s, const struct nc_pattern *use, const nc_term *components,
              unsigned float_mode)
{
   const char *name = use->condition;
   const unsigned excluded = nc_excluded_classes(use);
   nc_term all = s->yes, any_nan = s->no;
   for (unsigned c = 0; c < use->components && *name; c++) {
      nc_term a = components[c];
      all = AND(all, integer_condition(s, use, a));
      if (use->bit_size < 16)
         continue;

      /* The analysis knows that a denormal may be flushed, as it is by the opcode that made it. */
      nc_term flushed =
         nir_is_denorm_flush_to_zero(float_mode, use->bit_size) ? nc_fp_flush(s, a) : a;
      if (excluded)
         all =
            AND(all, NOT(OR(is_in_classes(s, a, excluded), is_in_classes(s, flushed, excluded))));
      if (NAMED("is_fmul") || NAMED("is_created_as_float") || NAMED("can_add_output_modifier"))
         all = AND(all, EQ(a, flushed));
      if (NAMED("is_nan"))
         all = AND(all, nc_fp_is_nan(s, a));
      if (nc_zero_components(use) & BITFIELD_BIT(c))
         all = AND(all, nc_fp_is_zero(s, a));
      any_nan = OR(any_nan, nc_fp_is_nan(s, a));
   }
   return NAMED("is_any_comp_nan") ? any_nan : all;
}

nc_term
nc_variable_condition(struct nc_solver *s, const struct nc_rule_variable *variable,
                      const nc_term *components, unsigned float_mode)
{
   nc_term all = s->yes;
   util_dynarray_foreach(&variable->uses, const struct nc_pattern *, use) {
      all = AND(all, use_condition(s, *use, components, float_mode));
      if (variable->is_constant && !strcmp((*use)->condition, "is_not_const_zero"))
         all = AND(
            all, NONZERO((*use)->use == nir_type_float ? MAGNITUDE(components[0]) : components[0]));
   }
   return all;
}
