/* SPDX-License-Identifier: MIT */

/* test.cpp: a gtest for Mesa's src/compiler/nir/tests that builds the reduced shader, calls the
 * pass and asserts what the pass broke.
 */
#include "ir/text/write/writer.h"
#include "reducer/export/parts.h"

#include <ctype.h>

#define LINE_WIDTH 100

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
      {nir_metadata_divergence, "nir_metadata_divergence"},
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
   const char *pass = ralloc_asprintf(
      out, export->consumer ? "%s(producer, b->shader%s);" : "NIR_PASS(progress, b->shader, %s%s);",
      call->source.callee, call->source.arguments);
   _mesa_string_buffer_append(out, "   UNUSED bool progress = false;\n");

   if (*call->obstacle) {
      const char *advice =
         ralloc_asprintf(out, "put the call of %s here; see %s", call->source.callee,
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
   if (export->consumer)
      _mesa_string_buffer_append(out, "   nir_validate_shader(producer, \"after the pass\");\n");
   _mesa_string_buffer_append(out, "   nir_validate_shader(b->shader, \"after the pass\");\n");
}

char *
nc_export_test(void *mem_ctx, const struct nc_export *export, const char **shortfall)
{
   const struct nc_test_call call = nc_find_test_call(mem_ctx, export);
   const struct nc_test_assertion assertion = nc_choose_assertion(mem_ctx, export, &call);
   const struct nc_builder_code shader = nc_builder_code(mem_ctx, export->before, export->consumer);
   const char *fixture =
      ralloc_asprintf(mem_ctx, "%s_regression", identifier(mem_ctx, export->finding->pass));
   *shortfall = *call.obstacle ? call.obstacle : assertion.shortfall;

   struct _mesa_string_buffer *out = _mesa_string_buffer_create(mem_ctx, 4096);
   put_heading(out, export, *shortfall);
   _mesa_string_buffer_printf(
      out, "#include \"tests/nir_test.h\"\n%s%s%s" NC_OLDER_SPELLINGS "\n%snamespace {\n\n%s%s",
      assertion.includes, export->before->printf_info_count ? "#include \"util/u_printf.h\"\n" : "",
      nc_is_graphics(export->before) ? "#include \"nir_xfb_info.h\"\n" : "",
      call.source.definitions, shader.helpers, assertion.helpers);
   _mesa_string_buffer_printf(out,
                              "class %s : public nir_test {\nprotected:\n   %s()\n      : "
                              "nir_test(\"%s\", %s)\n   {\n   }\n};\n\n"
                              "} /* namespace */\n\nTEST_F(%s, %s)\n{\n",
                              fixture, fixture, fixture,
                              nc_enum_c(mem_ctx, &nc_stage_names, export->before->info.stage),
                              fixture, identifier(mem_ctx, export->finding->signature));

   put_lines(out, "   ", call.source.options);
   _mesa_string_buffer_append(out, *call.source.options ? "\n" : "");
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
