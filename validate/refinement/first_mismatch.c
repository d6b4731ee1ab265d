/* SPDX-License-Identifier: MIT */

/* Finds the first instruction where two runs part.
 *
 * The search goes backward from the store of a wrong byte, through both runs at once for as long as
 * they did the same thing to different values. Where the step rewrote the code it goes on in the
 * earlier run alone, toward the first value that the later run never had.
 */

#include "validate/refinement/first_mismatch.h"
#include "ir/shader.h"

#include "util/hash_table.h"

#define MAX_DEPTH 4096

static const struct nc_event *
event_at(const struct nc_run *run, uint32_t number)
{
   return number ? util_dynarray_element(&run->events, struct nc_event, number - 1) : NULL;
}

/* The last store to a byte, among the first `count` events. */
static const struct nc_event *
last_store(const struct nc_run *run, uint32_t count, const struct nc_region *region,
           uint32_t offset)
{
   for (uint32_t number = count; number; number--) {
      const struct nc_event *event = event_at(run, number);
      if (event->kind == NC_EVENT_STORE && event->region == region &&
          offset - event->offset < event->size)
         return event;
   }
   return NULL;
}

static const struct nc_event *
source(const struct nc_run *run, const struct nc_event *event, unsigned src)
{
   if (event->kind == NC_EVENT_LOAD)
      return src ? NULL : last_store(run, event->value.event, event->region, event->offset);
   return event_at(run, event->srcs[src].event);
}

static bool
same_value(const struct nc_value *a, const struct nc_value *b)
{
   return a->bits == b->bits && !b->undefined == !a->undefined;
}

static uint64_t
value_key(const struct nc_event *event, uint64_t bits)
{
   return bits * 0x9e3779b97f4a7c15ull +
          _mesa_hash_data(event->invocation, sizeof(event->invocation));
}

struct search {
   const struct nc_run *before, *after;
   struct hash_table_u64 *later_values;
   struct hash_table *count_changes; /* by instruction name */
};

static void
collect_values(struct search *search)
{
   util_dynarray_foreach(&search->after->events, struct nc_event, event) {
      _mesa_hash_table_u64_insert(search->later_values, value_key(event, event->value.bits),
                                  search);
      for (unsigned i = 0; i < NC_EVENT_SRCS; i++)
         _mesa_hash_table_u64_insert(search->later_values, value_key(event, event->srcs[i].bits),
                                     search);
   }
}

static void
count_names_in(struct search *search, const struct nc_program *program, intptr_t weight)
{
   const nir_instr *last = NULL;
   for (uint32_t op = 0; op < program->num_ops; op++) {
      const nir_instr *instr = nc_op_instr(program, program->first_op + op);
      if (!instr || instr == last || program->ops[op].code == NC_OP_BRANCH)
         continue;

      const struct hash_entry *entry =
         _mesa_hash_table_search(search->count_changes, nc_instr_name(instr));
      _mesa_hash_table_insert(search->count_changes, nc_instr_name(instr),
                              (void *)((entry ? (intptr_t)entry->data : 0) + weight));
      last = instr;
   }
}

static void
count_names(struct search *search, const struct nc_program *program, intptr_t weight)
{
   const struct nc_program *stages[NC_MAX_STAGES + 1];
   for (unsigned i = nc_list_programs(program, stages); i--;)
      count_names_in(search, stages[i], weight);
}

/* Whether the step added or removed instructions like this one. */
static bool
was_touched(const struct search *search, const struct nc_event *event)
{
   const struct hash_entry *entry =
      _mesa_hash_table_search(search->count_changes, nc_instr_name(event->instr));
   return entry && entry->data;
}

static bool
is_lost(const struct search *search, const struct nc_event *event)
{
   return !_mesa_hash_table_u64_search(search->later_values, value_key(event, event->value.bits));
}

static bool
do_the_same(const struct nc_event *a, const struct nc_event *b)
{
   return a && b && a->kind == b->kind &&
          (a->kind != NC_EVENT_VALUE || !strcmp(nc_instr_name(a->instr), nc_instr_name(b->instr)));
}

static bool
has_source(const struct nc_event *event, const struct nc_value *value)
{
   for (unsigned i = 0; i < NC_EVENT_SRCS; i++) {
      if ((event->srcs[i].event || event->srcs[i].bits) && same_value(value, &event->srcs[i]))
         return true;
   }
   return false;
}

/* Moves both events to a pair of sources that differ. Returns false if there is none. */
static bool
step_together(const struct search *search, struct nc_first_mismatch *at)
{
   for (unsigned i = 0; i < NC_EVENT_SRCS; i++) {
      const struct nc_event *before = source(search->before, at->before, i);
      const struct nc_event *after = source(search->after, at->after, i);
      if (!before)
         continue;

      const bool differs =
         at->before->kind == NC_EVENT_LOAD
            ? after && after->size == before->size && !same_value(&before->value, &after->value)
            : at->before->size != at->after->size ||
                 (!same_value(&before->value, &at->after->srcs[i]) &&
                  (!has_source(at->after, &before->value) || before->value.bits <= 1));
      if (differs) {
         at->before = before;
         at->after = after;
         return true;
      }
   }
   return false;
}

static bool
step_alone(const struct search *search, struct nc_first_mismatch *at)
{
   for (unsigned i = 0; i < NC_EVENT_SRCS; i++) {
      const struct nc_event *before = source(search->before, at->before, i);
      if (before && is_lost(search, before)) {
         at->before = before;
         at->after = NULL;
         return true;
      }
   }
   return false;
}

/* `at` holds the two stores. */
static struct nc_first_mismatch
find_first_mismatch(const struct search *search, struct nc_first_mismatch at)
{
   /* The answer is the earliest point on the path whose opcode the step touched. If it touched
    * none, it changed an operand, and the opcode that uses it says nothing about the bug.
    */
   struct nc_first_mismatch best = at;
   best.kind = at.store && was_touched(search, at.store) ? nc_instr_name(at.store->instr) : NULL;
   const bool both_stored = at.before && at.after;
   for (unsigned depth = 0; both_stored && depth < MAX_DEPTH; depth++) {
      const bool together = do_the_same(at.before, at.after);
      if (!(together ? step_together(search, &at) : step_alone(search, &at)))
         break;

      const bool rewritten = !do_the_same(at.before, at.after) || at.before->kind != NC_EVENT_VALUE;
      if (rewritten && was_touched(search, at.before)) {
         best = at;
         best.kind = nc_instr_name(at.before->instr);
      } else if (!best.kind && together) {
         best = at;
      }
   }
   if (!best.kind)
      best.kind = both_stored ? "operand" : "control-flow";
   return best;
}

static uint64_t
byte_key(unsigned buffer_slot, uint32_t offset)
{
   return (uint64_t)buffer_slot << 32 | offset;
}

/* The last store to each byte of output. */
static struct hash_table_u64 *
index_stores(void *mem_ctx, const struct nc_run *run)
{
   struct hash_table_u64 *stores = _mesa_hash_table_u64_create(mem_ctx);
   util_dynarray_foreach(&run->events, struct nc_event, event) {
      const bool in_buffer = (uintptr_t)event->region - (uintptr_t)run->buffers <
                             run->num_buffers * sizeof(*run->buffers);
      if (event->kind != NC_EVENT_STORE || !in_buffer || !event->region->is_output)
         continue;
      for (unsigned i = 0; i < event->size; i++)
         _mesa_hash_table_u64_insert(
            stores, byte_key(event->region - run->buffers, event->offset + i), event);
   }
   return stores;
}

/* The same for all that one instruction stores from one other. */
static uint64_t
store_key(const struct search *search, const struct nc_first_mismatch *at)
{
   const struct nc_event *data = at->before ? source(search->before, at->before, 0) : NULL;
   return (uintptr_t)(at->store ? at->store->instr : NULL) * 0x9e3779b97f4a7c15ull +
          (uintptr_t)(data ? data->instr : NULL);
}

void
nc_find_first_mismatches(const struct nc_run *before, const struct nc_run *after,
                         const struct util_dynarray *differences, struct util_dynarray *mismatches)
{
   void *mem_ctx = ralloc_context(NULL);
   struct search search = {before, after, _mesa_hash_table_u64_create(mem_ctx),
                           _mesa_string_hash_table_create(mem_ctx)};
   collect_values(&search);
   count_names(&search, before->program, 1);
   count_names(&search, after->program, -1);

   struct hash_table_u64 *earlier = index_stores(mem_ctx, before),
                         *later = index_stores(mem_ctx, after);
   struct hash_table_u64 *followed = _mesa_hash_table_u64_create(mem_ctx);
   util_dynarray_foreach(differences, struct nc_difference, difference) {
      const uint64_t byte = byte_key(difference->buffer_slot, difference->offset);
      struct nc_first_mismatch at = {.difference = difference,
                                     .before = _mesa_hash_table_u64_search(earlier, byte),
                                     .after = _mesa_hash_table_u64_search(later, byte)};
      at.store = at.before ? at.before : at.after;

      const uint64_t key = store_key(&search, &at) + (difference->after.undefined != 0);
      if (_mesa_hash_table_u64_search(followed, key))
         continue;
      _mesa_hash_table_u64_insert(followed, key, &search);
      nc_append(mismatches, struct nc_first_mismatch, find_first_mismatch(&search, at));
   }
   ralloc_free(mem_ctx);
}
