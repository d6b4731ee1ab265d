/* SPDX-License-Identifier: MIT */

/* What an exported test asserts for a false claim. A test cannot run the shader, so it holds an
 * analysis to the value that a run has seen.
 */
#include "ir/shader.h"
#include "reducer/export/parts.h"
#include "validate/claims/analyses.h"

/* What an expression may use, by the word that shows that it does. */
static const struct {
   const char *word, *helper, *before, *after;
} needs[] = {
   {"def_at(", .helper = "/* What the Nth instruction computes. */\n"
                         "nir_def *\n"
                         "def_at(nir_shader *shader, unsigned n)\n"
                         "{\n"
                         "   nir_foreach_block(block, nir_shader_get_entrypoint(shader)) {\n"
                         "      nir_foreach_instr(instr, block) {\n"
                         "         if (!n--)\n"
                         "            return nir_instr_def(instr);\n"
                         "      }\n"
                         "   }\n"
                         "   return NULL;\n"
                         "}\n\n"},
   {"block_at(", .helper = "nir_block *\n"
                           "block_at(nir_shader *shader, unsigned n)\n"
                           "{\n"
                           "   nir_foreach_block(block, nir_shader_get_entrypoint(shader)) {\n"
                           "      if (!n--)\n"
                           "         return block;\n"
                           "   }\n"
                           "   return NULL;\n"
                           "}\n\n"},
   {"may_run(",
    .helper = "/* Whether the loop that starts with this block may go back to it so often. */\n"
              "bool\n"
              "may_run(nir_block *header, unsigned trips, bool or_more)\n"
              "{\n"
              "   nir_metadata_require(nir_cf_node_get_function(&header->cf_node),\n"
              "                        nir_metadata_loop_analysis, (nir_variable_mode)0, false);\n"
              "   const nir_loop_info *info = nir_cf_node_as_loop(header->cf_node.parent)->info;\n"
              "   if (info->exact_trip_count_known && !or_more)\n"
              "      return info->max_trip_count == trips;\n"
              "   return !info->limiting_terminator || info->max_trip_count >= trips;\n"
              "}\n\n"},
   {"table", .before = "struct hash_table *table = _mesa_pointer_hash_table_create(shader);\n"},
   {"&answer", .before = "unsigned answer;\n"},
   {"&floats", .before = "nir_fp_analysis_state floats = nir_create_fp_analysis_state(b->impl);\n",
    .after = "nir_free_fp_analysis_state(&floats);\n"},
};

static const char count_helper[] =
   "/* How many intrinsics have this access flag. */\n"
   "unsigned\n"
   "count_accesses(nir_shader *shader, unsigned flag)\n"
   "{\n"
   "   unsigned count = 0;\n"
   "   nir_foreach_function_impl(impl, shader) {\n"
   "      nir_foreach_block(block, impl) {\n"
   "         nir_foreach_instr(instr, block) {\n"
   "            count += instr->type == nir_instr_type_intrinsic &&\n"
   "                     nir_intrinsic_has_access(nir_instr_as_intrinsic(instr)) &&\n"
   "                     (nir_intrinsic_access(nir_instr_as_intrinsic(instr)) & flag);\n"
   "         }\n"
   "      }\n"
   "   }\n"
   "   return count;\n"
   "}\n\n";

static const struct nc_test_assertion cannot_state = {
   "", "", "", "", "it takes a run of the shader to see that the claim is false"};

static struct nc_test_assertion
analysis_assertion(void *mem_ctx, const struct nc_export *export)
{
   const struct nc_reproducer *reproducer = export->reproducer;
   if (!reproducer->launch || !reproducer->interface || export->consumer ||
       exec_list_length(&export->before->functions) != 1)
      return cannot_state;

   struct nc_stage subject[NC_MAX_STAGES];
   nc_select_stages(subject, export->stages, BITFIELD_BIT(export->before->info.stage));
   const struct nc_right_answer answer = nc_find_right_answer(
      mem_ctx, export->finding->pass, export->before,
      nc_linked_interface(mem_ctx, export->stages, subject), reproducer->launch);
   if (!answer.expression)
      return cannot_state;

   char *helpers = ralloc_strdup(mem_ctx, ""), *end = ralloc_strdup(mem_ctx, "");
   char *code = ralloc_strdup(mem_ctx, "UNUSED nir_shader *shader = b->shader;\n");
   if (answer.instr >= 0)
      ralloc_asprintf_append(&code, "nir_def *def = def_at(shader, %d);\n", answer.instr);
   for (unsigned i = 0; i < ARRAY_SIZE(needs); i++) {
      if (!strstr(answer.expression, needs[i].word) &&
          !(needs[i].helper && strstr(code, needs[i].word)))
         continue;
      ralloc_strcat(&helpers, needs[i].helper ? needs[i].helper : "");
      ralloc_strcat(&code, needs[i].before ? needs[i].before : "");
      ralloc_strcat(&end, needs[i].after ? needs[i].after : "");
   }
   ralloc_asprintf_append(&code, "EXPECT_TRUE(%s);\n%s", answer.expression, end);
   return (struct nc_test_assertion){"#include \"nir_range_analysis.h\"\n", helpers, "", code,
                                     NULL};
}

static unsigned
count_accesses(const nir_shader *shader, unsigned flag)
{
   unsigned count = 0;
   nc_foreach_instr(instr, shader) {
      count += instr->type == nir_instr_type_intrinsic &&
               nir_intrinsic_has_access(nir_instr_as_intrinsic(instr)) &&
               (nir_intrinsic_access(nir_instr_as_intrinsic(instr)) & flag);
   }
   return count;
}

/* In a reduced shader, a flag that is lost or false shows in how many accesses have it. */
static struct nc_test_assertion
flag_assertion(void *mem_ctx, const struct nc_export *export)
{
#define FLAG(kind, flag, comparison)                                                               \
   {                                                                                               \
      kind, #flag, flag, comparison                                                                \
   }
   static const struct {
      const char *kind, *name;
      unsigned flag;
      const char *comparison;
   } flags[] = {
      FLAG("-volatile-extra-", ACCESS_VOLATILE, "LE"),
      FLAG("-volatile-lost-", ACCESS_VOLATILE, "GE"),
      FLAG("-volatile-flag-", ACCESS_VOLATILE, "GE"),
      FLAG("-volatile-combined-", ACCESS_VOLATILE, "GE"),
      FLAG("-coherent-flag-", ACCESS_COHERENT, "GE"),
      FLAG("-uniform-", ACCESS_NON_UNIFORM, "GE"),
      FLAG("-access-", ACCESS_CAN_REORDER, "LE"),
      FLAG("-access-", ACCESS_NON_WRITEABLE, "LE"),
      FLAG("-access-", ACCESS_NON_READABLE, "LE"),
      FLAG("-speculate-", ACCESS_CAN_SPECULATE, "LE"),
   };
   const nir_shader *after = export->consumer ? NULL : nc_export_after(mem_ctx, export, 0);

   for (unsigned i = 0; after && i < ARRAY_SIZE(flags); i++) {
      const unsigned old = count_accesses(export->before, flags[i].flag);
      const unsigned new = count_accesses(after, flags[i].flag);
      if (strstr(export->finding->signature, flags[i].kind) &&
          (flags[i].comparison[0] == 'G' ? new < old : new > old)) {
         const char *code =
            ralloc_asprintf(mem_ctx, "EXPECT_%s(count_accesses(b->shader, %s), %uu);\n",
                            flags[i].comparison, flags[i].name, old);
         return (struct nc_test_assertion){"", count_helper, "", code, NULL};
      }
   }
   return cannot_state;
}

struct nc_test_assertion
nc_claims_assertion(void *mem_ctx, const struct nc_export *export)
{
   const char *pass = export->finding->pass;
   return nc_analysis_bit(pass, strlen(pass)) ? analysis_assertion(mem_ctx, export)
                                              : flag_assertion(mem_ctx, export);
}
