/* SPDX-License-Identifier: MIT */

#include "interp/monitors/vector_clock.h"

void
nc_clock_add(struct nc_clock_pool *pool, struct nc_clock_range range)
{
   if (!range.count)
      return;
   if (pool->draft.size) {
      struct nc_clock_range *last = util_dynarray_top_ptr(&pool->draft, struct nc_clock_range);
      if (last->end == range.first && last->count == range.count) {
         last->end = range.end;
         return;
      }
   }
   nc_append(&pool->draft, struct nc_clock_range, range);
}

const struct nc_clock *
nc_clock_finish(struct nc_clock_pool *pool)
{
   if (!pool->draft.size)
      return NULL;

   struct nc_clock *clock = linear_alloc_child(pool->arena, sizeof(*clock) + pool->draft.size);
   clock->num_ranges = util_dynarray_num_elements(&pool->draft, struct nc_clock_range);
   memcpy(clock->ranges, pool->draft.data, pool->draft.size);
   util_dynarray_clear(&pool->draft);
   return clock;
}

/* The count at `at`, and in `end` at most how far it holds. `next` is the first range not passed.
 */
static uint32_t
count_at(const struct nc_clock *clock, unsigned *next, uint32_t at, uint32_t *end)
{
   while (*next < clock->num_ranges && clock->ranges[*next].end <= at)
      ++*next;
   if (*next == clock->num_ranges)
      return 0;

   const struct nc_clock_range *range = &clock->ranges[*next];
   *end = MIN2(*end, at < range->first ? range->first : range->end);
   return at < range->first ? 0 : range->count;
}

static const struct nc_clock *
merge(struct nc_clock_pool *pool, const struct nc_clock *a, const struct nc_clock *b)
{
   bool a_adds = false, b_adds = false;
   unsigned next_a = 0, next_b = 0;
   for (uint32_t at = 0, end; at < UINT32_MAX; at = end) {
      end = UINT32_MAX;
      const uint32_t in_a = count_at(a, &next_a, at, &end), in_b = count_at(b, &next_b, at, &end);
      a_adds |= in_a > in_b;
      b_adds |= in_b > in_a;
      nc_clock_add(pool, (struct nc_clock_range){at, end, MAX2(in_a, in_b)});
   }
   pool->work += a->num_ranges + b->num_ranges;
   if (a_adds && b_adds)
      return nc_clock_finish(pool);
   util_dynarray_clear(&pool->draft);
   return a_adds ? a : b;
}

const struct nc_clock *
nc_clock_join(struct nc_clock_pool *pool, const struct nc_clock *a, const struct nc_clock *b)
{
   if (!a || !b || a == b)
      return a ? a : b;

   /* At a barrier every invocation asks for the same few joins. */
   for (unsigned i = 0; i < ARRAY_SIZE(pool->recent); i++) {
      if (pool->recent[i].a == a && pool->recent[i].b == b)
         return pool->recent[i].joined;
   }
   struct nc_clock_join *join = &pool->recent[pool->joins++ % ARRAY_SIZE(pool->recent)];
   *join = (struct nc_clock_join){a, b, merge(pool, a, b)};
   return join->joined;
}

bool
nc_clock_covers(const struct nc_clock *clock, uint32_t invocation, uint32_t epoch)
{
   unsigned low = 0, high = clock ? clock->num_ranges : 0;
   while (low < high) {
      const unsigned middle = (low + high) / 2;
      if (invocation < clock->ranges[middle].first)
         high = middle;
      else if (invocation >= clock->ranges[middle].end)
         low = middle + 1;
      else
         return epoch < clock->ranges[middle].count;
   }
   return false;
}
