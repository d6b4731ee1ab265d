/* SPDX-License-Identifier: MIT */

/* Mesa's walks show how far they are by the blocks that they put in tables: nir_shader_clone() and
 * nir_serialize() map each block and value, and the validator that nir_deserialize() calls collects
 * the blocks and then looks up each one's neighbours. The linker sends those calls here.
 */

#include "ir/prefetch/copies.h"

#include "ir/prefetch/prefetch.h"
#include "ir/shader.h"
#include "support/wrap.h"

#include "util/hash_table.h"
#include "util/set.h"

/* A copy's nodes mostly get rising addresses, in memory that has long been unused. */
#define INSTR_BYTES_AHEAD 1024
#define BLOCK_BYTES_AHEAD 4096
/* A table with so many entries will have about one for each node. */
#define GROWING_TABLE 256

DECLARE_WRAPPED(_mesa_hash_table_insert);
DECLARE_WRAPPED(_mesa_set_add);
DECLARE_WRAPPED(_mesa_set_search);

bool nc_copy_is_prefetched;

static struct {
   const nir_function_impl *impl;
   nir_block *block;
} noted; /* last */

void
nc_begin_prefetched_copy(void)
{
   nc_copy_is_prefetched = nc_prefetcher.size;
}

void
nc_end_prefetched_copy(void)
{
   nc_copy_is_prefetched = false;
   noted.impl = NULL;
   noted.block = NULL;
}

static inline void
prefetch_for_writing(const void *node, size_t ahead, size_t size)
{
   for (size_t offset = 0; offset < size; offset += 64)
      __builtin_prefetch((const char *)node + ahead + offset, 1);
}

static void
note_blocks_up_to(const nir_block *last)
{
   while (noted.block && noted.block != last && (noted.block = nc_next_block(noted.block))) {
      nir_cf_node *parent = noted.block->cf_node.parent;
      if (parent->type == nir_cf_node_if &&
          noted.block == nir_if_first_then_block(nir_cf_node_as_if(parent)))
         nc_note_if(nir_cf_node_as_if(parent));
      nc_note_block(noted.block);
      prefetch_for_writing(noted.block, BLOCK_BYTES_AHEAD, sizeof(nir_block) + sizeof(nir_if));
   }
}

void
nc_note_copied_instr(nir_function_impl *impl, nir_instr *instr)
{
   if (impl != noted.impl) {
      noted.impl = impl;
      noted.block = nir_start_block(impl);
      nc_note_function();
      nc_note_block(noted.block);
   }
   note_blocks_up_to(instr->block);
   nc_note_instr(instr);
   prefetch_for_writing(instr, INSTR_BYTES_AHEAD, sizeof(nir_alu_instr) + 2 * sizeof(nir_alu_src));
}

/* Neighbours in memory get neighbouring entries. Mesa's hash scatters them over a table that is
 * itself too large for the cache.
 */
static uint32_t
hash_in_order(const void *key)
{
   return (uintptr_t)key / 128; /* about the size of an instruction */
}

struct hash_entry *
__wrap__mesa_hash_table_insert(struct hash_table *table, const void *key, void *data)
{
   if (nc_copy_is_prefetched) {
      nc_prefetch_at_instr();
      nc_prefetch_at_block(key, NC_WALK_INSTRS);
      if (!table->entries && table->key_hash_function == _mesa_hash_pointer)
         table->key_hash_function = hash_in_order;
      if (table->entries == GROWING_TABLE)
         _mesa_hash_table_reserve(table, nc_prefetcher.size);
   }
   return __real__mesa_hash_table_insert(table, key, data);
}

struct set_entry *
__wrap__mesa_set_add(struct set *set, const void *key)
{
   if (nc_copy_is_prefetched)
      nc_prefetch_at_block(key, NC_WALK_BLOCKS);
   return __real__mesa_set_add(set, key);
}

struct set_entry *
__wrap__mesa_set_search(const struct set *set, const void *key)
{
   if (nc_copy_is_prefetched)
      nc_prefetch_near_block(key, NC_WALK_INSTRS);
   return __real__mesa_set_search(set, key);
}
