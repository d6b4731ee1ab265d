/* SPDX-License-Identifier: MIT */

#include "ir/print_log.h"

#include "ir/log_lines.h"

#include "util/string_buffer.h"

#include <ctype.h>

static const char *
skip_blanks(const char *text)
{
   return text + strspn(text, " \t");
}

static bool
is_comment(const char *line)
{
   return *skip_blanks(line) == '#' || nc_starts_with(skip_blanks(line), "//");
}

/* Where in the line a shader begins, or NULL. What is before that is the log's prefix. */
static const char *
find_shader(const char *line)
{
   const char *found = is_comment(line) ? NULL : strstr(line, "shader: MESA_SHADER_");
   return found && (found == line || (!isalnum((unsigned char)found[-1]) && found[-1] != '_'))
             ? found
             : NULL;
}

static bool
reports_failure(const char *line)
{
   return !is_comment(line) && strstr(line, "NIR validation failed") &&
          !nc_starts_with(skip_blanks(line), "name:");
}

/* "PASS" or "PASS (finished)", without any C++ namespace; or NULL for any other line. */
static const char *
pass_name(void *mem_ctx, const char *line)
{
   const char *name = line;
   for (; isalnum((unsigned char)*line) || *line == '_' || *line == ':'; line++)
      name = *line == ':' ? line + 1 : name;
   return line > name && (!*line || !strcmp(line, " (finished)"))
             ? ralloc_strndup(mem_ctx, name, line - name)
             : NULL;
}

/* Returns the number of the first line that is not the shader's. */
static unsigned
take_shader(struct nc_log_lines lines, unsigned first, struct _mesa_string_buffer *out,
            bool *is_printed)
{
   const char *prefix = lines.text[first];
   const size_t length = find_shader(prefix) - prefix;
   bool after_impl = false;
   for (unsigned i = first; i < lines.count; i++) {
      const char *line = nc_skip_log_prefix(lines.text[i], prefix, length);
      if (i > first && (find_shader(line) || reports_failure(line)))
         return i;
      if (nc_starts_with(line, "impl "))
         after_impl = false;
      else if (after_impl && *line && !is_comment(line) && !nc_starts_with(line, "decl_function "))
         return i;

      after_impl |= !strcmp(line, "}");
      *is_printed |= !is_comment(line) && strstr(line, "// preds:");
      _mesa_string_buffer_append(out, line);
      _mesa_string_buffer_append_char(out, '\n');
   }
   return lines.count;
}

struct util_dynarray
nc_print_log_split(void *mem_ctx, const char *text)
{
   struct util_dynarray shaders = nc_array(mem_ctx);
   if (!strstr(text, "// preds:") || strstr(text, "\ntext_format:"))
      return shaders;

   void *scratch = ralloc_context(NULL);
   const struct nc_log_lines lines = nc_log_lines(scratch, text);
   bool is_printed = false;
   for (unsigned i = 0; i < lines.count && !reports_failure(lines.text[i]);) {
      const char *line = lines.text[i], *start = find_shader(line);
      if (!start) {
         i++;
         continue;
      }

      struct nc_printed_shader shader = {.line = i + 1};
      if (i)
         shader.pass =
            pass_name(mem_ctx, nc_skip_log_prefix(lines.text[i - 1], line, start - line));
      struct _mesa_string_buffer *out = _mesa_string_buffer_create(scratch, 4096);
      i = take_shader(lines, i, out, &is_printed);
      shader.text = ralloc_strdup(mem_ctx, out->buf);
      ralloc_free(out);
      nc_append(&shaders, struct nc_printed_shader, shader);
   }
   ralloc_free(scratch);
   if (!is_printed)
      util_dynarray_clear(&shaders);
   return shaders;
}
