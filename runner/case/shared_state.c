/* SPDX-License-Identifier: MIT */

#include "runner/case/shared_state.h"

#include <unistd.h>

#include "support/process.h"

#include "util/blob.h"

#define FEW_ITEM_BYTES 65536

/* To map memory and have its pages made costs a few percent of a small case. So a process keeps one
 * state for its next; those that it forks must make their own.
 */
static struct nc_shared_state *spare;
static pid_t owner_of_spare;

struct nc_shared_state *
nc_shared_state_create(void)
{
   struct nc_shared_state *shared = owner_of_spare == getpid() ? spare : NULL;
   spare = NULL;
   if (!shared)
      return nc_shared_alloc(sizeof(*shared));
   memset(shared, 0, offsetof(struct nc_shared_state, passes));
   return shared;
}

/* A child that has died may have left children of its own, which still write. */
void
nc_shared_state_destroy(struct nc_shared_state *shared)
{
   const bool is_fit = shared->phase == NC_DONE && shared->death == NC_DEATH_NONE &&
                       shared->items_size < FEW_ITEM_BYTES && !shared->output[0];
   if (is_fit && !(spare && owner_of_spare == getpid())) {
      spare = shared;
      owner_of_spare = getpid();
   } else {
      nc_shared_free(shared, sizeof(*shared));
   }
}

void
nc_copy_text(char *to, const char *text, size_t size)
{
   *(char *)mempcpy(to, text, strnlen(text, size - 1)) = '\0';
}

void
nc_blame_set(struct nc_blame *blame, enum nc_step_position position, const struct nc_step *step)
{
   blame->id = step->id;
   blame->id.position = position;
   blame->call_site = step->call_site;
   blame->chain[0] = '\0';
   if (step->chain && position == NC_AT_STEP)
      nc_set_text(blame->chain, step->chain);
}

void
nc_shared_state_close(struct nc_shared_state *shared)
{
   shared->phase = NC_DONE;
   fflush(NULL);
   _exit(0);
}

void
nc_shared_state_add(struct nc_shared_state *shared, enum nc_result_list list, const void *item)
{
   shared->num_findings += list == NC_LIST_FINDINGS;

   /* Findings get the room that the other lists leave. */
   const size_t room = sizeof(shared->items) / (list == NC_LIST_FINDINGS ? 1 : 2);
   if (shared->items_size >= room)
      return;

   struct blob blob;
   blob_init_fixed(&blob, shared->items + shared->items_size, room - shared->items_size);
   nc_result_pack_item(&blob, list, item);
   if (!blob.out_of_memory)
      shared->items_size += blob.size;
}

struct nc_pass_count *
nc_shared_state_pass(struct nc_shared_state *shared, const char *pass)
{
   const uint32_t hash = _mesa_hash_string(pass);
   struct nc_shared_state_pass *row = shared->passes;
   for (; row < shared->passes + shared->num_passes; row++) {
      if (row->hash == hash && !strcmp(row->name, pass))
         return &row->count;
   }

   assert(shared->num_passes < NC_MAX_PASSES);
   shared->num_passes++;
   row->hash = hash;
   nc_set_text(row->name, pass);
   row->count = (struct nc_pass_count){.pass = row->name};
   return &row->count;
}

/* The child notes a reason once for each step. */
static void
add_up_reasons(struct util_dynarray *list)
{
   struct nc_tally *tallies = list->data;
   unsigned kept = 0;
   util_dynarray_foreach(list, struct nc_tally, tally) {
      unsigned same = 0;
      while (same < kept && strcmp(tallies[same].reason, tally->reason) != 0)
         same++;
      if (same < kept)
         tallies[same].count += tally->count;
      else
         tallies[kept++] = *tally;
   }
   list->size = kept * sizeof(*tallies);
}

void
nc_shared_state_read(const struct nc_shared_state *shared, struct nc_result *result)
{
   struct blob_reader reader;
   blob_reader_init(&reader, shared->items, shared->items_size);
   nc_result_unpack_items(result, &reader);
   add_up_reasons(&result->not_compared);

   linear_ctx *names = linear_context(result);
   struct nc_pass_count *counts =
      util_dynarray_grow(&result->passes, struct nc_pass_count, shared->num_passes);
   for (unsigned i = 0; i < shared->num_passes; i++) {
      struct nc_pass_count count = shared->passes[i].count;
      count.pass = linear_strdup(names, shared->passes[i].name);
      counts[i] = count;
      result->steps += count.steps;
      result->changed += count.changed;
      result->compared += count.compared;
      result->partial += count.partial;
      result->proved += count.proved;
   }
   result->status = shared->status;
   result->reason = ralloc_strdup(result, shared->reason);
}

void
nc_shared_state_copy_findings(struct nc_shared_state *to, const struct nc_shared_state *from)
{
   struct nc_result *result = nc_result_create(NULL, "");
   nc_shared_state_read(from, result);
   util_dynarray_foreach(&result->findings, struct nc_finding, finding)
      nc_shared_state_add(to, NC_LIST_FINDINGS, finding);
   ralloc_free(result);
}
