/* SPDX-License-Identifier: MIT */

/* What an exported test asserts for a false claim. A test cannot run the shader, so it holds an
 * analysis to the value that a run has seen.
 */
#include "ir/shader.h"
#include "reducer/export/parts.h"
#include "validate/claims/analyses.h"

/* What an expression may use, by the word that shows that it does. */
static const struct {
   const char *word, *before, *after;
} needs[] = {
   {"shader", "nir_shader *shader = b->shader;\n", ""},
   {"table", "struct hash_table *table = _mesa_pointer_hash_table_create(b->shader);\n", ""},
   {"&answer", "unsigned answer;\n", ""},
   {"&floats", "nir_fp_analysis_state floats = nir_create_fp_analysis_state(b->impl);\n",
    "nir_free_fp_analysis_state(&floats);\n"},
   {"loop_info",
    "nir_metadata_require(b->impl, nir_metadata_loop_analysis, (nir_variable_mode)0, false);\n"
    "const nir_loop_info *loop_info = nir_cf_node_as_loop(block->cf_node.parent)->info;\n",
    ""},
};

static struct nc_test_assertion
cannot_state(void)
{
   return nc_cannot_state("it takes a run of the shader to see that the claim is false");
}

static const nir_def *
def_at(const nir_shader *shader, int index)
{
   nc_foreach_instr(instr, shader) {
      if (!index--)
         return nir_instr_def(instr);
   }
   return NULL;
}

/* An expression names its block as "block_at(shader, N)". Returns it with "block" in that place. */
static const char *
take_block(void *mem_ctx, const nir_shader *shader, const char *expression, const nir_block **found)
{
   const char *start = strstr(expression, "block_at(shader, ");
   if (!start)
      return expression;

   char *end;
   unsigned long index = strtoul(start + strlen("block_at(shader, "), &end, 10);
   nir_foreach_block(block, nc_entry_impl(shader)) {
      if (!index--)
         *found = block;
   }
   return ralloc_asprintf(mem_ctx, "%.*sblock%s", (int)(start - expression), expression, end + 1);
}

/* "may_run(block, TRIPS, OR_MORE)" says that the loop may go back to its header so often. */
static const char *
spell_out_trips(void *mem_ctx, const char *expression)
{
   if (!nc_starts_with(expression, "may_run(block, "))
      return expression;

   char *end;
   const unsigned long trips = strtoul(expression + strlen("may_run(block, "), &end, 10);
   const char *bound = ralloc_asprintf(
      mem_ctx, "!loop_info->limiting_terminator || loop_info->max_trip_count >= %lu", trips);
   if (strstr(end, "true"))
      return bound;
   return ralloc_asprintf(
      mem_ctx,
      "loop_info->exact_trip_count_known ? loop_info->max_trip_count == %lu :\n            %s",
      trips, bound);
}

static struct nc_test_assertion
analysis_assertion(void *mem_ctx, const struct nc_export *export)
{
   const struct nc_reproducer *reproducer = export->reproducer;
   if (!reproducer->launch || !reproducer->interface || export->consumer ||
       exec_list_length(&export->before->functions) != 1)
      return cannot_state();

   struct nc_stage subject[NC_MAX_STAGES];
   nc_select_stages(subject, export->stages, BITFIELD_BIT(export->before->info.stage));
   const struct nc_right_answer answer = nc_find_right_answer(
      mem_ctx, export->finding->pass, export->before,
      nc_linked_interface(mem_ctx, export->stages, subject), reproducer->launch);
   if (!answer.expression)
      return cannot_state();

   struct nc_test_assertion assertion = nc_asserting("");
   const char *expression = spell_out_trips(
      mem_ctx, take_block(mem_ctx, export->before, answer.expression, &assertion.block));
   if (answer.instr >= 0 && strstr(expression, "def"))
      assertion.def = def_at(export->before, answer.instr);
   assertion.calls_itself =
      strstr(expression, export->finding->pass) || strstr(expression, "loop_info");

   char *code = ralloc_strdup(mem_ctx, ""), *end = ralloc_strdup(mem_ctx, "");
   for (unsigned i = 0; i < ARRAY_SIZE(needs); i++) {
      if (strstr(expression, needs[i].word)) {
         ralloc_strcat(&code, needs[i].before);
         ralloc_strcat(&end, needs[i].after);
      }
   }
   assertion.after = ralloc_asprintf(mem_ctx, "%sEXPECT_TRUE(%s);\n%s", code, expression, end);
   return assertion;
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
   const bool is_one_function =
      !export->consumer && exec_list_is_singular(&export->before->functions);
   const nir_shader *after = is_one_function ? nc_export_after(mem_ctx, export, 0) : NULL;

   for (unsigned i = 0; after && i < ARRAY_SIZE(flags); i++) {
      const unsigned old = count_accesses(export->before, flags[i].flag);
      const unsigned new = count_accesses(after, flags[i].flag);
      if (strstr(export->finding->signature, flags[i].kind) &&
          (flags[i].comparison[0] == 'G' ? new < old : new > old)) {
         const char *count = ralloc_asprintf(
            mem_ctx,
            "count += instr->type == nir_instr_type_intrinsic &&\n"
            "         nir_intrinsic_has_access(nir_instr_as_intrinsic(instr)) &&\n"
            "         (nir_intrinsic_access(nir_instr_as_intrinsic(instr)) & %s);\n",
            flags[i].name);
         return nc_asserting(
            ralloc_asprintf(mem_ctx, "\nunsigned count = 0;\n%sEXPECT_%s(count, %uu);\n",
                            nc_for_each_instr(mem_ctx, count), flags[i].comparison, old));
      }
   }
   return cannot_state();
}

struct nc_test_assertion
nc_claims_assertion(void *mem_ctx, const struct nc_export *export)
{
   const char *pass = export->finding->pass;
   return nc_analysis_bit(pass, strlen(pass)) ? analysis_assertion(mem_ctx, export)
                                              : flag_assertion(mem_ctx, export);
}
