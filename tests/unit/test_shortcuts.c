/* SPDX-License-Identifier: MIT */

/* The shortcuts of ir/shortcuts.c give what Mesa's own walks give, in functions of any depth. */

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "ir/shader.h"
#include "ir/shortcuts.h"
#include "ir/trap.h"
#include "ir/validate.h"

#include "nir_builder.h"
#include "nir_serialize.h"

static const nir_shader_compiler_options options;

/* Ifs with phis and loops with breaks, in turn. */
static nir_def *
nest(nir_builder *b, nir_def *value, unsigned depth)
{
   if (!depth)
      return value;

   nir_loop *loop = depth % 3 ? NULL : nir_push_loop(b);
   nir_if *branch = nir_push_if(b, nir_ine_imm(b, value, depth));
   nir_def *inner = nest(b, nir_iadd_imm(b, value, depth), depth - 1);
   nir_pop_if(b, branch);
   value = nir_if_phi(b, inner, value);
   if (loop) {
      nir_jump(b, nir_jump_break);
      nir_pop_loop(b, loop);
   }
   return value;
}

static nir_shader *
deep_shader(void)
{
   static const unsigned depths[] = {2, 60, 1, 45};
   nir_shader *shader = nir_shader_create(NULL, MESA_SHADER_KERNEL, &options);
   for (unsigned i = 0; i < ARRAY_SIZE(depths); i++) {
      nir_function_impl *impl = nir_function_impl_create(nir_function_create(shader, "f"));
      nir_builder b = nir_builder_at(nir_after_impl(impl));
      nest(&b, nir_load_local_invocation_index(&b), depths[i]);
   }
   return shader;
}

static void
assert_same(nir_shader *copy, nir_shader *mesas)
{
   assert_null(nc_validate(copy, copy));
   assert_string_equal(nir_shader_as_str(copy, copy), nir_shader_as_str(mesas, copy));
}

static void
a_clone_is_mesas(UNUSED void **state)
{
   nir_shader *shader = deep_shader();
   assert_same(nc_shader_clone(shader, shader), nir_shader_clone(shader, shader));
   ralloc_free(shader);
}

static nir_shader *
read_back(void *mem_ctx, const struct blob *blob)
{
   struct blob_reader reader;
   blob_reader_init(&reader, blob->data, blob->size);
   return nir_deserialize(mem_ctx, &options, &reader);
}

static void
a_round_trip_is_mesas(UNUSED void **state)
{
   nir_shader *shader = deep_shader();
   struct blob blob;
   blob_init(&blob);
   nir_serialize(&blob, shader, false);
   nc_begin_shortcuts();
   nir_shader *copy = read_back(shader, &blob);
   nc_end_shortcuts();
   assert_same(copy, read_back(shader, &blob));
   blob_finish(&blob);
   ralloc_free(shader);
}

/* The validator works out anew what is said to be valid, and compares. */
static void
dominance_is_mesas(UNUSED void **state)
{
   nir_shader *shader = deep_shader();
   nir_foreach_function_impl(impl, shader) {
      nc_require_dominance(impl);
      assert_true(impl->valid_metadata & nir_metadata_dominance);
   }
   assert_null(nc_validate(shader, shader));
   ralloc_free(shader);
}

static void
abort_in_shortcuts(UNUSED void *data)
{
   nc_begin_shortcuts();
   abort();
}

static void
go_to_next(void *block)
{
   nir_block_cf_tree_next(block);
}

static void
mesas_assertion_is_back_after_an_abort(UNUSED void **state)
{
   nir_shader *shader = deep_shader();
   struct nc_assertion failure;
   nir_foreach_function_impl(impl, shader) {
      nir_block *nested = nc_next_block(nir_start_block(impl));
      impl->structured = false;
      nc_begin_shortcuts();
      assert_true(nc_trap(go_to_next, nested, &failure));
      nc_end_shortcuts();

      assert_false(nc_trap(abort_in_shortcuts, NULL, &failure));
      assert_false(nc_trap(go_to_next, nested, &failure));
   }
   ralloc_free(shader);
}

int
main(void)
{
   glsl_type_singleton_init_or_ref();
   const struct CMUnitTest tests[] = {
      cmocka_unit_test(a_clone_is_mesas),
      cmocka_unit_test(a_round_trip_is_mesas),
      cmocka_unit_test(dominance_is_mesas),
      cmocka_unit_test(mesas_assertion_is_back_after_an_abort),
   };
   const int failed = cmocka_run_group_tests(tests, NULL, NULL);
   glsl_type_singleton_decref();
   return failed;
}
