/* SPDX-License-Identifier: MIT */

/* The scanner cuts its copy of the text into lines and words in place. */

#include "support/scanner.h"

#include <ctype.h>

#define SPACES " \t\r\v\f"

struct nc_scanner
nc_scanner(void *mem_ctx, const char *text, unsigned first_line)
{
   char *copy = ralloc_strdup(mem_ctx, text);
   return (struct nc_scanner){
      .mem_ctx = mem_ctx,
      .line = first_line,
      .next_line = first_line,
      .rest = copy + strlen(copy),
      .text = copy,
   };
}

void
nc_scan_fail(struct nc_scanner *s, const char *format, ...)
{
   if (s->error)
      return;

   va_list args;
   va_start(args, format);
   s->error = ralloc_asprintf(s->mem_ctx, "%u: ", s->line);
   ralloc_vasprintf_append(&s->error, format, args);
   va_end(args);
}

/* Blanks the comment of the first line of s->text, and moves past that line. Returns whether the
 * next one continues it.
 */
static bool
take_line(struct nc_scanner *s)
{
   char *start = s->text;
   char *end = start + strcspn(start, "\n");
   char *last = start + strcspn(start, "#\n");
   memset(last, ' ', end - last);
   while (last > start && isspace((unsigned char)last[-1]))
      last--;

   const bool continued = last > start && last[-1] == '\\';
   if (continued)
      last[-1] = ' ';
   s->text = *end ? end + 1 : end;
   s->next_line++;
   if (*end)
      *end = continued ? ' ' : '\0';
   return continued && *s->text;
}

bool
nc_scan_line(struct nc_scanner *s)
{
   if (!nc_scan_at_end(s))
      nc_scan_fail(s, "unexpected '%.40s'", nc_scan_word(s, ""));

   while (!s->error && *s->text) {
      s->line = s->next_line;
      s->rest = s->text;
      while (take_line(s))
         continue;
      if (!nc_scan_at_end(s))
         return true;
   }
   return false;
}

bool
nc_scan_at_end(struct nc_scanner *s)
{
   s->rest += strspn(s->rest, SPACES);
   return s->error || !*s->rest;
}

const char *
nc_scan_word(struct nc_scanner *s, const char *what)
{
   if (nc_scan_at_end(s)) {
      nc_scan_fail(s, "%s is missing", what);
      return "";
   }

   char *word = s->rest;
   s->rest += strcspn(word, SPACES "=");
   if (*s->rest)
      *s->rest++ = '\0';
   return word;
}

bool
nc_scan_accept(struct nc_scanner *s, const char *word)
{
   const size_t length = strlen(word);
   if (nc_scan_at_end(s) || strncmp(s->rest, word, length) != 0 ||
       strcspn(s->rest, SPACES "=") != length)
      return false;
   nc_scan_word(s, word);
   return true;
}

const char *
nc_scan_rest(struct nc_scanner *s)
{
   if (nc_scan_at_end(s))
      return "";

   char *rest = s->rest;
   s->rest += strlen(rest);
   while (isspace((unsigned char)s->rest[-1]))
      *--s->rest = '\0';
   return rest;
}

uint32_t
nc_scan_number(struct nc_scanner *s, const char *what, uint32_t min, uint32_t max)
{
   const char *word = nc_scan_word(s, what);
   char *end;
   const unsigned long long number = strtoull(word, &end, 0);
   if (isdigit((unsigned char)word[0]) && !*end && number >= min && number <= max)
      return number;

   nc_scan_fail(s, "%s must be a number from %u to %u, not '%.40s'", what, min, max, word);
   return 0;
}

unsigned
nc_scan_name(struct nc_scanner *s, const char *what, const struct nc_enum_name *names)
{
   const char *word = nc_scan_word(s, what);
   const struct nc_enum_name *found = nc_find_name(names, word);
   if (found)
      return found->value;

   char *choices = ralloc_strdup(NULL, names->name);
   for (const struct nc_enum_name *row = names + 1; row->name; row++)
      ralloc_asprintf_append(&choices, "%s%s", row[1].name ? ", " : " or ", row->name);
   nc_scan_fail(s, "%s must be %s, not '%.40s'", what, choices, word);
   ralloc_free(choices);
   return names->value;
}
