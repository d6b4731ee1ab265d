/* SPDX-License-Identifier: MIT */

/* What an exported test asserts, for each check, with nothing but Mesa. */
#include "passes/table/postconditions/postconditions.h"
#include "ir/text.h"
#include "reducer/export/parts.h"

#define HANG_SECONDS 20

char *
nc_indented(void *mem_ctx, const char *lines, unsigned levels)
{
   char *text = ralloc_strdup(mem_ctx, "");
   while (*lines) {
      const int length = strcspn(lines, "\n");
      ralloc_asprintf_append(&text, "%*s%.*s\n", length ? 3 * levels : 0, "", length, lines);
      lines += length + (lines[length] == '\n');
   }
   return text;
}

char *
nc_for_each_instr(void *mem_ctx, const char *statements)
{
   return ralloc_asprintf(
      mem_ctx,
      "nir_foreach_block(block, b->impl) {\n   nir_foreach_instr(instr, block) {\n%s   }\n}\n",
      nc_indented(mem_ctx, statements, 2));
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

static struct nc_test_assertion
contract_assertion(const struct nc_finding *finding)
{
   static const char serialize_h[] = "#include \"nir_serialize.h\"\n";
#define PRINT_ORIGINAL                                                                             \
   "nir_foreach_function_impl(impl, b->shader) {\n"                                                \
   "   impl->valid_metadata = nir_metadata_none;\n"                                                \
   "   nir_index_ssa_defs(impl);\n"                                                                \
   "}\n"                                                                                           \
   "const std::string original = nir_shader_as_str(b->shader, b->shader);\n"

   if (finding->kind == NC_KIND_SILENT_CHANGE) {
      return (struct nc_test_assertion){
         .includes = serialize_h,
         .before = "blob before, after;\nblob_init(&before);\nblob_init(&after);\n"
                   "nir_serialize(&before, b->shader, false);\n",
         .after = "nir_serialize(&after, b->shader, false);\n"
                  "EXPECT_TRUE(progress || (before.size == after.size &&\n"
                  "                         !memcmp(before.data, after.data, after.size)))\n"
                  "   << \"the shader changed, but no progress was reported\";\n"
                  "blob_finish(&before);\nblob_finish(&after);\n",
      };
   }
   if (finding->kind == NC_KIND_CLONE) {
      return nc_asserting(PRINT_ORIGINAL "EXPECT_EQ(nir_shader_as_str(nir_shader_clone(b->shader, "
                                         "b->shader), b->shader), original);\n");
   }
   if (finding->kind == NC_KIND_SERIALIZE) {
      return (struct nc_test_assertion){
         .includes = serialize_h,
         .before = "",
         .after = PRINT_ORIGINAL "nir_shader_serialize_deserialize(b->shader);\n"
                                 "EXPECT_EQ(nir_shader_as_str(b->shader, b->shader), original);\n",
      };
   }
   if (strstr(finding->signature, NC_POSTCONDITION_KIND))
      return nc_cannot_state("the pass does less or more than its arguments ask");
   if (finding->kind == NC_KIND_VARIES)
      return nc_cannot_state("the output differs from one process to the next");
   return nc_asserting("");
}

struct nc_test_assertion
nc_choose_assertion(void *mem_ctx, const struct nc_export *export, const struct nc_test_call *call)
{
   switch (export->finding->check) {
   case NC_CHECK_ALIGNMENT:
      return nc_alignment_assertion(mem_ctx, export);
   case NC_CHECK_MISCOMPILE:
   case NC_CHECK_MEMORY:
      return nc_values_assertion(mem_ctx, export);
   case NC_CHECK_INVALID_IR:
      return strstr(export->finding->message, "nircheck's own rule")
                ? nc_cannot_state("nir_validate does not look for this fault")
                : nc_asserting("");
   case NC_CHECK_CONTRACT:
      return contract_assertion(export->finding);
   case NC_CHECK_CLAIMS:
      return nc_claims_assertion(mem_ctx, export);
   case NC_CHECK_HANG:
      if (export->finding->kind != NC_KIND_ENDLESS_LOOP)
         return (struct nc_test_assertion){
            .includes = "#include <unistd.h>\n",
            .before = ralloc_asprintf(mem_ctx, "alarm(%u);\n", HANG_SECONDS),
            .after = "alarm(0);\n",
         };
      return call->loops_alone
                ? nc_asserting("")
                : nc_cannot_state("it takes the other passes of the loop to undo this one's work");
   default:
      return nc_asserting("");
   }
}
