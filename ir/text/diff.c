/* SPDX-License-Identifier: MIT */

/* A diff of two shaders in which renumbering is no difference.
 *
 * Lines are paired with their numbered names (%12, b3, #4) left out. The later shader's names are
 * then spelled as their partners in the earlier one, and the rest get unused numbers. A pair of
 * lines is unchanged if it then reads the same, so the diff is true of the renamed shader.
 */
#include "ir/text.h"
#include "ir/text/align_lines.h"

#include "util/string_buffer.h"

#define XXH_INLINE_ALL
#include "util/xxhash.h"

#include <ctype.h>

static const char sigils[] = "%b#";
#define NUM_SIGILS 3

struct name {
   unsigned sigil, number;
   unsigned line;        /* that defines it, or NC_NO_LINE */
   struct name *partner; /* in the other shader */
   unsigned shown;       /* the number under which it appears in the diff */
};

/* A name's digits in a line. */
struct mention {
   struct name *name;
   const char *start, *end;
};

struct line {
   const char *text;
   struct util_dynarray mentions; /* struct mention */
   struct name *defines;
};

struct side {
   struct line *lines;
   struct nc_line_keys *keys;
   unsigned count;
   struct hash_table_u64 *names;
   unsigned function; /* how many have begun, since each numbers its values anew */
   unsigned unused[NUM_SIGILS];
};

static uint64_t
mix(uint64_t hash, uint64_t value)
{
   return XXH64(&value, sizeof(value), hash);
}

static bool
starts_name(const char *line, const char *at)
{
   if (!strchr(sigils, *at) || !isdigit((unsigned char)at[1]))
      return false;
   if (*at == '%')
      return !nc_starts_with(line, "printf[");
   if (*at == '#')
      return at == line || at[-1] != '>'; /* "->#1" is a struct's second member */
   const char *end = at + 1 + strspn(at + 1, "0123456789");
   return at > line && at[-1] == ' ' && (*end == ':' || nc_starts_with(line, "goto "));
}

static struct name *
find_name(struct side *side, unsigned sigil, unsigned number)
{
   const uint64_t scope = sigils[sigil] == '#' ? 0 : side->function;
   const uint64_t key = (scope * NUM_SIGILS + sigil + 1) << 32 | number;
   struct name *name = _mesa_hash_table_u64_search(side->names, key);
   if (!name) {
      name = ralloc(side, struct name);
      *name = (struct name){sigil, number, NC_NO_LINE, NULL, UINT_MAX};
      _mesa_hash_table_u64_insert(side->names, key, name);
      side->unused[sigil] = MAX2(side->unused[sigil], number + 1);
   }
   return name;
}

static bool
is_definition(const char *line, const struct mention *mention)
{
   switch (sigils[mention->name->sigil]) {
   case '%':
      return nc_starts_with(mention->end, " =");
   case 'b':
      return nc_starts_with(line, "block ");
   default:
      return mention->name->line == NC_NO_LINE;
   }
}

/* Finds the line's names, and hashes what is left of it apart from spaces. */
static void
scan_line(struct side *side, unsigned index)
{
   struct line *line = &side->lines[index];
   const char *text = line->text + strspn(line->text, " ");
   uint64_t shape = 0;

   if (nc_starts_with(text, "impl "))
      side->function++;

   util_dynarray_init(&line->mentions, side);
   for (const char *at = text; *at; at++) {
      if (*at != ' ')
         shape = (shape ^ (unsigned char)*at) * UINT64_C(0x100000001b3) + 1;
      if (!starts_name(text, at))
         continue;

      char *end;
      const unsigned number = strtoul(at + 1, &end, 10);
      struct mention mention = {find_name(side, strchr(sigils, *at) - sigils, number), at + 1, end};
      nc_append(&line->mentions, struct mention, mention);
      if (!line->defines && is_definition(text, &mention)) {
         line->defines = mention.name;
         mention.name->line = index;
      }
      at = end - 1;
   }
   side->keys[index].key[2] = shape;
}

/* A line's first key covers all that it is computed from, and its second only its operands. */
static void
hash_operands(struct side *side, unsigned index)
{
   uint64_t *key = side->keys[index].key;
   key[0] = key[1] = key[2];
   util_dynarray_foreach(&side->lines[index].mentions, struct mention, mention) {
      const unsigned source = mention->name->line;
      if (source < index) {
         key[0] = mix(key[0], side->keys[source].key[0]);
         key[1] = mix(key[1], side->keys[source].key[2]);
      }
   }
}

static struct side *
read_side(void *mem_ctx, const nir_shader *shader)
{
   struct side *side = rzalloc(mem_ctx, struct side);
   struct util_dynarray lines = nc_array(side);

   for (char *text = nc_nir_write(side, shader); *text;) {
      const size_t length = strcspn(text, "\n");
      if (length)
         nc_append(&lines, struct line, (struct line){.text = text});
      text += length;
      if (*text)
         *text++ = '\0';
   }

   side->lines = lines.data;
   side->count = util_dynarray_num_elements(&lines, struct line);
   side->keys = ralloc_array(side, struct nc_line_keys, side->count);
   side->names = _mesa_hash_table_u64_create(side);
   for (unsigned i = 0; i < side->count; i++) {
      scan_line(side, i);
      hash_operands(side, i);
   }
   return side;
}

static void
pair_names(struct name *old, struct name *new)
{
   if (old && new && !old->partner && !new->partner && old->sigil == new->sigil) {
      old->partner = new;
      new->partner = old;
      new->shown = old->number;
   }
}

/* Pairs the free names that stand in the same places, so that a value that is only computed in a
 * new way keeps its name. Returns whether the lines then read the same.
 */
static bool
pair_operands(const struct line *old, const struct line *new)
{
   const struct mention *a = old->mentions.data, *b = new->mentions.data;
   if (old->mentions.size != new->mentions.size)
      return false;

   bool same = true;
   for (unsigned i = 0; i < util_dynarray_num_elements(&old->mentions, struct mention); i++) {
      pair_names(a[i].name, b[i].name);
      same &= a[i].name->partner == b[i].name;
   }
   return same;
}

/* Returns the partner of each line of `old` that is unchanged. */
static unsigned *
find_unchanged(struct side *old, struct side *new)
{
   unsigned *partner = nc_align_lines(old, old->keys, old->count, new->keys, new->count);
   for (unsigned i = 0; i < old->count; i++) {
      if (partner[i] != NC_NO_LINE)
         pair_names(old->lines[i].defines, new->lines[partner[i]].defines);
   }
   for (unsigned i = 0; i < old->count; i++) {
      if (partner[i] != NC_NO_LINE && !pair_operands(&old->lines[i], &new->lines[partner[i]]))
         partner[i] = NC_NO_LINE;
   }
   return partner;
}

static void
print_added(struct _mesa_string_buffer *out, const struct line *line, unsigned *unused)
{
   const char *at = line->text;
   _mesa_string_buffer_append(out, "+ ");
   util_dynarray_foreach(&line->mentions, struct mention, mention) {
      struct name *name = mention->name;
      if (name->shown == UINT_MAX)
         name->shown = unused[name->sigil]++;
      _mesa_string_buffer_printf(out, "%.*s%u", (int)(mention->start - at), at, name->shown);
      at = mention->end;
   }
   _mesa_string_buffer_printf(out, "%s\n", at);
}

/* Prints the ends of a run of unchanged lines that touch a change. */
static void
print_context(struct _mesa_string_buffer *out, const struct line *lines, unsigned count,
              unsigned head, unsigned tail, bool between_changes)
{
   for (unsigned i = 0; i < count; i++) {
      if (i < head || count - i <= tail)
         _mesa_string_buffer_printf(out, "  %s\n", lines[i].text);
      else if (i == head && between_changes && head)
         _mesa_string_buffer_append(out, "  ...\n");
   }
}

char *
nc_nir_diff(void *mem_ctx, const nir_shader *before, const nir_shader *after, unsigned context)
{
   void *scratch = ralloc_context(NULL);
   struct side *old = read_side(scratch, before), *new = read_side(scratch, after);
   const unsigned *partner = find_unchanged(old, new);
   struct _mesa_string_buffer *out = _mesa_string_buffer_create(scratch, 1024);

   for (unsigned a = 0, b = 0; a < old->count || b < new->count;) {
      const unsigned first = a;
      for (; a < old->count && partner[a] == b; a++)
         b++;
      const bool follows = out->length, precedes = a < old->count || b < new->count;
      print_context(out, &old->lines[first], a - first, follows ? context : 0,
                    precedes ? context : 0, follows && precedes);

      for (; a < old->count && partner[a] == NC_NO_LINE; a++)
         _mesa_string_buffer_printf(out, "- %s\n", old->lines[a].text);
      for (; b < (a < old->count ? partner[a] : new->count); b++)
         print_added(out, &new->lines[b], old->unused);
   }

   char *text = ralloc_strdup(mem_ctx, out->buf);
   ralloc_free(scratch);
   return text;
}
