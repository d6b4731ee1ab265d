/* SPDX-License-Identifier: MIT */

/* Prefetching keeps ahead of the walks of a large shader, and changes nothing that they give. */

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "ir/prefetch/prefetch.h"
#include "ir/shader.h"
#include "ir/shortcuts.h"

#include "nir_builder.h"
#include "nir_serialize.h"

#define LARGE 100000

static const nir_shader_compiler_options options;

/* Ifs with phis, of which every tenth is in a loop. */
static nir_shader *
branching_shader(unsigned ifs)
{
   nir_builder b = nir_builder_init_simple_shader(MESA_SHADER_COMPUTE, &options, "ifs");
   nir_def *value = nir_load_local_invocation_index(&b);
   for (unsigned i = 1; i <= ifs; i++) {
      nir_loop *loop = i % 10 == 5 ? nir_push_loop(&b) : NULL;
      nir_push_if(&b, nir_ine_imm(&b, value, i));
      nir_def *sum = nir_iadd_imm(&b, value, i);
      nir_pop_if(&b, NULL);
      value = nir_if_phi(&b, sum, value);
      if (loop) {
         nir_jump(&b, nir_jump_break);
         nir_pop_loop(&b, loop);
      }
   }
   return b.shader;
}

static nir_shader *
round_trip(void *mem_ctx, const nir_shader *shader)
{
   struct blob blob;
   struct blob_reader reader;
   blob_init(&blob);
   nc_begin_shortcuts();
   nir_serialize(&blob, shader, false);
   blob_reader_init(&reader, blob.data, blob.size);
   nir_shader *copy = nir_deserialize(mem_ctx, &options, &reader);
   nc_end_shortcuts();
   blob_finish(&blob);
   return copy;
}

/* Among the last nodes to be prefetched. */
static bool
was_prefetched(const void *address)
{
   for (int back = 1; nc_prefetcher.next && back <= 48; back++) {
      if (nc_prefetcher.next[-back] >> 8 == (uintptr_t)address)
         return true;
   }
   return false;
}

/* The first blocks are passed over, as too few nodes lie before them. */
static unsigned
count_unexpected_blocks(const nir_shader *shader)
{
   unsigned count = 0, blocks = 0;
   nc_foreach_block(block, nir_shader_get_entrypoint(shader))
      count += ++blocks > 48 && !was_prefetched(block);
   return count;
}

static void
walks_of_a_shader_and_its_copies_are_foreseen(UNUSED void **state)
{
   nir_shader *shader = branching_shader(400);
   nc_prefetch_for_size(LARGE);
   nc_shader_hash(shader);
   assert_int_equal(count_unexpected_blocks(shader), 0);
   assert_int_equal(count_unexpected_blocks(nc_shader_clone(shader, shader)), 0);
   assert_int_equal(count_unexpected_blocks(round_trip(shader, shader)), 0);
   ralloc_free(shader);
}

static void
a_clone_is_followed_to_its_end(UNUSED void **state)
{
   nir_shader *shader = branching_shader(400);
   for (unsigned i = 0; i < 20; i++) {
      nc_prefetch_for_size(LARGE);
      nc_shader_hash(shader);
      nc_shader_clone(shader, shader);
      assert_true(was_prefetched(nir_impl_last_block(nir_shader_get_entrypoint(shader))));
   }
   ralloc_free(shader);
}

static void
nothing_is_prefetched_for_a_small_shader(UNUSED void **state)
{
   nir_shader *shader = branching_shader(100);
   nc_prefetch_for_size(nc_count_instrs(shader));
   nc_shader_hash(nc_shader_clone(shader, shader));
   nc_shader_fingerprint(shader);
   assert_null(nc_prefetcher.next);
   ralloc_free(shader);
}

/* Each shader takes over memory of the one before, of which there are still notes. */
static void
results_do_not_depend_on_the_notes(UNUSED void **state)
{
   for (unsigned ifs = 600; ifs; ifs -= 50) {
      nir_shader *shader = branching_shader(ifs);
      for (unsigned round = 0; round < 2; round++) {
         nc_prefetch_for_size(0);
         const uint64_t hash = nc_shader_hash(shader), fingerprint = nc_shader_fingerprint(shader);
         nc_prefetch_for_size(LARGE);
         assert_int_equal(nc_shader_fingerprint(shader), fingerprint);
         assert_int_equal(nc_shader_hash(nc_shader_clone(shader, shader)), hash);
         assert_int_equal(nc_shader_hash(round_trip(shader, shader)), hash);
         assert_int_equal(nc_shader_hash(shader), hash);
         assert_true(nir_opt_dce(shader) || round);
      }
      ralloc_free(shader);
   }
}

int
main(void)
{
   glsl_type_singleton_init_or_ref();
   const struct CMUnitTest tests[] = {
      cmocka_unit_test(walks_of_a_shader_and_its_copies_are_foreseen),
      cmocka_unit_test(a_clone_is_followed_to_its_end),
      cmocka_unit_test(nothing_is_prefetched_for_a_small_shader),
      cmocka_unit_test(results_do_not_depend_on_the_notes),
   };
   const int failed = cmocka_run_group_tests(tests, NULL, NULL);
   glsl_type_singleton_decref();
   return failed;
}
