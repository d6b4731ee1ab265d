/* SPDX-License-Identifier: MIT */

/* The interpreter on small shaders: opcodes, undefined bits, control flow, dialects and monitors.
 */

#include "interp/alu/alu.h"
#include "interp/intrinsics/intrinsics.h"
#include "interp/monitors/monitor.h"
#include "validate/refinement/compare.h"
#include "validate/inputs/generate_inputs.h"

#include "ir/text.h"

#include "nir_constant_expressions.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>

#include <cmocka.h>

static const nir_shader_compiler_options no_options;
static void *mem_ctx;
/* For the runs of one test. */
static const struct nc_monitor *const *monitors;
static struct nc_quirks quirks;

/* Runs a shader whose SSBO 0 has 64 zeroed bytes, in one workgroup that is one subgroup. */
static struct nc_run *
run_shader(const nir_shader *shader, unsigned invocations)
{
   struct nc_interface *interface = nc_interface_create(mem_ctx, 64);
   interface->subgroup_size = 8;
   interface->quirks = quirks;
   nc_append(&interface->args, struct nc_arg, (struct nc_arg){.kind = NC_ARG_GLOBAL});
   nc_bind(interface,
           (struct nc_binding){.resource = NC_RESOURCE_ARG, .location = NC_LOCATION_SSBO});

   struct nc_launch *launch = rzalloc(mem_ctx, struct nc_launch);
   launch->compute.global_size[0] = launch->compute.local_size[0] = invocations;
   launch->num_inputs = 1;
   launch->inputs = rzalloc(launch, struct nc_input);
   launch->inputs->size = 64;
   launch->inputs->bytes = rzalloc_size(launch, 64);
   return nc_run(mem_ctx, nc_decode(mem_ctx, shader, interface, NULL, 0), launch,
                 &(struct nc_run_options){.max_steps = 100000, .monitors = monitors});
}

/* `body` may use %zero, %one, %id and %at, which is the offset of the invocation's own word. */
static struct nc_run *
run_text(const char *body, unsigned invocations)
{
   char *error = NULL;
   const char *text = ralloc_asprintf(mem_ctx,
                                      "shader: MESA_SHADER_KERNEL\nworkgroup_size_variable: true\n"
                                      "impl main {\nblock entry:\n%%zero = load_const (0)\n"
                                      "%%one = load_const (1)\n%%four = load_const (4)\n"
                                      "%%id = @load_local_invocation_index\n"
                                      "%%at = imul %%id, %%four\n%s\n}\n",
                                      body);
   const nir_shader *shader = nc_nir_read(mem_ctx, text, &no_options, &error);
   if (!shader)
      fail_msg("%s", error);
   return run_shader(shader, invocations);
}

static struct nc_value
output(struct nc_run *run, unsigned index, unsigned size)
{
   assert_int_equal(run->ending, NC_FINISHED);
   return nc_region_read(&run->buffers[NC_BUFFER_FIRST_ARG], index * size, size);
}

static unsigned
size_of(nir_alu_type type, unsigned unsized)
{
   return nir_alu_type_get_type_size(type) ? nir_alu_type_get_type_size(type) : unsized;
}

#define OP(name) op == nir_op_##name ||
#define EACH_BOOL(name) OP(name) OP(name##32)
#define EACH_SIZE(name) OP(name##8) OP(name##16) OP(name##32) OP(name##64)
#define OPCODES(name, opcodes, ...) opcodes

/* Whether it has a fast path, or a definition in integer.c. */
static bool
is_our_own(nir_op op)
{
   const struct nc_alu alu = {.op = op, .src_bit_size = {32}};
   return NC_FAST_PATHS(OPCODES) nc_integer_result(&alu, &(uint64_t){0});
}

/* Runs one scalar instruction. Its result is widened to 64 bits. */
static struct nc_value
run_opcode(nir_op op, unsigned bit_size, const nir_const_value *values, unsigned float_mode)
{
   const nir_op_info *info = &nir_op_infos[op];
   nir_builder b = nir_builder_init_simple_shader(MESA_SHADER_KERNEL, &no_options, "opcode");
   ralloc_steal(mem_ctx, b.shader);
   b.shader->info.float_controls_execution_mode = float_mode;
   nir_def *defs[4];
   for (unsigned i = 0; i < info->num_inputs; i++)
      defs[i] = nir_build_imm(&b, 1, size_of(info->input_types[i], bit_size), &values[i]);
   nir_def *result = nir_build_alu_src_arr(&b, op, defs);
   nir_store_ssbo(&b, result->bit_size == 1 ? nir_b2i64(&b, result) : nir_u2u64(&b, result),
                  nir_imm_int(&b, 0), nir_imm_int(&b, 0));
   return output(run_shader(b.shader, 1), 0, 8);
}

/* Operands that Mesa's evaluator gives a value for, although no lowering keeps to it. */
static bool
is_outside_domain(nir_op op, unsigned bit_size, const nir_const_value *values)
{
   const unsigned count = nir_op_infos[op].num_inputs;
   if (op == nir_op_udiv || op == nir_op_umod || op == nir_op_irem || op == nir_op_imod)
      return !values[1].u64;
   if (op == nir_op_idiv)
      return !values[1].u64 ||
             (nir_const_value_as_int(values[0], bit_size) == u_intN_min(bit_size) &&
              nir_const_value_as_int(values[1], bit_size) == -1);
   if (op == nir_op_bitfield_insert || op == nir_op_ubitfield_extract ||
       op == nir_op_ibitfield_extract)
      return values[count - 1].u64 && values[count - 2].u64 + values[count - 1].u64 > bit_size;
   return false;
}

/* The result must be undefined for exactly those operands for which it has no meaning. Its value is
 * compared only where we compute it ourselves: otherwise it came from the same evaluator.
 */
static bool
check_opcode(nir_op op, unsigned bit_size, enum nc_style style, uint64_t *random)
{
   const nir_op_info *info = &nir_op_infos[op];
   nir_const_value values[4] = {0}, *srcs[4], expected = {0};
   for (unsigned i = 0; i < info->num_inputs; i++) {
      const unsigned size = size_of(info->input_types[i], bit_size);
      nc_generate_values((uint8_t *)&values[i], DIV_ROUND_UP(size, 8),
                         nir_alu_type_get_base_type(info->input_types[i]) | size, style, random);
      if (nir_alu_type_get_base_type(info->input_types[i]) == nir_type_bool)
         values[i].u64 = values[i].u64 & 1 ? nc_mask(size) : 0;
      srcs[i] = &values[i];
   }

   /* A random field would hardly ever fit. Mesa's evaluator sees only the low 32 bits. */
   const bool extracts = op == nir_op_ubitfield_extract || op == nir_op_ibitfield_extract;
   if (extracts && style == NC_STYLE_RANDOM) {
      values[1].u32 %= MIN2(bit_size, 32);
      values[2].u32 %= MIN2(bit_size, 32) - values[1].u32 + 1;
   }

   nir_component_mask_t poison = is_outside_domain(op, bit_size, values);
   if (!poison)
      nir_eval_const_opcode(op, &expected, &poison, 1, bit_size, srcs, 0);
   const struct nc_value got = run_opcode(op, bit_size, values, 0);
   const unsigned size = size_of(info->output_type, bit_size);
   const bool is_nan = nir_alu_type_get_base_type(info->output_type) == nir_type_float &&
                       isnan(nc_float(got.bits, size)) && isnan(nc_float(expected.u64, size));
   const bool past_32_bits = extracts && values[1].u64 + values[2].u64 > 32;
   const bool compared = !poison && !is_nan && !past_32_bits && is_our_own(op);
   if (got.undefined != (poison ? nc_mask(size) : 0) ||
       (compared && got.bits != nir_const_value_as_uint(expected, size))) {
      fail_msg("%u-bit %s of 0x%" PRIx64 ", 0x%" PRIx64 " gives 0x%" PRIx64 " with 0x%" PRIx64
               " undefined, not %s0x%" PRIx64,
               bit_size, info->name, values[0].u64, values[1].u64, got.bits, got.undefined,
               poison ? "poison " : "", expected.u64);
   }
   return compared;
}

/* See docs/findings.md, and for older releases tests/baselines/. */
static bool
mesa_is_wrong(nir_op op)
{
   const bool fixed_since = op == nir_op_iadd_sat || op == nir_op_isub_sat ||
                            op == nir_op_uadd_sat || op == nir_op_usub_sat ||
                            op == nir_op_uadd_carry || op == nir_op_irhadd || op == nir_op_urhadd;
   return op == nir_op_imadsh_mix16 || (fixed_since && NC_LACKS_POISON_MASK);
}

static void
opcodes_agree_with_mesa(UNUSED void **state)
{
   uint64_t random = 0;
   for (nir_op op = 0; op < nir_num_opcodes; op++) {
      const nir_op_info *info = &nir_op_infos[op];
      const bool one_bit =
         info->output_type == nir_type_int1 || info->output_type == nir_type_uint1;
      const bool is_sized = size_of(info->output_type, 0) && size_of(info->input_types[0], 0);
      const bool from_bool = info->input_types[0] == nir_type_bool;
      if (info->output_size || info->input_sizes[0] || info->num_inputs > 4 || one_bit ||
          mesa_is_wrong(op))
         continue;

      unsigned compared = 0;
      for (unsigned round = 0; round < 48; round++) {
         const unsigned bit_size = from_bool || is_sized ? 32 : 16u << round % 3;
         compared +=
            check_opcode(op, bit_size, round & 1 ? NC_STYLE_EDGES : NC_STYLE_RANDOM, &random);
      }
      if (is_our_own(op) && compared < 24)
         fail_msg("only %u results of %s were compared", compared, info->name);
      ralloc_free(mem_ctx);
      mem_ctx = ralloc_context(NULL);
   }
}

static void
fast_paths_flush_denormals_as_mesa_does(UNUSED void **state)
{
   static const nir_op ops[] = {nir_op_fadd,  nir_op_fmul,  nir_op_ffma,  nir_op_fneg,
                                nir_op_flt32, nir_op_fge32, nir_op_feq32, nir_op_fneu32};
   static const uint32_t floats[] = {0, 0x80000001, 0x007fffff, 0x00800000, 0x7e800000};
   const unsigned count = ARRAY_SIZE(floats);
   for (unsigned i = 0; i < ARRAY_SIZE(ops) * count * count; i++) {
      const nir_op op = ops[i / count / count];
      nir_const_value values[] = {{.u64 = floats[i % count]},
                                  {.u64 = floats[i / count % count]},
                                  {.u64 = floats[(i + 1) % count]}};
      nir_const_value *srcs[] = {&values[0], &values[1], &values[2]}, expected;
      nir_component_mask_t poison;
      nir_eval_const_opcode(op, &expected, &poison, 1, 32, srcs,
                            FLOAT_CONTROLS_DENORM_FLUSH_TO_ZERO_FP32);
      assert_int_equal(run_opcode(op, 32, values, FLOAT_CONTROLS_DENORM_FLUSH_TO_ZERO_FP32).bits,
                       expected.u32);
   }
}

static void
conversions_are_poison_outside_the_integers_range(UNUSED void **state)
{
   static const struct {
      nir_op op;
      double x;
      bool poison;
   } cases[] = {
      {nir_op_f2i8, -128, false},     {nir_op_f2i8, -128.5, true}, {nir_op_f2i8, 127.5, false},
      {nir_op_f2i8, 128, true},       {nir_op_f2u8, 255.5, false}, {nir_op_f2u8, 256, true},
      {nir_op_f2u32, -0.0, false},    {nir_op_f2u32, -0.5, true},  {nir_op_f2i64, NAN, true},
      {nir_op_f2u64, INFINITY, true},
   };
   for (unsigned i = 0; i < ARRAY_SIZE(cases); i++) {
      for (unsigned size = 16; size <= 64; size *= 2) {
         nir_const_value values[4] = {nir_const_value_for_float(cases[i].x, size)};
         if ((run_opcode(cases[i].op, size, values, 0).undefined != 0) != cases[i].poison)
            fail_msg("%s of %g in %u bits", nir_op_infos[cases[i].op].name, cases[i].x, size);
      }
   }
}

/* For opcodes that Mesa's evaluator computes for us, or gets wrong. */
static void
opcodes_give_known_answers(UNUSED void **state)
{
   static const struct {
      nir_op op;
      unsigned bit_size;
      uint64_t srcs[4], result;
   } answers[] = {
      {nir_op_imadsh_mix16, 32, {0x00050003, 0x00070002, 1}, 0x00150001},
      {nir_op_iadd_sat, 64, {INT64_MAX, 1}, INT64_MAX},
      {nir_op_isub_sat, 16, {0x8000, 1}, 0x8000},
      {nir_op_uadd_sat, 16, {0xfffe, 2}, 0xffff},
      {nir_op_usub_sat, 16, {1, 2}, 0},
      {nir_op_uadd_carry, 16, {0xffff, 1}, 1},
      {nir_op_irhadd, 16, {0xffff, 2}, 1},
      {nir_op_urhadd, 16, {0xffff, 0xfffe}, 0xffff},
      {nir_op_shrm_ir3, 32, {0xf0, 36, 0x6}, 0x6},
      {nir_op_shlm_ir3, 32, {0xf, 4, 0x3c}, 0x30},
      {nir_op_shrg_ir3, 32, {0xf0, 4, 0x100}, 0x10f},
      {nir_op_shlg_ir3, 32, {0xf, 4, 1}, 0xf1},
      {nir_op_andg_ir3, 32, {0xc, 0xa, 1}, 0x9},
      {nir_op_ubitfield_extract, 32, {0x12345678, 8, 12}, 0x456},
      {nir_op_ibitfield_extract, 32, {0xf00, 8, 4}, 0xffffffff},
      {nir_op_bitfield_insert, 32, {0xffffffff, 0x12, 8, 8}, 0xffff12ff},
      {nir_op_extract_i8, 32, {0x8000, 1}, 0xffffff80},
      {nir_op_umul24, 32, {0xff000003, 5}, 15},
      {nir_op_fdiv, 32, {0x40400000, 0x40000000}, 0x3fc00000},      /* 3 / 2 */
      {nir_op_fsqrt, 64, {0x4022000000000000}, 0x4008000000000000}, /* of 9 */
      {nir_op_fadd, 16, {0x3c00, 0x4000}, 0x4200},                  /* 1 + 2 */
      {nir_op_fmin, 32, {0x7fc00000, 0x3f800000}, 0x3f800000},      /* of NaN and 1 */
      {nir_op_ffloor, 32, {0xbfc00000}, 0xc0000000},                /* of -1.5 */
      {nir_op_fround_even, 32, {0x40200000}, 0x40000000},           /* of 2.5 */
      {nir_op_f2i32, 64, {0xc004000000000000}, 0xfffffffe},         /* of -2.5 */
      {nir_op_u2f32, 64, {0x100000000}, 0x4f800000},
      {nir_op_f2f64, 16, {0x3e00}, 0x3ff8000000000000},  /* of 1.5 */
      {nir_op_ldexp, 32, {0x40000000, 127}, 0x7f800000}, /* overflows to infinity */
   };
   for (unsigned i = 0; i < ARRAY_SIZE(answers); i++) {
      nir_const_value values[4];
      for (unsigned src = 0; src < 4; src++)
         values[src].u64 = answers[i].srcs[src];
      const struct nc_value got = run_opcode(answers[i].op, answers[i].bit_size, values, 0);
      if (got.undefined || got.bits != answers[i].result)
         fail_msg("%s gives 0x%" PRIx64, nir_op_infos[answers[i].op].name, got.bits);
   }
}

static void
undefined_bits_are_followed_one_by_one(UNUSED void **state)
{
   struct nc_run *run = run_text("32 %u = undefined\n%mask = load_const (0xf0)\n"
                                 "%low = iand %u, %mask\n%moved = ishl %low, %four\n"
                                 "%both = ior %moved, %one\n@store_ssbo (%both, %zero, %at)",
                                 1);
   assert_int_equal(output(run, 0, 4).undefined, 0xf00);
   assert_int_equal(output(run, 0, 4).bits & ~0xf00u, 1);
   assert_int_equal(run->faults, 0);
}

static void
lowered_forms_keep_as_many_bits_defined(UNUSED void **state)
{
   static const char *const defined[] = {
      "%r = umul_high %u, %zero",
      "%high = ishl %u, %eight\n%r = ishl %one, %high",
      "%r = imadsh_mix16 %u, %zero, %one",
      "%r = alignbyte_amd %u, %one, %zero",
      ("%top = ishl %u, %eight\n"
       "8 %byte = @convert_alu_types (%top) (src_type=uint32, dest_type=uint8)\n%r = u2u32 %byte"),
   };
   for (unsigned i = 0; i < ARRAY_SIZE(defined); i++) {
      const char *text = ralloc_asprintf(
         mem_ctx,
         "32 %%u = undefined\n%%eight = load_const (8)\n%s\n@store_ssbo (%%r, %%zero, %%at)",
         defined[i]);
      assert_int_equal(output(run_text(text, 1), 0, 4).undefined, 0);
   }
   struct nc_run *run =
      run_text("32 %u = undefined\n%r = umul_high %u, %four\n@store_ssbo (%r, %zero, %at)", 1);
   assert_int_not_equal(output(run, 0, 4).undefined, 0);
}

static void
a_branch_on_undefined_is_a_fault(UNUSED void **state)
{
   const struct nc_run *run =
      run_text("1 %u = undefined\nif %u {\n@store_ssbo (%one, %zero, %at)\n}", 1);
   assert_int_equal(run->faults, BITFIELD_BIT(NC_FAULT_UNDEFINED_BRANCH));
}

static void
forbidden_wrapping_is_poison(UNUSED void **state)
{
   struct nc_run *run = run_text(
      "%top = load_const (0xffffffff)\n%sum = iadd.nuw %top, %id\n@store_ssbo (%sum, %zero, %at)",
      2);
   assert_int_equal(output(run, 0, 4).undefined, 0);
   assert_int_equal(nc_provenance_cause(output(run, 1, 4).provenance), NC_CAUSE_WRAP);
   assert_int_equal(run->faults, BITFIELD_BIT(NC_FAULT_UNDEFINED_STORE));
}

static void
phis_take_their_values_together(UNUSED void **state)
{
   struct nc_run *run =
      run_text("loop {\n%a = phi entry: %one, again: %b\n%b = phi entry: %four, again: %a\n"
               "%i = phi entry: %zero, again: %next\n%done = uge %i, %id\n"
               "if %done {\nbreak\n}\nblock again:\n%next = iadd %i, %one\n}\n"
               "@store_ssbo (%a, %zero, %at)",
               3);
   assert_int_equal(output(run, 0, 4).bits, 1);
   assert_int_equal(output(run, 1, 4).bits, 4);
   assert_int_equal(output(run, 2, 4).bits, 1);
}

/* Lane n leaves in iteration n. The ballot inside sees those still there; the one after, all. */
static void
subgroups_reconverge_after_a_loop(UNUSED void **state)
{
   struct nc_run *run =
      run_text("1 %yes = load_const (true)\nloop {\n%i = phi entry: %zero, again: %next\n"
               "32 %inside = @ballot (%yes)\n%done = uge %i, %id\n"
               "if %done {\nbreak\n}\nblock again:\n%next = iadd %i, %one\n}\n"
               "32 %all = @ballot (%yes)\n%high = ishl %all, %four\n"
               "%both = ior %high, %inside\n@store_ssbo (%both, %zero, %at)",
               4);
   for (unsigned lane = 0; lane < 4; lane++)
      assert_int_equal(output(run, lane, 4).bits, 0xf0 | (0xf << lane & 0xf));
}

static void
an_endless_loop_runs_out_of_steps(UNUSED void **state)
{
   assert_int_equal(run_text("loop {\n}", 1)->ending, NC_OUT_OF_STEPS);
}

static void
an_unknown_intrinsic_is_named(UNUSED void **state)
{
   const struct nc_run *run = run_text("32x2 %time = @shader_clock", 1);
   assert_int_equal(run->ending, NC_GAVE_UP);
   assert_non_null(strstr(run->reason, "shader_clock"));
}

static void
addresses_in_no_buffer_are_faults(UNUSED void **state)
{
   const struct nc_run *run = run_text("64 %p = load_const (0xfffffffffffffffc)\n"
                                       "32x4 %v = @load_global (%p)\n@store_global (%v, %p)",
                                       1);
   assert_int_equal(run->faults,
                    BITFIELD_BIT(NC_FAULT_BAD_LOAD) | BITFIELD_BIT(NC_FAULT_BAD_STORE));
}

static void
refinement_goes_one_way(UNUSED void **state)
{
   struct nc_run *undefined = run_text("32 %u = undefined\n@store_ssbo (%u, %zero, %at)", 1);
   struct nc_run *fixed = run_text("@store_ssbo (%zero, %zero, %at)", 1);
   struct util_dynarray differences;
   util_dynarray_init(&differences, mem_ctx);

   nc_find_differences(undefined, fixed, &(struct nc_output_cursor){0}, &differences);
   assert_int_equal(differences.size, 0);
   nc_find_differences(fixed, undefined, &(struct nc_output_cursor){0}, &differences);
   assert_int_equal(util_dynarray_num_elements(&differences, struct nc_difference), 1);
   assert_false(nc_run_has_results(undefined));
   assert_true(nc_run_has_results(fixed));
}

static void
buffers_of_unequal_size_are_compared_as_far_as_they_go(UNUSED void **state)
{
   struct nc_run *zeros = run_text("@store_ssbo (%zero, %zero, %at)", 2);
   struct nc_run *ones = run_text("@store_ssbo (%one, %zero, %at)", 2);
   assert_true(nc_outputs_match_in_size(zeros, ones));

   ones->buffers[NC_BUFFER_FIRST_ARG].size = 4;
   struct util_dynarray differences;
   util_dynarray_init(&differences, mem_ctx);
   assert_false(nc_outputs_match_in_size(zeros, ones));
   assert_false(nc_find_differences(zeros, ones, &(struct nc_output_cursor){0}, &differences));
   assert_int_equal(util_dynarray_num_elements(&differences, struct nc_difference), 1);
}

static int
reset(UNUSED void **state)
{
   monitors = NULL;
   quirks = (struct nc_quirks){0};
   return 0;
}

/* A Mesa too old for these targets lacks some, which is why they go by name. cmocka's skip() will
 * not do: 1.1.5 prints it as "not ok", which fails the program.
 */
#define HAVE_EVERY_DIALECT (NC_HAVE_BRW && NC_HAVE_IR3 && NC_HAVE_PANFROST)

UNUSED static void
dialects_name_real_intrinsics(UNUSED void **state)
{
   for (const struct nc_dialect *const *dialect = nc_dialects; *dialect; dialect++) {
      for (const struct nc_intrinsic *row = (*dialect)->intrinsics; row->run || row->name; row++) {
         bool found = !row->name;
         for (unsigned op = 0; op < nir_num_intrinsics && !found; op++)
            found = !strcmp(row->name, nir_intrinsic_infos[op].name);
         if (!found)
            fail_msg("Mesa has no %s", row->name);
      }
   }
}

static void
only_r600_counts_scratch_in_slots(UNUSED void **state)
{
   static const nir_shader_compiler_options r600 = {.lower_image_offset_to_range_base = true};
   nir_builder b = nir_builder_init_simple_shader(MESA_SHADER_COMPUTE, &no_options, "scratch");
   ralloc_steal(mem_ctx, b.shader);
   b.shader->scratch_size = 4;
   nir_def *zero = nir_imm_int(&b, 0);
   nir_store_scratch(&b, nir_imm_int(&b, 7), zero, .align_mul = 1);
   nir_store_ssbo(&b, nir_load_scratch(&b, 1, 32, zero, .align_mul = 1), zero, zero);

   assert_int_equal(output(run_shader(b.shader, 1), 0, 4).bits, 7);
   b.shader->options = &r600;
   assert_int_equal(run_shader(b.shader, 1)->ending, NC_GAVE_UP);
}

static void
a_quirk_changes_a_common_intrinsic(UNUSED void **state)
{
   const char *text = "32 %size = @get_ssbo_size (%zero)\n@store_ssbo (%size, %zero, %at)";
   assert_int_equal(output(run_text(text, 1), 0, 4).bits, 64);
   quirks.ssbo_size_shift = 2;
   assert_int_equal(output(run_text(text, 1), 0, 4).bits, 16);
}

static void
races_are_found_only_by_their_monitor(UNUSED void **state)
{
   const char *racy = "@store_ssbo (%id, %zero, %zero)";
   assert_int_equal(run_text(racy, 2)->faults, 0);
   monitors = nc_ub_monitors;
   assert_int_equal(run_text(racy, 2)->faults, BITFIELD_BIT(NC_FAULT_RACE));
   assert_int_equal(run_text("@store_ssbo (%id, %zero, %at)", 2)->faults, 0);
}

static char *seen;

static void
log_def(struct nc_invocation *inv, const struct nc_def *def)
{
   ralloc_asprintf_append(&seen, "%" PRIu64 " ", inv->registers[def->reg].bits);
}

static void
log_access(UNUSED struct nc_invocation *inv, const struct nc_access *access)
{
   uint32_t first;
   const unsigned size = nc_accessed_bytes(access, &first);
   ralloc_asprintf_append(&seen, "%s:%u+%u ", access->is_store ? "store" : "load", first, size);
}

static void
a_monitor_sees_each_value_and_access(UNUSED void **state)
{
   static const struct nc_monitor logger = {.on_def = log_def, .on_access = log_access};
   static const struct nc_monitor *const list[] = {&logger, NULL};
   monitors = list;
   seen = ralloc_strdup(mem_ctx, "");
   run_text("%sum = iadd %one, %four\n%copy = mov %sum\n@store_ssbo (%copy, %zero, %four)\n"
            "%edge = load_const (62)\n32 %part = @load_ssbo (%zero, %edge)",
            1);
   assert_string_equal(seen, "0 0 5 5 store:4+4 load:62+2 0 ");
}

int
main(void)
{
   const struct CMUnitTest tests[] = {
      cmocka_unit_test(opcodes_agree_with_mesa),
      cmocka_unit_test(fast_paths_flush_denormals_as_mesa_does),
      cmocka_unit_test(opcodes_give_known_answers),
      cmocka_unit_test(conversions_are_poison_outside_the_integers_range),
      cmocka_unit_test(undefined_bits_are_followed_one_by_one),
      cmocka_unit_test(lowered_forms_keep_as_many_bits_defined),
      cmocka_unit_test(a_branch_on_undefined_is_a_fault),
      cmocka_unit_test(forbidden_wrapping_is_poison),
      cmocka_unit_test(phis_take_their_values_together),
      cmocka_unit_test(subgroups_reconverge_after_a_loop),
      cmocka_unit_test(an_endless_loop_runs_out_of_steps),
      cmocka_unit_test(an_unknown_intrinsic_is_named),
      cmocka_unit_test(addresses_in_no_buffer_are_faults),
      cmocka_unit_test(refinement_goes_one_way),
      cmocka_unit_test(buffers_of_unequal_size_are_compared_as_far_as_they_go),
#if HAVE_EVERY_DIALECT
      cmocka_unit_test(dialects_name_real_intrinsics),
#endif
      cmocka_unit_test(only_r600_counts_scratch_in_slots),
      cmocka_unit_test_teardown(a_quirk_changes_a_common_intrinsic, reset),
      cmocka_unit_test_teardown(races_are_found_only_by_their_monitor, reset),
      cmocka_unit_test_teardown(a_monitor_sees_each_value_and_access, reset),
   };
   glsl_type_singleton_init_or_ref();
   mem_ctx = ralloc_context(NULL);
   const int failed = cmocka_run_group_tests(tests, NULL, NULL);
   ralloc_free(mem_ctx);
   glsl_type_singleton_decref();
   return failed;
}
