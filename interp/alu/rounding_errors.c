/* SPDX-License-Identifier: MIT */

#include "interp/alu/rounding_errors.h"

/* A number with few digits, which sums and products keep exact in whatever order. */
static bool
is_short(const struct nc_value *value, unsigned bit_size)
{
   return !(value->provenance & NC_INEXACT) &&
          !(value->bits & nc_mask(nc_mantissa_bits(bit_size) / 2 + 1));
}

static bool
computes_exactly(const struct nc_alu *alu, double result, double scale)
{
   bool exact = is_short(&alu->dest[0], alu->bit_size) && fabs(result) * 16 >= scale;
   for (unsigned i = 0; i < alu->num_inputs; i++) {
      const double x = fabs(nc_float_operand(alu, i, 0));
      exact &= is_short(&alu->src[i][0], alu->bit_size) && (x == 0 || x * 1024 >= scale);
   }
   return exact;
}

/* The size of the terms of a sum, or of a sum of products, over all components. */
static double
sum_of_terms(const struct nc_alu *alu)
{
   double sum = 0;
   for (unsigned c = 0; c < alu->src_components[0]; c++) {
      const bool paired = alu->num_inputs > 1 && c < alu->src_components[1];
      sum += fabs(nc_float_operand(alu, 0, c) * (paired ? nc_float_operand(alu, 1, c) : 1));
   }
   return sum;
}

double
nc_error_scale(const struct nc_machine *machine, const struct nc_alu *alu, double result,
               bool exact)
{
   const nir_op_info *info = &nir_op_infos[alu->op];
   const double r = fabs(result);
   if (!nc_is_float_type(info->input_types[0])) {
      const bool rounds = r > ldexp(1, nc_mantissa_bits(alu->bit_size));
      return (info->is_conversion ? rounds && !exact : alu->op != nir_op_unpack_half_2x16) ? r : 0;
   }
   if (info->is_conversion) {
      const bool mode_is_set = nir_get_rounding_mode_from_float_controls(
                                  machine->float_mode, nir_type_float | alu->bit_size) ||
                               (alu->op != nir_op_f2f16 && alu->op != nir_op_f2fmp);
      /* Narrowing and then widening may become one conversion, which keeps the low bits. */
      if (alu->bit_size > alu->src_bit_size[0] && !exact &&
          (alu->src[0][0].provenance & NC_INEXACT))
         return nc_ulp_of(ldexp(r, nc_mantissa_bits(alu->bit_size)), alu->src_bit_size[0]) /
                NC_NOISE_ULPS;
      const bool rounds = result != nc_float_operand(alu, 0, 0);
      return rounds && !(exact && mode_is_set) ? r : 0;
   }

   const double a = fabs(nc_float_operand(alu, 0, 0));
   const double b = alu->num_inputs > 1 && nc_is_float_type(info->input_types[1])
                       ? fabs(nc_float_operand(alu, 1, 0))
                       : 0;
   switch ((unsigned)alu->op) {
   case nir_op_fadd:
   case nir_op_fsub:
      return exact || computes_exactly(alu, result, a + b) || a * b == 0 ? 0 : a + b;
   case nir_op_fmul:
   case nir_op_fmulz:
      return exact || computes_exactly(alu, result, r) ? 0 : r;
   case nir_op_ffma:
   case nir_op_ffmaz: {
      const double scale = a * b + fabs(nc_float_operand(alu, 2, 0));
      return exact || computes_exactly(alu, result, scale) ? 0 : scale;
   }
   case nir_op_flrp:
      return (a + b) * (1 + fabs(nc_float_operand(alu, 2, 0)));
   case nir_op_fmod:
   case nir_op_frem:
      return a + b;
   case nir_op_fsin:
   case nir_op_fcos:
      /* The polynomial that `lower_sincos` asks for is good to about a thousandth. */
      return (machine->program->shader->options->lower_sincos
                 ? ldexp(1, nc_mantissa_bits(alu->bit_size) - 12)
                 : 0) +
             4 + a;
   case nir_op_ffract:
      return !exact && nir_is_rounding_mode_rtz(machine->float_mode, alu->bit_size) &&
                   nc_float_operand(alu, 0, 0) < 0
                ? r
                : 0;
   case nir_op_flog2:
      return MAX2(r, 1);
   case nir_op_fexp2:
      return r * (1 + a);
   case nir_op_fpow:
      return r * (1 + b + fabs(b * log2(a)));
   case nir_op_fneg:
   case nir_op_fabs:
   case nir_op_fsat:
   case nir_op_fsat_signed:
   case nir_op_fclamp_pos:
   case nir_op_fsign:
   case nir_op_fmin:
   case nir_op_fmax:
   case nir_op_ffloor:
   case nir_op_fceil:
   case nir_op_ftrunc:
   case nir_op_fround_even:
   case nir_op_frexp_sig:
   case nir_op_ldexp:
   case nir_op_fcanonicalize:
   case nir_op_slt:
   case nir_op_sge:
   case nir_op_seq:
   case nir_op_sne:
      return 0;
   case nir_op_fquantize2f16:
      return r * 4096;
   default:
      return nir_op_is_selection(alu->op) ? 0
                                          : MAX2(r, info->input_sizes[0] ? sum_of_terms(alu) : 0);
   }
}
