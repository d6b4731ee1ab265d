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
   return nc_check_postconditions(mem_ctx, &step, b.shader, true, (struct nc_blamer){0}).kind;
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

static nir_builder
new_shader(void *mem_ctx)
{
   static const nir_shader_compiler_options options;
   nir_builder b = nir_builder_init_simple_shader(MESA_SHADER_COMPUTE, &options, "test");
   ralloc_steal(mem_ctx, b.shader);
   return b;
}

static const char *
broken_by(void *mem_ctx, const char *chain, nir_shader *before, nir_shader *after)
{
   struct nc_step step = {.id.n = 1, .chain = chain, .shader = after};
   snprintf(step.id.pass, sizeof(step.id.pass), "%.*s", (int)strcspn(chain, "("), chain);
   return nc_check_postconditions(mem_ctx, &step, before, true, (struct nc_blamer){0}).kind;
}

static nir_shader *
storing(void *mem_ctx, nir_op op)
{
   nir_builder b = new_shader(mem_ctx);
   nir_def *x = nir_undef(&b, 1, 16), *srcs[] = {x, x};
   nir_store_shared(&b, nir_build_alu_src_arr(&b, op, srcs), nir_imm_int(&b, 0));
   return b.shader;
}

static void
a_pass_leaves_what_it_is_not_asked_to_lower(UNUSED void **state)
{
   void *mem_ctx = ralloc_context(NULL);
   nir_shader *quotient = storing(mem_ctx, nir_op_udiv), *sum = storing(mem_ctx, nir_op_iadd);
   const char *wide = "nir_opt_idiv_const(min_bit_size=32)";
   assert_string_equal(broken_by(mem_ctx, wide, quotient, sum), "postcondition-removes-udiv");
   assert_null(broken_by(mem_ctx, wide, quotient, quotient));
   assert_null(broken_by(mem_ctx, "nir_opt_idiv_const(min_bit_size=16)", quotient, sum));
   ralloc_free(mem_ctx);
}

static void
a_pass_adds_nothing_that_its_arguments_rule_out(UNUSED void **state)
{
   void *mem_ctx = ralloc_context(NULL);
   nir_shader *quotient = storing(mem_ctx, nir_op_udiv), *half = storing(mem_ctx, nir_op_u2f16);
   assert_string_equal(broken_by(mem_ctx, "nir_lower_idiv", quotient, half),
                       "postcondition-adds-u2f");
   assert_null(broken_by(mem_ctx, "nir_lower_idiv", half, half));
   assert_null(broken_by(mem_ctx, "nir_lower_idiv(allow_fp16)", quotient, half));
   ralloc_free(mem_ctx);
}

/* The shader breaks the promise until Mesa's pass has run. */
static void
assert_only_the_pass_keeps(const char *chain, nir_shader *shader, void (*pass)(nir_shader *))
{
   nir_shader *before = nir_shader_clone(shader, shader);
   assert_string_equal(broken_by(shader, chain, before, shader), "postcondition-shader");
   pass(shader);
   assert_null(broken_by(shader, chain, before, shader));
   ralloc_free(shader);
}

static void
propagate_invariant(nir_shader *shader)
{
   nir_propagate_invariant(shader, false);
}

UNUSED static void
invariance_is_followed_through_variables(UNUSED void **state)
{
   nir_builder b = new_shader(NULL);
   nir_variable *first = nir_local_variable_create(b.impl, glsl_float_type(), "first");
   nir_variable *result = nir_local_variable_create(b.impl, glsl_float_type(), "result");
   result->data.invariant = true;
   nir_store_var(&b, first, nir_fmul(&b, nir_undef(&b, 1, 32), nir_undef(&b, 1, 32)), 1);
   nir_store_var(&b, result, nir_load_var(&b, first), 1);
   assert_only_the_pass_keeps("nir_propagate_invariant", b.shader, propagate_invariant);
}

static void
gather_info(nir_shader *shader)
{
   nir_shader_gather_info(shader, nir_shader_get_entrypoint(shader));
}

static void
number_images(nir_shader *shader)
{
   nir_lower_cl_images(shader, true, true);
}

static nir_shader *
with_an_image(void)
{
   nir_shader *shader = new_shader(NULL).shader;
   const struct glsl_type *type = glsl_image_type(GLSL_SAMPLER_DIM_2D, false, GLSL_TYPE_UINT);
   nir_variable_create(shader, nir_var_image, type, "image")->data.location = 0;
   return shader;
}

UNUSED static void
images_are_counted_and_numbered(UNUSED void **state)
{
   assert_only_the_pass_keeps("nir_shader_gather_info", with_an_image(), gather_info);
   assert_only_the_pass_keeps("nir_lower_cl_images", with_an_image(), number_images);
}

static void
place_blocks(nir_shader *shader)
{
   nir_lower_vars_to_explicit_types(shader, nir_var_mem_shared, glsl_get_natural_size_align_bytes);
}

UNUSED static void
shared_blocks_do_not_overlap(UNUSED void **state)
{
   nir_shader *shader = new_shader(NULL).shader;
   const glsl_struct_field field = {.type = glsl_uint_type(), .name = "word"};
   const struct glsl_type *type =
      glsl_interface_type(&field, 1, GLSL_INTERFACE_PACKING_STD430, false, "Block");
   for (unsigned i = 0; i < 2; i++)
      nir_variable_create(shader, nir_var_mem_shared, type, "block");
   shader->info.shared_memory_explicit_layout = true;
   assert_only_the_pass_keeps("nir_lower_vars_to_explicit_types", shader, place_blocks);
}

int
main(void)
{
   glsl_type_singleton_init_or_ref();
   const struct CMUnitTest tests[] = {
      cmocka_unit_test(the_serializers_limit_is_counted_and_blamed_on_no_pass),
      cmocka_unit_test(a_lowering_is_held_to_what_its_arguments_ask),
      cmocka_unit_test(a_pass_leaves_what_it_is_not_asked_to_lower),
      cmocka_unit_test(a_pass_adds_nothing_that_its_arguments_rule_out),
#if !NC_LACKS_FP_MATH_CTRL
      cmocka_unit_test(invariance_is_followed_through_variables),
      cmocka_unit_test(images_are_counted_and_numbered),
#endif
#if !NC_LACKS_aliased_shared_memory
      cmocka_unit_test(shared_blocks_do_not_overlap),
#endif
   };
   const int failed = cmocka_run_group_tests(tests, NULL, NULL);
   glsl_type_singleton_decref();
   return failed;
}
