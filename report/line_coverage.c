/* SPDX-License-Identifier: MIT */

#include "report/line_coverage.h"

#include <jansson.h>

#include "report/terminal.h"

static int
compare_lines(const struct nc_line *a, const struct nc_line *b)
{
   return a->file != b->file ? strcmp(a->file, b->file)
                             : (a->number > b->number) - (a->number < b->number);
}

void
nc_summary_add_line(struct nc_summary *summary, struct nc_line line)
{
   line.file = nc_summary_intern(summary, line.file);
   line.function = nc_summary_intern(summary, line.function);
   line.source = line.source ? nc_summary_intern(summary, line.source) : NULL;
   struct nc_line *lines = summary->lines.data;
   const unsigned count = util_dynarray_num_elements(&summary->lines, struct nc_line);
   unsigned at = count;
   while (at && compare_lines(&lines[at - 1], &line) > 0)
      at--;
   if (at && !compare_lines(&lines[at - 1], &line)) {
      lines[at - 1].ran |= line.ran;
      return;
   }

   summary->lines.mem_ctx = summary;
   nc_append(&summary->lines, struct nc_line, line);
   lines = summary->lines.data;
   memmove(&lines[at + 1], &lines[at], (count - at) * sizeof(line));
   lines[at] = line;
}

/* How many lines from `first` on are in its function. */
static unsigned
function_length(const struct nc_summary *summary, const struct nc_line *first)
{
   const struct nc_line *line = first;
   while (line != util_dynarray_end(&summary->lines) && line->file == first->file &&
          line->function == first->function)
      line++;
   return line - first;
}

static void
print_function(FILE *stream, const struct nc_line *lines, unsigned count)
{
   char *text = ralloc_strdup(NULL, "");
   for (unsigned i = 0; i < count; i++) {
      if (lines[i].ran)
         continue;
      const bool continues = i && !lines[i - 1].ran;
      if (!continues)
         ralloc_asprintf_append(&text, "%s%d", *text ? ", " : "", lines[i].number);
      else if (i + 1 == count || lines[i + 1].ran)
         ralloc_asprintf_append(&text, "-%d", lines[i].number);
   }
   if (*text)
      nc_print_lines(stream, "  ",
                     ralloc_asprintf(text, "%s:%s  in %s", lines->file, text, lines->function));
   ralloc_free(text);
}

void
nc_print_line_coverage(FILE *stream, const struct nc_summary *summary)
{
   unsigned all = 0, ran = 0, length;
   util_dynarray_foreach(&summary->lines, struct nc_line, line) {
      all++;
      ran += line->ran;
   }
   if (!all)
      return;

   fprintf(stream, "coverage: %u of the %u lines of the pass in focus ran (%u%%)%s\n", ran, all,
           100 * ran / all, ran < all ? "; these never did:" : "");
   for (const struct nc_line *first = summary->lines.data;
        (length = function_length(summary, first)); first += length)
      print_function(stream, first, length);
}

json_t *
nc_line_coverage_to_json(const struct nc_summary *summary)
{
   json_t *functions = json_array();
   unsigned length;
   for (const struct nc_line *first = summary->lines.data;
        (length = function_length(summary, first)); first += length) {
      json_t *ran = json_array(), *not_run = json_array();
      for (unsigned i = 0; i < length; i++)
         json_array_append_new(first[i].ran ? ran : not_run, json_integer(first[i].number));
      json_array_append_new(functions,
                            json_pack("{ss ss so so ss* so*}", "file", first->file, "function",
                                      first->function, "ran", ran, "not_run", not_run, "source",
                                      first->source, "source_line",
                                      first->source ? json_integer(first->source_line) : NULL));
   }
   return functions;
}

bool
nc_line_coverage_from_json(struct nc_summary *summary, const json_t *functions)
{
   size_t i, j;
   json_t *function, *numbers[2], *number;
   json_array_foreach(functions, i, function) {
      struct nc_line line = {0};
      if (json_unpack(function, "{ss ss so so s?s s?i}", "file", &line.file, "function",
                      &line.function, "not_run", &numbers[false], "ran", &numbers[true], "source",
                      &line.source, "source_line", &line.source_line))
         return false;
      for (unsigned ran = 0; ran < 2; ran++) {
         json_array_foreach(numbers[ran], j, number) {
            if (json_unpack(number, "i", &line.number))
               return false;
            line.ran = ran;
            nc_summary_add_line(summary, line);
         }
      }
   }
   return !functions || json_is_array(functions);
}
