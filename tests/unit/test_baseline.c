/* SPDX-License-Identifier: MIT */

/* Reading baselines and lists of expressions, and judging cases by them. */

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "report/report.h"
#include "support/escape.h"
#include "support/file.h"

#include "util/rand_xor.h"

#define SAMPLE "tests/data/report/format-1"

static void *mem_ctx;

static struct nc_baseline *
parse(const char *text)
{
   char *error = NULL;
   struct nc_baseline *baseline = nc_baseline_parse(mem_ctx, "f", text, &error);
   if (error)
      fail_msg("%s", error);
   return baseline;
}

static void
test_spellings_of_a_line(UNUSED void **state)
{
   static const struct {
      const char *line, *name;
   } rows[] = {
      {"a/b,Crash,s", "a/b"},
      {"  a b , crash , s ,,\r\n", "a b"},
      {"a, b,c,Crash,s", "a, b,c"},
      {"\"a,\"\"b\"\"\n\",\"Crash\",s\n", "a,\"b\"\n"},
      {"\"a,Fail\",Crash,s", "a,Fail"},
      {"name,Status,seconds\n,,\n\"# a, b\"\na,Crash,0.25,s", "a"},
      {"# old Mac\ra,Crash,s\rb,Fail\r", "a"},
      {"a,Crash,t\na,Crash,s", "a"},
      {"caf\xe9,Crash,s", "caf\\xe9"},
   };
   for (unsigned i = 0; i < ARRAY_SIZE(rows); i++) {
      const struct nc_baseline_entry *entry = nc_baseline_find(parse(rows[i].line), rows[i].name);
      assert_non_null(entry);
      assert_int_equal(entry->status, NC_CRASH);
      assert_true(nc_baseline_lists(entry, "s"));
      assert_false(nc_baseline_lists(entry, "0.25"));
   }
}

static void
test_errors_name_the_line_and_cause(UNUSED void **state)
{
   static const char *const rows[][2] = {
      {"\nname", "f:2: expected name,Status"},
      {",Fail", "f:1: expected name,Status"},
      {"a,Fial", "f:1: 'Fial' is no status"},
      {"a,Fail,../b", "f:1: '../b' is no signature"},
      {"\"a\nb\",Fail\n\"c,Fail", "f:3: a quote is never closed"},
      {"\"a\"b,Fail", "f:1: expected a comma after"},
      {"a,Fail\na,Crash", "f:2: an earlier line expects Fail"},
      {"*,Fail", "f:1: the name * needs a signature"},
      {"*,Fail,1", "f:1: the name * needs a signature"},
   };
   for (unsigned i = 0; i < ARRAY_SIZE(rows); i++) {
      char *error;
      assert_null(nc_baseline_parse(mem_ctx, "f", rows[i][0], &error));
      assert_string_equal(ralloc_strndup(mem_ctx, error, strlen(rows[i][1])), rows[i][1]);
   }
}

static void
test_judging(UNUSED void **state)
{
   static const struct {
      const char *baseline;
      const char *signatures; /* a letter each */
      enum nc_status outcome, status;
      const char *baseline_statuses;
   } rows[] = {
      {"", "s", NC_FAIL, NC_FAIL, "n"},
      {"a,Pass", "s", NC_FAIL, NC_FAIL, "n"},
      {"a,Skip", "", NC_PASS, NC_PASS, ""},
      {"a,Fail", "st", NC_FAIL, NC_EXPECTED_FAIL, "kk"},
      {"a,Fail", "", NC_FAIL, NC_EXPECTED_FAIL, ""},
      {"a,Fail", "", NC_PASS, NC_UNEXPECTED_PASS, ""},
      {"a,Fail", "", NC_SKIP, NC_SKIP, ""},
      {"a,Fail", "", NC_BAD_INPUT, NC_BAD_INPUT, ""},
      {"a,Fail", "s", NC_CRASH, NC_CRASH, "n"},
      {"a,Fail,s", "st", NC_FAIL, NC_FAIL, "kn"},
      {"a,Fail,s", "", NC_FAIL, NC_FAIL, ""},
      {"a,Fail,s,t", "s", NC_FAIL, NC_EXPECTED_FAIL, "k"},
      {"a,Crash,s,t", "s", NC_FAIL, NC_FAIL, "k"},
      {"a,ExpectedFail", "s", NC_TIMEOUT, NC_EXPECTED_FAIL, "k"},
      {"a,ExpectedFail", "", NC_BAD_INPUT, NC_BAD_INPUT, ""},
      {"a,UnexpectedPass", "", NC_PASS, NC_PASS, ""},
      {"b,Fail,s", "s", NC_FAIL, NC_FAIL, "n"},
      {"*,Fail,s", "s", NC_CRASH, NC_EXPECTED_FAIL, "k"},
      {"*,Fail,s", "st", NC_FAIL, NC_FAIL, "kn"},
      {"*,Crash,t\na,Fail,s", "st", NC_CRASH, NC_EXPECTED_FAIL, "kk"},
      {"*,Fail,s", "s", NC_BAD_INPUT, NC_BAD_INPUT, "k"},
      {"a,KnownFlake", "s", NC_CRASH, NC_EXPECTED_FAIL, "k"},
      {"a,KnownFlake", "", NC_PASS, NC_PASS, ""},
      {"a,Warn", "", NC_PASS, NC_PASS, ""},
      {"a,Fail", "", NC_WARN, NC_UNEXPECTED_PASS, ""},
      {"a,Fail", "", NC_MISSING, NC_MISSING, ""},
      {"a,Flake,s", "t", NC_CRASH, NC_CRASH, "n"},
      {"", "s", NC_FLAKE, NC_FLAKE, "f"},
   };
   for (unsigned i = 0; i < ARRAY_SIZE(rows); i++) {
      struct nc_record *record = nc_record_alloc(mem_ctx, strlen(rows[i].signatures));
      record->name = "a";
      record->reason = "";
      record->outcome = rows[i].outcome;
      for (unsigned h = 0; h < record->num_hits; h++)
         record->hits[h].signature = ralloc_strndup(record, rows[i].signatures + h, 1);

      nc_record_judge(record, parse(rows[i].baseline), NULL);
      char baseline_statuses[4] = "";
      for (unsigned h = 0; h < record->num_hits; h++)
         baseline_statuses[h] = nc_baseline_status_names[record->hits[h].baseline_status][0];
      if (record->status != rows[i].status ||
          strcmp(baseline_statuses, rows[i].baseline_statuses) != 0)
         fail_msg("row %u gives %s, \"%s\"", i, nc_status_names[record->status], baseline_statuses);
   }
}

static void
test_expressions_as_deqp_runner_reads_them(UNUSED void **state)
{
   static const char *const rows[][3] = {
      /* It matches the one and not the other. */
      {"io/.*long", "r600/io/a_long.cl", "r600/long/io/"},
      {"^r600/k\\.cl$", "r600/k.cl", "r600/k_cl"},
      {"v\\d+\\D", "v16x", "vd+x"},
      {"^[\\w\\-]+$", "a_1-b", "a\\b"},
      {"^[^\\d\\]]$", "d", "]"},
      {"^[[:upper:]\\d]+$", "A1", "a1"},
      {"(?:ab|cd)e", "cde", "ce"},
      {"^a+?b", "aab", "b"},
      {"(?i)LONG", "long4", "int4"},
   };
   for (unsigned i = 0; i < ARRAY_SIZE(rows); i++) {
      struct nc_patterns *patterns = nc_patterns_create(mem_ctx);
      assert_null(nc_patterns_add(patterns, rows[i][0]));
      if (!nc_patterns_match(patterns, rows[i][1]) || nc_patterns_match(patterns, rows[i][2]))
         fail_msg("%s", rows[i][0]);
   }
   assert_non_null(nc_patterns_add(nc_patterns_create(mem_ctx), "((a{999}){999}){999}"));
}

static void
test_escaping(UNUSED void **state)
{
   const char *text = "\xd1\x8f\t\n\033\xc2\x9b\xc0\x80\xed\xa0\x80\xf0\x9f";
#define INVALID "\\xc0\\x80\\xed\\xa0\\x80\\xf0\\x9f"
   assert_string_equal(nc_escape(mem_ctx, text, NC_ESCAPE_INVALID),
                       "\xd1\x8f\t\n\033\xc2\x9b" INVALID);
   assert_string_equal(nc_escape(mem_ctx, text, NC_ESCAPE_CONTROLS),
                       "\xd1\x8f\t\n\\x1b\\xc2\\x9b" INVALID);
   assert_string_equal(nc_escape(mem_ctx, text, NC_ESCAPE_LINE),
                       "\xd1\x8f\\x09\\x0a\\x1b\\xc2\\x9b" INVALID);
}

/* Changes a few bytes, or cuts the text short. */
static char *
corrupt(void *ctx, const char *text, uint64_t seed[2])
{
   static const char telling[] = ",\"\n\r#* \\[](){}0-9:";
   char *copy = ralloc_strdup(ctx, text);
   for (unsigned count = 1 + rand_xorshift128plus(seed) % 3; count; count--) {
      const uint64_t random = rand_xorshift128plus(seed);
      const unsigned pick = random >> 40;
      copy[random % strlen(text)] =
         pick & 1 ? telling[pick / 2 % sizeof(telling)] : (char)(pick / 2);
   }
   return copy;
}

static struct nc_summary *
read_sample(void)
{
   struct nc_summary *summary = nc_summary_create(mem_ctx);
   assert_null(nc_read_report(summary, SAMPLE, &summary->info));
   nc_summary_sort(summary);
   return summary;
}

/* Each is refused with its line, or can be updated into a baseline that is accepted. */
static void
test_corrupted_baselines(UNUSED void **state)
{
   char *error;
   const char *sample = nc_read_text(mem_ctx, SAMPLE "/baseline.txt", &error);
   const struct nc_summary *summary = read_sample();
   uint64_t seed[2] = {0x9e3779b97f4a7c15, 1};
   unsigned refused = 0;

   for (unsigned i = 0; i < 10000; i++) {
      void *ctx = ralloc_context(NULL);
      const struct nc_baseline *old =
         nc_baseline_parse(ctx, "f", corrupt(ctx, sample, seed), &error);
      if (old) {
         char *text;
         size_t size;
         FILE *stream = open_memstream(&text, &size);
         nc_write_baseline(stream, summary, old);
         fclose(stream);
         assert_non_null(nc_baseline_parse(ctx, "f", text, &error));
         free(text);
      } else {
         assert_true(strtoul(error + strlen("f:"), NULL, 10) > 0);
         refused++;
      }
      ralloc_free(ctx);
   }
   assert_in_range(refused, 1000, 9000);
}

static void
test_corrupted_expressions(UNUSED void **state)
{
   uint64_t seed[2] = {0x9e3779b97f4a7c15, 2};
   unsigned matched = 0;
   for (unsigned i = 0; i < 10000; i++) {
      struct nc_patterns *patterns = nc_patterns_create(NULL);
      nc_patterns_add(patterns, corrupt(patterns, "(?:a|[[:digit:]\\w]+?)\\d{1,2}\\.", seed));
      matched += nc_patterns_match(patterns, "r600/long4.cl");
      ralloc_free(patterns);
   }
   assert_in_range(matched, 100, 9900);
}

int
main(void)
{
   const struct CMUnitTest tests[] = {
      cmocka_unit_test(test_spellings_of_a_line),
      cmocka_unit_test(test_errors_name_the_line_and_cause),
      cmocka_unit_test(test_judging),
      cmocka_unit_test(test_expressions_as_deqp_runner_reads_them),
      cmocka_unit_test(test_escaping),
      cmocka_unit_test(test_corrupted_baselines),
      cmocka_unit_test(test_corrupted_expressions),
   };
   mem_ctx = ralloc_context(NULL);
   const int failures = cmocka_run_group_tests(tests, NULL, NULL);
   ralloc_free(mem_ctx);
   return failures;
}
