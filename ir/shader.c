/* SPDX-License-Identifier: MIT */

#include "ir/shader.h"

#include "ir/prefetch/prefetch.h"

nir_function_impl *
nc_entry_impl(const nir_shader *shader)
{
   nir_foreach_function_with_impl(function, impl, shader) {
      if (function->is_entrypoint)
         return impl;
   }
   return NULL;
}

nir_block *
nc_next_block(nir_block *block)
{
   nir_cf_node *next = nir_cf_node_next(&block->cf_node), *parent = block->cf_node.parent;
   if (next && next->type == nir_cf_node_if)
      return nir_if_first_then_block(nir_cf_node_as_if(next));
   if (next)
      return nir_cf_node_cf_tree_first(next);
   if (parent->type == nir_cf_node_function)
      return NULL;

   if (parent->type == nir_cf_node_if) {
      nir_if *branch = nir_cf_node_as_if(parent);
      if (block->cf_node.node.next == &branch->then_list.tail_sentinel)
         return nir_if_first_else_block(branch);
   } else if (block != nir_cf_node_cf_tree_last(parent)) {
      return nir_loop_first_continue_block(nir_cf_node_as_loop(parent));
   }
   return nir_cf_node_as_block(nir_cf_node_next(parent));
}

nir_block *
nc_walk_on(nir_block *block)
{
   if (nc_prefetcher.size)
      nc_prefetch_at_block(block, NC_WALK_INSTRS);
   return nc_next_block(block);
}

void
nc_require_block_indices(nir_function_impl *impl)
{
   if (impl->valid_metadata & nir_metadata_block_index)
      return;

   impl->num_blocks = 0;
   for (nir_block *block = nir_start_block(impl); block; block = nc_next_block(block)) {
      if (nc_prefetcher.size)
         nc_prefetch_at_block(block, NC_WALK_BLOCKS);
      block->index = impl->num_blocks++;
   }
   impl->end_block->index = impl->num_blocks;
   impl->valid_metadata |= nir_metadata_block_index;
}

unsigned
nc_count_instrs(const nir_shader *shader)
{
   unsigned count = 0;
   nir_foreach_function_impl(impl, shader) {
      nc_foreach_block(block, impl)
         count += exec_list_length(&block->instr_list);
   }
   return count;
}

static const char *
deref_name(const nir_deref_instr *deref)
{
   switch (deref->deref_type) {
   case nir_deref_type_var:
      return "deref_var";
   case nir_deref_type_array:
      return "deref_array";
   case nir_deref_type_array_wildcard:
      return "deref_array_wildcard";
   case nir_deref_type_ptr_as_array:
      return "deref_ptr_as_array";
   case nir_deref_type_struct:
      return "deref_struct";
   default:
      return "deref_cast";
   }
}

const char *
nc_instr_name(const nir_instr *instr)
{
   switch (instr->type) {
   case nir_instr_type_alu:
      return nir_op_infos[nir_instr_as_alu(instr)->op].name;
   case nir_instr_type_intrinsic:
      return nir_intrinsic_infos[nir_instr_as_intrinsic(instr)->intrinsic].name;
   case nir_instr_type_deref:
      return deref_name(nir_instr_as_deref(instr));
   case nir_instr_type_call:
      return "call";
#if !NC_LACKS_cmat_call
   case nir_instr_type_cmat_call:
      return "cmat_call";
#endif
   case nir_instr_type_tex:
      return "tex";
   case nir_instr_type_load_const:
      return "load_const";
   case nir_instr_type_jump:
      return "jump";
   case nir_instr_type_undef:
      return "undef";
   case nir_instr_type_phi:
      return "phi";
   default:
      return "instruction";
   }
}

const char *
nc_opcode_kind(void *mem_ctx, const char *name)
{
   const bool converts = name[0] && name[1] == '2';
   return converts ? ralloc_strndup(mem_ctx, name, 3) : name;
}

void
nc_restore_metadata(nir_function_impl *impl, nir_metadata valid)
{
   const nir_shader_compiler_options *options = impl->function->shader->options;
   impl->valid_metadata = nir_metadata_none;
   if (impl->structured)
      nir_metadata_require(impl, valid, options->force_indirect_unrolling,
                           (int)options->force_indirect_unrolling_sampler);
}
