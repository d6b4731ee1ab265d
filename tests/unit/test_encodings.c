/* SPDX-License-Identifier: MIT */

/* Each opcode's term against the interpreter, on seeded operands; and the solver's answers. */

#include "interp/alu/alu.h"
#include "interp/random.h"
#include "prove/encode.h"
#include "prove/smt.h"

#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>

#include <cmocka.h>

#define SAMPLES 36
#define FOR_ALL_SIZES(control) (control##16 | control##32 | control##64)

static const struct nc_solver_limits limits = {.resources = 20000000, .megabytes = 1024};
static uint64_t seed;
static struct nc_run run;
static struct nc_machine machine = {.run = &run, .options.strict_poison = true};

static bool
is_float(nir_alu_type type)
{
   return nir_alu_type_get_base_type(type) == nir_type_float;
}

static uint64_t
pick_float(unsigned size)
{
   static const double edges[] = {0,      1,      0.5,    1.5,    2.5,    2,      3,        0.1,
                                  127,    128,    255,    256,    32768,  65504,  65520,    0x1p-14,
                                  0x1p23, 0x1p31, 0x1p32, 0x1p52, 0x1p63, 0x1p64, INFINITY, NAN};
   const uint64_t random = nc_random(&seed), sign = BITFIELD64_BIT(size - 1);
   const uint64_t edge = nc_float_bits(edges[(random >> 8) % ARRAY_SIZE(edges)], size);
   const uint64_t choices[] = {
      edge,
      edge,
      edge,
      edge - 1,
      edge + 1,
      nc_random(&seed),
      nc_float_bits((double)(random >> 40) / 0x1p21, size),
      nc_random(&seed) & nc_mask(nc_mantissa_bits(size) + 1),
   };
   const uint64_t bits =
      (choices[random % ARRAY_SIZE(choices)] & (sign - 1)) | (random & 0x80 ? sign : 0);
   /* C's fmin() and fmax() differ from NIR's for a signalling NaN. */
   return isnan(nc_float(bits, size)) ? bits | BITFIELD64_BIT(nc_mantissa_bits(size) - 1) : bits;
}

static uint64_t
pick(nir_alu_type type, unsigned size)
{
   if (is_float(type))
      return pick_float(size);
   const uint64_t random = nc_random(&seed), power = BITFIELD64_BIT((random >> 8) % size);
   if (nir_alu_type_get_base_type(type) == nir_type_bool)
      return random & 1 ? nc_mask(size) : 0;
   const uint64_t choices[] = {
      0,     random >> 62, random >> 59, UINT64_MAX,       u_intN_min(size), u_intN_max(size),
      power, power - 1,    -power,       nc_random(&seed), nc_random(&seed), nc_random(&seed),
   };
   return choices[random % ARRAY_SIZE(choices)] & nc_mask(size);
}

static double
operand(const struct nc_alu *alu, unsigned src, unsigned component)
{
   return nc_float(alu->src[src][component].bits, alu->src_bit_size[src]);
}

/* Where Mesa's evaluator does not give what the opcode means. */
static bool
has_no_reference(const struct nc_alu *alu, unsigned size, unsigned float_mode)
{
   const char *name = nir_op_infos[alu->op].name;
   /* It keeps 32 bits, or takes a Boolean for a byte. */
   if (size == 64 &&
       (!strcmp(name, "bitfield_insert") || !strcmp(name, "fmod") || !strcmp(name, "frem")))
      return true;
   if (size == 1 &&
       (strstr(name, "shl_agx") || alu->instr->no_signed_wrap || alu->instr->no_unsigned_wrap))
      return true;
   if (!is_float(nir_op_infos[alu->op].input_types[0]))
      return !strcmp(name, "b32fcsel_mdg");

   const double x = operand(alu, 0, 0);
   /* It goes through another size, and rounds twice. */
   if (nc_starts_with(name, "f2f16") && size == 64)
      return x != (float)x;
   if (nc_starts_with(name, "pack_") && size == 64)
      return fabs(x) < 1 || fabs(operand(alu, 0, 1)) < 1;
   /* It has no infinity. */
   if (nc_starts_with(name, "ldexp") && (float_mode || alu->op != nir_op_ldexp))
      return !(fabs(ldexp(x, nc_signed(alu->src[1][0].bits, alu->src_bit_size[1]))) < 65504);
   /* It packs a denormal half that is to be flushed. */
   if (nc_starts_with(name, "pack_half") && nir_is_denorm_flush_to_zero(float_mode, 16) &&
       (fabs(x) < 0x1p-14 ||
        fabs(alu->num_inputs > 1 ? operand(alu, 1, 0) : operand(alu, 0, 1)) < 0x1p-14))
      return true;
   /* The sign of a zero and the bits of a NaN are open. */
   if (nc_starts_with(name, "pack_half") || !strcmp(name, "fcopysign_pco"))
      return isnan(x) || isnan(alu->num_inputs > 1 ? operand(alu, 1, 0) : operand(alu, 0, 1));
   return alu->op == nir_op_fclamp_pos && x == 0;
}

/* Opcodes whose domain is smaller than the evaluator tells. */
static bool
may_be_poison_unannounced(nir_op op)
{
   return NC_LACKS_POISON_MASK || strstr(nir_op_infos[op].name, "_agx") ||
          !strcmp(nir_op_infos[op].name, "f2i32_rtne");
}

struct instance {
   struct nc_alu alu;
   struct nc_operation operation;
   nc_term variables[(NC_MAX_ALU_INPUTS + 2) * NIR_MAX_VEC_COMPONENTS];
   unsigned num_variables;
};

/* The condition that the term gives the results in the instance's last variables, with all lemmas.
 * NULL for an uninterpreted function.
 */
static nc_term
encode_instance(struct nc_solver *s, struct instance *in)
{
   for (unsigned i = 0; i < in->alu.num_inputs; i++) {
      for (unsigned c = 0; c < in->alu.src_components[i]; c++) {
         nc_term variable = nc_term_variable(s, in->alu.src_bit_size[i]);
         in->variables[in->num_variables++] = variable;
         in->operation.src[i][c] = nc_symbolic_of(s, variable);
      }
   }
   struct nc_symbolic dest[NIR_MAX_VEC_COMPONENTS];
   if (!nc_encode(s, &in->operation, dest))
      return NULL;

   nc_term agrees = s->yes;
   for (unsigned c = 0; c < in->alu.components; c++) {
      nc_term bits = in->variables[in->num_variables++] = nc_term_variable(s, in->alu.bit_size);
      nc_term poison = in->variables[in->num_variables++] = nc_term_variable(s, 1);
      agrees = AND(agrees, nc_refines(s, dest[c], nc_symbolic_of(s, bits)));
      agrees = AND(agrees, may_be_poison_unannounced(in->alu.op)
                              ? IMPLIES(NONZERO(poison), dest[c].poison)
                              : EQ(NONZERO(poison), dest[c].poison));
   }
   bool exact;
   return nc_abstract(s, agrees, NC_COST_HIGH, &exact);
}

static bool
sample_agrees(struct nc_solver *s, struct instance *in, nc_term agrees, unsigned size)
{
   struct nc_alu *alu = &in->alu;
   nc_term values[ARRAY_SIZE(in->variables)];
   unsigned count = 0;
   for (unsigned i = 0; i < alu->num_inputs; i++) {
      for (unsigned c = 0; c < alu->src_components[i]; c++) {
         const bool repeats =
            i && nir_op_infos[alu->op].input_types[i] == nir_op_infos[alu->op].input_types[0] &&
            c < alu->src_components[0] && !nc_random_below(&seed, 6);
         alu->src[i][c].bits =
            repeats ? alu->src[0][c].bits
                    : pick(nir_op_infos[alu->op].input_types[i], alu->src_bit_size[i]);
         values[count++] = BV(alu->src[i][c].bits, alu->src_bit_size[i]);
      }
   }
   if (has_no_reference(alu, size, in->operation.float_mode))
      return true;

   uint64_t results[NIR_MAX_VEC_COMPONENTS];
   unsigned poison =
      nc_integer_result(alu, results) ? 0 : nc_evaluate(alu, 0, in->operation.float_mode, results);
   poison |= nc_integer_fault(&machine, alu) != NC_DEFINED;
   for (unsigned c = 0; c < alu->components; c++) {
      values[count++] = BV(results[c], alu->bit_size);
      values[count++] = BV(poison >> c & 1, 1);
   }
   if (Z3_simplify(s->z3, Z3_substitute(s->z3, agrees, count, in->variables, values)) == s->yes)
      return true;

   print_error("%s at %u bits in mode 0x%x: the interpreter makes 0x%" PRIx64 " and poison %u of",
               nir_op_infos[alu->op].name, size, in->operation.float_mode, results[0], poison);
   for (unsigned i = 0; i < alu->num_inputs; i++) {
      for (unsigned c = 0; c < alu->src_components[i]; c++)
         print_error(" 0x%" PRIx64, alu->src[i][c].bits);
   }
   print_error("\n");
   return false;
}

static bool
has_size(const nir_op_info *info, unsigned size)
{
   bool any_unsized = false;
   for (unsigned i = 0; i <= info->num_inputs; i++) {
      const nir_alu_type type = i < info->num_inputs ? info->input_types[i] : info->output_type;
      any_unsized |= !nir_alu_type_get_type_size(type);
      if ((type == nir_type_float && size < 16) || (type == nir_type_bool && size == 64))
         return false;
   }
   return any_unsized || size == 32;
}

static unsigned
size_of(nir_alu_type type, unsigned otherwise)
{
   return nir_alu_type_get_type_size(type) ? nir_alu_type_get_type_size(type) : otherwise;
}

/* Returns how many bit sizes disagree, or -1 for an uninterpreted function. */
static int
test_opcode(const nir_alu_instr *instr, unsigned float_mode)
{
   const nir_op_info *info = &nir_op_infos[instr->op];
   struct nc_solver *s = nc_solver_create(limits);
   int wrong = 0;
   for (unsigned size = 1; size <= 64 && wrong >= 0; size = size == 1 ? 8 : 2 * size) {
      if (!has_size(info, size))
         continue;
      struct instance in = {.alu = {.op = instr->op,
                                    .instr = instr,
                                    .bit_size = size_of(info->output_type, size),
                                    .components = MAX2(info->output_size, 1),
                                    .num_inputs = info->num_inputs}};
      for (unsigned i = 0; i < info->num_inputs; i++) {
         in.alu.src_bit_size[i] = size_of(info->input_types[i], size);
         in.alu.src_components[i] = MAX2(info->input_sizes[i], 1);
      }
      in.operation = (struct nc_operation){
         .op = instr->op,
         .bit_size = in.alu.bit_size,
         .components = in.alu.components,
         .float_mode = float_mode,
         .fp_math_ctrl = nir_fp_no_fast_math,
         .no_signed_wrap = instr->no_signed_wrap,
         .no_unsigned_wrap = instr->no_unsigned_wrap,
      };
      nc_term agrees = encode_instance(s, &in);
      const unsigned samples = info->input_sizes[0] > 2 ? 3 : float_mode ? SAMPLES / 2 : SAMPLES;
      unsigned good = 0;
      while (agrees && good < samples && sample_agrees(s, &in, agrees, size))
         good++;
      wrong = agrees ? wrong + (good < samples) : -1;
   }
   nc_solver_destroy(s);
   return wrong;
}

static void
test_opcodes(bool floats, unsigned float_mode, unsigned most_uninterpreted)
{
   unsigned wrong = 0, uninterpreted = 0;
   for (nir_op op = 0; op < nir_num_opcodes; op++) {
      if (nc_is_float_op(op) != floats || nir_op_infos[op].num_inputs > NC_MAX_ALU_INPUTS)
         continue;
      seed = XXH64(nir_op_infos[op].name, strlen(nir_op_infos[op].name), float_mode);
      const int result = test_opcode(&(nir_alu_instr){.op = op}, float_mode);
      uninterpreted += result < 0;
      wrong += result > 0;
   }
   assert_int_equal(wrong, 0);
   assert_in_range(uninterpreted, 1, most_uninterpreted);
}

UNUSED static void
integer_opcodes_agree(UNUSED void **state)
{
   test_opcodes(false, 0, 24);
}

UNUSED static void
float_opcodes_agree(UNUSED void **state)
{
   test_opcodes(true, 0, 26);
}

UNUSED static void
float_opcodes_agree_when_flushing_and_truncating(UNUSED void **state)
{
   test_opcodes(true,
                FOR_ALL_SIZES(FLOAT_CONTROLS_DENORM_FLUSH_TO_ZERO_FP) |
                   FOR_ALL_SIZES(FLOAT_CONTROLS_ROUNDING_MODE_RTZ_FP),
                30);
}

static void
wrap_flags_agree(UNUSED void **state)
{
   static const nir_op ops[] = {nir_op_iadd, nir_op_isub, nir_op_ineg,
                                nir_op_imul, nir_op_amul, nir_op_ishl};
   for (unsigned i = 0; i < 2 * ARRAY_SIZE(ops); i++) {
      const nir_alu_instr instr = {
         .op = ops[i / 2], .no_signed_wrap = i % 2, .no_unsigned_wrap = !(i % 2)};
      assert_int_equal(test_opcode(&instr, 0), 0);
   }
}

static struct nc_symbolic
apply(struct nc_solver *s, nir_op op, enum nc_reading reading, unsigned controls,
      struct nc_symbolic a, struct nc_symbolic b)
{
   struct nc_operation operation = {.op = op,
                                    .reading = reading,
                                    .bit_size = size_of(nir_op_infos[op].output_type, SIZE(a.bits)),
                                    .components = 1,
                                    .fp_math_ctrl = controls,
                                    .src = {{a}, {b}}};
   struct nc_symbolic result;
   nc_encode(s, &operation, &result);
   return result;
}

static void
a_rare_input_is_found(UNUSED void **state)
{
   struct nc_solver *s = nc_solver_create(limits);
   nc_term a = nc_term_variable(s, 32), b = nc_term_variable(s, 32);
   assert_int_equal(nc_solver_check(s, AND(AND(IS(MUL(a, b), 72), IS(b, 24)), NOT(IS(a, 3)))),
                    NC_SATISFIABLE);
   assert_int_equal((uint32_t)nc_solver_value(s, a) * 24, 72);
   assert_int_not_equal(nc_solver_value(s, a), 3);
   assert_int_equal(nc_solver_check(s, AND(IS(MUL(a, BV(3, 32)), 9), NOT(IS(a, 3)))),
                    NC_UNSATISFIABLE);
   nc_solver_destroy(s);
}

static void
a_zero_may_have_either_sign_unless_it_is_preserved(UNUSED void **state)
{
   struct nc_solver *s = nc_solver_create(limits);
   const struct nc_symbolic a = nc_symbolic_of(s, nc_term_variable(s, 32)),
                            zero = nc_symbolic_of(s, BV(0, 32));
   const struct nc_symbolic strict =
      apply(s, nir_op_fadd, NC_EARLIER, nir_fp_no_fast_math, a, zero);
   assert_int_equal(nc_solver_check(s, NOT(nc_refines(s, strict, a))), NC_SATISFIABLE);
   assert_int_equal(nc_solver_value(s, a.bits), 0x80000000);
   const struct nc_symbolic lax = apply(
      s, nir_op_fadd, NC_EARLIER, nir_fp_no_fast_math & ~nir_fp_preserve_signed_zero, a, zero);
   assert_int_equal(nc_solver_check(s, NOT(nc_refines(s, lax, a))), NC_UNSATISFIABLE);
   nc_solver_destroy(s);
}

static void
poison_may_go_and_may_not_come(UNUSED void **state)
{
   struct nc_solver *s = nc_solver_create(limits);
   const struct nc_symbolic a = nc_symbolic_of(s, nc_term_variable(s, 8)),
                            one = nc_symbolic_of(s, BV(1, 8));
   assert_int_equal(
      nc_solver_check(s, NOT(nc_refines(s, apply(s, nir_op_udiv, NC_EARLIER, 0, a, a), one))),
      NC_UNSATISFIABLE);
   assert_int_equal(
      nc_solver_check(s, NOT(nc_refines(s, one, apply(s, nir_op_udiv, NC_LATER, 0, a, a)))),
      NC_SATISFIABLE);
   assert_int_equal(nc_solver_value(s, a.bits), 0);
   nc_solver_destroy(s);
}

/* Neither order alone nor a rank may prove what is false. */
static void
comparisons_keep_their_meaning(UNUSED void **state)
{
   struct nc_solver *s = nc_solver_create(limits);
   nc_term a = nc_term_variable(s, 64), b = nc_term_variable(s, 64), c = nc_term_variable(s, 64);
   assert_int_equal(nc_solver_check(s, AND(AND(SLT(a, b), SLT(b, c)), SLT(c, a))),
                    NC_UNSATISFIABLE);
   assert_int_equal(nc_solver_check(s, AND(AND(SLT(a, b), SLT(b, c)), ULT(c, a))), NC_SATISFIABLE);

   nc_term chain = s->yes, last = BV(7, 32);
   for (unsigned i = 0; i < 33; i++) {
      nc_term next = nc_term_variable(s, 32);
      chain = AND(chain, ULT(last, next));
      last = next;
      if (i >= 26)
         assert_int_equal(nc_solver_check(s, AND(chain, ULT(last, BV(1000, 32)))), NC_SATISFIABLE);
   }
   nc_solver_destroy(s);
}

/* To factor a product of two large primes. */
static nc_term
hard_question(struct nc_solver *s)
{
   nc_term a = ZEXT(nc_term_variable(s, 32), 64), b = ZEXT(nc_term_variable(s, 32), 64);
   return IS(MUL(a, b), 4294967291ull * 3367900313ull);
}

static void
a_limit_costs_one_answer(UNUSED void **state)
{
   struct nc_solver *s = nc_solver_create((struct nc_solver_limits){100000, 1024});
   assert_int_equal(nc_solver_check(s, hard_question(s)), NC_UNDECIDED);
   assert_string_equal(nc_solver_reason(s), "the solver ran out of resources");
   assert_int_equal(nc_solver_check(s, IS(nc_term_variable(s, 8), 1)), NC_SATISFIABLE);
   nc_solver_destroy(s);
}

int
main(void)
{
   const struct CMUnitTest tests[] = {
#if !NC_LACKS_POISON_MASK /* an older evaluator differs: see docs/proving.md */
      cmocka_unit_test(integer_opcodes_agree),
      cmocka_unit_test(float_opcodes_agree),
      cmocka_unit_test(float_opcodes_agree_when_flushing_and_truncating),
#endif
      cmocka_unit_test(wrap_flags_agree),
      cmocka_unit_test(a_rare_input_is_found),
      cmocka_unit_test(a_zero_may_have_either_sign_unless_it_is_preserved),
      cmocka_unit_test(poison_may_go_and_may_not_come),
      cmocka_unit_test(comparisons_keep_their_meaning),
      cmocka_unit_test(a_limit_costs_one_answer),
   };
   return cmocka_run_group_tests(tests, NULL, NULL);
}
