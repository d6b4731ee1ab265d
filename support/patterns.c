/* SPDX-License-Identifier: MIT */

#include "support/patterns.h"

#include <ctype.h>
#include <regex.h>

#include "support/file.h"

/* regcomp() recurses on groups and writes out counted repeats, so both need a bound. */
#define MAX_LENGTH 2000
#define MAX_REPEATS 10000

struct pattern {
   regex_t regex;
   struct pattern *next;
};

struct nc_patterns {
   struct pattern *first;
};

struct nc_patterns *
nc_patterns_create(void *mem_ctx)
{
   return rzalloc(mem_ctx, struct nc_patterns);
}

static const char *
class_of(char letter)
{
   return letter == 'd'   ? "[:digit:]"
          : letter == 's' ? "[:space:]"
          : letter == 'w' ? "[:alnum:]_"
                          : NULL;
}

/* `c` is just inside a bracket expression, where POSIX has no escapes. Returns its end. */
static const char *
translate_set(char **out, const char *c)
{
   for (const char *first = c + (*c == '^'); *c && (*c != ']' || c == first); c++) {
      if (!strncmp(c, "[:", 2) && strstr(c, ":]")) {
         const char *end = strstr(c, ":]") + 1;
         ralloc_strncat(out, c, end - c + 1);
         c = end;
      } else if (*c != '\\' || !c[1]) {
         ralloc_strncat(out, c, 1);
      } else if (class_of(*++c)) {
         ralloc_strcat(out, class_of(*c));
      } else {
         ralloc_asprintf_append(out, "[.%c.]", *c);
      }
   }
   return c;
}

/* deqp-runner's expressions are Rust's. This respells what people use of them beyond POSIX's. */
static char *
translate(void *mem_ctx, const char *c)
{
   char *out = ralloc_strdup(mem_ctx, "");
   while (*c) {
      if (*c == '[') {
         ralloc_strcat(&out, "[");
         c = translate_set(&out, c + 1);
      } else if (!strncmp(c, "(?:", 3)) {
         ralloc_strcat(&out, "(");
         c += 3;
      } else if (*c == '\\' && tolower((unsigned char)c[1]) == 'd') {
         ralloc_strcat(&out, c[1] == 'd' ? "[0-9]" : "[^0-9]");
         c += 2;
      } else {
         const size_t length = *c == '\\' && c[1] ? 2 : 1;
         ralloc_strncat(&out, c, length);
         /* Whether a repeat is lazy makes no difference to whether a name matches. */
         c += length + (strchr("*+}", *c) && c[1] == '?');
      }
   }
   return out;
}

static bool
is_too_big(const char *expression)
{
   double repeats = 1;
   for (const char *c = expression; *c; c++) {
      if (*c != '{')
         continue;
      char *end;
      const double least = strtoul(c + 1, &end, 10);
      repeats *= MAX3(least, *end == ',' ? strtoul(end + 1, NULL, 10) : 0, 1);
   }
   return strlen(expression) > MAX_LENGTH || repeats > MAX_REPEATS;
}

static void
free_pattern(void *pattern)
{
   regfree(&((struct pattern *)pattern)->regex);
}

char *
nc_patterns_add(struct nc_patterns *patterns, const char *expression)
{
   if (is_too_big(expression))
      return ralloc_asprintf(patterns, "the expression is past %u characters or %u repeats",
                             MAX_LENGTH, MAX_REPEATS);

   const bool any_case = !strncmp(expression, "(?i)", 4);
   struct pattern *pattern = rzalloc(patterns, struct pattern);
   const int status = regcomp(&pattern->regex, translate(pattern, expression + (any_case ? 4 : 0)),
                              REG_EXTENDED | REG_NOSUB | (any_case ? REG_ICASE : 0));
   if (status) {
      char cause[128];
      regerror(status, &pattern->regex, cause, sizeof(cause));
      return ralloc_asprintf(patterns, "'%s' is no regular expression: %s", expression, cause);
   }
   ralloc_set_destructor(pattern, free_pattern);
   pattern->next = patterns->first;
   patterns->first = pattern;
   return NULL;
}

char *
nc_patterns_read(struct nc_patterns *patterns, const char *path)
{
   char *error = NULL;
   char *rest = nc_read_text(patterns, path, &error);
   for (unsigned number = 1; rest; number++) {
      char *line = strsep(&rest, "\r\n");
      line += strspn(line, " \t");
      for (char *end = line + strlen(line); end > line && isspace((unsigned char)end[-1]);)
         *--end = '\0';
      if (*line && *line != '#' && (error = nc_patterns_add(patterns, line)))
         return ralloc_asprintf(patterns, "%s:%u: %s", path, number, error);
   }
   return error;
}

bool
nc_patterns_match(const struct nc_patterns *patterns, const char *name)
{
   for (const struct pattern *p = patterns ? patterns->first : NULL; p; p = p->next) {
      if (regexec(&p->regex, name, 0, NULL, 0) == 0)
         return true;
   }
   return false;
}
