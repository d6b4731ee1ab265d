/* SPDX-License-Identifier: MIT */

/* What NIR leaves unspecified about floats, as a perturbed run varies it.
 *
 * NIR bounds no single instruction: one that is not exact may be rewritten in any way that holds
 * for real numbers. So when two runs differ, the earlier shader is run again several times with a
 * little noise on each such result, and with the signs of zeros and the bits of NaNs changed where
 * nothing preserves them. That carries through branches, conversions and bit tricks by itself, and
 * costs nothing while the runs agree. tolerance.c bounds each result by how it moved.
 */

#include "interp/alu/fp_rewrites.h"
#include "interp/alu/rounding_errors.h"
#include "interp/random.h"

/* Inexact operands this near each other may compare either way. */
#define TIE_ULPS 16

#define FLUSH_MODES                                                                                \
   (FLOAT_CONTROLS_DENORM_FLUSH_TO_ZERO_FP16 | FLOAT_CONTROLS_DENORM_FLUSH_TO_ZERO_FP32 |          \
    FLOAT_CONTROLS_DENORM_FLUSH_TO_ZERO_FP64)

bool
nc_is_float_op(nir_op op)
{
   return nc_is_float_type(nir_op_infos[op].output_type) ||
          nc_is_float_type(nir_op_infos[op].input_types[0]);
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

static bool
is_beyond(double value, int exponent)
{
   return value != 0 && isfinite(value) && abs(ilogb(value)) > exponent;
}

/* So large or small that a rewritten expression may overflow or underflow on the way. For most
 * sizes that is any number whose square does. That would leave too few of 16 bits, for which
 * may_leave_range() looks closer.
 */
static bool
is_extreme(double value, unsigned bit_size)
{
   return is_beyond(value, bit_size == 16 ? 13 : max_exponent(bit_size) / 2);
}

void
nc_add_noise(struct nc_machine *machine, struct nc_value *value, unsigned bit_size, double scale)
{
   const double old = nc_float(value->bits, bit_size);
   if (!machine->options.perturbation || !isfinite(old) || !isfinite(scale) || scale == 0)
      return;

   const unsigned ulps = NC_NOISE_ULPS * (machine->options.amplified ? NC_TOLERANCE_MARGIN : 1);
   const double reach = ulps * nc_ulp_of(scale, bit_size);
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

   const double least = nc_ulp_of(ldexp(1, 1 - max_exponent(src_size)), src_size);
   nc_add_noise(machine, dest, dest_size, least / nc_ulp_of(NC_NOISE_ULPS, dest_size));
   return NC_CAUSE_UNBOUNDED;
}

/* A flag that the opcode cannot carry leaves nothing unspecified. */
static unsigned
controls_of(const struct nc_alu *alu)
{
   return (alu->instr ? nc_float_controls(alu->instr) : 0) | nc_unused_float_controls(alu->op);
}

static bool
is_signalling_double(const struct nc_alu *alu, unsigned src)
{
   return alu->src_bit_size[src] == 64 && isnan(nc_float_operand(alu, src, 0)) &&
          !(alu->src[src][0].bits & BITFIELD64_BIT(51));
}

/* Operands for which the usual lowerings of an opcode do not agree with its definition. */
static bool
is_outside_domain(const struct nc_alu *alu)
{
   switch (alu->op) {
   case nir_op_fpow:
      return nc_float_operand(alu, 0, 0) < 0 ||
             (nc_float_operand(alu, 0, 0) == 0 && nc_float_operand(alu, 1, 0) <= 0);
   case nir_op_fexp2:
      /* exp2(log2(0) * 0) may become pow(0, 0). */
      return isnan(nc_float_operand(alu, 0, 0)) && !(controls_of(alu) & nir_fp_exact);
   case nir_op_flrp:
      return !isfinite(nc_float_operand(alu, 0, 0) + nc_float_operand(alu, 1, 0) +
                       nc_float_operand(alu, 2, 0));
   case nir_op_flog2:
   case nir_op_fsqrt:
   case nir_op_frsq:
      return nc_float_operand(alu, 0, 0) < 0 && !(controls_of(alu) & nir_fp_exact);
   case nir_op_fmod:
   case nir_op_frem: {
      const double quotient = nc_float_operand(alu, 0, 0) / nc_float_operand(alu, 1, 0);
      return !(fabs(quotient - round(quotient)) >
               TIE_ULPS * nc_ulp_of(fabs(quotient), alu->bit_size));
   }
   case nir_op_fmin:
   case nir_op_fmax:
      /* Constant folding gives what the C library does, which may be a NaN and not the number. */
      return is_signalling_double(alu, 0) || is_signalling_double(alu, 1);
   case nir_op_frexp_exp:
   case nir_op_frexp_sig:
      return !isfinite(nc_float_operand(alu, 0, 0));
   case nir_op_ldexp:
      return llabs(nc_signed(alu->src[1][0].bits, 32)) > max_exponent(alu->bit_size);
   default:
      return false;
   }
}

/* Noise gives both sides of x < y, but hardly ever x == y. That may hold for real numbers however
 * far apart the two have been rounded, as in x == (x + y) - y or x == f2f32(f2f16(x)).
 */
static bool
may_be_equal(const struct nc_alu *alu)
{
   const nir_op op = alu->op;
   const bool of_vectors =
      nir_op_infos[op].input_sizes[0] &&
      nir_alu_type_get_base_type(nir_op_infos[op].output_type) == nir_type_bool;
   if (!of_vectors && op != nir_op_feq && op != nir_op_fneu && op != nir_op_feq32 &&
       op != nir_op_fneu32 && op != nir_op_fequ && op != nir_op_fneo && op != nir_op_seq &&
       op != nir_op_sne)
      return false;

   bool may = false;
   for (unsigned c = 0; c < alu->src_components[0]; c++) {
      const double gap = nc_float_operand(alu, 0, c) - nc_float_operand(alu, 1, c);
      may |= gap != 0 && isfinite(gap) &&
             ((alu->src[0][c].provenance | alu->src[1][c].provenance) & NC_INEXACT);
   }
   return may;
}

/* Changes the operands as far as NIR allows. Returns why they leave the result unspecified. */
static enum nc_cause
perturb_operands(struct nc_machine *machine, struct nc_alu *alu, unsigned controls, bool *extreme,
                 uint32_t *inexact)
{
   const nir_op_info *info = &nir_op_infos[alu->op];
   const bool packs_halves =
      alu->op == nir_op_pack_half_2x16 || alu->op == nir_op_pack_half_2x16_split;
   const bool packs = !nc_is_float_type(info->output_type) && info->output_size &&
                      nir_alu_type_get_base_type(info->output_type) != nir_type_bool;
   enum nc_cause cause = NC_DEFINED;

   for (unsigned i = 0; i < alu->num_inputs; i++) {
      const unsigned size = alu->src_bit_size[i];
      for (unsigned c = 0; c < alu->src_components[i] && nc_is_float_type(info->input_types[i]);
           c++) {
         const double x = nc_float_operand(alu, i, c);
         add_cause(&cause, nc_fp_nondeterminism(machine, x, size, controls));
         maybe_flush(machine, &alu->src[i][c], size);
         *extreme |= is_extreme(x, size);
         *inexact |= alu->src[i][c].provenance & NC_INEXACT;
         if (x == 0 && !(controls & nir_fp_preserve_signed_zero))
            alu->src[i][c].bits = (nc_random(&machine->random) & 1) << (size - 1);
         if (packs)
            nc_add_noise(machine, &alu->src[i][c], size, fabs(x) * (packs_halves ? 4096 : 1));
         if (packs_halves && isfinite(x) && (is_denormal(x * (1 - 1e-3), 16) || fabs(x) > 65504))
            add_cause(&cause, NC_CAUSE_UNBOUNDED);
      }
   }

   const bool compares = nir_alu_type_get_base_type(info->output_type) == nir_type_bool;
   if (compares && alu->num_inputs == 2 && *inexact && nc_random_below(&machine->random, 2)) {
      const double a = nc_float_operand(alu, 0, 0), b = nc_float_operand(alu, 1, 0);
      if (fabs(a - b) < TIE_ULPS * nc_ulp_of(fabs(a), alu->src_bit_size[0]))
         alu->src[1][0].bits = alu->src[0][0].bits;
   }
   return !cause && (is_outside_domain(alu) || may_be_equal(alu)) ? NC_CAUSE_UNBOUNDED : cause;
}

/* A driver without a fused multiply-add splits even an exact one. */
static void
maybe_unfuse(struct nc_machine *machine, struct nc_alu *alu)
{
   if (alu->op != nir_op_ffma)
      return;

   /* Both halves round as the shader's mode says. */
   const unsigned mode = machine->float_mode & ~FLUSH_MODES;
   struct nc_alu half = *alu;
   uint64_t unfused;
   half.num_inputs = 2;
   half.op = nir_op_fmul;
   nc_evaluate(&half, 0, mode, &half.src[0][0].bits);
   half.op = nir_op_fadd;
   half.src[1][0] = alu->src[2][0];
   nc_evaluate(&half, 0, mode, &unfused);
   if (unfused == alu->dest[0].bits)
      return;

   /* Some runs split all and some none, as a pass would; the rest mix the two. */
   const unsigned way = machine->options.perturbation % 4;
   if (way == 1 || (way != 2 && nc_random_below(&machine->random, 2)))
      alu->dest[0].bits = unfused;
   alu->dest[0].provenance |= NC_INEXACT;
}

static bool
has_finite_operands(const struct nc_alu *alu)
{
   bool finite = true;
   for (unsigned i = 0; i < alu->num_inputs; i++) {
      const bool is_float = nc_is_float_type(nir_op_infos[alu->op].input_types[i]);
      for (unsigned c = 0; is_float && c < alu->src_components[i]; c++)
         finite &= isfinite(nc_float_operand(alu, i, c));
   }
   return finite;
}

/* Whether a product that this instruction does not round may be out of range once it does: one
 * inside an opcode that is split, or a * c when (a * b) * c is regrouped. `scale` is the size of
 * its terms.
 */
static bool
may_leave_range(const struct nc_alu *alu, double scale, bool exact)
{
   const bool has_terms = alu->num_inputs == 3 || nir_op_infos[alu->op].input_sizes[0];
   if (has_terms && scale > 1 &&
       (isinf(scale) ? has_finite_operands(alu) : is_extreme(scale, alu->bit_size)))
      return true;
   if (exact || !alu->instr)
      return false;

   /* All factors but one may be multiplied first. */
   const int others = (int)nc_count_factors(alu->instr) - 1;
   if (others < 2)
      return false;
   const int limit = (max_exponent(alu->bit_size) + 1) / others - 1;
   return (is_beyond(nc_float_operand(alu, 0, 0), limit) ||
           is_beyond(nc_float_operand(alu, 1, 0), limit));
}

/* Returns why the result is unspecified, or NC_DEFINED. */
static enum nc_cause
perturb_result(struct nc_machine *machine, struct nc_alu *alu, struct nc_value *dest,
               unsigned controls, bool extreme)
{
   const unsigned size = alu->bit_size;
   const double result = nc_float(dest->bits, size);
   const bool exact = alu->instr && (controls & nir_fp_exact) == nir_fp_exact;
   const double scale = nc_error_scale(machine, alu, result, exact);
   const bool may_be_rewritten =
      scale != 0 || (!exact && (alu->op == nir_op_fmul || alu->op == nir_op_fdiv));
   const bool overflows = !exact && isinf(result) && isfinite(nc_float_operand(alu, 0, 0)) &&
                          (alu->op == nir_op_fexp2 || alu->op == nir_op_fpow ||
                           (alu->op == nir_op_fmul && isfinite(nc_float_operand(alu, 1, 0))));

   enum nc_cause cause = nc_fp_nondeterminism(machine, result, size, controls);
   if (overflows || (may_be_rewritten &&
                     (extreme || is_extreme(result, size) || may_leave_range(alu, scale, exact))))
      add_cause(&cause, NC_CAUSE_UNBOUNDED);
   /* An error this large may give any sine, and noise would mostly give numbers that are none. */
   if ((alu->op == nir_op_fsin || alu->op == nir_op_fcos) &&
       NC_NOISE_ULPS * nc_ulp_of(scale, size) > 1)
      add_cause(&cause, NC_CAUSE_UNBOUNDED);
   /* Mesa's evaluator rounds ldexp to nearest in every mode, and its lowering does not. */
   if (alu->op == nir_op_ldexp && (isinf(result) || is_denormal(result, size)) &&
       nir_is_rounding_mode_rtz(machine->float_mode, size))
      add_cause(&cause, NC_CAUSE_UNBOUNDED);
   if (nir_op_infos[alu->op].is_conversion) {
      const nir_alu_type from = nir_alu_type_get_base_type(nir_op_infos[alu->op].input_types[0]);
      const unsigned src_size = alu->src_bit_size[0];
      const double x = from == nir_type_float ? nc_float_operand(alu, 0, 0)
                       : from == nir_type_int ? (double)nc_signed(alu->src[0][0].bits, src_size)
                                              : (double)alu->src[0][0].bits;
      add_cause(&cause, nc_perturb_conversion(machine, x, from == nir_type_float ? src_size : 0,
                                              dest, size, exact && alu->op != nir_op_f2fmp));
   }

   if (isnan(result) && !exact && alu->instr && nc_may_cancel(alu->instr))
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
   if (alu->op == nir_op_fsign && isnan(nc_float_operand(alu, 0, 0)))
      controls &= ~nir_fp_preserve_signed_zero;
   if (result == 0 && !exact && alu->instr && nc_may_give_other_zero(alu->instr))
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
   const double x = fabs(nc_float_operand(alu, 0, 0));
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
      if (nc_is_float_type(nir_op_infos[alu->op].output_type)) {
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
