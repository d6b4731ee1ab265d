/* SPDX-License-Identifier: MIT */

/* Pasted logs. mesa-26.1.log is what plain Mesa printed with
 * tests/past-bugs/r600-split-align-offset.sed applied; mesa-22.log is written after the syntax of
 * 2022. tests/cli/test_export.py makes a new log.
 */

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "ir/failure_log.h"
#include "support/file.h"

#define PASS "r600_nir_split_64bit_io"
#define VALIDATION_ERROR "nir_intrinsic_align_offset(instr) < nir_intrinsic_align_mul(instr)"

static void *mem_ctx;

static char *
sample(const char *name)
{
   char *error = NULL;
   char *text = nc_read_text(mem_ctx, ralloc_asprintf(mem_ctx, "tests/data/text/%s", name), &error);
   assert_non_null(text);
   return text;
}

static void
assert_founding_bug(const char *text, const char *verdict)
{
   const struct nc_failure_log *log = nc_failure_log_parse(mem_ctx, text);
   assert_non_null(log);
   assert_string_equal(log->pass, PASS);
   assert_string_equal(log->condition, VALIDATION_ERROR);
   assert_int_equal(log->num_errors, 1);
   assert_non_null(strstr(log->subject, "align_mul=8, align_offset=16"));

   const char *explanation = nc_failure_log_explain(mem_ctx, text);
   if (!strstr(explanation, verdict))
      fail_msg("%s", explanation);
}

static void
test_log_gives_the_same_validation_error(UNUSED void **state)
{
   assert_founding_bug(sample("mesa-26.1.log"), "gets the same complaint");
}

static void
test_log_in_an_older_syntax(UNUSED void **state)
{
   assert_founding_bug(sample("mesa-22.log"), "cannot be read");
   assert_int_equal(nc_failure_log_parse(mem_ctx, sample("mesa-22.log"))->line, 18);
}

static char *
dress_lines(const char *text, const char *before, bool numbered, const char *after)
{
   char *out = ralloc_strdup(mem_ctx, "It says NIR validation failed, see:\n```\n");
   for (unsigned number = 10; *text; number++) {
      const int length = strcspn(text, "\n");
      if (numbered)
         ralloc_asprintf_append(&out, "12:00:%u", number);
      ralloc_asprintf_append(&out, "%s%.*s%s\n", before, length, text, after);
      text += length + 1;
   }
   ralloc_strcat(&out, "```\nAny ideas?");
   return out;
}

static void
test_text_around_a_log(UNUSED void **state)
{
   const char *log = sample("mesa-26.1.log");
   assert_founding_bug(dress_lines(log, "", false, "\r"), "gets the same complaint");
   assert_founding_bug(dress_lines(log, "> ", false, ""), "gets the same complaint");
   assert_founding_bug(dress_lines(log, "    ", false, ""), "gets the same complaint");
   assert_founding_bug(dress_lines(log, " stderr: \033[31m", true, "\033[0m"),
                       "gets the same complaint");
   assert_founding_bug(ralloc_asprintf(mem_ctx, "%s%s", log, log), "gets the same complaint");
}

static void
test_log_that_is_cut_off(UNUSED void **state)
{
   char *text = sample("mesa-26.1.log");
   for (size_t length = strlen(text); length > 0; length--) {
      text[length] = '\0';
      char *explanation = nc_failure_log_explain(NULL, text);
      assert_int_equal(explanation != NULL, strstr(text, "NIR validation failed") != NULL);
      ralloc_free(explanation);
   }
}

static void
test_error_on_no_instruction(UNUSED void **state)
{
   const struct nc_failure_log *log = nc_failure_log_parse(
      mem_ctx,
      "NIR validation failed with 1 errors:\nshader: MESA_SHADER_COMPUTE\n"
      "1 additional errors:\nerror: state->nr_tagged_srcs == 0 (../nir_validate.c:2285)\n");
   assert_null(log->pass);
   assert_null(log->subject);
   assert_string_equal(log->condition, "state->nr_tagged_srcs == 0");
   assert_string_equal(log->source, "nir_validate.c:2285");
}

static void
test_shader_is_no_log(UNUSED void **state)
{
   assert_null(nc_failure_log_parse(mem_ctx, sample("format-1.nir")));
   assert_null(nc_failure_log_parse(mem_ctx, "# NIR validation failed after x\nreturn\n"));
}

int
main(void)
{
   const struct CMUnitTest tests[] = {
      cmocka_unit_test(test_log_gives_the_same_validation_error),
      cmocka_unit_test(test_log_in_an_older_syntax),
      cmocka_unit_test(test_text_around_a_log),
      cmocka_unit_test(test_log_that_is_cut_off),
      cmocka_unit_test(test_error_on_no_instruction),
      cmocka_unit_test(test_shader_is_no_log),
   };
   glsl_type_singleton_init_or_ref();
   mem_ctx = ralloc_context(NULL);
   const int failures = cmocka_run_group_tests(tests, NULL, NULL);
   ralloc_free(mem_ctx);
   glsl_type_singleton_decref();
   return failures;
}
