/* SPDX-License-Identifier: MIT */

/* The reader's view of the text: words, names, strings, line ends and errors. */
#include "ir/text/read/reader.h"

#include <ctype.h>

#define MAX_NAME_LENGTH 4096

void
nc_fail_at(struct nc_reader *r, const char *where, const char *format, ...)
{
   unsigned line = 1, column = 1;
   for (const char *at = r->text; at < where; at++) {
      line += *at == '\n';
      column = *at == '\n' ? 1 : column + ((*at & 0xc0) != 0x80);
   }

   va_list args;
   va_start(args, format);
   r->error = ralloc_asprintf(r, "%u:%u: ", line, column);
   ralloc_vasprintf_append(&r->error, format, args);
   va_end(args);

   for (char *at = r->error; *at; at++) {
      if (!isprint((unsigned char)*at))
         *at = '?';
   }
   longjmp(r->exit, 1);
}

void
nc_fail_expected(struct nc_reader *r, const char *what)
{
   const char next = nc_peek(r);
   if (!next || next == '\n')
      nc_fail_at(r, r->at, "expected %s, but the %s ends", what, next ? "line" : "text");
   nc_fail_at(r, r->at, "expected %s, found '%.*s'", what, (int)MIN2(strcspn(r->at, " \t\r\n"), 40),
              r->at);
}

void
nc_count(struct nc_reader *r, unsigned *count, uint64_t amount, unsigned limit, const char *what)
{
   if (*count + amount > limit)
      nc_fail_at(r, r->at, "more than %u %s, which is the limit", limit, what);
   *count += amount;
}

void
nc_count_object(struct nc_reader *r)
{
   nc_count(r, &r->num_objects, 1, NC_TEXT_MAX_OBJECTS,
            "instructions, ifs, loops, variables and functions");
}

static bool
is_blank(char c)
{
   return c == ' ' || c == '\t' || c == '\r';
}

static bool
is_word_char(char c)
{
   return isalnum((unsigned char)c) || c == '_';
}

char
nc_peek(struct nc_reader *r)
{
   while (is_blank(*r->at))
      r->at++;
   return *r->at;
}

bool
nc_looking_at(struct nc_reader *r, const char *literal)
{
   if (nc_peek(r) != *literal)
      return false;
   const size_t length = strlen(literal);
   return !strncmp(r->at, literal, length) &&
          !(is_word_char(literal[length - 1]) && is_word_char(r->at[length]));
}

bool
nc_accept(struct nc_reader *r, const char *literal)
{
   if (!nc_looking_at(r, literal))
      return false;
   r->at += strlen(literal);
   return true;
}

void
nc_expect(struct nc_reader *r, const char *literal)
{
   if (!nc_accept(r, literal))
      nc_fail_expected(r, ralloc_asprintf(r, "'%s'", literal));
}

bool
nc_at_line_end(struct nc_reader *r)
{
   const char next = nc_peek(r);
   return !next || next == '\n' || nc_looking_at(r, "//");
}

void
nc_skip_line(struct nc_reader *r)
{
   r->at += strcspn(r->at, "\n");
   r->at += *r->at == '\n';
}

void
nc_end_line(struct nc_reader *r)
{
   if (!nc_at_line_end(r))
      nc_fail_expected(r, "the end of the line");
   nc_skip_line(r);
}

bool
nc_next_statement(struct nc_reader *r)
{
   while (nc_peek(r) && (nc_at_line_end(r) || *r->at == '#'))
      nc_skip_line(r);
   return *r->at;
}

struct nc_token
nc_scan(struct nc_reader *r, const char *also)
{
   nc_peek(r);
   struct nc_token token;
   token.where = r->at;

   size_t length = 0;
   while (*r->at && (is_word_char(*r->at) || strchr(also, *r->at))) {
      if (length < sizeof(token.text) - 1)
         token.text[length++] = *r->at;
      r->at++;
   }
   token.text[length] = '\0';

   /* No keyword or number is this long, and a part of it must not pass for one. */
   if (token.where + length != r->at)
      memcpy(token.text + length - 3, "...", 4);
   return token;
}

static char
read_escape(struct nc_reader *r)
{
   const char c = *r->at;
   if (c == '"' || c == '\\' || c == 'n') {
      r->at++;
      return c == 'n' ? '\n' : c;
   }

   unsigned value = 0, digits = 0;
   for (; digits < 3 && *r->at >= '0' && *r->at <= '7'; digits++)
      value = value * 8 + (*r->at++ - '0');
   if (!digits || value > UINT8_MAX)
      nc_fail_at(r, r->at - digits - 1, "the escapes are \\\", \\\\, \\n and octal bytes");
   return (char)value;
}

char *
nc_read_string(struct nc_reader *r, size_t *size)
{
   nc_expect(r, "\"");
   const char *const start = r->at - 1;
   struct util_dynarray bytes = nc_array(r);

   while (*r->at != '"') {
      const char c = *r->at;
      if (!c || c == '\n')
         nc_fail_at(r, start, "this string has no closing quote");
      r->at++;
      const char byte = c == '\\' ? read_escape(r) : c;
      nc_append(&bytes, char, byte);
   }
   r->at++;

   *size = bytes.size;
   nc_append(&bytes, char, '\0');
   return bytes.data;
}

/* The length of the "#N" at the end of [start, end), or 0. */
static size_t
suffix_length(const char *start, const char *end)
{
   const char *at = end;
   while (at > start && isdigit((unsigned char)at[-1]))
      at--;
   return at < end && at > start && at[-1] == '#' ? end - at + 1 : 0;
}

struct nc_text_name
nc_read_name(struct nc_reader *r, const char *stops, const char *what)
{
   const bool quoted = nc_peek(r) == '"';
   struct nc_text_name name = {.where = r->at};

   if (quoted) {
      size_t size;
      name.name = nc_read_string(r, &size);
      if (*r->at == '#')
         r->at += 1 + strspn(r->at + 1, "0123456789");
   } else {
      while (*r->at && *r->at != '\n' && !is_blank(*r->at) && !strchr(stops, *r->at))
         r->at++;
      const size_t length = r->at - name.where - suffix_length(name.where, r->at);
      name.name = length ? ralloc_strndup(r, name.where, length) : NULL;
   }

   if (r->at == name.where)
      nc_fail_expected(r, what);
   if (r->at - name.where > MAX_NAME_LENGTH)
      nc_fail_at(r, name.where, "a name of more than %u bytes, which is the limit",
                 MAX_NAME_LENGTH);
   name.key = ralloc_strndup(r, name.where, r->at - name.where);
   return name;
}

void *
nc_look_up(struct hash_table *table, const void *key)
{
   const struct hash_entry *entry = _mesa_hash_table_search(table, key);
   return entry ? entry->data : NULL;
}
