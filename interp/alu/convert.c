/* SPDX-License-Identifier: MIT */

/* convert_alu_types: conversions with a rounding mode and saturation, as OpenCL defines them. They
 * are worked out in long double, which holds every 64-bit integer, and owe nothing to the code that
 * lowers them.
 */

#include "interp/alu/convert.h"

#include "interp/alu/alu.h"
#include "interp/intrinsics/intrinsics.h"

#include <float.h>
#include <math.h>

static long double
round_to_integer(long double x, nir_rounding_mode mode)
{
   switch (mode) {
   case nir_rounding_mode_rtne:
      return nearbyintl(x);
   case nir_rounding_mode_ru:
      return ceill(x);
   case nir_rounding_mode_rd:
      return floorl(x);
   default:
      return truncl(x);
   }
}

uint64_t
nc_round_to_float(long double x, unsigned size, nir_rounding_mode mode, bool saturate)
{
   const long double largest = size == 16 ? 65504 : size == 32 ? FLT_MAX : DBL_MAX;
   if (saturate && !isnan(x))
      x = CLAMP(x, -largest, largest);
   if (x == 0 || !isfinite(x))
      return nc_float_bits(x, size);

   const int exponent = MAX2(ilogbl(x), 1 - ilogbl(largest)) - (int)nc_mantissa_bits(size);
   long double rounded = ldexpl(round_to_integer(ldexpl(x, -exponent), mode), exponent);
   if (fabsl(rounded) > largest) {
      const bool outward = mode == nir_rounding_mode_rtne ||
                           mode == (x > 0 ? nir_rounding_mode_ru : nir_rounding_mode_rd);
      rounded = copysignl(outward ? INFINITY : largest, x);
   }
   return nc_float_bits(rounded, size);
}

/* Returns false if the number is out of range. */
static bool
to_integer(long double x, nir_alu_type type, unsigned size, bool saturate, uint64_t *bits)
{
   const bool is_signed = type == nir_type_int;
   const long double low = is_signed ? (long double)u_intN_min(size) : 0;
   const long double high = is_signed ? (long double)u_intN_max(size) : (long double)nc_mask(size);
   const long double clamped = isnan(x) ? 0 : CLAMP(x, low, high);
   *bits = (is_signed ? (uint64_t)(int64_t)clamped : (uint64_t)clamped) & nc_mask(size);
   return saturate || clamped == x;
}

static struct nc_value
convert(struct nc_machine *machine, const struct nc_decoded_instr *decoded,
        const struct nc_value *src)
{
   const nir_intrinsic_instr *intr = decoded->intr;
   const nir_alu_type from = nir_alu_type_get_base_type(nir_intrinsic_src_type(intr));
   const nir_alu_type to = nir_alu_type_get_base_type(nir_intrinsic_dest_type(intr));
   const unsigned src_size = intr->src[0].ssa->bit_size, size = decoded->bit_size;
   const unsigned controls = nir_intrinsic_fp_math_ctrl(intr);
   const bool saturate = nir_intrinsic_saturate(intr), perturbed = machine->options.perturbation;
   nir_rounding_mode mode = nir_intrinsic_rounding_mode(intr);

   /* A Boolean of any size converts as b2i, b2f and b2b do. */
   struct nc_value truth = *src;
   if (from == nir_type_bool) {
      const uint64_t yes = to == nir_type_bool ? nc_mask(size) : 1;
      truth.bits = src->bits ? yes : 0;
      truth.undefined = src->undefined ? yes : 0;
      src = &truth;
   }

   const uint64_t extended =
      from == nir_type_int ? (uint64_t)nc_signed(src->bits, src_size) : src->bits;
   const long double x = from == nir_type_float ? (long double)nc_float(src->bits, src_size)
                         : from == nir_type_int ? (long double)(int64_t)extended
                                                : (long double)extended;
   enum nc_cause cause = NC_DEFINED;
   struct nc_value result = {0};

   if (to == nir_type_float) {
      const bool any_rounding = mode == nir_rounding_mode_undef;
      if (any_rounding)
         mode = nir_is_rounding_mode_rtz(machine->float_mode, size) ? nir_rounding_mode_rtz
                                                                    : nir_rounding_mode_rtne;
      result.bits = nc_round_to_float(x, size, mode, saturate);
      result.provenance = src->provenance & NC_INEXACT;

      const double rounded = nc_float(result.bits, size);
      if (any_rounding && rounded != x)
         nc_add_noise(machine, &result, size, fabs(rounded));
      if (perturbed) {
         const bool exact = !any_rounding || (controls & nir_fp_exact) == nir_fp_exact;
         const enum nc_cause of_range = nc_perturb_conversion(
            machine, (double)x, from == nir_type_float ? src_size : 0, &result, size, exact);
         cause = MAX2(of_range, nc_fp_nondeterminism(machine, rounded, size, controls));
      }
      /* Any NaN will do. */
      if (perturbed && isnan(rounded))
         result.provenance |= NC_INEXACT;
   } else if (from != nir_type_float && !saturate) {
      /* Each bit stays as defined as it was. */
      const uint64_t undefined =
         from == nir_type_int ? (uint64_t)nc_signed(src->undefined, src_size) : src->undefined;
      result = (struct nc_value){.bits = extended & nc_mask(size),
                                 .undefined = undefined & nc_mask(size)};
      result.provenance = src->provenance & (result.undefined ? UINT32_MAX : NC_INEXACT);
      return result;
   } else {
      /* Truncating is left to f2u and f2i, which take nothing below their range, however near. */
      const bool truncates = mode == nir_rounding_mode_undef || mode == nir_rounding_mode_rtz;
      if (!to_integer(round_to_integer(x, mode), to, size, saturate, &result.bits) ||
          (!saturate && truncates && x < (to == nir_type_uint ? 0 : u_intN_min(size))))
         cause = NC_CAUSE_POISON;
   }

   machine->run->made_poison |= cause == NC_CAUSE_POISON;
   if (perturbed && from == nir_type_float)
      cause =
         MAX2(cause, nc_fp_nondeterminism(machine, x, src_size, saturate ? UINT_MAX : controls));
   if (cause) {
      result.undefined = nc_mask(size);
      result.provenance |= nc_provenance(cause, decoded->op);
   }
   nc_taint(&result, size, src);
   return result;
}

static void
convert_alu_types(struct nc_invocation *inv)
{
   for (unsigned c = 0; c < inv->current->components; c++)
      nc_dest(inv)[c] = convert(inv->machine, inv->current, &nc_src(inv, 0)[c]);
}

const struct nc_intrinsic nc_conversion_intrinsics[] = {
   {nir_intrinsic_convert_alu_types, .run = convert_alu_types},
   {0},
};
