/* SPDX-License-Identifier: MIT */

/* The search engine, and each delta by itself.
 *
 * A file in tests/data/reducer/deltas/ starts with its tests, one a line:
 *
 *    // DELTA: =what makes a candidate interesting | +what the result has | -what it has lost
 *
 * An invalid NIR candidate fails the test.
 */

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>
#include <glob.h>

#include "corpus/reproducer.h"
#include "ir/text.h"
#include "ir/validate.h"
#include "reducer/chain.h"
#include "reducer/nir/plausible.h"
#include "reducer/nir/test_case.h"
#include "reducer/spirv/variant.h"
#include "support/file.h"
#include "support/process.h"

static void *mem_ctx;
static const struct nc_target *target;

/* What differs between NIR and SPIR-V. */
struct language {
   const struct nc_domain *domain;
   const char *files, *comment;
   struct nc_variant *(*read)(const char *text);
   char *(*write)(struct nc_variant *variant); /* NULL if it is invalid */
};

static struct nc_variant *
read_nir(const char *text)
{
   char *error = NULL;
   struct nc_reproducer header = {0};
   for (unsigned i = 0; i < NC_MAX_STAGES; i++)
      header.interfaces[i] = nc_interface_create(mem_ctx, 64);
   if (nc_is_bound_shader(text) && nc_bound_shader_read(mem_ctx, text, &error))
      header = *nc_bound_shader_read(mem_ctx, text, &error);
   struct nc_stage stages[NC_MAX_STAGES];
   if (error || (error = nc_read_stages(mem_ctx, target, text, header.interfaces, stages)))
      fail_msg("%s", error);

   struct nc_test_case *test_case =
      nc_test_case_create(stages, ~0u, header.launch, target, "guilty");
   nc_test_case_measure(test_case);
   return &test_case->variant;
}

static char *
write_nir(struct nc_variant *variant)
{
   const struct nc_test_case *test_case = nc_as_test_case(variant);
   struct nc_reproducer whole = {.launch = test_case->launch};
   nc_reproducer_set_stages(mem_ctx, &whole, test_case->stages);
   nc_foreach_stage(stage, test_case) {
      const struct nc_validation_error *invalid = nc_validate(mem_ctx, stage->shader);
      if (invalid)
         fail_msg("an invalid candidate: %s\n%s", invalid->condition, whole.nir);
   }
   return nc_reproducer_write(mem_ctx, &whole);
}

static struct nc_variant *
read_spirv(const char *text)
{
   struct nc_spirv spirv;
   const char *error = nc_spirv_assemble(mem_ctx, text, &spirv);
   if (error || (error = nc_spirv_validate(mem_ctx, spirv.words, spirv.num_words)))
      fail_msg("%s", error);
   return &nc_spirv_variant_create(spirv.words, spirv.num_words, "main")->variant;
}

static char *
write_spirv(struct nc_variant *variant)
{
   const struct nc_spirv *spirv = &nc_as_spirv_variant(variant)->spirv;
   if (nc_spirv_validate(mem_ctx, spirv->words, spirv->num_words))
      return NULL;
   return nc_spirv_disassemble(mem_ctx, spirv);
}

static const struct language nir = {&nc_nir_domain, "tests/data/reducer/deltas/*.nir", "// ",
                                    read_nir, write_nir};
static const struct language spirv = {&nc_spirv_domain, "tests/data/reducer/deltas/*.spvasm", "; ",
                                      read_spirv, write_spirv};

/* The test under way. */
static const struct language *language;
static unsigned delta;
static const char *demands;

static char *
squeeze_spaces(char *text)
{
   char *to = text;
   for (const char *from = text; *from; from++) {
      if (from[0] != ' ' || from[1] != ' ')
         *to++ = *from;
   }
   *to = '\0';
   return text;
}

/* The first demand with one of these marks that the text does not meet, or NULL. */
static const char *
unmet(char *text, const char *marks)
{
   squeeze_spaces(text);
   for (const char *rest = demands; rest;) {
      const char *bar = strstr(rest, " | ");
      const char *demand = ralloc_strndup(mem_ctx, rest, bar ? (size_t)(bar - rest) : strlen(rest));
      if (strchr(marks, *demand) && !strstr(text, demand + 1) == (*demand != '-'))
         return demand;
      rest = bar ? bar + strlen(" | ") : NULL;
   }
   return NULL;
}

static bool
is_interesting(UNUSED void *data, struct nc_variant *variant)
{
   char *text = language->write(variant);
   return text && !unmet(text, "=");
}

static struct nc_variant *
apply_one(struct nc_variant *variant, UNUSED unsigned only, struct nc_oracle *oracle)
{
   struct nc_variant *result = language->domain->apply(variant, delta, oracle);
   assert_non_null(result);
   return result;
}

/* Returns whether it passes, so that one run shows all that do not. */
static bool
run_delta(const char *path, const char *text)
{
   const struct nc_domain alone = {.num_deltas = 1, .apply = apply_one};
   struct nc_search search = {
      .domain = &alone, .best = language->read(text), .keeps = is_interesting};
   const bool has_work = unmet(language->write(search.best), "+-");
   nc_search_run(&search);

   char *result = language->write(search.best);
   const char *missed = has_work ? unmet(result, "=+-") : "any change";
   if (missed)
      print_error("%s, %s: missed %s in\n%s\n", path, language->domain->delta_name(delta), missed,
                  result);
   ralloc_free(search.best);
   return !missed;
}

static void
test_each_delta(void **state)
{
   language = *state;
   glob_t files;
   assert_int_equal(glob(language->files, 0, NULL, &files), 0);
   unsigned failures = 0;
   for (delta = 0; delta < language->domain->num_deltas; delta++) {
      const char *start =
         ralloc_asprintf(mem_ctx, "%s%s: ", language->comment, language->domain->delta_name(delta));
      unsigned tests = 0;
      for (size_t i = 0; i < files.gl_pathc; i++) {
         char *error;
         const char *text = nc_read_text(mem_ctx, files.gl_pathv[i], &error),
                    *line = strstr(text, start);
         if (!line)
            continue;
         line += strlen(start);
         demands = ralloc_strndup(mem_ctx, line, strcspn(line, "\n"));
         failures += !run_delta(files.gl_pathv[i], text);
         tests++;
      }
      if (!tests)
         fail_msg("no test starts with '%s'", start);
   }
   globfree(&files);
   assert_int_equal(failures, 0);
}

static void
test_any_chunk_leaves_valid_nir(UNUSED void **state)
{
   glob_t files;
   assert_int_equal(glob(nir.files, 0, NULL, &files), 0);
   for (size_t i = 0; i < files.gl_pathc; i++) {
      char *error;
      struct nc_variant *start = read_nir(nc_read_text(mem_ctx, files.gl_pathv[i], &error));
      for (delta = 0; delta < nc_nir_domain.num_deltas; delta++) {
         const unsigned count = nc_count_items(&nc_nir_domain, start, delta);
         for (unsigned chunk = 0; chunk < 2 * count; chunk++) {
            struct nc_oracle oracle = {.begin = chunk / 2,
                                       .end = chunk % 2 ? count : chunk / 2 + 1};
            struct nc_variant *variant = nc_nir_domain.apply(start, delta, &oracle);
            assert_non_null(variant);
            write_nir(variant);
            ralloc_free(variant);
         }
      }

      /* Counting must not have changed anything. */
      const uint64_t hash = start->hash;
      nc_test_case_measure(nc_as_test_case(start));
      assert_int_equal(start->hash, hash);
      ralloc_free(start);
   }
   globfree(&files);
}

/* The engine is tried on a long chain, of which two passes matter. */
struct hunt {
   struct util_dynarray asked; /* uint64_t: hashes */
   unsigned saved_size;
};

static bool
has_both_passes(void *data, struct nc_variant *variant)
{
   struct hunt *hunt = data;
   util_dynarray_foreach(&hunt->asked, uint64_t, hash)
      assert_int_not_equal(*hash, variant->hash);
   nc_append(&hunt->asked, uint64_t, variant->hash);
   const char *text = nc_as_chain_variant(variant)->text;
   return strstr(text, "nir_opt_undef") && strstr(text, "nir_opt_deref");
}

static void
note_saving(void *data, struct nc_variant *best)
{
   ((struct hunt *)data)->saved_size = best->size;
}

static struct nc_search
search_long_chain(struct hunt *hunt)
{
   char *text = ralloc_strdup(mem_ctx, "nir_opt_cse"), *error;
   for (unsigned i = 1; i < 1000; i++) {
      ralloc_asprintf_append(&text, ",%s",
                             i == 300   ? "loop(nir_opt_dce,nir_opt_undef)"
                             : i == 701 ? "nir_opt_deref"
                             : i % 7    ? "nir_opt_dce"
                                        : "nir_opt_cse");
   }
   util_dynarray_init(&hunt->asked, mem_ctx);
   return (struct nc_search){
      .domain = &nc_chain_domain,
      .best = &nc_chain_variant_create(nc_chain_parse(mem_ctx, text, &error))->variant,
      .keeps = has_both_passes,
      .save = note_saving,
      .data = hunt,
   };
}

static void
test_search_is_minimal_in_few_tries(UNUSED void **state)
{
   struct hunt hunt;
   struct nc_search search = search_long_chain(&hunt);
   assert_int_equal(nc_search_run(&search), NC_STOP_MINIMAL);
   assert_string_equal(nc_as_chain_variant(search.best)->text, "loop(nir_opt_undef),nir_opt_deref");
   assert_in_range(search.tries, 1, 80);
   assert_int_equal(hunt.saved_size, 2);
   ralloc_free(search.best);
}

static void
test_search_stops_at_its_deadline(UNUSED void **state)
{
   struct hunt hunt;
   struct nc_search search = search_long_chain(&hunt);
   search.deadline = nc_now();
   assert_int_equal(nc_search_run(&search), NC_STOP_TIME);
   assert_int_equal(search.tries, 0);
   ralloc_free(search.best);
}

static bool
is_plausible_with(const char *access)
{
   struct nc_variant *variant =
      read_nir(ralloc_asprintf(mem_ctx,
                               "impl main {\n"
                               "decl_var function_temp uint[2] a\n"
                               "32 %%a = deref_var &a (function_temp uint[2])\n"
                               "32 %%all = deref_array &(*%%a)[*] (function_temp uint)\n"
                               "%s\n}\n",
                               access));
   nir_shader *shader = nc_as_test_case(variant)->stages[0].shader;
   const bool plausible = nc_is_plausible(nc_reference_input_create(mem_ctx, shader, NULL), shader);
   ralloc_free(variant);
   return plausible;
}

static void
test_only_a_copy_may_keep_a_wildcard(UNUSED void **state)
{
   assert_true(is_plausible_with("@copy_deref (%all, %all)"));
   assert_false(is_plausible_with("32 %x = @load_deref (%all)"));
}

int
main(void)
{
   const struct CMUnitTest tests[] = {
      {"test_each_nir_delta", test_each_delta, NULL, NULL, (void *)&nir},
      {"test_each_spirv_delta", test_each_delta, NULL, NULL, (void *)&spirv},
      cmocka_unit_test(test_any_chunk_leaves_valid_nir),
      cmocka_unit_test(test_only_a_copy_may_keep_a_wildcard),
      cmocka_unit_test(test_search_is_minimal_in_few_tries),
      cmocka_unit_test(test_search_stops_at_its_deadline),
   };
   char *error;
   mem_ctx = ralloc_context(NULL);
   glsl_type_singleton_init_or_ref();
   target = nc_target_create(mem_ctx, "generic", &error);
   const int failed = cmocka_run_group_tests(tests, NULL, NULL);
   ralloc_free(mem_ctx);
   glsl_type_singleton_decref();
   return failed;
}
