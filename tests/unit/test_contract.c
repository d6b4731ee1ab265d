/* SPDX-License-Identifier: MIT */

/* `contract` on a shader too large to keep as a file. The rest is in tests/cli. */

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "ir/shader.h"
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
   const struct nc_transition first = {
      .live = b.shader, .hash = nc_shader_hash(b.shader), .after = {&snapshot}};
   enum nc_case_phase phase;
   nc_check_contract(&(struct nc_check_context){.phase = &phase}, &first, verdict);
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

int
main(void)
{
   glsl_type_singleton_init_or_ref();
   const struct CMUnitTest tests[] = {
      cmocka_unit_test(the_serializers_limit_is_counted_and_blamed_on_no_pass),
   };
   const int failed = cmocka_run_group_tests(tests, NULL, NULL);
   glsl_type_singleton_decref();
   return failed;
}
