/* SPDX-License-Identifier: MIT */

/* Parsing, printing and cutting chains, and the table behind them. */

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "passes/chain/chain.h"
#include "passes/table/table.h"

static void *mem_ctx;

static struct nc_chain *
parse(const char *text)
{
   char *error;
   struct nc_chain *chain = nc_chain_parse(mem_ctx, text, &error);
   if (!chain)
      fail_msg("%s: %s", text, error);
   return chain;
}

static void
assert_reads_as(const char *text, const char *expected)
{
   assert_string_equal(nc_chain_text(mem_ctx, parse(text)), expected);
}

static void
assert_refused(const char *text, const char *invalid)
{
   char *error = NULL;
   assert_null(nc_chain_parse(mem_ctx, text, &error));
   if (!strstr(error, invalid))
      fail_msg("wanted \"%s\" in \"%s\"", invalid, error);
}

static void
test_text_is_canonical(UNUSED void **state)
{
   assert_reads_as("", "");
   assert_reads_as(" nir_opt_dce() , loop( nir_opt_cse ), ", "nir_opt_dce,loop(nir_opt_cse)");
   assert_reads_as("nir_opt_peephole_select(limit=8)", "nir_opt_peephole_select");
   assert_reads_as("nir_opt_peephole_select(expensive_alu_ok=0,limit=0x10)",
                   "nir_opt_peephole_select(limit=16,expensive_alu_ok=false)");
   assert_reads_as("nir_lower_int64(lower=shift64|nir_lower_imul64)",
                   "nir_lower_int64(lower=imul64+shift64)");
   assert_reads_as("options(lower_fsat=true),options(max_unroll_iterations=4),try(nir_opt_dce)",
                   "options(lower_fsat,max_unroll_iterations=4),try(nir_opt_dce)");
}

static void
test_a_file_may_have_comments_crlf_and_a_byte_order_mark(UNUSED void **state)
{
   assert_reads_as("\xef\xbb\xbf# first, (\r\nnir_opt_dce # why\r\n\r\nloop(\r\n  nir_opt_cse,\r\n"
                   "  nir_opt_undef\r\n)\r\n",
                   "nir_opt_dce,loop(nir_opt_cse,nir_opt_undef)");
}

static void
test_errors_say_where_and_what(UNUSED void **state)
{
   assert_refused("nir_opt_cse,nir_opt_dec", "column 13: unknown pass 'nir_opt_dec'; did you mean");
   assert_refused("lower_int64", "did you mean nir_lower_int64?");
   assert_refused("nir_opt_dce\nfrobnicate", "line 2, column 1: unknown pass 'frobnicate'; see");
   assert_refused("nir_opt_dce nir_opt_cse", "expected ','");
   assert_refused("nir_opt_dce,,nir_opt_cse", "expected a pass's name");
   assert_refused("nir_opt_dce)", "not ')'");
   assert_refused("loop(nir_opt_dce", "the chain ends");
   assert_refused("nir_opt_dce(limit=1)", "it takes none");
   assert_refused("nir_opt_gcm(value_number=2)", "true or false");
   assert_refused("nir_opt_gcm(value_number,value_number)", "given twice");
   assert_refused("nir_opt_peephole_select(limit=99999999999999999999)", "from 0 to");
   assert_refused("nir_lower_bit_size(callback=to_64)", "it takes to_32, 8_to_16");
   assert_refused("options(lower_everything)", "no switch or number");
   assert_refused("\x01", "the byte 0x01");
}

static char *
repeat(const char *text, unsigned count)
{
   const size_t length = strlen(text);
   char *all = rzalloc_size(mem_ctx, length * count + 1);
   for (unsigned i = 0; i < count; i++)
      memcpy(all + i * length, text, length + 1);
   return all;
}

static void
test_limits(UNUSED void **state)
{
   parse(ralloc_asprintf(mem_ctx, "%s%s", repeat("loop(", NC_CHAIN_MAX_DEPTH),
                         repeat(")", NC_CHAIN_MAX_DEPTH)));
   assert_refused(repeat("loop(", 100000), "nest at most");
   parse(repeat("nir_opt_dce,", NC_CHAIN_MAX_ITEMS));
   assert_refused(repeat("nir_opt_dce,", NC_CHAIN_MAX_ITEMS + 1), "at most 10000 items");
   assert_refused(repeat(" ", NC_CHAIN_MAX_BYTES + 1), "bytes");
   assert_refused(repeat("n", 1000), "a name has at most");
}

static void
test_dropping_passes_drops_empty_loops(UNUSED void **state)
{
   const struct nc_chain *chain =
      parse("options(has_bfe),loop(nir_opt_cse,loop(nir_opt_dce)),nir_opt_undef");
   assert_int_equal(nc_chain_length(chain), 4);
   const bool drop[] = {true, false, true, false};
   assert_string_equal(nc_chain_text(mem_ctx, nc_chain_without(mem_ctx, chain, drop)),
                       "loop(nir_opt_cse),nir_opt_undef");
}

static void
test_every_value_of_every_row_reads_back(UNUSED void **state)
{
   unsigned count;
   const struct nc_pass *const *rows = nc_passes(&count);
   assert_true(count > 150);
   for (unsigned i = 0; i < count; i++) {
      assert_reads_as(rows[i]->name, rows[i]->name);
      for (unsigned p = 0; p < rows[i]->num_params; p++) {
         const struct nc_param *param = &rows[i]->params[p];
         assert_true(param->num_symbols || param->type <= NC_PARAM_NUMBER);
         for (unsigned s = 0; s < param->num_symbols; s++) {
            struct nc_call call = nc_call_default(rows[i]);
            call.args[p] = param->symbols[s].value;
            assert_reads_as(nc_call_text(mem_ctx, &call), nc_call_text(mem_ctx, &call));
         }
      }
   }
}

static void
test_source_has_the_preset_and_the_options(UNUSED void **state)
{
   struct nc_call_source source;
   assert_true(nc_chain_source(
      mem_ctx, parse("options(lower_fsat),nir_lower_bit_size(callback=8_to_16)"), &source));
   assert_string_equal(source.options, "options.lower_fsat = true;\n");
   assert_string_equal(source.callee, "adapt_nir_lower_bit_size");
   assert_string_equal(source.arguments, ", widen_8_to_16");
   assert_non_null(strstr(source.definitions, "\nwidenable_bit_size("));
   assert_null(strstr(source.definitions, "widen_to_32"));
   assert_false(nc_chain_source(mem_ctx, parse("opencl_inline"), &source));
}

int
main(void)
{
   const struct CMUnitTest tests[] = {
      cmocka_unit_test(test_text_is_canonical),
      cmocka_unit_test(test_a_file_may_have_comments_crlf_and_a_byte_order_mark),
      cmocka_unit_test(test_errors_say_where_and_what),
      cmocka_unit_test(test_limits),
      cmocka_unit_test(test_dropping_passes_drops_empty_loops),
      cmocka_unit_test(test_every_value_of_every_row_reads_back),
      cmocka_unit_test(test_source_has_the_preset_and_the_options),
   };
   mem_ctx = ralloc_context(NULL);
   const int failures = cmocka_run_group_tests(tests, NULL, NULL);
   ralloc_free(mem_ctx);
   return failures;
}
