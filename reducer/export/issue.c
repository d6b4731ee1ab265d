/* SPDX-License-Identifier: MIT */

/* issue.md: the draft of a report for Mesa's tracker. A person reads it, and sends it or not. */
#include "ir/text.h"
#include "passes/table/loaded.h"
#include "passes/target.h"
#include "reducer/export/parts.h"

#include "util/string_buffer.h"

/* The rest of a longer listing is left to the attached files. */
#define MAX_LISTING_LINES 150
#define DIFF_CONTEXT 3

static size_t
longest_backtick_run(const char *text)
{
   size_t longest = 0;
   for (; (text = strchr(text, '`')); text += strspn(text, "`"))
      longest = MAX2(longest, strspn(text, "`"));
   return longest;
}

static char *
backticks(void *mem_ctx, size_t count)
{
   return memset(rzalloc_size(mem_ctx, count + 1), '`', count);
}

/* `text` as a code span, on one line, whatever is in it. */
static const char *
code_span(void *mem_ctx, const char *text)
{
   const size_t run = longest_backtick_run(text);
   const char *fence = backticks(mem_ctx, run + 1), *pad = run ? " " : "";
   char *span = ralloc_asprintf(mem_ctx, "%s%s%s%s%s", fence, pad, text, pad, fence);
   for (char *at = span; (at = strpbrk(at, "\r\n")); at++)
      *at = ' ';
   return span;
}

static void
put_listing(struct _mesa_string_buffer *out, const char *title, const char *language,
            const char *text)
{
   if (!text || !*text)
      return;

   const char *fence = backticks(out, MAX2(longest_backtick_run(text) + 1, 3));
   _mesa_string_buffer_printf(out, "%s\n\n%s%s\n", title, fence, language);
   unsigned lines = 0;
   while (*text) {
      const int length = strcspn(text, "\n");
      if (++lines <= MAX_LISTING_LINES)
         _mesa_string_buffer_printf(out, "%.*s\n", length, text);
      text += length + (text[length] == '\n');
   }
   _mesa_string_buffer_printf(out, "%s\n\n", fence);
   if (lines > MAX_LISTING_LINES)
      _mesa_string_buffer_printf(out, "These are the first %u of %u lines.\n\n", MAX_LISTING_LINES,
                                 lines);
}

/* A case's file and entry point, without its target and the user's folders. */
static const char *
short_case_name(const char *name)
{
   const char *start = strchr(name, '\0');
   for (unsigned slashes = 0; start > name && (start[-1] != '/' || ++slashes < 2);)
      start--;
   return start;
}

static void
put_summary(struct _mesa_string_buffer *out, const struct nc_export *export)
{
   const struct nc_finding *finding = export->finding;
   const struct nc_target *target = export->c->pipeline.target;

   _mesa_string_buffer_printf(out, "# %s\n\n", nc_export_title(out, finding, true));
   _mesa_string_buffer_append(out, "<!-- A draft by nircheck. Check it, and put it in your own "
                                   "words, before you send it. -->\n\n");
   _mesa_string_buffer_printf(
      out,
      "- Mesa: %s\n- Target: %s, %u-bit addresses\n- Step: %s%s%s\n- Found "
      "in: %s\n- Signature: %s\n\n",
      NC_MESA_VERSION, code_span(out, target->name), target->caps.address_bits,
      code_span(out, finding->step), *finding->location ? " at " : "",
      *finding->location ? code_span(out, finding->location) : "",
      code_span(out, short_case_name(export->c->name)), code_span(out, finding->signature));
   put_listing(out, "## What goes wrong", "",
               ralloc_asprintf(out, "%s\n%s", finding->message, finding->detail));
}

static void
put_commands(struct _mesa_string_buffer *out, const struct nc_export *export, const char *shortfall)
{
   _mesa_string_buffer_append(out, "## To reproduce\n\n");
   if (export->before && !shortfall)
      _mesa_string_buffer_append(
         out, "`test.cpp` is a unit test that needs only Mesa, and fails while the bug is there. "
              "It goes into\n`nir_tests` in `src/compiler/nir/meson.build`; a driver's pass needs "
              "that driver's library too.\n\n");
   else if (export->before)
      _mesa_string_buffer_printf(
         out, "`test.cpp` builds the shader but does not show the bug: %s.\n\n", shortfall);

   char *commands =
      ralloc_asprintf(out, "nircheck replay %srepro.nir\n", nc_load_arguments(out, true));
   if (export->spirv || export->shader_test)
      ralloc_asprintf_append(&commands, "%s\n", export->command);
   put_listing(out, "With nircheck " NC_VERSION ":", "sh", commands);
}

/* A diff needs valid shaders on both sides. */
static void
put_change(struct _mesa_string_buffer *out, const struct nc_export *export)
{
   const nir_shader *const before[] = {export->before, export->consumer, NULL};
   char *diff = ralloc_strdup(out, "");
   for (unsigned i = 0; before[i]; i++) {
      const nir_shader *after = nc_export_after(out, export, i);
      if (!after) {
         put_listing(out, "## After the pass", "", export->after);
         return;
      }
      const char *lines = nc_nir_diff(out, before[i], after, DIFF_CONTEXT);
      if (*lines && export->consumer)
         ralloc_asprintf_append(&diff, "@@ %s shader @@\n",
                                _mesa_shader_stage_to_string(after->info.stage));
      ralloc_strcat(&diff, lines);
   }
   put_listing(out, "## What the pass changes", "diff", diff);
}

/* Leaves of each absolute path, as in a shader's name or an OpString, only the file's name. */
static void
drop_folders(char *text)
{
   char *to = text;
   for (const char *from = text; *from; from++) {
      const char before = to > text ? to[-1] : ' ';
      if (*from == '/' && strchr(" \n\"'`(=", before) && !strchr(" /*\n", from[1])) {
         const char ends[] = {strchr("\"'`", before) ? before : ' ', '\n', '\0'};
         const char *last = memrchr(from, '/', strcspn(from, ends));
         if (last > from) {
            from = last;
            continue;
         }
      }
      *to++ = *from;
   }
   *to = '\0';
}

char *
nc_export_issue(void *mem_ctx, const struct nc_export *export, const char *shortfall)
{
   struct _mesa_string_buffer *out = _mesa_string_buffer_create(mem_ctx, 4096);
   put_summary(out, export);
   if (export->before)
      put_listing(out, "## Before the pass", "", nc_stages_write(out, export->stages));
   put_change(out, export);
   put_listing(out, "## Inputs that show it", "", export->finding->launch);
   put_commands(out, export, shortfall);
   put_listing(out, "## SPIR-V that reaches it", "", export->spirv);
   put_listing(out, "## GLSL that reaches it", "",
               export->shader_test ? export->shader_test : export->reproducer->carrier.shader_test);

   out->buf[--out->length] = '\0';
   drop_folders(out->buf);
   return out->buf;
}
