/* SPDX-License-Identifier: MIT */

/* What NIR leaves unspecified about floats, as a perturbed run varies it.
 *
 * NIR bounds no single instruction: one that is not exact may be rewritten in any way that holds
 * for real numbers. So when two runs differ, the earlier shader is run again several times with a
 * little noise on each such result, and with the signs of zeros and the bits of NaNs changed where
 * nothing preserves them. That carries through branches, conversions and bit tricks by itself, and
 * costs nothing while the runs agree. tolerance.c bounds each result by how it moved.
 */

#include "interp/alu/alu.h"

#include "interp/random.h"

#include <math.h>

#define NOISE_ULPS 4
/* Inexact operands this near each other may compare either way. */
#define TIE_ULPS 16

#define FLUSH_MODES                                                                                \
   (FLOAT_CONTROLS_DENORM_FLUSH_TO_ZERO_FP16 | FLOAT_CONTROLS_DENORM_FLUSH_TO_ZERO_FP32 |          \
    FLOAT_CONTROLS_DENORM_FLUSH_TO_ZERO_FP64)

static bool
is_float(nir_alu_type type)
{
   return nir_alu_type_get_base_type(type) == nir_type_float;
}

bool
nc_is_float_op(nir_op op)
{
   return is_float(nir_op_infos[op].output_type) || is_float(nir_op_infos[op].input_types[0]);
}

unsigned
nc_mantissa_bits(unsigned bit_size)
{
   return bit_size == 16 ? 10 : bit_size == 32 ? 23 : 52;
}

static int
max_exponent(unsigned bit_size)
{
   return bit_size == 16 ? 15 : bit_size == 32 ? 127 : 1023;
}

static double
ulp_of(double scale, unsigned bit_size)
{
   return ldexp(scale, -(int)nc_mantissa_bits(bit_size));
}

static bool
is_denormal(double value, unsigned bit_size)
{
   return value != 0 && isfinite(value) && ilogb(value) < 1 - max_exponent(bit_size);
}

/* nir.h, nir_fp_math_control: without its flag, "the output value is undefined if it or any input
 * is" a NaN, or an infinity. A denormal may be flushed at any point of a lowering, which can then
 * give more than the two results that we try.
 */
enum nc_cause
nc_fp_nondeterminism(const struct nc_machine *machine, double value, unsigned bit_size,
                     unsigned controls)
{
   if (!isfinite(value)) {
      const unsigned flag = isnan(value) ? nir_fp_preserve_nan : nir_fp_preserve_inf;
      return controls & flag ? NC_DEFINED : NC_CAUSE_FLOAT;
   }
   return is_denormal(value, bit_size) && !nir_is_denorm_preserve(machine->float_mode, bit_size)
             ? NC_CAUSE_UNBOUNDED
             : NC_DEFINED;
}

static void
maybe_flush(struct nc_machine *machine, struct nc_value *value, unsigned bit_size)
{
   if (machine->options.perturbation % 2 &&
       nc_fp_nondeterminism(machine, nc_float(value->bits, bit_size), bit_size, UINT_MAX))
      value->bits &= BITFIELD64_BIT(bit_size - 1);
}

static void
add_cause(enum nc_cause *cause, enum nc_cause other)
{
   *cause = MAX2(*cause, other);
}

/* So large or small that a rewritten expression may overflow or underflow on the way. */
static bool
is_extreme(double value, unsigned bit_size)
{
   const int limit = bit_size == 16 ? 13 : max_exponent(bit_size) / 2;
   return value != 0 && isfinite(value) && abs(ilogb(value)) > limit;
}

void
nc_add_noise(struct nc_machine *machine, struct nc_value *value, unsigned bit_size, double scale)
{
   const double old = nc_float(value->bits, bit_size);
   if (!machine->options.perturbation || !isfinite(old) || !isfinite(scale) || scale == 0)
      return;

   const unsigned ulps = NOISE_ULPS * (machine->options.amplified ? NC_TOLERANCE_MARGIN : 1);
   const double reach = ulps * ulp_of(scale, bit_size);
   const double fraction = nc_random_below(&machine->random, 2049) / 1024.0 - 1;
   /* What is left of a cancellation may also vanish altogether. */
   const bool vanishes = fabs(old) < reach && nc_random_below(&machine->random, 3) == 0;
   value->bits = nc_float_bits(vanishes ? 0 : old + fraction * reach, bit_size);
   value->provenance |= NC_INEXACT;
}

/* nir.h lets an operation that is not exact be rewritten in any way "that would be valid for real
 * numbers", and for those a conversion changes nothing. So nir_opt_algebraic drops a narrowing that
 * another conversion follows, also where it would have given zero or infinity. The two may be far
 * apart by then, so the run only remembers that there was such a narrowing.
 */
enum nc_cause
nc_perturb_conversion(struct nc_machine *machine, double x, unsigned src_size,
                      struct nc_value *dest, unsigned dest_size, bool exact)
{
   const double result = nc_float(dest->bits, dest_size);
   if (exact)
      return NC_DEFINED;

   if (!src_size || dest_size < src_size) {
      machine->narrowed_out_of_range |=
         result != x && isfinite(x) &&
         (isinf(result) || result == 0 || is_denormal(result, dest_size));
      return NC_DEFINED;
   }
   if (!machine->narrowed_out_of_range || !(isinf(x) || x == 0 || is_denormal(x, src_size)))
      return NC_DEFINED;

   const double least = ulp_of(ldexp(1, 1 - max_exponent(src_size)), src_size);
   nc_add_noise(machine, dest, dest_size, least / ulp_of(NOISE_ULPS, dest_size));
   return NC_CAUSE_UNBOUNDED;
}

static double
operand(const struct nc_alu *alu, unsigned src, unsigned component)
{
   return nc_float(alu->src[src][component].bits, alu->src_bit_size[src]);
}

/* A flag that the opcode cannot carry leaves nothing unspecified. */
static unsigned
controls_of(const struct nc_alu *alu)
{
   return (alu->instr ? nc_float_controls(alu->instr) : 0) | nc_unused_float_controls(alu->op);
}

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
      const double x = fabs(operand(alu, i, 0));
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
      sum += fabs(operand(alu, 0, c) * (paired ? operand(alu, 1, c) : 1));
   }
   return sum;
}

/* The size of number whose rounding errors a result may have, or 0 if it has none. */
static double
error_scale(const struct nc_machine *machine, const struct nc_alu *alu, double result, bool exact)
{
   const nir_op_info *info = &nir_op_infos[alu->op];
   const double r = fabs(result);
   if (!is_float(info->input_types[0])) {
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
         return ulp_of(ldexp(r, nc_mantissa_bits(alu->bit_size)), alu->src_bit_size[0]) /
                NOISE_ULPS;
      const bool rounds = result != operand(alu, 0, 0);
      return rounds && !(exact && mode_is_set) ? r : 0;
   }

   const double a = fabs(operand(alu, 0, 0));
   const double b =
      alu->num_inputs > 1 && is_float(info->input_types[1]) ? fabs(operand(alu, 1, 0)) : 0;
   switch ((unsigned)alu->op) {
   case nir_op_fadd:
   case nir_op_fsub:
      return exact || computes_exactly(alu, result, a + b) || a * b == 0 ? 0 : a + b;
   case nir_op_fmul:
   case nir_op_fmulz:
      return exact || computes_exactly(alu, result, r) ? 0 : r;
   case nir_op_ffma:
   case nir_op_ffmaz: {
      const double scale = a * b + fabs(operand(alu, 2, 0));
      return exact || computes_exactly(alu, result, scale) ? 0 : scale;
   }
   case nir_op_flrp:
      return (a + b) * (1 + fabs(operand(alu, 2, 0)));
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
   case nir_op_ffract:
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

/* Operands for which the usual lowerings of an opcode do not agree with its definition. */
static bool
is_outside_domain(const struct nc_alu *alu)
{
   switch (alu->op) {
   case nir_op_fpow:
      return operand(alu, 0, 0) < 0 || (operand(alu, 0, 0) == 0 && operand(alu, 1, 0) <= 0);
   case nir_op_flrp:
      return !isfinite(operand(alu, 0, 0) + operand(alu, 1, 0) + operand(alu, 2, 0));
   case nir_op_flog2:
   case nir_op_fsqrt:
   case nir_op_frsq:
      return operand(alu, 0, 0) < 0 && !(controls_of(alu) & nir_fp_exact);
   case nir_op_fmod:
   case nir_op_frem: {
      const double quotient = operand(alu, 0, 0) / operand(alu, 1, 0);
      return !(fabs(quotient - round(quotient)) > TIE_ULPS * ulp_of(fabs(quotient), alu->bit_size));
   }
   case nir_op_frexp_exp:
   case nir_op_frexp_sig:
      return !isfinite(operand(alu, 0, 0));
   case nir_op_ldexp:
      return llabs(nc_signed(alu->src[1][0].bits, 32)) > max_exponent(alu->bit_size);
   default:
      return false;
   }
}

/* Changes the operands as far as NIR allows. Returns why they leave the result unspecified. */
static enum nc_cause
perturb_operands(struct nc_machine *machine, struct nc_alu *alu, unsigned controls, bool *extreme,
                 uint32_t *inexact)
{
   const nir_op_info *info = &nir_op_infos[alu->op];
   const bool packs_halves =
      alu->op == nir_op_pack_half_2x16 || alu->op == nir_op_pack_half_2x16_split;
   const bool packs = !is_float(info->output_type) && info->output_size &&
                      nir_alu_type_get_base_type(info->output_type) != nir_type_bool;
   enum nc_cause cause = NC_DEFINED;

   for (unsigned i = 0; i < alu->num_inputs; i++) {
      const unsigned size = alu->src_bit_size[i];
      for (unsigned c = 0; c < alu->src_components[i] && is_float(info->input_types[i]); c++) {
         const double x = operand(alu, i, c);
         add_cause(&cause, nc_fp_nondeterminism(machine, x, size, controls));
         maybe_flush(machine, &alu->src[i][c], size);
         *extreme |= is_extreme(x, size);
         *inexact |= alu->src[i][c].provenance & NC_INEXACT;
         if (x == 0 && !(controls & nir_fp_preserve_signed_zero))
            alu->src[i][c].bits = (nc_random(&machine->random) & 1) << (size - 1);
         if (packs)
            nc_add_noise(machine, &alu->src[i][c], size, fabs(x) * (packs_halves ? 4096 : 1));
         if (packs_halves && isfinite(x) && (is_denormal(x * (1 + 1e-3), 16) || fabs(x) > 65504))
            add_cause(&cause, NC_CAUSE_UNBOUNDED);
      }
   }

   const bool compares = nir_alu_type_get_base_type(info->output_type) == nir_type_bool;
   if (compares && alu->num_inputs == 2 && *inexact && nc_random_below(&machine->random, 2)) {
      const double a = operand(alu, 0, 0), b = operand(alu, 1, 0);
      if (fabs(a - b) < TIE_ULPS * ulp_of(fabs(a), alu->src_bit_size[0]))
         alu->src[1][0].bits = alu->src[0][0].bits;
   }
   return !cause && is_outside_domain(alu) ? NC_CAUSE_UNBOUNDED : cause;
}

/* A driver without a fused multiply-add splits even an exact one. */
static void
maybe_unfuse(struct nc_machine *machine, struct nc_alu *alu)
{
   if (alu->op != nir_op_ffma)
      return;

   const unsigned size = alu->bit_size;
   const double product =
      nc_float(nc_float_bits(operand(alu, 0, 0) * operand(alu, 1, 0), size), size);
   const uint64_t unfused = nc_float_bits(product + operand(alu, 2, 0), size);
   if (unfused == alu->dest[0].bits)
      return;

   /* Some runs split all and some none, as a pass would; the rest mix the two. */
   const unsigned way = machine->options.perturbation % 4;
   if (way == 1 || (way != 2 && nc_random_below(&machine->random, 2)))
      alu->dest[0].bits = unfused;
   alu->dest[0].provenance |= NC_INEXACT;
}

static bool
is_product(nir_def *def)
{
   nir_scalar value = nir_scalar_resolved(def, 0);
   if (nir_scalar_is_alu(value) && nir_scalar_alu_op(value) == nir_op_fneg)
      value = nir_scalar_chase_alu_src(value, 0);
   const nir_op op = nir_scalar_is_alu(value) ? nir_scalar_alu_op(value) : nir_num_opcodes;
   return op == nir_op_fmul || op == nir_op_fmulz || op == nir_op_ffma || op == nir_op_ffmaz;
}

/* a * b + a * c may become a * (b + c), which holds for reals but can give the other zero. */
static bool
may_be_factored(const nir_alu_instr *sum)
{
   if (sum->op == nir_op_ffma || sum->op == nir_op_ffmaz)
      return is_product(sum->src[2].src.ssa);
   return (sum->op == nir_op_fadd || sum->op == nir_op_fsub) && is_product(sum->src[0].src.ssa) &&
          is_product(sum->src[1].src.ssa);
}

/* Whether `term`, but for its sign, is `value` or a term of it. */
static bool
has_term(nir_def *value, nir_def *term, unsigned depth)
{
   const nir_scalar sum = nir_scalar_resolved(value, 0), single = nir_scalar_resolved(term, 0);
   if (nir_scalar_is_alu(single) && nir_scalar_alu_op(single) == nir_op_fneg)
      return has_term(value, nir_scalar_chase_alu_src(single, 0).def, depth);

   const nir_op op = depth && nir_scalar_is_alu(sum) ? nir_scalar_alu_op(sum) : nir_num_opcodes;
   const unsigned terms = op == nir_op_fadd || op == nir_op_fsub ? 2 : op == nir_op_fneg;
   for (unsigned i = 0; i < terms; i++) {
      if (has_term(nir_scalar_chase_alu_src(sum, i).def, term, depth - 1))
         return true;
   }
   return sum.def == single.def;
}

/* -a + (a + b) may become b, which holds for reals but not for an infinity, a NaN or a zero. */
static bool
may_cancel(const nir_alu_instr *sum)
{
   return (sum->op == nir_op_fadd || sum->op == nir_op_fsub) &&
          (has_term(sum->src[0].src.ssa, sum->src[1].src.ssa, 3) ||
           has_term(sum->src[1].src.ssa, sum->src[0].src.ssa, 3));
}

/* Returns why the result is unspecified, or NC_DEFINED. */
static enum nc_cause
perturb_result(struct nc_machine *machine, struct nc_alu *alu, struct nc_value *dest,
               unsigned controls, bool extreme)
{
   const unsigned size = alu->bit_size;
   const double result = nc_float(dest->bits, size);
   const bool exact = alu->instr && (controls & nir_fp_exact) == nir_fp_exact;
   const double scale = error_scale(machine, alu, result, exact);
   const bool may_be_rewritten =
      scale != 0 || (!exact && (alu->op == nir_op_fmul || alu->op == nir_op_fdiv));
   const bool overflows = !exact && isinf(result) && isfinite(operand(alu, 0, 0)) &&
                          (alu->op == nir_op_fexp2 || alu->op == nir_op_fpow ||
                           (alu->op == nir_op_fmul && isfinite(operand(alu, 1, 0))));

   enum nc_cause cause = nc_fp_nondeterminism(machine, result, size, controls);
   if (overflows || (may_be_rewritten && (extreme || is_extreme(result, size))))
      add_cause(&cause, NC_CAUSE_UNBOUNDED);
   if (nir_op_infos[alu->op].is_conversion) {
      const nir_alu_type from = nir_alu_type_get_base_type(nir_op_infos[alu->op].input_types[0]);
      const unsigned src_size = alu->src_bit_size[0];
      const double x = from == nir_type_float ? operand(alu, 0, 0)
                       : from == nir_type_int ? (double)nc_signed(alu->src[0][0].bits, src_size)
                                              : (double)alu->src[0][0].bits;
      add_cause(&cause, nc_perturb_conversion(machine, x, from == nir_type_float ? src_size : 0,
                                              dest, size, exact && alu->op != nir_op_f2fmp));
   }

   if (isnan(result) && !exact && alu->instr && may_cancel(alu->instr))
      add_cause(&cause, NC_CAUSE_UNBOUNDED);

   /* Real numbers cannot tell which of infinity and NaN a sum of such terms comes to. */
   const bool sums = alu->op == nir_op_fadd || alu->op == nir_op_fsub || alu->op == nir_op_ffma ||
                     nir_op_infos[alu->op].input_sizes[0];
   if (!isfinite(result) && sums && !exact && nc_random_below(&machine->random, 2)) {
      dest->bits = nc_float_bits(isnan(result) ? INFINITY : NAN, size);
      dest->provenance |= NC_INEXACT;
      return cause;
   }
   /* The sign of a NaN is a zero of either sign. */
   if (alu->op == nir_op_fsign && isnan(operand(alu, 0, 0)))
      controls &= ~nir_fp_preserve_signed_zero;
   if (result == 0 && !exact && alu->instr &&
       (may_be_factored(alu->instr) || may_cancel(alu->instr)))
      controls &= ~nir_fp_preserve_signed_zero;
   if (isnan(result)) {
      dest->bits = (nc_float_bits(NAN, size) | nc_random(&machine->random)) & nc_mask(size);
      dest->provenance |= NC_INEXACT;
      return cause;
   }
   nc_add_noise(machine, dest, size, scale);
   maybe_flush(machine, dest, size);
   if (nc_float(dest->bits, size) == 0 && !(controls & nir_fp_preserve_signed_zero)) {
      dest->bits = (nc_random(&machine->random) & 1) << (size - 1);
      dest->provenance |= NC_INEXACT;
   }
   return cause;
}

/* An integer that went through a float may come back whole, with the bits that the float lacked. */
static void
perturb_lost_bits(struct nc_machine *machine, const struct nc_alu *alu, struct nc_value *dest)
{
   const double x = fabs(operand(alu, 0, 0));
   const int lost = isnormal(x) ? ilogb(x) - (int)nc_mantissa_bits(alu->src_bit_size[0]) : 0;
   if (lost > 0 && lost < (int)alu->bit_size)
      dest->bits ^= nc_random(&machine->random) & nc_mask(lost);
}

unsigned
nc_evaluate_perturbed(struct nc_machine *machine, struct nc_alu *alu)
{
   const unsigned controls = controls_of(alu);
   bool extreme = false;
   uint32_t inexact = 0;
   const enum nc_cause of_operands = perturb_operands(machine, alu, controls, &extreme, &inexact);

   uint64_t results[NIR_MAX_VEC_COMPONENTS];
   const unsigned poison = nc_evaluate(alu, 0, machine->float_mode & ~FLUSH_MODES, results);

   for (unsigned c = 0; c < alu->components; c++) {
      struct nc_value *dest = &alu->dest[c];
      enum nc_cause cause = of_operands;
      *dest = nc_defined(results[c]);
      if (is_float(nir_op_infos[alu->op].output_type)) {
         dest->provenance = inexact;
         maybe_unfuse(machine, alu);
         add_cause(&cause, perturb_result(machine, alu, dest, controls, extreme));
      } else if (inexact && nir_op_infos[alu->op].is_conversion) {
         perturb_lost_bits(machine, alu, dest);
      }
      const struct nc_value unspecified =
         nc_undefined(alu->bit_size, nc_provenance(cause, alu->origin));
      if (cause)
         nc_taint(dest, alu->bit_size, &unspecified);
   }
   return poison;
}
