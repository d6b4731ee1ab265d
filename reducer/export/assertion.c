/* SPDX-License-Identifier: MIT */

/* What an exported test asserts, for each check, with nothing but Mesa.
 *
 * The *.inc files are the oracles of a test. They are compiled here as well, so that a test claims
 * to show the bug only if its oracle is seen to object to what the pass really left.
 */
#include "passes/table/postconditions/postconditions.h"
#include "ir/text.h"
#include "ir/trap.h"
#include "reducer/export/parts.h"

#include "reducer/export/false_claims.inc"
#include "reducer/export/folding.inc"
#include "reducer/export/output_values.inc"
#include "reducer/export/stored_values.inc"

#include "false_claims_text.h"
#include "folding_text.h"
#include "output_values_text.h"
#include "stored_values_text.h"

#define HANG_SECONDS 20

static const struct nc_test_assertion only_validate = {"", "", "", "", NULL};

static const char serialize_helper[] = "std::string\n"
                                       "serialize(const nir_shader *shader)\n"
                                       "{\n"
                                       "   blob blob;\n"
                                       "   blob_init(&blob);\n"
                                       "   nir_serialize(&blob, shader, false);\n"
                                       "   std::string bytes((const char *)blob.data, blob.size);\n"
                                       "   blob_finish(&blob);\n"
                                       "   return bytes;\n"
                                       "}\n\n";

static const char print_helper[] = "std::string\n"
                                   "print(nir_shader *shader)\n"
                                   "{\n"
                                   "   nir_foreach_function_impl(impl, shader) {\n"
                                   "      impl->valid_metadata = nir_metadata_none;\n"
                                   "      nir_index_ssa_defs(impl);\n"
                                   "   }\n"
                                   "   return nir_shader_as_str(shader, shader);\n"
                                   "}\n\n";

static struct nc_test_assertion
cannot_state(const char *why)
{
   struct nc_test_assertion assertion = only_validate;
   assertion.shortfall = why;
   return assertion;
}

nir_shader *
nc_export_after(void *mem_ctx, const struct nc_export *export, unsigned index)
{
   const char *parts[NC_MAX_STAGES];
   char *error;
   if (!export->after || index >= nc_split_stages(mem_ctx, export->after, parts))
      return NULL;
   return nc_nir_read(mem_ctx, parts[index], export->before->options, &error);
}

/* `before` and `after` are of the test's own shader, which is the consumer if there are two. */
struct oracle_run {
   void *mem_ctx;
   const nir_shader *producer_before, *producer_after;
   const nir_shader *before, *after;
   struct nc_test_assertion assertion;
};

static void
try_claims_oracle(void *data)
{
   struct oracle_run *run = data;
   const unsigned before = count_false_claims(run->before);
   if (count_false_claims(run->after) <= before)
      return;

   run->assertion = only_validate;
   run->assertion.helpers = ralloc_asprintf(run->mem_ctx, "%s\n", false_claims_text);
   run->assertion.after =
      ralloc_asprintf(run->mem_ctx, "EXPECT_%s(count_false_claims(b->shader), %uu);\n",
                      before ? "LE" : "EQ", before);
}

/* A correct pass may merge or drop stores, so only a difference in place counts, or no store. */
static void
try_stores_oracle(void *data)
{
   struct oracle_run *run = data;
   const char *expected = stored_bytes(run->mem_ctx, run->before),
              *found = stored_bytes(run->mem_ctx, run->after);
   if (strpbrk(expected, ".u") || strchr(found, '.') || !strcmp(expected, found) ||
       (*found && strlen(found) != strlen(expected)))
      return;

   run->assertion = only_validate;
   run->assertion.helpers =
      ralloc_asprintf(run->mem_ctx, "%s\n%s\n", folding_text, stored_values_text);
   run->assertion.before =
      ralloc_asprintf(run->mem_ctx,
                      "const char *expected = \"%s\";\nASSERT_STREQ(stored_bytes(b->shader, "
                      "b->shader), expected);\n",
                      expected);
   run->assertion.after = "EXPECT_STREQ(stored_bytes(b->shader, b->shader), expected);\n";
}

static void
try_outputs_oracle(void *data)
{
   struct oracle_run *run = data;
   const struct io_values *expected = outputs_of(run->mem_ctx, run->producer_before, run->before);
   if (!first_lost_output(run->mem_ctx, expected,
                          outputs_of(run->mem_ctx, run->producer_after, run->after))) {
      if (!run->producer_before)
         try_stores_oracle(run);
      return;
   }

   const char *outputs = run->producer_before ? "outputs_of(b->shader, producer, b->shader)"
                                              : "outputs_of(b->shader, NULL, b->shader)";
   run->assertion = only_validate;
   run->assertion.helpers =
      ralloc_asprintf(run->mem_ctx, "%s\n%s\n", folding_text, output_values_text);
   run->assertion.before =
      ralloc_asprintf(run->mem_ctx, "const io_values *expected = %s;\n", outputs);
   run->assertion.after =
      ralloc_asprintf(run->mem_ctx,
                      "const io_values *found = %s;\n"
                      "EXPECT_STREQ(first_lost_output(b->shader, expected, found), NULL);\n",
                      outputs);
}

static struct nc_test_assertion
oracle_assertion(void *mem_ctx, const struct nc_export *export, void (*oracle)(void *),
                 const char *otherwise)
{
   const bool links = export->consumer;
   struct oracle_run run = {
      .mem_ctx = mem_ctx,
      .producer_before = links ? export->before : NULL,
      .producer_after = links ? nc_export_after(mem_ctx, export, 0) : NULL,
      .before = links ? export->consumer : export->before,
      .after = nc_export_after(mem_ctx, export, links),
      .assertion = cannot_state(otherwise),
   };
   struct nc_assertion failure;
   if (run.after && (!links || run.producer_after))
      nc_trap(oracle, &run, &failure);
   return run.assertion;
}

static struct nc_test_assertion
contract_assertion(const struct nc_finding *finding)
{
   static const char serialize_h[] = "#include \"nir_serialize.h\"\n";

   if (finding->kind == NC_KIND_SILENT_CHANGE) {
      return (struct nc_test_assertion){
         serialize_h, serialize_helper, "const std::string before = serialize(b->shader);\n",
         "EXPECT_TRUE(progress || serialize(b->shader) == before)\n"
         "   << \"the shader changed, but no progress was reported\";\n",
         NULL};
   }
   if (finding->kind == NC_KIND_CLONE) {
      return (struct nc_test_assertion){
         "", print_helper, "",
         "EXPECT_EQ(print(nir_shader_clone(b->shader, b->shader)), print(b->shader));\n", NULL};
   }
   if (finding->kind == NC_KIND_SERIALIZE) {
      return (struct nc_test_assertion){serialize_h, print_helper, "",
                                        "const std::string original = print(b->shader);\n"
                                        "nir_shader_serialize_deserialize(b->shader);\n"
                                        "EXPECT_EQ(print(b->shader), original);\n",
                                        NULL};
   }
   if (strstr(finding->signature, NC_POSTCONDITION_KIND))
      return cannot_state("the pass leaves something that it should have lowered");
   if (finding->kind == NC_KIND_VARIES)
      return cannot_state("the output differs from one process to the next");
   return only_validate;
}

struct nc_test_assertion
nc_choose_assertion(void *mem_ctx, const struct nc_export *export, const struct nc_test_call *call)
{
   switch (export->finding->check) {
   case NC_CHECK_ALIGNMENT:
      return oracle_assertion(mem_ctx, export, try_claims_oracle,
                              "Mesa's own analysis cannot tell that the claim is false");
   case NC_CHECK_MISCOMPILE:
   case NC_CHECK_MEMORY:
      return oracle_assertion(
         mem_ctx, export, nc_is_graphics(export->before) ? try_outputs_oracle : try_stores_oracle,
         "the fault shows only when the shader is run, and folding its constants is not enough");
   case NC_CHECK_CONTRACT:
      return contract_assertion(export->finding);
   case NC_CHECK_CLAIMS:
      return nc_claims_assertion(mem_ctx, export);
   case NC_CHECK_HANG:
      if (export->finding->kind != NC_KIND_ENDLESS_LOOP)
         return (struct nc_test_assertion){"#include <unistd.h>\n", "",
                                           ralloc_asprintf(mem_ctx, "alarm(%u);\n", HANG_SECONDS),
                                           "alarm(0);\n", NULL};
      return call->loops_alone
                ? only_validate
                : cannot_state("it takes the other passes of the loop to undo this one's work");
   default:
      return only_validate;
   }
}
