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
   for (char *line = safe, *space = safe, *at = safe; *at; at++) {
      if (at - line >= LINE_WIDTH - (int)strlen(" * ") && space > line) {
         *space = '\n';
         line = space + 1;
      }
      if (*at == ' ')
         space = at;
      else if (*at == '\n')
         line = at + 1;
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
   _mesa_string_buffer_append(out, "/*\n * SPDX-License-Identifier: MIT\n *\n");
   put_comment(out, ralloc_asprintf(out, "%s (Mesa %s).",
                                    nc_export_title(out, export->finding, false), NC_MESA_VERSION));
   if (shortfall)
      put_comment(
         out, ralloc_asprintf(
                 out, "THIS TEST DOES NOT SHOW THE BUG:\n%s.\n`nircheck replay repro.nir` does.",
                 shortfall));
   _mesa_string_buffer_append(out, " */\n\n");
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
      {nir_metadata_loop_analysis, "nir_metadata_loop_analysis, options.force_indirect_unrolling, "
                                   "(int)options.force_indirect_unrolling_sampler"},
   };
   char *names = ralloc_strdup(out, "");
   for (unsigned i = 0; i < ARRAY_SIZE(kinds); i++) {
      if (metadata & kinds[i].bit)
         ralloc_asprintf_append(&names, "%s%s", *names ? " | " : "", kinds[i].name);
   }
   if (*names) {
      put_wrapped(out, ralloc_asprintf(out,
                                       "   nir_foreach_function_impl(impl, b->shader)\n"
                                       "      nir_metadata_require(impl, %s);\n",
                                       names));
   }
}

static void
put_pass(struct _mesa_string_buffer *out, const struct nc_export *export,
         const struct nc_test_call *call, const struct nc_direct_call *direct, bool reads_progress)
{
   const char *pass =
      export->consumer
         ? ralloc_asprintf(out, "%s(producer, b->shader%s);", direct->callee, direct->arguments)
         : ralloc_asprintf(out, "NIR_PASS(%s, b->shader, %s%s);", reads_progress ? "progress" : "_",
                           direct->callee, direct->arguments);
   if (call->loops_alone) {
      _mesa_string_buffer_printf(
         out,
         "   for (unsigned round = 0; round == 0 || (progress && round < 100); round++) {\n"
         "      progress = false;\n      %s\n   }\n"
         "   EXPECT_FALSE(progress) << \"the pass never stops making progress\";\n",
         pass);
   } else {
      put_wrapped(out, ralloc_asprintf(out, "   %s\n", pass));
   }
}

static void
put_call(struct _mesa_string_buffer *out, const struct nc_export *export,
         const struct nc_test_call *call, const struct nc_direct_call *direct, bool reads_progress)
{
   if (*call->obstacle) {
      const char *advice =
         ralloc_asprintf(out, "put the call of %s here; see %s", call->source.callee,
                         *export->finding->location ? export->finding->location : "repro.nir");
      _mesa_string_buffer_printf(out, "%s   GTEST_SKIP() << %s;\n",
                                 reads_progress ? "   bool progress = false;\n" : "",
                                 nc_quote(out, advice, strlen(advice)));
      return;
   }

   if (*call->caveat)
      _mesa_string_buffer_printf(out, "   /* %s */\n", call->caveat);
   reads_progress |= call->loops_alone;
   if (reads_progress)
      _mesa_string_buffer_append(out, "   bool progress = false;\n");
   put_wrapped(out, direct->statements);
   if (direct->callee)
      put_pass(out, export, call, direct, reads_progress);
   put_wrapped(out, direct->afterwards);
   if (export->consumer)
      _mesa_string_buffer_append(out, "   nir_validate_shader(producer, \"after the pass\");\n");
   _mesa_string_buffer_append(out, "   nir_validate_shader(b->shader, \"after the pass\");\n");
}

/* Those that the code needs, by a word that shows it. */
static void
put_includes(struct _mesa_string_buffer *out, const char *code)
{
   _mesa_string_buffer_append(out, "#include \"tests/nir_test.h\"\n");
   if (strstr(code, "u_printf_info"))
      _mesa_string_buffer_append(out, "#include \"util/u_printf.h\"\n");
   if (strstr(code, "xfb"))
      _mesa_string_buffer_append(out, "#include \"nir_xfb_info.h\"\n");
   if (strstr(code, "nir_def_bits_used") || strstr(code, "nir_def_num_lsb_zero") ||
       strstr(code, "nir_fp_analysis_state"))
      _mesa_string_buffer_append(out, "#include \"nir_range_analysis.h\"\n");
}

/* A wrong result or claim that shows without the metadata does not depend on it. */
static bool
needs_metadata(const struct nc_export *export, const struct nc_test_call *call)
{
   const enum nc_check_id check = export->finding->check;
   return !call->is_lean || check == NC_CHECK_CRASH || check == NC_CHECK_INVALID_IR;
}

char *
nc_export_test(void *mem_ctx, const struct nc_export *export, const char **shortfall)
{
   const struct nc_test_call call = nc_find_test_call(mem_ctx, export);
   const struct nc_test_assertion assertion = nc_choose_assertion(mem_ctx, export, &call);
   const struct nc_direct_call direct = nc_inline_adapter(mem_ctx, &call.source);
   const char *shader =
      nc_builder_code(mem_ctx, export->before, export->consumer,
                      (struct nc_builder_options){call.is_lean, assertion.def, assertion.block});
   const char *fixture =
      ralloc_asprintf(mem_ctx, "%s_regression", identifier(mem_ctx, export->finding->pass));
   *shortfall = *call.obstacle ? call.obstacle : assertion.shortfall;

   struct _mesa_string_buffer *out = _mesa_string_buffer_create(mem_ctx, 4096);
   put_heading(out, export, *shortfall);
   put_includes(out, ralloc_asprintf(out, "%s%s%s%s", shader, call.source.definitions,
                                     call.source.callee, assertion.after));
   _mesa_string_buffer_printf(out, "%s" NC_OLDER_SPELLINGS "\n%s", assertion.includes,
                              assertion.calls_itself ? "" : direct.definitions);
   _mesa_string_buffer_printf(out,
                              "class %s : public nir_test {\nprotected:\n   %s()\n      : "
                              "nir_test(\"%s\", %s)\n   {\n   }\n};\n\nTEST_F(%s, %s)\n{\n",
                              fixture, fixture, fixture,
                              nc_enum_c(mem_ctx, &nc_stage_names, export->before->info.stage),
                              fixture, identifier(mem_ctx, export->finding->signature));

   put_lines(out, "   ", *call.obstacle ? "" : call.source.options);
   put_wrapped(out, shader);
   _mesa_string_buffer_append(out, "\n   nir_validate_shader(b->shader, \"before the pass\");\n");
   if (needs_metadata(export, &call))
      put_metadata(out, export->reproducer->metadata);
   put_lines(out, "   ", assertion.before);
   if (!assertion.calls_itself)
      put_call(out, export, &call, &direct, strstr(assertion.after, "progress"));
   put_wrapped(out, nc_indented(out, assertion.after, 1));
   _mesa_string_buffer_append(out, "}\n");
   return out->buf;
}
