/* SPDX-License-Identifier: MIT */

#include "reducer/export/source_text.h"

#include "ir/shader.h"

#include <ctype.h>

#define WORD_CHARS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_"

static bool
is_word_char(char c)
{
   return isalnum((unsigned char)c) || c == '_';
}

const char *
nc_find_use(const char *text, const char *name)
{
   for (const char *at = text; (at = strstr(at, name)); at++) {
      const bool is_member =
         at > text && (at[-1] == '.' || (at > text + 1 && at[-1] == '>' && at[-2] == '-'));
      if (!is_member && (at == text || !is_word_char(at[-1])) && !is_word_char(at[strlen(name)]))
         return at;
   }
   return NULL;
}

char *
nc_replace_uses(void *mem_ctx, const char *text, const char *name, const char *value)
{
   char *out = ralloc_strdup(mem_ctx, "");
   for (const char *at; (at = nc_find_use(text, name)); text = at + strlen(name))
      ralloc_asprintf_append(&out, "%.*s%s", (int)(at - text), text, value);
   ralloc_strcat(&out, text);
   return out;
}

char *
nc_without(void *mem_ctx, const char *text, const char *part)
{
   const char *at = strstr(text, part);
   return at ? ralloc_asprintf(mem_ctx, "%.*s%s", (int)(at - text), text, at + strlen(part))
             : ralloc_strdup(mem_ctx, text);
}

/* The word that ends at `end`. */
static const char *
word_before(void *mem_ctx, const char *text, const char *end)
{
   const char *start = end;
   while (start > text && is_word_char(start[-1]))
      start--;
   return ralloc_strndup(mem_ctx, start, end - start);
}

/* In this order, a conjunction is the least of its terms. */
enum truth {
   NEVER,
   MAYBE,
   ALWAYS
};

static bool
is_mesa_constant(const char *text)
{
   return (nc_starts_with(text, "nir_") || nc_starts_with(text, "glsl_")) &&
          !text[strspn(text, WORD_CHARS)];
}

/* Knows the values that nc_value_source() writes, and comparisons of two enumerators. */
static enum truth
truth_of_term(char *term)
{
   if (*term == '!')
      return ALWAYS - truth_of_term(term + 1);

   char *unequal = strstr(term, " != ");
   if (unequal) {
      const char *right = unequal + strlen(" != ");
      *unequal = '\0';
      if (!is_mesa_constant(term) || !is_mesa_constant(right))
         return MAYBE;
      return strcmp(term, right) != 0 ? ALWAYS : NEVER;
   }

   const char *flags = *term == '(' ? term + 1 + strspn(term + 1, WORD_CHARS) : "";
   if (nc_starts_with(flags, ")(") && !strcmp(flags + 2 + strcspn(flags + 2, "()"), ")"))
      return strcmp(flags, ")(0)") != 0 ? ALWAYS : NEVER;
   if (!strcmp(term, "false") || !strcmp(term, "0") || !strcmp(term, "NULL"))
      return NEVER;
   const bool is_set = !strcmp(term, "true") || !term[strspn(term, "0123456789")] ||
                       (nc_starts_with(term, "glsl_") && is_mesa_constant(term));
   return is_set ? ALWAYS : MAYBE;
}

static enum truth
truth_of(void *mem_ctx, const char *start, const char *end)
{
   char *terms = ralloc_strndup(mem_ctx, start, end - start);
   if (strstr(terms, "||") || strchr(terms, '?'))
      return MAYBE;

   enum truth truth = ALWAYS;
   for (char *next; terms; terms = next ? next + strlen(" && ") : NULL) {
      if ((next = strstr(terms, " && ")))
         *next = '\0';
      const enum truth term = truth_of_term(terms);
      truth = MIN2(truth, term);
   }
   return truth;
}

/* A statement of the body's own level goes on over lines that are indented further or close it. */
static size_t
statement_length(const char *text)
{
   const char *end = text;
   do {
      end += strcspn(end, "\n");
      end += *end == '\n';
   } while (nc_starts_with(end, "    ") || nc_starts_with(end, "   }") ||
            nc_starts_with(end, "   else"));
   return end - text;
}

/* The branch of an `if` without braces, at the level of the `if`. */
static char *
unindented(void *mem_ctx, const char *lines)
{
   return ralloc_strdup(mem_ctx, lines + strlen("   "));
}

static const char *
simplify_if(void *mem_ctx, const char *statement)
{
   const char *line_end = strchr(statement, '\n');
   const bool has_braces = line_end && nc_starts_with(line_end - 3, ") {");
   if (!line_end || (!has_braces && line_end[-1] != ')') || nc_find_use(statement, "else"))
      return statement;
   if (!has_braces && !strcmp(line_end, "\n      return false;\n"))
      return "";

   const enum truth truth =
      truth_of(mem_ctx, statement + strlen("   if ("), line_end - (has_braces ? 3 : 1));
   if (truth == NEVER)
      return "";
   return truth == ALWAYS && !has_braces ? unindented(mem_ctx, line_end + 1) : statement;
}

/* Whether a line only gives members the zero that they have. */
static bool
assigns_zero(const char *line)
{
   static const char *const endings[] = {" = false;", " = false,", " = false &&", " = 0,"};
   for (unsigned i = 0; i < ARRAY_SIZE(endings); i++) {
      const char *at = strstr(line, endings[i]);
      if (at && !strstr(at, "||") && !strchr(at, '?') && strpbrk(at, ",;") && !strchr(at, '('))
         return true;
   }
   return strstr(line, " = false ? ") && (strstr(line, " : 0;") || strstr(line, " : NULL;"));
}

static char *
drop_zero_members(void *mem_ctx, const char *body)
{
   const bool is_zeroed = strstr(body, "memset(&options, 0,") || strstr(body, " options = {");
   char *out = ralloc_strdup(mem_ctx, ""), *rest = ralloc_strdup(mem_ctx, body);
   for (const char *line; (line = strsep(&rest, "\n"));) {
      const bool is_member =
         nc_starts_with(line, "      .") || (is_zeroed && nc_starts_with(line, "   options."));
      if (!is_member || !assigns_zero(line))
         ralloc_asprintf_append(&out, "%s%s", line, rest ? "\n" : "");
   }
   return out;
}

/* "const TYPE NAME = ...", of a name that `later` lacks. */
static bool
is_unused_constant(void *mem_ctx, const char *statement, const char *later)
{
   const char *equals = strstr(statement, " =");
   return nc_starts_with(statement, "   const ") && equals && is_word_char(equals[-1]) &&
          !nc_find_use(later, word_before(mem_ctx, statement, equals));
}

static char *
simplify_statements(void *mem_ctx, const char *body)
{
   if (!*body)
      return ralloc_strdup(mem_ctx, "");

   const size_t length = statement_length(body);
   const char *statement = ralloc_strndup(mem_ctx, body, length);
   if (nc_starts_with(statement, "   if ("))
      statement = simplify_if(mem_ctx, statement);
   if (nc_starts_with(statement, "   return "))
      return ralloc_strdup(mem_ctx, statement);

   char *later = simplify_statements(mem_ctx, body + length);
   if (*statement == '\n' || is_unused_constant(mem_ctx, statement, later))
      return later;
   return ralloc_asprintf(mem_ctx, "%s%s", statement, later);
}

char *
nc_simplify_body(void *mem_ctx, const char *body)
{
   return simplify_statements(mem_ctx, drop_zero_members(mem_ctx, body));
}

/* A definition uses only those before it, and ends in the first column. */
char *
nc_needed_definitions(void *mem_ctx, const char *definitions, const char *code)
{
   const char *end = strstr(definitions, "\n}");
   end = end ? strstr(end, "\n\n") : NULL;
   if (!end)
      return ralloc_strdup(mem_ctx, definitions);

   char *first = ralloc_strndup(mem_ctx, definitions, end + 2 - definitions);
   char *later = nc_needed_definitions(mem_ctx, end + 2, code);
   const char *start = nc_starts_with(first, "/*") ? strstr(first, "*/\n") + strlen("*/\n") : first;
   const char *name = word_before(
      mem_ctx, start, nc_starts_with(start, "struct ") ? strstr(start, " {") : strchr(start, '('));
   if (!nc_find_use(code, name) && !nc_find_use(later, name))
      return later;
   return ralloc_asprintf(mem_ctx, "%s%s", first, later);
}
