/* SPDX-License-Identifier: MIT */

/* Small spans get the best pairing, by dynamic programming. Large ones are first cut at
 * anchors, as in patience diff, with a less telling key at each level.
 */
#include "ir/text/align_lines.h"

#define MAX_TABLE_CELLS (1u << 18)

struct texts {
   const struct nc_line_keys *a, *b;
   unsigned *partner;
};

/* Lines [a, a_end) of one text and [b, b_end) of the other. */
struct span {
   unsigned a, a_end, b, b_end;
};

static unsigned
likeness(const struct texts *t, unsigned a, unsigned b)
{
   unsigned agreeing = 0;
   for (int k = NC_NUM_LINE_KEYS - 1; k >= 0 && t->a[a].key[k] == t->b[b].key[k]; k--)
      agreeing++;
   return agreeing;
}

static void
pair_best(const struct texts *t, struct span s)
{
   const unsigned rows = s.a_end - s.a, columns = s.b_end - s.b, stride = columns + 1;
   unsigned *score = rzalloc_array(NULL, unsigned, (rows + 1) * stride);

   for (unsigned i = rows; i-- > 0;) {
      for (unsigned j = columns; j-- > 0;) {
         unsigned *cell = &score[i * stride + j];
         *cell = MAX3(cell[1], cell[stride], cell[stride + 1] + likeness(t, s.a + i, s.b + j));
      }
   }

   for (unsigned i = 0, j = 0; i < rows && j < columns;) {
      const unsigned *cell = &score[i * stride + j];
      const unsigned gain = likeness(t, s.a + i, s.b + j);
      if (gain && *cell == cell[stride + 1] + gain)
         t->partner[s.a + i++] = s.b + j++;
      else if (*cell == cell[stride])
         i++;
      else
         j++;
   }
   ralloc_free(score);
}

/* For each line on a's side, the line on b's side that is the same occurrence of the same key. */
static unsigned *
propose_anchors(void *mem_ctx, const struct texts *t, struct span s, unsigned level)
{
   struct hash_table_u64 *first = _mesa_hash_table_u64_create(mem_ctx);
   unsigned **next = ralloc_array(mem_ctx, unsigned *, s.b_end - s.b);
   unsigned *lines = ralloc_array(mem_ctx, unsigned, s.b_end - s.b);
   for (unsigned b = s.b_end; b-- > s.b;) {
      lines[b - s.b] = b;
      next[b - s.b] = _mesa_hash_table_u64_search(first, t->b[b].key[level]);
      _mesa_hash_table_u64_insert(first, t->b[b].key[level], &lines[b - s.b]);
   }

   unsigned *proposed = ralloc_array(mem_ctx, unsigned, s.a_end - s.a);
   for (unsigned a = s.a; a < s.a_end; a++) {
      const unsigned *b = _mesa_hash_table_u64_search(first, t->a[a].key[level]);
      proposed[a - s.a] = b ? *b : NC_NO_LINE;
      if (b)
         _mesa_hash_table_u64_insert(first, t->a[a].key[level], next[*b - s.b]);
   }
   return proposed;
}

/* Pairs the longest rising run of the proposed anchors. */
static void
pair_anchors(const struct texts *t, struct span s, unsigned level)
{
   void *mem_ctx = ralloc_context(NULL);
   const unsigned count = s.a_end - s.a;
   const unsigned *proposed = propose_anchors(mem_ctx, t, s, level);
   unsigned *run_end = ralloc_array(mem_ctx, unsigned, count);
   unsigned *previous = ralloc_array(mem_ctx, unsigned, count);
   unsigned longest = 0;

   for (unsigned i = 0; i < count; i++) {
      if (proposed[i] == NC_NO_LINE)
         continue;
      unsigned low = 0, high = longest;
      while (low < high) {
         const unsigned middle = (low + high) / 2;
         if (proposed[run_end[middle]] < proposed[i])
            low = middle + 1;
         else
            high = middle;
      }
      previous[i] = low ? run_end[low - 1] : NC_NO_LINE;
      run_end[low] = i;
      longest = MAX2(longest, low + 1);
   }

   for (unsigned i = longest ? run_end[longest - 1] : NC_NO_LINE; i != NC_NO_LINE; i = previous[i])
      t->partner[s.a + i] = proposed[i];
   ralloc_free(mem_ctx);
}

static void
pair_span(const struct texts *t, struct span s, unsigned level)
{
   while (s.a < s.a_end && s.b < s.b_end && likeness(t, s.a, s.b) == NC_NUM_LINE_KEYS)
      t->partner[s.a++] = s.b++;
   while (s.a < s.a_end && s.b < s.b_end &&
          likeness(t, s.a_end - 1, s.b_end - 1) == NC_NUM_LINE_KEYS)
      t->partner[--s.a_end] = --s.b_end;

   const uint64_t cells = (uint64_t)(s.a_end - s.a) * (s.b_end - s.b);
   if (cells <= MAX_TABLE_CELLS) {
      if (cells)
         pair_best(t, s);
      return;
   }
   if (level == NC_NUM_LINE_KEYS)
      return;

   pair_anchors(t, s, level);
   struct span gap = s;
   for (unsigned a = s.a; a <= s.a_end; a++) {
      if (a < s.a_end && t->partner[a] == NC_NO_LINE)
         continue;
      gap.a_end = a;
      gap.b_end = a < s.a_end ? t->partner[a] : s.b_end;
      pair_span(t, gap, level + 1);
      gap.a = a + 1;
      gap.b = gap.b_end + 1;
   }
}

unsigned *
nc_align_lines(void *mem_ctx, const struct nc_line_keys *a, unsigned a_count,
               const struct nc_line_keys *b, unsigned b_count)
{
   const struct texts t = {a, b, ralloc_array(mem_ctx, unsigned, a_count)};
   for (unsigned i = 0; i < a_count; i++)
      t.partner[i] = NC_NO_LINE;
   pair_span(&t, (struct span){0, a_count, 0, b_count}, 0);
   return t.partner;
}
