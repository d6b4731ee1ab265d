/* SPDX-License-Identifier: MIT */

#include "reducer/lines.h"

#include "support/macros.h"

#define XXH_INLINE_ALL
#include "util/xxhash.h"

static const char *
next_line(const char *line)
{
   line += strcspn(line, "\n");
   return *line ? line + 1 : line;
}

/* Each of these returns the end of the item that starts at `line`, or NULL if none does. */
static const char *
section_at(const char *line)
{
   if (*line != '[' || nc_starts_with(line, "[require]"))
      return NULL;
   do
      line = next_line(line);
   while (*line && *line != '[');
   return line;
}

/* A block may have its brace on the line after its heading. */
static const char *
block_at(const char *line)
{
   const char *next = next_line(line);
   if (!memchr(line, '{', next - line) && next[strspn(next, " \t")] != '{')
      return NULL;

   int depth = 0;
   bool opened = false;
   for (const char *c = line; *c && depth >= 0; c++) {
      depth += (*c == '{') - (*c == '}');
      opened |= *c == '{';
      if (*c == '\n' && opened && !depth)
         return c + 1;
   }
   return NULL;
}

static const char *
line_at(const char *line)
{
   return *line == '[' ? NULL : next_line(line);
}

static const struct {
   const char *name;
   const char *(*item_at)(const char *line);
} deltas[] = {{"sections", section_at}, {"blocks", block_at}, {"lines", line_at}};

static struct nc_text_variant *
cut(const char *text, unsigned delta, struct nc_oracle *oracle)
{
   struct nc_text_variant *shorter = rzalloc(NULL, struct nc_text_variant);
   char *to = shorter->text = ralloc_strdup(shorter, text);
   const char *removed_to = text;
   for (const char *line = text; *line; line = next_line(line)) {
      const char *end = deltas[delta].item_at(line);
      if (end && nc_picks(oracle))
         removed_to = MAX2(removed_to, end);
      if (line >= removed_to) {
         to = mempcpy(to, line, next_line(line) - line);
         shorter->variant.size++;
      }
   }
   *to = '\0';
   shorter->variant.hash = XXH64(shorter->text, to - shorter->text, 0);
   shorter->variant.cost[0] = shorter->variant.size;
   return shorter;
}

struct nc_text_variant *
nc_text_variant_create(const char *text)
{
   return cut(text, 0, &(struct nc_oracle){0});
}

static const char *
delta_name(unsigned delta)
{
   return deltas[delta].name;
}

static struct nc_variant *
apply(struct nc_variant *variant, unsigned delta, struct nc_oracle *oracle)
{
   return &cut(nc_as_text_variant(variant)->text, delta, oracle)->variant;
}

const struct nc_domain nc_lines_domain = {
   .name = "GLSL",
   .unit = "lines",
   .num_deltas = ARRAY_SIZE(deltas),
   .delta_name = delta_name,
   .apply = apply,
};
