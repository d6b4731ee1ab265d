/* SPDX-License-Identifier: MIT */

/* test.cpp: a gtest for Mesa's src/compiler/nir/tests that builds the reduced shader, calls the
 * pass and asserts what the pass broke, with nothing but Mesa.
 *
 * The *.inc files judge a shader in a test. They are compiled here as well, so that a test claims
 * to show the bug only if its judge is seen to object to what the pass really left.
 */
#include "ir/text.h"
#include "ir/text/writer.h"
#include "ir/trap.h"
#include "reducer/export/parts.h"

#include "util/string_buffer.h"

#include <ctype.h>

/* The judges are written for the pinned Mesa. These make them fit an older one, here and there. */
#if NC_LACKS_OFFSET_SHIFT
#define nir_intrinsic_has_offset_shift(access) false
#define nir_intrinsic_offset_shift(access) 0
#endif

static const char older_spellings[] =
#if NC_LACKS_OFFSET_SHIFT
   "#define nir_intrinsic_has_offset_shift(access) false\n"
   "#define nir_intrinsic_offset_shift(access) 0\n"
#endif
#if NC_LACKS_OPT_COPY_PROP
   "#define nir_opt_copy_prop nir_copy_prop\n"
#endif
   "";

#include "reducer/export/false_claims.inc"
#include "reducer/export/stored_values.inc"

#include "false_claims_text.h"
#include "stored_values_text.h"

#define HANG_SECONDS 20
#define LINE_WIDTH 100

/* What a test does around the call. No string is NULL but `shortfall`. */
struct assertion {
   const char *includes, *helpers;
   const char *before, *after;
   const char *shortfall; /* why it cannot show the bug */
};

static const struct assertion only_validate = {"", "", "", "", NULL};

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

static struct assertion
cannot_state(const char *why)
{
   struct assertion assertion = only_validate;
   assertion.shortfall = why;
   return assertion;
}

struct judging {
   void *mem_ctx;
   const struct nc_export *export;
   const nir_shader *after;
   struct assertion assertion;
};

static void
judge_claims(void *data)
{
   struct judging *j = data;
   const unsigned before = count_false_claims(j->export->before);
   if (count_false_claims(j->after) <= before)
      return;

   j->assertion = only_validate;
   j->assertion.helpers = ralloc_asprintf(j->mem_ctx, "%s%s\n", older_spellings, false_claims_text);
   j->assertion.after = ralloc_asprintf(
      j->mem_ctx, "EXPECT_%s(count_false_claims(b->shader), %uu);\n", before ? "LE" : "EQ", before);
}

/* A correct pass may merge or drop stores, so only a difference in place counts, or no store. */
static void
judge_stores(void *data)
{
   struct judging *j = data;
   const char *expected = stored_bytes(j->mem_ctx, j->export->before),
              *found = stored_bytes(j->mem_ctx, j->after);
   if (strpbrk(expected, ".u") || strchr(found, '.') || !strcmp(expected, found) ||
       (*found && strlen(found) != strlen(expected)))
      return;

   j->assertion = only_validate;
   j->assertion.helpers =
      ralloc_asprintf(j->mem_ctx, "%s%s\n", older_spellings, stored_values_text);
   j->assertion.before =
      ralloc_asprintf(j->mem_ctx,
                      "const char *expected = \"%s\";\nASSERT_STREQ(stored_bytes(b->shader, "
                      "b->shader), expected);\n",
                      expected);
   j->assertion.after = "EXPECT_STREQ(stored_bytes(b->shader, b->shader), expected);\n";
}

static struct assertion
judged_assertion(void *mem_ctx, const struct nc_export *export, void (*judge)(void *),
                 const char *otherwise)
{
   char *error;
   struct judging judging = {
      .mem_ctx = mem_ctx,
      .export = export,
      .after = export->after ? nc_nir_read(mem_ctx, export->after, export->before->options, &error)
                             : NULL,
      .assertion = cannot_state(otherwise),
   };
   struct nc_assertion failure;
   if (judging.after)
      nc_trap(judge, &judging, &failure);
   return judging.assertion;
}

static struct assertion
contract_assertion(const struct nc_finding *finding)
{
   static const char serialize_h[] = "#include \"nir_serialize.h\"\n";

   if (nc_finding_is(finding, "silent-change")) {
      return (struct assertion){serialize_h, serialize_helper,
                                "const std::string before = serialize(b->shader);\n",
                                "EXPECT_TRUE(progress || serialize(b->shader) == before)\n"
                                "   << \"the shader changed, but no progress was reported\";\n",
                                NULL};
   }
   if (nc_finding_is(finding, "clone")) {
      return (struct assertion){
         "", print_helper, "",
         "EXPECT_EQ(print(nir_shader_clone(b->shader, b->shader)), print(b->shader));\n", NULL};
   }
   if (nc_finding_is(finding, "serialize") || nc_finding_is(finding, "serialize-abort")) {
      return (struct assertion){serialize_h, print_helper, "",
                                "const std::string original = print(b->shader);\n"
                                "nir_shader_serialize_deserialize(b->shader);\n"
                                "EXPECT_EQ(print(b->shader), original);\n",
                                NULL};
   }
   if (nc_finding_is(finding, "varies"))
      return cannot_state("the output differs from one process to the next");
   return only_validate;
}

static struct assertion
choose_assertion(void *mem_ctx, const struct nc_export *export, const struct nc_test_call *call)
{
   switch (export->finding->check) {
   case NC_CHECK_ALIGNMENT:
      return judged_assertion(mem_ctx, export, judge_claims,
                              "Mesa's own analysis cannot tell that the claim is false");
   case NC_CHECK_MISCOMPILE:
   case NC_CHECK_MEMORY:
      return judged_assertion(
         mem_ctx, export, judge_stores,
         "the fault shows only when the shader is run, and folding its constants is not enough");
   case NC_CHECK_CONTRACT:
      return contract_assertion(export->finding);
   case NC_CHECK_HANG:
      if (!nc_finding_is(export->finding, "loop"))
         return (struct assertion){"#include <unistd.h>\n", "",
                                   ralloc_asprintf(mem_ctx, "alarm(%u);\n", HANG_SECONDS),
                                   "alarm(0);\n", NULL};
      return call->loops_alone
                ? only_validate
                : cannot_state("it takes the other passes of the loop to undo this one's work");
   default:
      return only_validate;
   }
}

/* Each line of `text` after `prefix`. */
static void
put_lines(struct _mesa_string_buffer *out, const char *prefix, const char *text)
{
   while (*text) {
      const size_t length = strcspn(text, "\n");
      _mesa_string_buffer_printf(out, "%s%.*s\n", length ? prefix : "", (int)length, text);
      text += length + (text[length] == '\n');
   }
}

/* The last place within the width at which a statement can go on to the next line, or 0. */
static size_t
find_break(const char *line, size_t length, size_t width)
{
   size_t found = 0;
   bool in_string = false;
   for (size_t i = 1; length > width && i < length && (i <= width || !found); i++) {
      if (in_string && line[i] == '\\')
         i++;
      else if (line[i] == '"')
         in_string = !in_string;
      else if (!in_string && line[i] == ' ' && strchr(",|", line[i - 1]))
         found = i;
   }
   return found;
}

static void
put_wrapped(struct _mesa_string_buffer *out, const char *code)
{
   for (int indent = 0; *code;) {
      const size_t length = strcspn(code, "\n"),
                   cut = find_break(code, length, LINE_WIDTH - indent);
      const size_t taken = cut ? cut : length;
      _mesa_string_buffer_printf(out, "%*s%.*s\n", indent, "", (int)taken, code);
      if (!cut || !indent)
         indent = cut ? MIN2(strspn(code, " ") + 3, LINE_WIDTH / 2) : 0;
      code += taken + (code[taken] != '\0');
   }
}

/* Nothing in `text` can end the comment or join its lines. */
static void
put_comment(struct _mesa_string_buffer *out, const char *text)
{
   char *safe = ralloc_strdup(out, text);
   for (char *at = safe; *at; at++) {
      if ((!isprint((unsigned char)*at) && *at != '\n') || *at == '\\' ||
          (at > safe && ((at[-1] == '*' && *at == '/') || (at[-1] == '/' && *at == '*'))))
         *at = ' ';
   }
   put_lines(out, " * ", safe);
}

static const char *
identifier(void *mem_ctx, const char *text)
{
   char *name = ralloc_strdup(mem_ctx, text);
   for (char *at = name; *at; at++) {
      if (!isalnum((unsigned char)*at))
         *at = '_';
   }
   return name;
}

static void
put_heading(struct _mesa_string_buffer *out, const struct nc_export *export, const char *shortfall)
{
   const struct nc_finding *finding = export->finding;
   _mesa_string_buffer_append(out, "/*\n * SPDX-License-Identifier: MIT\n *\n");
   put_comment(out, ralloc_asprintf(out, "%s in %s, found by nircheck in Mesa %s:\n%s",
                                    nc_checks[finding->check].name, finding->pass, NC_MESA_VERSION,
                                    finding->message));
   _mesa_string_buffer_append(out, " *\n");
   if (shortfall)
      put_comment(
         out, ralloc_asprintf(
                 out, "THIS TEST DOES NOT SHOW THE BUG:\n%s.\n`nircheck replay repro.nir` does.",
                 shortfall));
   else
      put_comment(out, "This test fails while the bug is there.");
   _mesa_string_buffer_append(
      out,
      " *\n"
      " * Build it with Mesa's assertions on. For a pass of NIR's, copy it to "
      "src/compiler/nir/tests\n"
      " * and add it to nir_tests in src/compiler/nir/meson.build. A driver's pass needs that\n"
      " * driver's library as well.\n */\n\n");
}

static void
put_metadata(struct _mesa_string_buffer *out, nir_metadata metadata)
{
   static const struct {
      nir_metadata bit;
      const char *name;
   } kinds[] = {
      {nir_metadata_block_index, "nir_metadata_block_index"},
      {nir_metadata_dominance, "nir_metadata_dominance"},
      {nir_metadata_live_defs, "nir_metadata_live_defs"},
      {nir_metadata_instr_index, "nir_metadata_instr_index"},
#if !NC_LACKS_nir_metadata_divergence
      {nir_metadata_divergence, "nir_metadata_divergence"},
#endif
      {nir_metadata_loop_analysis,
       "nir_metadata_loop_analysis, options.force_indirect_unrolling,\n"
       "                           (int)options.force_indirect_unrolling_sampler"},
   };
   if (!metadata)
      return;

   _mesa_string_buffer_append(out, "   nir_foreach_function_impl(impl, b->shader) {\n");
   for (unsigned i = 0; i < ARRAY_SIZE(kinds); i++) {
      if (metadata & kinds[i].bit)
         _mesa_string_buffer_printf(out, "      nir_metadata_require(impl, %s);\n", kinds[i].name);
   }
   _mesa_string_buffer_append(out, "   }\n");
}

static void
put_call(struct _mesa_string_buffer *out, const struct nc_export *export,
         const struct nc_test_call *call)
{
   const char *pass =
      ralloc_asprintf(out, "NIR_PASS(progress, b->shader, %s%s);", call->callee, call->arguments);
   _mesa_string_buffer_append(out, "   UNUSED bool progress = false;\n");

   if (*call->obstacle) {
      const char *advice =
         ralloc_asprintf(out, "put the call of %s here; see %s", call->callee,
                         *export->finding->location ? export->finding->location : "repro.nir");
      _mesa_string_buffer_printf(out, "   GTEST_SKIP() << %s;\n",
                                 nc_quote(out, advice, strlen(advice)));
   } else if (call->loops_alone) {
      _mesa_string_buffer_printf(
         out,
         "   for (unsigned round = 0; round == 0 || (progress && round < 100); round++) {\n"
         "      progress = false;\n      %s\n   }\n"
         "   EXPECT_FALSE(progress) << \"the pass never stops making progress\";\n",
         pass);
   } else {
      if (*call->caveat)
         _mesa_string_buffer_printf(out, "   /* %s */\n", call->caveat);
      put_wrapped(out, ralloc_asprintf(out, "   %s\n", pass));
   }
   _mesa_string_buffer_append(out, "   nir_validate_shader(b->shader, \"after the pass\");\n");
}

char *
nc_export_test(void *mem_ctx, const struct nc_export *export, const char **shortfall)
{
   const struct nc_test_call call = nc_find_test_call(mem_ctx, export);
   const struct assertion assertion = choose_assertion(mem_ctx, export, &call);
   const struct nc_builder_code shader = nc_builder_code(mem_ctx, export->before);
   const char *fixture =
      ralloc_asprintf(mem_ctx, "%s_regression", identifier(mem_ctx, export->finding->pass));
   *shortfall = *call.obstacle ? call.obstacle : assertion.shortfall;

   struct _mesa_string_buffer *out = _mesa_string_buffer_create(mem_ctx, 4096);
   put_heading(out, export, *shortfall);
   _mesa_string_buffer_printf(
      out, "#include \"tests/nir_test.h\"\n%s%s\n%snamespace {\n\n%s%s", assertion.includes,
      export->before->printf_info_count ? "#include \"util/u_printf.h\"\n" : "", call.definitions,
      shader.helpers, assertion.helpers);
   _mesa_string_buffer_printf(out,
                              "class %s : public nir_test {\nprotected:\n   %s()\n      : "
                              "nir_test(\"%s\", %s)\n   {\n   }\n};\n\n"
                              "} /* namespace */\n\nTEST_F(%s, %s)\n{\n",
                              fixture, fixture, fixture,
                              nc_term_c(mem_ctx, &nc_stage_names, export->before->info.stage),
                              fixture, identifier(mem_ctx, export->finding->signature));

   put_lines(out, "   ", call.options);
   _mesa_string_buffer_append(out, *call.options ? "\n" : "");
   put_wrapped(out, shader.statements);
   _mesa_string_buffer_append(out, "\n   nir_validate_shader(b->shader, \"before the pass\");\n");
   put_metadata(out, export->reproducer->metadata);
   put_lines(out, "   ", assertion.before);
   _mesa_string_buffer_append(out, "\n");
   put_call(out, export, &call);
   put_lines(out, "   ", assertion.after);
   _mesa_string_buffer_append(out, "}\n");
   return out->buf;
}
