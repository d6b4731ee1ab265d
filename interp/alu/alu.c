/* SPDX-License-Identifier: MIT */

/* The general case of an ALU operation: any opcode, on values that may be undefined. */

#include "interp/alu/alu.h"

#include "interp/alu/convert.h"
#include "interp/monitors/monitor.h"

#include "nir_constant_expressions.h"

#include <float.h>
#include <math.h>

/* The size that the opcode's unsized types have. */
static unsigned
evaluation_size(const struct nc_alu *alu)
{
   const nir_op_info *info = &nir_op_infos[alu->op];
   if (!nir_alu_type_get_type_size(info->output_type))
      return alu->bit_size;
   for (unsigned i = 0; i < alu->num_inputs; i++) {
      if (!nir_alu_type_get_type_size(info->input_types[i]))
         return alu->src_bit_size[i];
   }
   return 32;
}

/* The evaluator means to flush denormals, and also turns infinity and NaN into zero. */
static void
repair_ldexp(const struct nc_alu *alu, uint64_t *result)
{
   const double exact =
      ldexp(nc_float(alu->src[0][0].bits, alu->bit_size), (int32_t)alu->src[1][0].bits);
   const uint64_t bits = nc_float_bits(exact, alu->bit_size);
   if (!isfinite(nc_float(bits, alu->bit_size)))
      *result = bits;
}

/* The evaluator sets a sticky bit in the float that it goes through, also if that is infinite. */
static void
repair_double_to_half(const struct nc_alu *alu, uint64_t *result)
{
   const double x = nc_float(alu->src[0][0].bits, 64);
   if (isfinite(x) && isnan(nc_float(*result, 16)))
      *result = nc_float_bits(copysign(INFINITY, x), 16);
}

/* The evaluator rounds the quotient of doubles to a float before it makes that whole. */
static void
repair_double_remainder(const struct nc_alu *alu, uint64_t *result)
{
   const double a = nc_float(alu->src[0][0].bits, 64), b = nc_float(alu->src[1][0].bits, 64);
   double (*const make_whole)(double) = alu->op == nir_op_fmod ? floor : trunc;
   const double whole = make_whole(a / b);
   if (isfinite(whole) && whole != make_whole((float)(a / b)))
      *result = nc_float_bits(a - b * whole, 64);
}

/* The evaluator gives what the C library does, which for a signalling NaN may not be the number. */
static void
repair_double_minimum(const struct nc_alu *alu, uint64_t *result)
{
   if (isnan(nc_float(*result, 64)))
      *result = alu->src[isnan(nc_float(alu->src[0][0].bits, 64)) ? 1 : 0][0].bits;
}

/* Rounded toward zero, so that rounding it again in that way is no double rounding. */
static long double
truncated_sum(long double a, long double b)
{
   const long double sum = a + b, part = sum - a;
   const long double error = (a - (sum - part)) + (b - part);
   return error * sum < 0 ? nextafterl(sum, 0) : sum;
}

/* The evaluator rounds these to nearest, at least on the way. Zeros, infinities and denormals,
 * which it may have to flush, are left to it.
 */
static void
repair_toward_zero(const struct nc_alu *alu, unsigned float_mode, uint64_t *result)
{
   const unsigned size = alu->bit_size;
   const uint64_t bits = alu->src[0][0].bits;
   long double value;
   if (alu->op == nir_op_i2f32 || alu->op == nir_op_i2f64) {
      value = nc_signed(bits, alu->src_bit_size[0]);
   } else if (alu->op == nir_op_u2f32 || alu->op == nir_op_u2f64) {
      value = bits;
   } else if (alu->op == nir_op_ffract || alu->op == nir_op_fadd || alu->op == nir_op_fsub) {
      const double least = size == 32 ? FLT_MIN : DBL_MIN, a = nc_float(bits, size);
      const double b = alu->op == nir_op_ffract ? -floor(a)
                       : alu->op == nir_op_fsub ? -nc_float(alu->src[1][0].bits, size)
                                                : nc_float(alu->src[1][0].bits, size);
      value = truncated_sum(a, b);
      const bool kept = !nir_is_denorm_flush_to_zero(float_mode, size);
      if (!isfinite(value) || !value ||
          !(kept || (fabs(a) >= least && fabs(b) >= least && fabsl(value) >= least)))
         return;
   } else {
      return;
   }
   *result = nc_round_to_float(value, size, nir_rounding_mode_rtz, false);
}

/* Toward zero, the evaluator gives +0 + -0 the sign of the last. Rounding changes no sign. */
static void
repair_sum_of_zeros(const struct nc_alu *alu, unsigned float_mode, uint64_t *result)
{
   const unsigned toward_zero = FLOAT_CONTROLS_ROUNDING_MODE_RTZ_FP16 |
                                FLOAT_CONTROLS_ROUNDING_MODE_RTZ_FP32 |
                                FLOAT_CONTROLS_ROUNDING_MODE_RTZ_FP64;
   const bool sums = alu->op == nir_op_fadd || alu->op == nir_op_fsub || alu->op == nir_op_ffma ||
                     alu->op == nir_op_ffmaz;
   if (sums && *result == BITFIELD64_BIT(alu->bit_size - 1)) {
      uint64_t nearest[NIR_MAX_VEC_COMPONENTS];
      nc_evaluate(alu, 0, float_mode & ~toward_zero, nearest);
      *result &= nearest[0];
   }
}

/* The evaluator takes each product of a `bfdot` for the bits of a bfloat16. */
static void
repair_bfloat_dot(const struct nc_alu *alu, uint64_t *results)
{
   float sum = -0.0f;
   for (unsigned c = 0; c < alu->src_components[0]; c++)
      sum += uif(alu->src[0][c].bits << 16) * uif(alu->src[1][c].bits << 16);
   const uint32_t bits = fui(sum);
   results[0] = isnan(sum) ? 0x7fc0 : (bits + 0x7fff + (bits >> 16 & 1)) >> 16;
}

unsigned
nc_evaluate(const struct nc_alu *alu, unsigned shadowed, unsigned float_mode, uint64_t *results)
{
   nir_const_value values[NC_MAX_ALU_INPUTS][NIR_MAX_VEC_COMPONENTS], *srcs[NC_MAX_ALU_INPUTS];
   for (unsigned i = 0; i < alu->num_inputs; i++) {
      srcs[i] = values[i];
      for (unsigned c = 0; c < alu->src_components[i]; c++)
         values[i][c].u64 = shadowed >> i & 1 ? alu->src[i][c].undefined : alu->src[i][c].bits;
   }

   nir_const_value dest[NIR_MAX_VEC_COMPONENTS];
   nir_component_mask_t poison = 0;
   nir_eval_const_opcode(alu->op, dest, &poison, alu->components, evaluation_size(alu), srcs,
                         float_mode);
   for (unsigned c = 0; c < alu->components; c++)
      results[c] = nir_const_value_as_uint(dest[c], alu->bit_size);
   if (alu->op == nir_op_ldexp)
      repair_ldexp(alu, results);
   if ((alu->op == nir_op_f2f16 || alu->op == nir_op_f2f16_rtne) && alu->src_bit_size[0] == 64)
      repair_double_to_half(alu, results);
   if ((alu->op == nir_op_fmod || alu->op == nir_op_frem) && alu->bit_size == 64)
      repair_double_remainder(alu, results);
   if ((alu->op == nir_op_fmin || alu->op == nir_op_fmax) && alu->bit_size == 64)
      repair_double_minimum(alu, results);
   if (!shadowed && alu->num_inputs == 2 && alu->bit_size == 16 &&
       !strncmp(nir_op_infos[alu->op].name, "bfdot", 5))
      repair_bfloat_dot(alu, results);
   /* The evaluator widens a half first, and so takes a denormal for normal. */
   if (alu->op == nir_op_fisnormal && alu->src_bit_size[0] == 16 && !(alu->src[0][0].bits & 0x7c00))
      results[0] = 0;
   if (!shadowed && nir_is_rounding_mode_rtz(float_mode, alu->bit_size)) {
      repair_sum_of_zeros(alu, float_mode, results);
      if (alu->bit_size >= 32)
         repair_toward_zero(alu, float_mode, results);
   }
   return poison;
}

static unsigned
evaluate_plainly(const struct nc_machine *machine, struct nc_alu *alu)
{
   uint64_t results[NIR_MAX_VEC_COMPONENTS];
   const unsigned poison =
      nc_integer_result(alu, results) ? 0 : nc_evaluate(alu, 0, machine->float_mode, results);
   for (unsigned c = 0; c < alu->components; c++)
      alu->dest[c] = nc_defined(results[c] & nc_mask(alu->bit_size));
   return poison;
}

static bool
has_provenance(const struct nc_alu *alu)
{
   for (unsigned i = 0; i < alu->num_inputs; i++) {
      for (unsigned c = 0; c < alu->src_components[i]; c++) {
         if (alu->src[i][c].provenance)
            return true;
      }
   }
   return false;
}

static void
compute_one(struct nc_machine *machine, struct nc_alu *alu)
{
   unsigned poison = machine->options.perturbation && nc_is_float_op(alu->op)
                        ? nc_evaluate_perturbed(machine, alu)
                        : evaluate_plainly(machine, alu);
   enum nc_cause cause = nc_integer_fault(machine, alu);
   if (cause)
      poison = 1;
   else
      cause = NC_CAUSE_POISON;

   u_foreach_bit(c, poison) {
      const struct nc_value undefined =
         nc_undefined(alu->bit_size, nc_provenance(cause, alu->origin));
      nc_taint(&alu->dest[c], alu->bit_size, &undefined);
      nc_pick_undefined(machine, &alu->dest[c], 1, alu->origin);
      machine->run->made_poison = true;
   }
   if (has_provenance(alu))
      nc_spread_undefined(alu, machine->options.strict_poison);
}

bool
nc_ffma_is_unfused(const nir_shader *shader, unsigned bit_size)
{
   const nir_shader_compiler_options *options = shader->options;
   return bit_size == 16   ? options->lower_ffma16 && options->fuse_ffma16
          : bit_size == 32 ? options->lower_ffma32 && options->fuse_ffma32
                           : options->lower_ffma64 && options->fuse_ffma64;
}

/* An opcode that stands for `second(first(a, b), c)`. */
static void
compute_pair(struct nc_machine *machine, struct nc_alu *alu, nir_op first, nir_op second)
{
   struct nc_alu half = *alu;
   half.num_inputs = 2;
   half.op = first;
   compute_one(machine, &half);

   half.op = second;
   half.src[0][0] = half.dest[0];
   half.src[1][0] = alu->src[2][0];
   half.src_bit_size[1] = alu->bit_size;
   compute_one(machine, &half);
   alu->dest[0] = half.dest[0];
}

static void
compute(struct nc_machine *machine, struct nc_alu *alu)
{
   const nir_op op = alu->op;
   /* A perturbed run tries an ffma both ways, as constant folding always fuses. */
   if (op == nir_op_ffma && !machine->options.perturbation &&
       nc_ffma_is_unfused(machine->program->shader, alu->bit_size))
      compute_pair(machine, alu, nir_op_fmul, nir_op_fadd);
   else if (op == nir_op_shrm_ir3 || op == nir_op_shlm_ir3)
      compute_pair(machine, alu, op == nir_op_shrm_ir3 ? nir_op_ushr : nir_op_ishl, nir_op_iand);
   else if (op == nir_op_shrg_ir3 || op == nir_op_shlg_ir3)
      compute_pair(machine, alu, op == nir_op_shrg_ir3 ? nir_op_ushr : nir_op_ishl, nir_op_ior);
   else if (op == nir_op_andg_ir3)
      compute_pair(machine, alu, nir_op_iand, nir_op_ior);
   else
      compute_one(machine, alu);
}

static void
begin(struct nc_alu *alu, const nir_alu_instr *instr, uint32_t origin, unsigned components)
{
   alu->op = instr->op;
   alu->instr = instr;
   alu->origin = origin;
   alu->bit_size = instr->def.bit_size;
   alu->components = components;
   alu->num_inputs = nir_op_infos[instr->op].num_inputs;
   for (unsigned i = 0; i < alu->num_inputs; i++)
      alu->src_bit_size[i] = instr->src[i].src.ssa->bit_size;
}

static void
finish(struct nc_invocation *inv, struct nc_alu *alu, uint32_t dest)
{
   compute(inv->machine, alu);
   for (unsigned c = 0; c < alu->components; c++) {
      inv->registers[dest + c] = alu->dest[c];
      if (unlikely(inv->machine->def_monitors[0]))
         nc_notify_def(inv, (struct nc_def){&alu->instr->instr, dest + c, .alu = alu});
   }
}

void
nc_run_alu(struct nc_invocation *inv, const struct nc_op *op)
{
   struct nc_alu alu;
   begin(&alu, nir_instr_as_alu(op->instr), nc_op_number(inv->machine->program, op), 1);
   for (unsigned i = 0; i < alu.num_inputs; i++) {
      alu.src_components[i] = 1;
      alu.src[i][0] = inv->registers[op->src[i]];
   }
   finish(inv, &alu, op->dest);
}

void
nc_run_alu_vector(struct nc_invocation *inv)
{
   const nir_alu_instr *instr = nir_instr_as_alu(inv->current->instr);
   if (nir_op_infos[instr->op].num_inputs > NC_MAX_ALU_INPUTS) {
      nc_abandon_run(inv, "an opcode with too many operands");
      return;
   }

   struct nc_alu alu;
   begin(&alu, instr, inv->current->op, inv->current->components);
   for (unsigned i = 0; i < alu.num_inputs; i++) {
      alu.src_components[i] = nir_ssa_alu_instr_src_components(instr, i);
      for (unsigned c = 0; c < alu.src_components[i]; c++)
         alu.src[i][c] = nc_src(inv, i)[instr->src[i].swizzle[c]];
   }
   finish(inv, &alu, inv->current->dest);
}

struct nc_value
nc_compute(struct nc_invocation *inv, nir_op op, unsigned bit_size, struct nc_value a,
           struct nc_value b)
{
   const nir_op_info *info = &nir_op_infos[op];
   const unsigned fixed_size = nir_alu_type_get_type_size(info->output_type);

   struct nc_alu alu;
   alu.op = op;
   alu.instr = NULL;
   alu.origin = 0;
   alu.bit_size = fixed_size ? fixed_size : bit_size;
   alu.components = 1;
   alu.num_inputs = info->num_inputs;
   for (unsigned i = 0; i < alu.num_inputs; i++) {
      alu.src_bit_size[i] = bit_size;
      alu.src_components[i] = 1;
      alu.src[i][0] = i ? b : a;
   }
   compute(inv->machine, &alu);
   return alu.dest[0];
}

struct nc_value
nc_compute_atomic(struct nc_invocation *inv, nir_atomic_op op, unsigned size, struct nc_value old,
                  const struct nc_value *operand, const struct nc_value *replacement)
{
   struct nc_value result;
   switch (op) {
   case nir_atomic_op_xchg:
      return *operand;
   case nir_atomic_op_cmpxchg:
      result = old.bits == operand->bits ? *replacement : old;
      break;
   case nir_atomic_op_fcmpxchg:
      result = nc_float(old.bits, size) == nc_float(operand->bits, size) ? *replacement : old;
      break;
   case nir_atomic_op_inc_wrap:
      result = nc_defined(old.bits >= operand->bits ? 0 : old.bits + 1);
      break;
   case nir_atomic_op_dec_wrap:
      result = nc_defined(!old.bits || old.bits > operand->bits ? operand->bits : old.bits - 1);
      break;
   default:
      if (nir_atomic_op_to_alu(op) != nir_num_opcodes)
         return nc_compute(inv, nir_atomic_op_to_alu(op), size, old, *operand);
      nc_abandon_run(inv, "an atomic operation that the executor does not know");
      return old;
   }
   nc_taint(&result, size, &old);
   nc_taint(&result, size, operand);
   return result;
}
