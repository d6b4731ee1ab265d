/* SPDX-License-Identifier: MIT */

/* Mesa walks up to the function for each instruction that it inserts, and in an assertion for each
 * block that it visits; and nir_deserialize() validates what it has read. A switch of N cases is N
 * deep, so a copy of it costs N * N. The linker sends those calls here, and where we ask for it
 * they take a shorter way to the same result. A pass, and the validation of its output, get Mesa's
 * own.
 */

#include "ir/shortcuts.h"

#include "ir/prefetch/copies.h"
#include "ir/prefetch/prefetch.h"
#include "ir/shader.h"
#include "support/wrap.h"

#include "util/hash_table.h"

/* Up to here, the walk is quicker than a look-up. */
#define SHORT_WALK 16

DECLARE_WRAPPED(nir_cf_node_get_function);
DECLARE_WRAPPED(nir_block_cf_tree_next);
DECLARE_WRAPPED(nir_block_unstructured_next);
DECLARE_WRAPPED(nir_index_blocks);
DECLARE_WRAPPED(nir_instr_insert);

static bool shortcuts;
static struct hash_table *functions; /* by if or loop; NULL until one is deep */
static struct {
   const nir_cf_node *node;
   nir_function_impl *impl;
} last; /* to be looked up there */

void
nc_begin_shortcuts(void)
{
   shortcuts = true;
   nc_begin_prefetched_copy();
}

void
nc_end_shortcuts(void)
{
   shortcuts = false;
   nc_end_prefetched_copy();
   ralloc_free(functions);
   functions = NULL;
   last.node = NULL;
}

nir_shader *
nc_shader_clone(void *mem_ctx, const nir_shader *shader)
{
   nc_begin_shortcuts();
   nir_shader *clone = nir_shader_clone(mem_ctx, shader);
   nc_end_shortcuts();
   return clone;
}

void
nc_require_dominance(nir_function_impl *impl)
{
   nc_begin_shortcuts();
   nir_metadata_require(impl, nir_metadata_block_index | nir_metadata_dominance);
   nc_end_shortcuts();
}

static ATTRIBUTE_NOINLINE nir_function_impl *
function_of(nir_cf_node *node)
{
   for (unsigned left = functions ? 1 : SHORT_WALK; left && node->type != nir_cf_node_function;
        left--)
      node = node->parent;
   if (node->type == nir_cf_node_function)
      return nir_cf_node_as_function(node);

   if (node == last.node)
      return last.impl;

   if (!functions)
      functions = _mesa_pointer_hash_table_create(NULL);
   const struct hash_entry *entry = _mesa_hash_table_search(functions, node);
   if (!entry)
      entry = _mesa_hash_table_insert(functions, node, function_of(node));
   last.node = node;
   return last.impl = entry->data;
}

nir_function_impl *
__wrap_nir_cf_node_get_function(nir_cf_node *node)
{
   return shortcuts ? function_of(node) : __real_nir_cf_node_get_function(node);
}

/* A block at the top is left to Mesa, which asserts that its function is structured. */
static inline bool
may_cut_short(const nir_block *block)
{
   return shortcuts && block && block->cf_node.parent->type != nir_cf_node_function;
}

nir_block *
__wrap_nir_block_cf_tree_next(nir_block *block)
{
   if (nc_copy_is_prefetched)
      nc_prefetch_at_block(block, NC_WALK_DOMINANCE);
   return may_cut_short(block) ? nc_next_block(block) : __real_nir_block_cf_tree_next(block);
}

nir_block *
__wrap_nir_block_unstructured_next(nir_block *block)
{
   if (nc_copy_is_prefetched)
      nc_prefetch_at_block(block, NC_WALK_DOMINANCE);
   return may_cut_short(block) ? nc_next_block(block) : __real_nir_block_unstructured_next(block);
}

void
__wrap_nir_index_blocks(nir_function_impl *impl)
{
   if (!shortcuts) {
      __real_nir_index_blocks(impl);
      return;
   }
   const nir_metadata valid = impl->valid_metadata;
   nc_require_block_indices(impl);
   impl->valid_metadata = valid;
}

/* Only a jump cares what lies between its block and the function. */
static ATTRIBUTE_NOINLINE void
insert_as_if_at_top(nir_cursor cursor, nir_instr *instr)
{
   nir_cf_node *node = &nir_cursor_current_block(cursor)->cf_node, *parent = node->parent;
   nir_function_impl *impl = function_of(node);
   node->parent = &impl->cf_node;
   __real_nir_instr_insert(cursor, instr);
   node->parent = parent;
   if (nc_copy_is_prefetched)
      nc_note_copied_instr(impl, instr);
}

void
__wrap_nir_instr_insert(nir_cursor cursor, nir_instr *instr)
{
   if (shortcuts && instr->type != nir_instr_type_jump)
      insert_as_if_at_top(cursor, instr);
   else
      __real_nir_instr_insert(cursor, instr);
}
