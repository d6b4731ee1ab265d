/* SPDX-License-Identifier: MIT */

/* The executor on small shaders: opcodes against Mesa's evaluator, undefined bits, control flow. */

#include "validate/refinement/compare.h"
#include "validate/refinement/generate_inputs.h"

#include "ir/text.h"

#include "nir_constant_expressions.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>

#include <cmocka.h>

static const nir_shader_compiler_options no_options;
static void *mem_ctx;

/* Runs a shader whose SSBO 0 has 64 zeroed bytes, in one workgroup that is one subgroup. */
static struct nc_run *
run_shader(const nir_shader *shader, unsigned invocations)
{
   struct nc_interface *interface = nc_interface_create(mem_ctx, 64);
   interface->subgroup_size = 8;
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
                 &(struct nc_run_options){.max_steps = 100000});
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

static void
check_opcode(nir_op op, unsigned bit_size, enum nc_style style, uint64_t *random)
{
   const nir_op_info *info = &nir_op_infos[op];
   nir_builder b = nir_builder_init_simple_shader(MESA_SHADER_KERNEL, &no_options, "opcode");
   ralloc_steal(mem_ctx, b.shader);
   nir_const_value values[4] = {0}, *srcs[4], expected = {0};
   nir_def *defs[4];
   for (unsigned i = 0; i < info->num_inputs; i++) {
      const unsigned size = size_of(info->input_types[i], bit_size);
      nc_generate_values((uint8_t *)&values[i], DIV_ROUND_UP(size, 8),
                         nir_alu_type_get_base_type(info->input_types[i]) | size, style, random);
      if (nir_alu_type_get_base_type(info->input_types[i]) == nir_type_bool)
         values[i].u64 = values[i].u64 & 1 ? nc_mask(size) : 0;
      srcs[i] = &values[i];
      defs[i] = nir_build_imm(&b, 1, size, &values[i]);
   }
   nir_def *result = nir_build_alu_src_arr(&b, op, defs);
   nir_store_ssbo(&b, result->bit_size == 1 ? nir_b2i64(&b, result) : nir_u2u64(&b, result),
                  nir_imm_int(&b, 0), nir_imm_int(&b, 0));

   nir_eval_const_opcode(op, &expected, NULL, 1, bit_size, srcs, 0);
   const struct nc_value got = output(run_shader(b.shader, 1), 0, 8);
   const bool is_nan = nir_alu_type_get_base_type(info->output_type) == nir_type_float &&
                       isnan(nc_float(got.bits, result->bit_size)) &&
                       isnan(nc_float(expected.u64, result->bit_size));
   if (!got.undefined && !is_nan &&
       got.bits != nir_const_value_as_uint(expected, result->bit_size)) {
      fail_msg("%u-bit %s of 0x%" PRIx64 ", 0x%" PRIx64 " gives 0x%" PRIx64 ", not 0x%" PRIx64,
               bit_size, info->name, values[0].u64, values[1].u64, got.bits, expected.u64);
   }
}

/* Covers the fast paths and the executor's own definitions. Mesa's imadsh_mix16 is wrong. */
/* See docs/findings.md, and for older releases tests/baselines/. */
static bool
mesa_is_wrong(nir_op op)
{
   const bool mended_since = op == nir_op_iadd_sat || op == nir_op_isub_sat ||
                             op == nir_op_uadd_sat || op == nir_op_usub_sat ||
                             op == nir_op_uadd_carry || op == nir_op_irhadd || op == nir_op_urhadd;
   return op == nir_op_imadsh_mix16 || op == nir_op_ldexp || (mended_since && NC_LACKS_POISON_MASK);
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

      for (unsigned round = 0; round < 48; round++) {
         const unsigned bit_size = from_bool || is_sized ? 32 : 16u << round % 3;
         check_opcode(op, bit_size, round & 1 ? NC_STYLE_EDGES : NC_STYLE_RANDOM, &random);
      }
      ralloc_free(mem_ctx);
      mem_ctx = ralloc_context(NULL);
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
ldexp_overflows_to_infinity(UNUSED void **state)
{
   struct nc_run *run = run_text("%x = load_const (0x40000000)\n%n = load_const (127)\n"
                                 "%r = ldexp %x, %n\n@store_ssbo (%r, %zero, %at)",
                                 1);
   assert_int_equal(output(run, 0, 4).bits, 0x7f800000);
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
wild_addresses_are_faults(UNUSED void **state)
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
   struct nc_run *open = run_text("32 %u = undefined\n@store_ssbo (%u, %zero, %at)", 1);
   struct nc_run *fixed = run_text("@store_ssbo (%zero, %zero, %at)", 1);
   struct util_dynarray differences;
   util_dynarray_init(&differences, mem_ctx);

   nc_find_differences(open, fixed, &(struct nc_output_cursor){0}, &differences);
   assert_int_equal(differences.size, 0);
   nc_find_differences(fixed, open, &(struct nc_output_cursor){0}, &differences);
   assert_int_equal(util_dynarray_num_elements(&differences, struct nc_difference), 1);
   assert_false(nc_run_has_results(open));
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

int
main(void)
{
   const struct CMUnitTest tests[] = {
      cmocka_unit_test(opcodes_agree_with_mesa),
      cmocka_unit_test(undefined_bits_are_followed_one_by_one),
      cmocka_unit_test(lowered_forms_keep_as_many_bits_defined),
      cmocka_unit_test(ldexp_overflows_to_infinity),
      cmocka_unit_test(a_branch_on_undefined_is_a_fault),
      cmocka_unit_test(forbidden_wrapping_is_poison),
      cmocka_unit_test(phis_take_their_values_together),
      cmocka_unit_test(subgroups_reconverge_after_a_loop),
      cmocka_unit_test(an_endless_loop_runs_out_of_steps),
      cmocka_unit_test(an_unknown_intrinsic_is_named),
      cmocka_unit_test(wild_addresses_are_faults),
      cmocka_unit_test(refinement_goes_one_way),
      cmocka_unit_test(buffers_of_unequal_size_are_compared_as_far_as_they_go),
   };
   glsl_type_singleton_init_or_ref();
   mem_ctx = ralloc_context(NULL);
   const int failed = cmocka_run_group_tests(tests, NULL, NULL);
   ralloc_free(mem_ctx);
   glsl_type_singleton_decref();
   return failed;
}
