/* SPDX-License-Identifier: MIT */

/* A summary of made-up results: its order, its size, and reading it back. */

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>
#include <malloc.h>
#include <unistd.h>

#include "report/report.h"
#include "support/file.h"

#include "util/rand_xor.h"

static void *mem_ctx;
static char folder[] = "/tmp/nircheck-test-XXXXXX";

/* Every case fails, with one of three findings, and has a kernel fault. */
static void
add_case(struct nc_summary *summary, unsigned number, unsigned num_steps)
{
   char *name = ralloc_asprintf(NULL, "r600/generated/builtin-%u.cl/test_%u", number / 8, number);
   struct nc_result *result = nc_result_create(name, name);
   result->status = NC_FAIL;
   for (unsigned i = 1; i <= num_steps; i++) {
      const struct nc_step_mark mark = {ralloc_asprintf(result, "pass#%u", i), number % 7 + i};
      nc_append(&result->history, struct nc_step_mark, mark);
   }

   const struct nc_finding finding = {
      .signature = ralloc_asprintf(result, "memory-pass-%u", number % 3),
      .check = NC_CHECK_MEMORY,
      .pass = "pass",
      .step = ralloc_asprintf(result, "pass#%u", num_steps / 2 + 2),
      .location = "pass.c:1",
      .chain = "",
      .message = name,
      .detail = ralloc_asprintf(result, "- %0500u", number),
      .launch = "",
   };
   const struct nc_input_ub fault = {"race", ralloc_asprintf(result, "%0150u", number), true};
   nc_append(&result->findings, struct nc_finding, finding);
   nc_append(&result->faults, struct nc_input_ub, fault);
   nc_append(&result->passes, struct nc_pass_count,
             ((struct nc_pass_count){"pass", 3, 2, 1, 1, 4, 0, 0, 0, 0}));
   nc_append(&result->not_compared, struct nc_tally, ((struct nc_tally){finding.signature, 1}));
   nc_summary_add(summary, result);
   ralloc_free(name);
}

static char *
text_of(struct nc_summary *summary, void (*write)(FILE *, const struct nc_summary *))
{
   char *text;
   size_t size;
   FILE *stream = open_memstream(&text, &size);
   nc_summary_sort(summary);
   write(stream, summary);
   fclose(stream);

   char *copy = ralloc_strdup(summary, text);
   free(text);
   return copy;
}

static char *
read_back(struct nc_summary *summary, const char *json)
{
   char *error, *path = nc_path_join(summary, folder, NC_REPORT_FILE);
   assert_true(nc_write_text(summary, path, json, &error));
   error = nc_read_report(summary, folder, &summary->info);
   unlink(path);
   return error;
}

static void
test_order_and_sharding_make_no_difference(UNUSED void **state)
{
   const unsigned count = 8 * NC_MAX_EXAMPLES;
   struct nc_summary *whole = nc_summary_create(mem_ctx), *merged = nc_summary_create(mem_ctx);
   for (unsigned i = 0; i < count; i++)
      add_case(whole, i, 10);

   for (unsigned half = 0; half < 2; half++) {
      struct nc_summary *shard = nc_summary_create(mem_ctx);
      for (unsigned i = half; i < count; i += 2)
         add_case(shard, count - 1 - i, 10);
      assert_null(read_back(merged, text_of(shard, nc_write_json)));
   }
   assert_true(!strcmp(text_of(merged, nc_write_json), text_of(whole, nc_write_json)));
}

static void
test_the_smallest_case_stands_for_a_finding(UNUSED void **state)
{
   struct nc_summary *summary = nc_summary_create(mem_ctx);
   add_case(summary, 6, 10);
   add_case(summary, 21, 10);
   add_case(summary, 3, 10);
   const struct nc_example *best = nc_bug_best(nc_summary_find_bug(summary, "memory-pass-0"));
   assert_string_equal(best->name, "r600/generated/builtin-2.cl/test_21");
   assert_string_equal(best->finding.message, best->name);
}

static void
test_a_long_history_keeps_the_guilty_step(UNUSED void **state)
{
   struct nc_summary *summary = nc_summary_create(mem_ctx);
   add_case(summary, 0, 5000);
   const struct nc_example *best = nc_bug_best(nc_summary_find_bug(summary, "memory-pass-0"));
   assert_in_range(util_dynarray_num_elements(&best->history, struct nc_step_mark), 100, 400);
   assert_non_null(strstr(text_of(summary, nc_write_json), "[\"pass#2502\", 2502]"));
}

static void
test_a_fuzzers_baseline_accepts_signatures_anywhere(UNUSED void **state)
{
   struct nc_summary *summary = nc_summary_create(mem_ctx);
   summary->info.command = "fuzz";
   add_case(summary, 1, 2);
   add_case(summary, 4, 2);
   assert_string_equal(text_of(summary, nc_write_failures),
                       NC_BASELINE_HEADER "1\n*,Fail,memory-pass-1\n");
}

static size_t
heap_size(void)
{
   const struct mallinfo2 info = mallinfo2();
   return info.uordblks + info.hblkhd;
}

static void
test_a_case_costs_less_than_1_kb(UNUSED void **state)
{
   const unsigned count = 50000;
   const size_t before = heap_size();
   struct nc_summary *summary = nc_summary_create(NULL);
   for (unsigned i = 0; i < count; i++)
      add_case(summary, i, 20);
   nc_summary_sort(summary);
   assert_in_range((heap_size() - before) / count, 0, 1024);
   assert_int_equal(nc_summary_num_cases(summary), count);
   ralloc_free(summary);
}

/* Letters and digits are changed, so that most stay JSON and reach our own code. */
static void
test_a_corrupted_report_is_refused_or_usable(UNUSED void **state)
{
   char *error;
   const char *sample = nc_read_text(mem_ctx, "tests/data/report/format-1/report.json", &error);
   uint64_t seed[2] = {0x9e3779b97f4a7c15, 3};
   unsigned refused = 0;
   for (unsigned i = 0; i < 2000; i++) {
      struct nc_summary *summary = nc_summary_create(NULL);
      char *text = ralloc_strdup(summary, sample);
      text[rand_xorshift128plus(seed) % strlen(text)] = "x09-"[i % 4];

      if ((error = read_back(summary, text))) {
         assert_non_null(strstr(error, NC_REPORT_FILE));
         refused++;
      } else {
         assert_non_null(strstr(text_of(summary, nc_write_junit), "</testsuites>"));
         assert_null(read_back(nc_summary_create(summary), text_of(summary, nc_write_json)));
      }
      ralloc_free(summary);
   }
   assert_in_range(refused, 200, 1800);
}

int
main(void)
{
   const struct CMUnitTest tests[] = {
      cmocka_unit_test(test_order_and_sharding_make_no_difference),
      cmocka_unit_test(test_the_smallest_case_stands_for_a_finding),
      cmocka_unit_test(test_a_long_history_keeps_the_guilty_step),
      cmocka_unit_test(test_a_fuzzers_baseline_accepts_signatures_anywhere),
      cmocka_unit_test(test_a_case_costs_less_than_1_kb),
      cmocka_unit_test(test_a_corrupted_report_is_refused_or_usable),
   };
   if (!mkdtemp(folder))
      return 1;
   mem_ctx = ralloc_context(NULL);
   const int failures = cmocka_run_group_tests(tests, NULL, NULL);
   ralloc_free(mem_ctx);
   rmdir(folder);
   return failures;
}
