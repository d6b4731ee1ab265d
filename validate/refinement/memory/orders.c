/* SPDX-License-Identifier: MIT */

/* A result that depends on the order of atomics takes too many values for a few runs to bound it by
 * itself. But most such results are tickets, or are stored where a ticket says: whatever the order,
 * the buffer holds the same values, only in other places. If that is so in every order that is
 * tried, it must be so after the step.
 *
 * The values are counted byte by byte, which no change in the width of the stores can disturb.
 */

#include "validate/refinement/memory/orders.h"

#include "interp/random.h"

#include "util/hash_table.h"

#define ORDERS_TRIED 96

/* What the order does to a buffer. */
enum effect {
   NO_EFFECT,
   PERMUTES,
   CHANGES,
};

struct buffer {
   enum effect by_step, by_order;
};

static uint64_t
sum_of_bytes(uint64_t bits, unsigned size)
{
   uint64_t sum = 0;
   for (unsigned i = 0; i < size; i++)
      sum += nc_random(&(uint64_t){(uint8_t)(bits >> 8 * i)});
   return sum;
}

/* Differences come buffer by buffer. Takes those of one from `*next` on. */
static enum effect
effect_of(const struct util_dynarray *differences, const struct nc_difference **next)
{
   const unsigned buffer_slot = (*next)->buffer_slot;
   uint64_t balance = 0, undefined = 0;
   for (; *next != util_dynarray_end(differences) && (*next)->buffer_slot == buffer_slot; ++*next) {
      const struct nc_difference *difference = *next;
      balance += sum_of_bytes(difference->before.bits, difference->size) -
                 sum_of_bytes(difference->after.bits, difference->size);
      undefined |= difference->before.undefined | difference->after.undefined;
   }
   return balance || undefined ? CHANGES : PERMUTES;
}

static void
try_order(struct nc_run *before, uint32_t perturbation, struct buffer *buffers)
{
   const struct nc_run_options options = {.max_steps = 64 * before->steps + 10000,
                                          .subgroup_size = before->subgroup_size,
                                          .perturbation = perturbation,
                                          .amplified = perturbation % 3 == 0,
                                          .strict_poison = before->made_poison};
   struct nc_run *run = nc_run(NULL, before->program, before->launch, &options);
   struct util_dynarray differences = nc_array(run);

   if (run->ending != NC_FINISHED || (run->faults & NC_FATAL_FAULTS) || run->fp_dependent_control ||
       nc_find_differences(before, run, &(struct nc_output_cursor){0}, &differences)) {
      for (unsigned i = 0; i < before->num_buffers; i++)
         buffers[i].by_order = CHANGES;
   }
   for (const struct nc_difference *next = differences.data;
        differences.size && next != util_dynarray_end(&differences);) {
      struct buffer *buffer = &buffers[next->buffer_slot];
      const enum effect effect = effect_of(&differences, &next);
      buffer->by_order = MAX2(buffer->by_order, effect);
   }
   ralloc_free(run);
}

/* Whether a further order could change what is made of some buffer's differences. */
static bool
is_open(const struct nc_run *before, const struct buffer *buffers)
{
   for (unsigned i = 0; i < before->num_buffers; i++) {
      const bool matters =
         buffers[i].by_step == CHANGES || (buffers[i].by_step && before->launch->schedule);
      if (matters && buffers[i].by_order < buffers[i].by_step)
         return true;
   }
   return false;
}

/* Of the results that moved, one whose new value was nowhere before says most. */
static void
put_new_value_first(struct util_dynarray *wrong)
{
   struct hash_table_u64 *old = _mesa_hash_table_u64_create(NULL);
   util_dynarray_foreach(wrong, struct nc_difference, difference)
      _mesa_hash_table_u64_insert(old, difference->before.bits, old);

   struct nc_difference *first = wrong->data;
   util_dynarray_foreach(wrong, struct nc_difference, difference) {
      if (!_mesa_hash_table_u64_search(old, difference->after.bits)) {
         const struct nc_difference other = *first;
         *first = *difference;
         *difference = other;
         break;
      }
   }
   _mesa_hash_table_u64_destroy(old);
}

bool
nc_bound_orders(struct nc_run *before, struct util_dynarray *differences,
                struct util_dynarray *wrong)
{
   struct buffer *buffers = rzalloc_array(NULL, struct buffer, before->num_buffers);
   for (const struct nc_difference *next = differences->data;
        next != util_dynarray_end(differences);) {
      struct buffer *buffer = &buffers[next->buffer_slot];
      buffer->by_step = effect_of(differences, &next);
   }
   /* An undefined result needs a witness, which is for nc_explain_differences() to find. */
   util_dynarray_foreach(differences, struct nc_difference, difference) {
      if (difference->before.undefined | difference->after.undefined)
         buffers[difference->buffer_slot].by_step = PERMUTES;
   }
   for (unsigned i = 1; i <= ORDERS_TRIED && is_open(before, buffers); i++)
      try_order(before, i, buffers);

   bool dropped = false;
   struct nc_difference *kept = differences->data;
   util_dynarray_foreach(differences, struct nc_difference, difference) {
      const struct buffer *buffer = &buffers[difference->buffer_slot];
      if (buffer->by_order == PERMUTES && buffer->by_step == CHANGES)
         nc_append(wrong, struct nc_difference, *difference);
      else if (buffer->by_order && before->launch->schedule)
         dropped = true;
      else
         *kept++ = *difference;
   }
   differences->size = (char *)kept - (char *)differences->data;
   if (wrong->size)
      put_new_value_first(wrong);
   ralloc_free(buffers);
   return dropped;
}
