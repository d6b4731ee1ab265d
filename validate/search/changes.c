/* SPDX-License-Identifier: MIT */

/* Operations are matched in two rounds. The first goes by their numbers, which leaves unmatched all
 * that follows from a change. The second pairs those by what they do, where they stand, and only
 * such operands as have matched. What is then left has been changed.
 */

#include "validate/search/changes.h"

/* Lists the operations whose number the other program lacks or, unless they are pure, has a
 * different count of.
 */
static void
match_by_number(struct nc_numbering *n, const struct nc_numbering *other,
                struct util_dynarray *unmatched)
{
   for (uint32_t at = 0; at < n->program->num_ops; at++) {
      struct nc_numbered_op *item = &n->items[at];
      if (!item->number)
         continue;
      const uint32_t count = nc_multiset_find(&other->numbers, item->number)->count;
      item->matched =
         count && (item->pure || count == nc_multiset_find(&n->numbers, item->number)->count);
      if (!item->matched)
         nc_append(unmatched, uint32_t, at);
   }
}

static uint64_t
local_number(const struct nc_numbering *n, uint32_t at)
{
   uint32_t sources[NC_MAX_OP_SOURCES];
   uint64_t number = n->items[at].local;
   for (unsigned i = nc_op_sources(&n->program->ops[at], sources); i--;) {
      const struct nc_numbered_value *value = &n->values[sources[i]];
      number = nc_mix(number, value->op == NC_CONSTANT_VALUE || n->items[value->op].matched
                                 ? value->number
                                 : UINT64_MAX / 7);
   }
   return number | 1ull << 63;
}

void
nc_find_changes(struct nc_numbering *const numberings[NC_NUM_SIDES],
                struct util_dynarray changed[NC_NUM_SIDES])
{
   for (unsigned side = 0; side < NC_NUM_SIDES; side++)
      match_by_number(numberings[side], numberings[!side], &changed[side]);
   if (!changed[NC_BEFORE].size || !changed[NC_AFTER].size)
      return;

   void *mem_ctx = ralloc_context(NULL);
   struct nc_multiset locals[NC_NUM_SIDES];
   uint64_t *numbers[NC_NUM_SIDES];
   for (unsigned side = 0; side < NC_NUM_SIDES; side++) {
      const unsigned count = util_dynarray_num_elements(&changed[side], uint32_t);
      uint64_t *number = numbers[side] = ralloc_array(mem_ctx, uint64_t, count);
      locals[side] = nc_multiset_create(mem_ctx, count);
      util_dynarray_foreach(&changed[side], uint32_t, at)
         nc_multiset_insert(&locals[side], *number++ = local_number(numberings[side], *at));
   }

   for (unsigned side = 0; side < NC_NUM_SIDES; side++) {
      uint32_t *kept = changed[side].data;
      const uint64_t *number = numbers[side];
      util_dynarray_foreach(&changed[side], uint32_t, at) {
         struct nc_multiset_entry *twin = nc_multiset_find(&locals[!side], *number++);
         if (twin->count)
            twin->count--;
         else
            *kept++ = *at;
      }
      changed[side].size = (char *)kept - (char *)changed[side].data;
   }
   ralloc_free(mem_ctx);
}
