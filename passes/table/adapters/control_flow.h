/* SPDX-License-Identifier: MIT */

/* Adapters for the passes that take a form which no other pass may be given, so that no chain can
 * hold it between two steps. Each can first put the shader into that form.
 */

#include "nir.h"
#include "nir_builder.h"
#include "nir_control_flow.h"

/* Whether nothing in it depends on which invocations are together, and nothing halts. */
static inline bool
may_be_reshaped(nir_function_impl *impl)
{
   nir_foreach_block(block, impl) {
      nir_foreach_instr(instr, block) {
         if (instr->type == nir_instr_type_tex || instr->type == nir_instr_type_call ||
             (instr->type == nir_instr_type_jump &&
              nir_instr_as_jump(instr)->type == nir_jump_halt))
            return false;
         if (instr->type != nir_instr_type_intrinsic)
            continue;
         const char *name = nir_intrinsic_infos[nir_instr_as_intrinsic(instr)->intrinsic].name;
         if (strncmp(name, "load_", 5) != 0 && strncmp(name, "store_", 6) != 0 &&
             !strstr(name, "_deref") && !strstr(name, "_atomic"))
            return false;
      }
   }
   return impl->structured;
}

static inline bool
put_phis_in_registers(nir_shader *shader)
{
   nir_function_impl *impl = nir_shader_get_entrypoint(shader);
   if (!exec_list_is_singular(&shader->functions) || !impl || !may_be_reshaped(impl))
      return false;
   nir_rematerialize_derefs_in_use_blocks_impl(impl);
   nir_convert_from_ssa(shader, true, false);
   return true;
}

/* Passes over the blocks that only lead to another. */
static inline nir_block *
first_with_work(nir_block *block, unsigned most)
{
   while (
      most-- && block->successors[0] && !block->successors[1] &&
      (!nir_block_first_instr(block) || nir_block_first_instr(block)->type == nir_instr_type_jump))
      block = block->successors[0];
   return block;
}

static inline nir_block *
move_to_new_block(nir_shader *shader, nir_block *block)
{
   nir_block *copy = nir_block_create(shader);
   nir_foreach_instr_safe(instr, block) {
      if (instr->type == nir_instr_type_jump)
         break;
      exec_node_remove(&instr->node);
      exec_list_push_tail(&copy->instr_list, &instr->node);
      instr->block = copy;
   }
   return copy;
}

static inline void
make_gotos(nir_shader *shader, nir_function_impl *impl)
{
   struct node {
      nir_block *old, *block;
      nir_def *condition;
      unsigned targets[2];
   };
   nir_index_blocks(impl);
   const unsigned most = impl->num_blocks + 2;
   struct node *nodes = (struct node *)calloc(most, sizeof(*nodes));
   nodes[0].old = nodes[0].block = impl->end_block;
   nodes[1].old = nir_start_block(impl);

   unsigned count = 2;
   for (struct node *node = &nodes[1]; node < nodes + count; node++) {
      const nir_if *branch =
         node->old->successors[1] ? nir_block_get_following_if(node->old) : NULL;
      node->condition = branch ? branch->condition.ssa : NULL;
      for (unsigned i = 0; i < 2; i++) {
         nir_block *target = first_with_work(node->old->successors[branch ? i : 0], most);
         while (node->targets[i] < count && nodes[node->targets[i]].old != target)
            node->targets[i]++;
         if (node->targets[i] == count)
            nodes[count++].old = target;
      }
   }
   for (unsigned i = 1; i < count; i++)
      nodes[i].block = move_to_new_block(shader, nodes[i].old);

   nir_cf_list rest;
   nir_cf_extract(&rest, nir_before_impl(impl), nir_after_impl(impl));
   nir_cf_delete(&rest);
   impl->structured = false;
   nir_builder b = nir_builder_at(nir_after_block(nir_start_block(impl)));
   nir_goto(&b, nodes[1].block);
   for (unsigned i = 1; i < count; i++) {
      const struct node *node = &nodes[i];
      node->block->cf_node.parent = &impl->cf_node;
      exec_list_push_tail(&impl->body, &node->block->cf_node.node);
      b.cursor = nir_after_block(node->block);
      if (node->targets[0] == node->targets[1])
         nir_goto(&b, nodes[node->targets[0]].block);
      else
         nir_goto_if(&b, nodes[node->targets[0]].block, node->condition,
                     nodes[node->targets[1]].block);
   }
   free(nodes);
   nir_progress(true, impl, nir_metadata_none);
   nir_sort_unstructured_blocks(impl);
}

static inline bool
adapt_nir_lower_goto_ifs(nir_shader *shader, bool make_some)
{
   if (make_some && put_phis_in_registers(shader))
      make_gotos(shader, nir_shader_get_entrypoint(shader));
   return nir_lower_goto_ifs(shader);
}

static inline nir_loop *
innermost_loop(nir_block *block)
{
   nir_cf_node *node = block->cf_node.parent;
   while (node && node->type != nir_cf_node_loop)
      node = node->parent;
   return node ? nir_cf_node_as_loop(node) : NULL;
}

/* As in a do-while loop, the construct is the only way out. */
static inline void
make_continue_construct(nir_function_impl *impl, nir_loop *loop)
{
   nir_builder b = nir_builder_at(nir_before_cf_list(&loop->body));
   nir_def *leaves = nir_decl_reg(&b, 1, 1, 0);
   nir_store_reg(&b, nir_imm_false(&b), leaves);
   nir_loop_add_continue_construct(loop);
   nir_foreach_block(block, impl) {
      if (innermost_loop(block) != loop || !nir_block_ends_in_break(block))
         continue;
      nir_instr_remove(nir_block_last_instr(block));
      b.cursor = nir_after_block(block);
      nir_store_reg(&b, nir_imm_true(&b), leaves);
      nir_jump(&b, nir_jump_continue);
   }
   b.cursor = nir_before_cf_list(&loop->continue_list);
   nir_break_if(&b, nir_load_reg(&b, leaves));
}

/* The condition of such an `if` cannot be loaded from a register. */
static inline bool
has_if_after_jump(nir_function_impl *impl)
{
   nir_foreach_block(block, impl) {
      if (nir_block_ends_in_jump(block) && nir_block_get_following_if(block))
         return true;
   }
   return false;
}

static inline bool
adapt_nir_lower_continue_constructs(nir_shader *shader, bool make_some)
{
   nir_function_impl *impl = make_some ? nir_shader_get_entrypoint(shader) : NULL;
   nir_loop *loop = NULL;
   for (nir_block *block = impl && impl->structured ? nir_start_block(impl) : NULL; block;
        block = nir_block_cf_tree_next(block))
      loop = innermost_loop(block) ? innermost_loop(block) : loop;
   if (!loop || nir_loop_has_continue_construct(loop) || has_if_after_jump(impl) ||
       !put_phis_in_registers(shader))
      return nir_lower_continue_constructs(shader);

   nir_foreach_block(block, impl) {
      if (block != nir_start_block(impl))
         nir_lower_ssa_defs_to_regs_block(block);
   }
   make_continue_construct(impl, loop);
   nir_progress(true, impl, nir_metadata_none);
   const bool progress = nir_lower_continue_constructs(shader);
   nir_lower_reg_intrinsics_to_ssa_impl(impl);
   return progress;
}

/* Of a phi after an `if`: its value from one side, if the other gives none. */
static inline nir_def *
only_value(nir_phi_instr *phi)
{
   nir_def *value = NULL;
   unsigned undefined = 0;
   nir_foreach_phi_src(src, phi) {
      if (nir_src_is_undef(src->src))
         undefined++;
      else if (nir_def_instr(src->src.ssa)->block == src->pred)
         value = src->src.ssa;
   }
   return undefined == 1 ? value : NULL;
}

static inline bool
adapt_nir_repair_ssa(nir_shader *shader, bool break_some)
{
   nir_foreach_function_impl(impl, shader) {
      for (nir_block *block = break_some && impl->structured ? nir_start_block(impl) : NULL; block;
           block = nir_block_cf_tree_next(block)) {
         const nir_cf_node *before = nir_cf_node_prev(&block->cf_node);
         nir_foreach_phi_safe(phi, block) {
            if (before && before->type == nir_cf_node_if && only_value(phi) &&
                !nir_def_is_unused(&phi->def)) {
               nir_def_replace(&phi->def, only_value(phi));
               nir_progress(true, impl, nir_metadata_control_flow);
               /* So that it shows if the pass wrongly keeps them. */
               nir_metadata_require(impl, nir_metadata_instr_index);
            }
         }
      }
   }
   return nir_repair_ssa(shader);
}
