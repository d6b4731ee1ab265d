/* SPDX-License-Identifier: MIT */

/* `contract` on a shader too large to keep as a file, and on a pass that breaks its promise. The
 * rest is in tests/cli. */

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "ir/shader.h"
#include "passes/table/postconditions/postconditions.h"
#include "validate/check.h"

#include "nir_builder.h"

static struct nc_verdict *
judge_shader_of(unsigned values)
{
   static const nir_shader_compiler_options options;
   struct nc_verdict *verdict = nc_verdict_create(NULL);
   nir_builder b = nir_builder_init_simple_shader(MESA_SHADER_COMPUTE, &options, "large");
   for (unsigned i = 0; i < values; i++)
      nir_undef(&b, 1, 32);

   struct nc_snapshot snapshot = {.shader = b.shader};
   const struct nc_transition first = {.live = b.shader,
                                       .survey =
                                          &(struct nc_survey){.hash = nc_shader_hash(b.shader)},
                                       .after = {&snapshot}};
   enum nc_case_phase phase;
   const char *analysis;
   nc_check_contract(&(struct nc_check_context){.phase = &phase, .analysis = &analysis}, &first,
                     verdict);
   ralloc_free(b.shader);
   return verdict;
}

static void
the_serializers_limit_is_counted_and_blamed_on_no_pass(UNUSED void **state)
{
   /* The function and its block are objects too. */
   struct nc_verdict *small = judge_shader_of((1 << 20) - 2),
                     *large = judge_shader_of((1 << 20) - 1);
   assert_int_equal(small->diagnostics.size + large->diagnostics.size, 0);
   assert_int_equal(small->checks[NC_CHECK_CONTRACT].kind, NC_EQUAL);
   assert_int_equal(large->checks[NC_CHECK_CONTRACT].kind, NC_UNKNOWN);
   assert_string_equal(nc_verdict_reason(large), "the shader is too large for Mesa's serializer");
   ralloc_free(small);
   ralloc_free(large);
}

/* What is said of a call that has left a sum of this width. */
static const char *
broken_promise(void *mem_ctx, const char *chain, unsigned width, bool used)
{
   static const nir_shader_compiler_options options;
   nir_builder b = nir_builder_init_simple_shader(MESA_SHADER_COMPUTE, &options, "sum");
   ralloc_steal(mem_ctx, b.shader);
   nir_def *sum = nir_iadd(&b, nir_undef(&b, width, 32), nir_undef(&b, width, 32));
   if (used)
      nir_store_shared(&b, sum, nir_imm_int(&b, 0));
   const struct nc_step step = {
      .id = {.pass = "nir_lower_alu_width", .n = 1}, .chain = chain, .shader = b.shader};
   return nc_check_postconditions(mem_ctx, &step, b.shader).kind;
}

static void
a_lowering_is_held_to_what_its_arguments_ask(UNUSED void **state)
{
   void *mem_ctx = ralloc_context(NULL);
   const char *to_pairs = "nir_lower_alu_width(width=2)";
   assert_string_equal(broken_promise(mem_ctx, to_pairs, 4, true), "postcondition-iadd");
   assert_null(broken_promise(mem_ctx, to_pairs, 2, true));
   assert_null(broken_promise(mem_ctx, to_pairs, 4, false));
   assert_null(broken_promise(mem_ctx, "nir_lower_alu_width(width=4)", 4, true));
   assert_null(broken_promise(mem_ctx, NULL, 4, true));
   ralloc_free(mem_ctx);
}

int
main(void)
{
   glsl_type_singleton_init_or_ref();
   const struct CMUnitTest tests[] = {
      cmocka_unit_test(the_serializers_limit_is_counted_and_blamed_on_no_pass),
      cmocka_unit_test(a_lowering_is_held_to_what_its_arguments_ask),
   };
   const int failed = cmocka_run_group_tests(tests, NULL, NULL);
   glsl_type_singleton_decref();
   return failed;
}
