/* SPDX-License-Identifier: MIT */

/* Any bytes make a valid case, the same bytes the same one; and lanes learn apart. */

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "fuzz/coverage/feedback.h"
#include "fuzz/graphics/chain.h"
#include "fuzz/make_case.h"
#include "fuzz/sample.h"
#include "fuzz/vary.h"
#include "ir/shader.h"
#include "ir/validate.h"
#include "passes/chain/chain.h"
#include "passes/frontend/linking.h"

static struct nc_suite suite;
static const struct nc_target *generic;
static const struct nc_fuzz_plan plan = {
   .suite = &suite, .sources = NC_FUZZ_GENERATE | NC_FUZZ_VARY, .stages = NC_COMPUTE_STAGES};

static const uint8_t *
bytes_of(uint64_t seed)
{
   static uint8_t bytes[NC_INPUT_BYTES];
   nc_recipe_expand(&(struct nc_recipe){.seed = seed}, bytes);
   return bytes;
}

static void
assert_valid(nir_shader *shader, unsigned seed)
{
   const struct nc_validation_error *invalid = nc_validate(shader, shader);
   if (invalid)
      fail_msg("seed %u: %s", seed, invalid->condition);
}

static void
test_generated_and_mutated_kernels_are_valid(UNUSED void **state)
{
   unsigned count;
   const struct nc_pass *const *rows = nc_passes(&count);
   for (unsigned seed = 0; seed < 2500; seed++) {
      void *mem_ctx = ralloc_context(NULL);
      /* Some inputs end early, the first at once. */
      struct nc_byte_stream stream = {bytes_of(seed), seed < 300 ? seed : NC_INPUT_BYTES, 1};
      const bool portable = seed % 4 == 0;
      const char *focus = rows[seed % count]->name;
      struct nc_sample kernel = nc_generate(mem_ctx, &stream, generic, portable, focus, true);
      assert_valid(kernel.shader, seed);
      nir_shader *donor = nc_generate(mem_ctx, &stream, generic, portable, NULL, true).shader;
      if (!nc_shader_has(kernel.shader, NC_PROPERTY_UNSTRUCTURED, NC_WHOLE_SHADER))
         nc_mutate(&kernel, &stream, generic, portable, donor);
      assert_valid(kernel.shader, seed);
      ralloc_free(mem_ctx);
   }
}

/* In how many of 300 kernels an opcode or intrinsic has this name. */
static unsigned
count_kernels_with(const char *name, const char *focus)
{
   unsigned count = 0;
   for (unsigned seed = 0; seed < 300; seed++) {
      void *mem_ctx = ralloc_context(NULL);
      struct nc_byte_stream stream = {bytes_of(seed), NC_INPUT_BYTES, 1};
      nir_shader *shader = nc_generate(mem_ctx, &stream, generic, false, focus, true).shader;
      bool found = false;
      nc_foreach_instr(instr, shader) {
         if (instr->type == nir_instr_type_alu)
            found |= !strcmp(nir_op_infos[nir_instr_as_alu(instr)->op].name, name);
         else if (instr->type == nir_instr_type_intrinsic)
            found |=
               !strcmp(nir_intrinsic_infos[nir_instr_as_intrinsic(instr)->intrinsic].name, name);
      }
      count += found;
      ralloc_free(mem_ctx);
   }
   return count;
}

static void
test_a_pass_gets_what_its_source_names(UNUSED void **state)
{
   static const char *const rows[][2] = {
      {"nir_opt_combine_barriers", "barrier"}, {"nir_lower_frexp", "frexp_exp"},
      {"nir_lower_subgroups", "reduce"},       {"nir_opt_idiv_const", "idiv"},
      {"nir_lower_var_copies", "copy_deref"},  {"nir_opt_mqsad", "msad_4x8"},
   };
   for (unsigned i = 0; i < ARRAY_SIZE(rows); i++) {
      const unsigned favoured = count_kernels_with(rows[i][1], rows[i][0]);
      const unsigned usual = count_kernels_with(rows[i][1], "no_such_pass");
      if (favoured < 15 || favoured < 2 * usual)
         fail_msg("%s: %u kernels, against %u", rows[i][0], favoured, usual);
   }
}

static const struct nc_input *
first_input(const struct nc_case *c)
{
   return (*(const struct nc_launch **)c->launches.data)->inputs;
}

static void
test_the_back_of_the_input_changes_the_chain_and_not_the_data(UNUSED void **state)
{
   void *mem_ctx = ralloc_context(NULL);
   uint8_t bytes[NC_INPUT_BYTES];
   memcpy(bytes, bytes_of(7), sizeof(bytes));
   bool in_mesa;

   const struct nc_case first = nc_make_case(mem_ctx, &plan, bytes, sizeof(bytes), &in_mesa).c;
   const struct nc_case same = nc_make_case(mem_ctx, &plan, bytes, sizeof(bytes), &in_mesa).c;
   memset(bytes + sizeof(bytes) - 64, 0x55, 64);
   const struct nc_case other = nc_make_case(mem_ctx, &plan, bytes, sizeof(bytes), &in_mesa).c;

   const char *chain = nc_chain_text(mem_ctx, first.pipeline.chain);
   assert_string_equal(chain, nc_chain_text(mem_ctx, same.pipeline.chain));
   assert_int_equal(nc_shader_hash(first.pipeline.stages[0].shader),
                    nc_shader_hash(same.pipeline.stages[0].shader));
   assert_string_not_equal(chain, nc_chain_text(mem_ctx, other.pipeline.chain));
   assert_memory_equal(first_input(&first)->bytes, first_input(&other)->bytes,
                       first_input(&first)->size);
   ralloc_free(mem_ctx);
}

static void
test_every_compute_pass_gets_its_turn(UNUSED void **state)
{
   unsigned count;
   const struct nc_pass *const *rows = nc_passes(&count);
   struct set *stars = _mesa_pointer_set_create(NULL);
   for (unsigned seed = 0; seed < 10000; seed++)
      _mesa_set_add(stars, nc_pick_focus_pass(&(struct nc_byte_stream){bytes_of(seed), 8, 1}));
   for (unsigned i = 0; i < count; i++) {
      if ((rows[i]->phase < NC_PHASE_NONE) != !!_mesa_set_search(stars, rows[i]))
         fail_msg("%s", rows[i]->name);
   }
   _mesa_set_destroy(stars, NULL);
}

static void
test_every_graphics_pass_gets_its_turn(UNUSED void **state)
{
   unsigned count;
   const struct nc_pass *const *rows = nc_passes(&count);
   struct set *chosen = _mesa_pointer_set_create(NULL);
   for (unsigned seed = 0; seed < 2000; seed++)
      _mesa_set_add(chosen,
                    nc_pick_graphics_focus_pass(&(struct nc_byte_stream){bytes_of(seed), 256, 1}));
   for (unsigned i = 0; i < count; i++) {
      if (rows[i]->phase > NC_PHASE_NONE &&
          nc_pass_is_fuzzed(rows[i]) != !!_mesa_set_search(chosen, rows[i]))
         fail_msg("%s", rows[i]->name);
   }
   _mesa_set_destroy(chosen, NULL);
}

static struct nc_pipeline
generate_stages(void *mem_ctx, unsigned seed, struct nc_wanted_stages wanted, const char *focus)
{
   struct nc_byte_stream stream = {bytes_of(seed), seed < 100 ? seed : NC_INPUT_BYTES, 1};
   struct nc_pipeline pipeline = {.target = generic, .mem_ctx = mem_ctx};
   nc_generate_stages(&pipeline, &stream, &wanted, focus);
   return pipeline;
}

static void
test_generated_stages_are_valid_and_match(UNUSED void **state)
{
   unsigned count, alone = 0, linked = 0;
   const struct nc_pass *const *rows = nc_passes(&count);
   const struct nc_wanted_stages any = {NC_GRAPHICS_STAGES, NC_GRAPHICS_STAGES, .linked = false};
   for (unsigned seed = 0; seed < 1000; seed++) {
      void *mem_ctx = ralloc_context(NULL);
      struct nc_pipeline pipeline = generate_stages(mem_ctx, seed, any, rows[seed % count]->name);
      nc_foreach_stage(stage, &pipeline)
         assert_valid(stage->shader, seed);
      if (!nc_link_stages(&pipeline))
         fail_msg("seed %u: %s", seed, pipeline.skip);
      *(pipeline.stages[1].shader ? &linked : &alone) |= nc_stage_mask(pipeline.stages);
      ralloc_free(mem_ctx);
   }
   assert_int_equal(alone, NC_GRAPHICS_STAGES);
   assert_int_equal(linked, NC_GRAPHICS_STAGES);
}

static void
test_only_wanted_stages_are_generated(UNUSED void **state)
{
   const unsigned geometry = BITFIELD_BIT(MESA_SHADER_GEOMETRY);
   const unsigned pair = geometry | BITFIELD_BIT(MESA_SHADER_FRAGMENT);
   assert_false(
      nc_can_generate_stages(&(struct nc_wanted_stages){geometry, geometry, .linked = true}));
   for (unsigned seed = 100; seed < 120; seed++) {
      void *mem_ctx = ralloc_context(NULL);
      const struct nc_wanted_stages linked = {pair, NC_GRAPHICS_STAGES, .linked = true};
      const struct nc_wanted_stages with = {NC_GRAPHICS_STAGES, geometry, .linked = false};
      assert_int_equal(nc_stage_mask(generate_stages(mem_ctx, seed, linked, NULL).stages), pair);
      assert_true(nc_stage_mask(generate_stages(mem_ctx, seed, with, NULL).stages) & geometry);
      ralloc_free(mem_ctx);
   }
}

static void
test_subgroups_are_wider_than_the_targets_only_on_request(UNUSED void **state)
{
   unsigned widest[2] = {0};
   for (unsigned seed = 0; seed < 200; seed++) {
      void *mem_ctx = ralloc_context(NULL);
      struct nc_byte_stream stream = {bytes_of(seed), NC_INPUT_BYTES, 1};
      const bool wide = seed % 2;
      const struct nc_sample kernel = nc_generate(mem_ctx, &stream, generic, false, NULL, wide);
      widest[wide] = MAX2(widest[wide], kernel.interface->subgroup_size);
      ralloc_free(mem_ctx);
   }
   assert_int_equal(widest[false], generic->subgroup_size);
   assert_int_equal(widest[true], 64);
}

static void
test_no_chain_changes_what_a_range_base_means(UNUSED void **state)
{
   void *mem_ctx = ralloc_context(NULL);
   struct nc_byte_stream stream = {bytes_of(0), 0, 1};
   struct nc_sample kernel = nc_generate(mem_ctx, &stream, generic, false, NULL, true);
   kernel.wishes.options = "lower_image_offset_to_range_base,lower_fisnormal";
   unsigned granted = 0;
   for (unsigned seed = 0; seed < 50; seed++) {
      stream = (struct nc_byte_stream){bytes_of(seed), NC_INPUT_BYTES, 1};
      const char *chain =
         nc_vary_chain(mem_ctx, &stream, nc_pass_find("nir_opt_dce"), true, &kernel, generic);
      assert_null(strstr(chain, "_to_range_base"));
      granted += strstr(chain, "lower_fisnormal") != NULL;
   }
   assert_true(granted > 0);
   ralloc_free(mem_ctx);
}

static void
test_a_chain_is_checked_from_its_focus_pass_or_what_that_needs(UNUSED void **state)
{
   static const char *const rows[][3] = {
      {"try(options(x),a(b,c),focused,focus,d,)", "try(options(x),a(b,c),focused,)",
       "try(options(x),focus,d,)"},
      {"try(a,nir_metadata_require_most,focus,)", "try(a,)",
       "try(nir_metadata_require_most,focus,)"},
      {"try(loop(a(b),c),focus(d),)", "", "try(loop(a(b),c),focus(d),)"},
   };
   void *mem_ctx = ralloc_context(NULL);
   for (unsigned i = 0; i < ARRAY_SIZE(rows); i++) {
      const struct nc_split_chain split = nc_split_chain_before(mem_ctx, rows[i][0], "focus");
      assert_string_equal(split.unchecked, rows[i][1]);
      assert_string_equal(split.checked, rows[i][2]);
   }
   ralloc_free(mem_ctx);
}

/* Of 100 chains for the pass. */
static unsigned
count_loops_of(const char *pass)
{
   void *mem_ctx = ralloc_context(NULL);
   struct nc_byte_stream stream = {bytes_of(0), 0, 1};
   const struct nc_sample kernel = nc_generate(mem_ctx, &stream, generic, false, NULL, true);
   unsigned count = 0;
   for (unsigned seed = 0; seed < 100; seed++) {
      stream = (struct nc_byte_stream){bytes_of(seed), NC_INPUT_BYTES, 1};
      count += strstr(nc_vary_chain(mem_ctx, &stream, nc_pass_find(pass), true, &kernel, generic),
                      ralloc_asprintf(mem_ctx, "loop(%s", pass)) != NULL;
   }
   ralloc_free(mem_ctx);
   return count;
}

static void
test_only_a_pass_that_drivers_repeat_is_put_in_a_loop(UNUSED void **state)
{
   assert_true(count_loops_of("nir_opt_undef") > 0);
   assert_int_equal(count_loops_of("nir_opt_sink"), 0);
}

static void
test_no_chain_asks_for_endless_unrolling(UNUSED void **state)
{
   void *mem_ctx = ralloc_context(NULL);
   struct nc_byte_stream stream = {bytes_of(0), 0, 1};
   const struct nc_sample kernel = nc_generate(mem_ctx, &stream, generic, false, NULL, true);
   unsigned long most = 0;
   for (unsigned seed = 0; seed < 500; seed++) {
      stream = (struct nc_byte_stream){bytes_of(seed), NC_INPUT_BYTES, 1};
      const char *limit =
         strstr(nc_vary_chain(mem_ctx, &stream, nc_pass_find("nir_opt_loop_unroll"), true, &kernel,
                              generic),
                "max_unroll_iterations=");
      most = MAX2(most, limit ? strtoul(strchr(limit, '=') + 1, NULL, 0) : 0);
   }
   assert_int_equal(most, 255);
   ralloc_free(mem_ctx);
}

static void
test_only_what_is_new_is_kept_and_varied_in_its_partition(UNUSED void **state)
{
   static struct nc_feedback feedback;
   static struct nc_coverage coverage;
   nc_feedback_init(&feedback, 1, false);
   const uint64_t kept = feedback.planned[0].seed;
   BITSET_SET(coverage.features, 5);

   unsigned varied = 0;
   for (uint64_t run = 0; run < 100 * NC_PARTITIONS; run++) {
      const struct nc_recipe *recipe = &feedback.planned[run % NC_WINDOW];
      if (recipe->num_edits) {
         assert_int_equal(recipe->seed, kept);
         assert_int_equal(run % NC_PARTITIONS, 0);
         varied++;
      }
      nc_feedback_take(&feedback, run, &coverage, run % NC_PARTITIONS == 0);
   }
   assert_int_equal(nc_feedback_num_kept(&feedback), 1);
   assert_in_range(varied, 15, 50);
}

static void
test_with_a_focus_all_partitions_vary_the_run_with_the_rarest_edge(UNUSED void **state)
{
   static struct nc_feedback feedback;
   static struct nc_coverage common, rare;
   nc_feedback_init(&feedback, 1, true);
   const uint64_t kept = feedback.planned[3].seed;
   BITSET_SET_RANGE(common.focus.features, 0, 3);
   BITSET_SET_RANGE(rare.focus.features, 0, 4);

   unsigned varied = 0;
   for (uint64_t run = 0; run < 1000 + NC_WINDOW; run++) {
      varied += run >= NC_WINDOW && feedback.planned[run % NC_WINDOW].seed == kept;
      nc_feedback_take(&feedback, run, run == 3 ? &rare : &common, true);
   }
   assert_int_equal(nc_feedback_num_kept(&feedback), 2);
   assert_in_range(varied, 500, 700);
}

static void
test_an_edit_changes_bytes_that_were_read(UNUSED void **state)
{
   static uint8_t old[NC_INPUT_BYTES], new[NC_INPUT_BYTES];
   const struct nc_recipe recipe = {.seed = 1};
   nc_recipe_expand(&recipe, old);
   unsigned changed = 0;
   for (unsigned i = 0; i < 100; i++) {
      const struct nc_recipe varied = nc_recipe_vary(recipe, (struct nc_bytes_read){40, 4}, i);
      nc_recipe_expand(&varied, new);
      changed += memcmp(old, new, 40) != 0 ||
                 memcmp(old + NC_INPUT_BYTES - 4, new + NC_INPUT_BYTES - 4, 4) != 0;
   }
   assert_in_range(changed, 95, 100);
}

int
main(void)
{
   const struct CMUnitTest tests[] = {
      cmocka_unit_test(test_generated_and_mutated_kernels_are_valid),
      cmocka_unit_test(test_a_pass_gets_what_its_source_names),
      cmocka_unit_test(test_the_back_of_the_input_changes_the_chain_and_not_the_data),
      cmocka_unit_test(test_every_compute_pass_gets_its_turn),
      cmocka_unit_test(test_every_graphics_pass_gets_its_turn),
      cmocka_unit_test(test_generated_stages_are_valid_and_match),
      cmocka_unit_test(test_only_wanted_stages_are_generated),
      cmocka_unit_test(test_subgroups_are_wider_than_the_targets_only_on_request),
      cmocka_unit_test(test_no_chain_changes_what_a_range_base_means),
      cmocka_unit_test(test_a_chain_is_checked_from_its_focus_pass_or_what_that_needs),
      cmocka_unit_test(test_only_a_pass_that_drivers_repeat_is_put_in_a_loop),
      cmocka_unit_test(test_no_chain_asks_for_endless_unrolling),
      cmocka_unit_test(test_only_what_is_new_is_kept_and_varied_in_its_partition),
      cmocka_unit_test(test_with_a_focus_all_partitions_vary_the_run_with_the_rarest_edge),
      cmocka_unit_test(test_an_edit_changes_bytes_that_were_read),
   };
   glsl_type_singleton_init_or_ref();
   void *mem_ctx = ralloc_context(NULL);
   char *error;
   generic = nc_target_create(mem_ctx, "generic", &error);
   util_dynarray_init(&suite.targets, mem_ctx);
   nc_append(&suite.targets, const struct nc_target *, generic);
   const int failures = cmocka_run_group_tests(tests, NULL, NULL);
   ralloc_free(mem_ctx);
   glsl_type_singleton_decref();
   return failures;
}
