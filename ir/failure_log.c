/* SPDX-License-Identifier: MIT */

/* A log reads as follows. Mesa 26.1 puts a note at the end of its instruction's line, and older
 * ones on the next line. Any line may have a prefix from a CI runner, logcat or a quoted mail.
 *
 *    NIR validation failed after PASS in FILE:LINE
 *    1 errors:
 *    shader: MESA_SHADER_KERNEL
 *    ...
 *       32 %1 = @load_ubo (...) error: CONDITION (../src/compiler/nir/nir_validate.c:627)
 */
#include "ir/failure_log.h"

#include "ir/log_lines.h"
#include "ir/text.h"

#include "util/string_buffer.h"

#include <ctype.h>

static const char heading[] = "NIR validation failed";

static const char *
skip_blanks(const char *text)
{
   return text + strspn(text, " \t");
}

/* A reproducer's header and a comment may mention the words too. */
static const char *
find_heading(const char *line)
{
   const char *start = skip_blanks(line), *found = strstr(line, heading);
   const bool is_comment =
      *start == '#' || nc_starts_with(start, "//") || nc_starts_with(start, "name:");
   return is_comment ? NULL : found;
}

static void
parse_heading(struct nc_failure_log *log, const char *rest)
{
   rest = skip_blanks(rest);
   if (nc_starts_with(rest, "with ") && isdigit((unsigned char)rest[5])) {
      log->num_errors = strtoul(rest + 5, NULL, 10);
      rest = "";
   }
   log->when = ralloc_strndup(log, rest, 300);

   if (!nc_starts_with(log->when, "after "))
      return;
   const char *name = log->when + 6;
   size_t length = strcspn(name, " ");
   for (const char *colon; (colon = memchr(name, ':', length)) && colon[1] == ':'; name = colon + 2)
      length -= colon + 2 - name;
   log->pass = ralloc_strndup(log, name, length);
}

/* Where "error: CONDITION (FILE:LINE)" begins in the line, or NULL. */
static const char *
find_note(const char *line)
{
   const char *note = strstr(line, "error: "), *open = strrchr(line, '(');
   return note && open && open > note + 7 && strstr(open, "nir_validate.c:") ? note : NULL;
}

static char *
on_one_line(void *mem_ctx, const char *text, size_t length)
{
   char *copy = ralloc_strndup(mem_ctx, text, MIN2(length, 1000)), *out = copy;
   for (const char *in = skip_blanks(copy); *in; in++) {
      if (!isspace((unsigned char)*in))
         *out++ = isprint((unsigned char)*in) ? *in : '?';
      else if (in[1] && !isspace((unsigned char)in[1]))
         *out++ = ' ';
   }
   *out = '\0';
   return copy;
}

static void
parse_note(struct nc_failure_log *log, const char *note)
{
   const char *condition = note + strlen("error: "), *open = strrchr(note, '(');
   const char *source = strstr(open, "nir_validate.c:");
   log->condition = on_one_line(log, condition, open - condition);
   log->source = on_one_line(log, source, strcspn(source, ")"));
}

static bool
starts_shader(const char *line)
{
   return nc_starts_with(skip_blanks(line), "shader: ");
}

/* Takes the first note, and what it is about. */
static void
find_validation_error(struct nc_failure_log *log, struct nc_log_lines lines, unsigned first)
{
   unsigned last_code = 0;
   for (unsigned i = first; i < lines.count && !log->condition; i++) {
      const char *line = lines.text[i], *note = find_note(line);
      if (note) {
         parse_note(log, note);
         const bool stands_alone = skip_blanks(line) == note;
         const unsigned subject = stands_alone ? last_code : i;
         if (subject) {
            log->subject = on_one_line(log, lines.text[subject],
                                       stands_alone ? SIZE_MAX : (size_t)(note - line));
            log->line = subject + 1;
         }
      } else if (strstr(line, " errors:")) {
         /* The "additional errors" are about no instruction. */
         last_code = 0;
         if (!log->num_errors)
            log->num_errors = strtoul(line, NULL, 10);
      } else if (*line) {
         last_code = i;
      }
   }
}

/* From "shader:" to the last function's closing brace, which is never indented further. */
static const char *
extract_shader(struct nc_failure_log *log, struct nc_log_lines lines, unsigned first)
{
   while (first < lines.count && !starts_shader(lines.text[first]))
      first++;
   if (first == lines.count)
      return NULL;

   const size_t margin = strspn(lines.text[first], " \t");
   unsigned end = first;
   for (unsigned i = first + 1; i < lines.count && !starts_shader(lines.text[i]); i++) {
      const char *line = lines.text[i];
      if (!strcmp(skip_blanks(line), "}") && strspn(line, " \t") <= margin)
         end = i + 1;
   }

   struct _mesa_string_buffer *out = _mesa_string_buffer_create(log, 4096);
   for (unsigned i = 0; i < end; i++) {
      const char *line = i < first ? "" : lines.text[i], *note = find_note(line);
      _mesa_string_buffer_append_len(out, line, note ? (size_t)(note - line) : strlen(line));
      _mesa_string_buffer_append_char(out, '\n');
   }
   return end > first ? out->buf : NULL;
}

struct nc_failure_log *
nc_failure_log_parse(void *mem_ctx, const char *text)
{
   if (strnlen(text, NC_TEXT_MAX_BYTES + 1) > NC_TEXT_MAX_BYTES || !strstr(text, heading))
      return NULL;

   struct nc_failure_log *log = rzalloc(mem_ctx, struct nc_failure_log);
   struct nc_log_lines lines = nc_log_lines(log, text);

   unsigned first = 0;
   while (first < lines.count && !find_heading(lines.text[first]))
      first++;
   if (first == lines.count) {
      ralloc_free(log);
      return NULL;
   }

   /* Someone's own words may mention the failure before the log does. */
   for (unsigned i = first; i + 1 < lines.count; i++) {
      if (find_heading(lines.text[i]) &&
          (strstr(lines.text[i], " errors:") || strstr(lines.text[i + 1], " errors:"))) {
         first = i;
         break;
      }
   }

   const char *prefix = lines.text[first], *found = find_heading(prefix);
   log->line = first + 1;
   parse_heading(log, found + strlen(heading));

   for (unsigned i = first + 1; i < lines.count; i++) {
      if (find_heading(lines.text[i]))
         lines.count = i;
      else
         lines.text[i] = (char *)nc_skip_log_prefix(lines.text[i], prefix, found - prefix);
   }
   find_validation_error(log, lines, first + 1);
   log->shader = extract_shader(log, lines, first + 1);
   return log;
}

/* What this build's Mesa makes of the shader in the log. */
static const char *
second_opinion(void *mem_ctx, const struct nc_failure_log *log)
{
   static const nir_shader_compiler_options options;
   char *error = NULL;
   if (!log->shader)
      return "The log holds no whole shader.";
   if (nc_nir_read(mem_ctx, log->shader, &options, &error))
      return "Mesa " NC_MESA_VERSION " finds the shader valid as it is printed.";

   const char *invalid = strstr(error, NC_TEXT_INVALID);
   if (!invalid)
      return ralloc_asprintf(mem_ctx, "The shader in it cannot be read (%s).", error);

   const char *condition = invalid + strlen(NC_TEXT_INVALID);
   if (log->condition && !strcmp(condition, log->condition))
      return "Read back, the shader gets the same complaint from Mesa " NC_MESA_VERSION ".";
   return ralloc_asprintf(mem_ctx,
                          "Read back, the shader is invalid to Mesa %s too, which requires %s.",
                          NC_MESA_VERSION, condition);
}

char *
nc_failure_log_explain(void *mem_ctx, const char *text)
{
   struct nc_failure_log *log = nc_failure_log_parse(NULL, text);
   if (!log)
      return NULL;

   char *out =
      ralloc_asprintf(mem_ctx, "%u:1: this is a log in which NIR validation failed%s%s.", log->line,
                      *log->when ? " " : "", on_one_line(log, log->when, SIZE_MAX));
   if (log->pass)
      ralloc_asprintf_append(&out, "\n  pass:        %s", on_one_line(log, log->pass, SIZE_MAX));
   if (log->condition)
      ralloc_asprintf_append(&out, "\n  complaint:   %s (%s)", log->condition, log->source);
   if (log->num_errors > 1)
      ralloc_asprintf_append(&out, "\n  errors:      %u in all", log->num_errors);
   if (log->subject)
      ralloc_asprintf_append(&out, "\n  instruction: %s", log->subject);

   ralloc_asprintf_append(
      &out,
      "\n  %s\n"
      "  A log shows the shader after the damage, and reducing needs the input. Run the program\n"
      "  again with MESA_SPIRV_DUMP_PATH=DIR or, for OpenCL, with CLC_DEBUG=dump_spirv, or take\n"
      "  the shader's source, and then:\n"
      "    nircheck reduce --target TARGET FILE\n"
      "  Or run it with NIR_DEBUG=print_ks (print_cs for a compute shader), and save all that it\n"
      "  prints. Each shader there is an entry point. If `nircheck list passes` has the pass:\n"
      "    nircheck reduce --passes PASS --entry LAST print.log",
      second_opinion(log, log));
   ralloc_free(log);
   return out;
}
