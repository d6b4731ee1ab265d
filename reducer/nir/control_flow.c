/* SPDX-License-Identifier: MIT */

/* Deltas that flatten control flow. Each cuts first, and then fixes the values that lost their way
 * to a use.
 */

#include "reducer/nir/deltas.h"

#include "ir/shader.h"
#include "ir/shortcuts.h"

#include "nir_control_flow.h"

static nir_block *
last_block_beside(nir_cf_node *node)
{
   while (!nir_cf_node_is_last(node))
      node = nir_cf_node_next(node);
   return nir_cf_node_as_block(node);
}

/* Each phi gives way to what comes from `pred`, or with no `pred` from anywhere, or else to zero.
 */
static void
resolve_phis(struct nc_edit *edit, nir_block *block, const nir_block *pred)
{
   nir_foreach_phi_safe(phi, block) {
      nir_def *value = NULL;
      nir_foreach_phi_src(src, phi) {
         if (!pred || src->pred == pred)
            value = src->src.ssa;
      }
      if (value && value != &phi->def)
         nir_def_replace(&phi->def, value);
      else
         nc_edit_remove(edit, &phi->instr, 0);
   }
}

static void
repair_uses(struct nc_edit *edit, nir_instr *instr)
{
   nir_def *def = nir_instr_def(instr);
   nir_foreach_use_including_if_safe(use, def) {
      if (!nir_block_dominates(instr->block, nir_src_get_block(use)))
         nir_src_rewrite(use, nc_edit_constant(edit, def, 0));
   }
}

static void
repair_impl(struct nc_edit *edit, nir_function_impl *impl)
{
   impl->valid_metadata = nir_metadata_none;
   nc_require_dominance(impl);
   nc_foreach_block(block, impl) {
      nir_foreach_instr_safe(instr, block) {
         if (instr->type == nir_instr_type_phi &&
             exec_list_is_empty(&nir_instr_as_phi(instr)->srcs))
            nc_edit_remove(edit, instr, 0);
         else if (nc_is_plain_value(instr))
            repair_uses(edit, instr);
      }
   }
   nir_rematerialize_derefs_in_use_blocks_impl(impl);
}

static void
repair(struct nc_edit *edit)
{
   if (edit->oracle->begin == edit->oracle->end)
      return;
   nir_foreach_function_impl(impl, edit->shader)
      repair_impl(edit, impl);
}

/* `body`, one of the lists in `node`, takes the place of `node`. */
static void
hoist(nir_cf_node *node, struct exec_list *body)
{
   nir_cf_list moved;
   nir_cf_node *last = exec_node_data(nir_cf_node, exec_list_get_tail(body), node);
   if (nir_block_ends_in_jump(nir_cf_node_as_block(last))) {
      nir_cf_extract(&moved, nir_after_cf_node(node), nir_after_block(last_block_beside(node)));
      nir_cf_delete(&moved);
   }
   nir_cf_list_extract(&moved, body);
   nir_cf_reinsert(&moved, nir_after_cf_node(node));
   nir_cf_node_remove(node);
}

/* Like nc_edit_instrs(), for ifs and loops, inner ones before outer ones. */
static void
edit_nodes(struct nc_edit *edit, bool (*applies)(nir_cf_node *),
           void (*change)(struct nc_edit *, nir_cf_node *))
{
   struct util_dynarray picked = nc_array(NULL);
   nir_foreach_function_impl(impl, edit->shader) {
      nc_foreach_block(block, impl) {
         nir_cf_node *node = nir_cf_node_next(&block->cf_node);
         if (node && applies(node) && nc_picks(edit->oracle))
            nc_append(&picked, nir_cf_node *, node);
      }
   }

   util_dynarray_foreach_reverse(&picked, nir_cf_node *, node)
      change(edit, *node);
   util_dynarray_fini(&picked);
   repair(edit);
}

static bool
is_if(nir_cf_node *node)
{
   return node->type == nir_cf_node_if;
}

static void
flatten(struct nc_edit *edit, nir_if *branch, bool then)
{
   nir_cf_node *node = &branch->cf_node;
   resolve_phis(edit, then ? nir_if_first_then_block(branch) : nir_if_first_else_block(branch),
                NULL);
   resolve_phis(edit, nir_cf_node_cf_tree_next(node),
                then ? nir_if_last_then_block(branch) : nir_if_last_else_block(branch));
   hoist(node, then ? &branch->then_list : &branch->else_list);
}

static void
keep_branch(struct nc_edit *edit, nir_cf_node *node)
{
   flatten(edit, nir_cf_node_as_if(node), edit->mode == NC_KEEP_THEN);
}

void
nc_delta_ifs(struct nc_edit *edit)
{
   edit_nodes(edit, is_if, keep_branch);
}

static bool
is_loop(nir_cf_node *node)
{
   return node->type == nir_cf_node_loop;
}

static void
remove_loop(struct nc_edit *edit, nir_cf_node *node)
{
   resolve_phis(edit, nir_cf_node_cf_tree_next(node), NULL);
   nir_cf_node_remove(node);
}

void
nc_delta_loops(struct nc_edit *edit)
{
   edit_nodes(edit, is_loop, remove_loop);
}

static bool
is_plain_loop(nir_cf_node *node)
{
   return is_loop(node) && !nir_loop_has_continue_construct(nir_cf_node_as_loop(node));
}

static bool
jumps_in(nir_block *block, const nir_cf_node *loop)
{
   if (!nir_block_ends_in_jump(block))
      return false;
   const nir_jump_type type = nir_instr_as_jump(nir_block_last_instr(block))->type;
   const nir_cf_node *around = &block->cf_node;
   while (around->type != nir_cf_node_loop)
      around = around->parent;
   return around == loop && (type == nir_jump_break || type == nir_jump_continue);
}

static bool
is_inside(const nir_block *block, const nir_cf_node *loop)
{
   const nir_cf_node *around = &block->cf_node;
   while (around && around != loop)
      around = around->parent;
   return around;
}

/* What follows the loop gets the values that a second round would have started with. */
static void
pass_on_next_values(nir_loop *loop)
{
   nir_foreach_phi(phi, nir_loop_first_block(loop)) {
      nir_foreach_phi_src(src, phi) {
         nir_foreach_use_including_if_safe(use, &phi->def) {
            if (is_inside(src->pred, &loop->cf_node) &&
                !is_inside(nir_src_get_block(use), &loop->cf_node))
               nir_src_rewrite(use, src->src.ssa);
         }
      }
   }
}

/* Each if that only decides whether to leave gives way to its other branch. */
static void
stay_in_loop(struct nc_edit *edit, nir_loop *loop)
{
   struct util_dynarray exits = nc_array(edit->mem_ctx);
   nir_foreach_block_in_cf_node(block, &loop->cf_node) {
      nir_if *branch = nir_block_get_following_if(block);
      if (branch && jumps_in(nir_if_last_then_block(branch), &loop->cf_node) !=
                       jumps_in(nir_if_last_else_block(branch), &loop->cf_node))
         nc_append(&exits, nir_if *, branch);
   }
   util_dynarray_foreach_reverse(&exits, nir_if *, branch)
      flatten(edit, *branch, !jumps_in(nir_if_last_then_block(*branch), &loop->cf_node));
}

static void
run_once(struct nc_edit *edit, nir_cf_node *node)
{
   nir_loop *loop = nir_cf_node_as_loop(node);
   resolve_phis(edit, nir_cf_node_cf_tree_next(node), NULL);
   if (edit->mode == NC_FULL_ROUND)
      pass_on_next_values(loop);
   resolve_phis(edit, nir_loop_first_block(loop), nir_cf_node_cf_tree_prev(node));
   if (edit->mode == NC_FULL_ROUND)
      stay_in_loop(edit, loop);

   nir_foreach_block_in_cf_node(block, node) {
      if (jumps_in(block, node))
         nir_instr_remove(nir_block_last_instr(block));
   }
   hoist(node, &loop->body);
}

/* A loop's body runs once, from top to bottom. */
void
nc_delta_unloop(struct nc_edit *edit)
{
   edit_nodes(edit, is_plain_loop, run_once);
}

static bool
is_jump(UNUSED const struct nc_edit *edit, nir_instr *instr)
{
   return instr->type == nir_instr_type_jump;
}

static void
remove_jump(UNUSED struct nc_edit *edit, nir_instr *instr)
{
   nir_instr_remove(instr);
}

void
nc_delta_jumps(struct nc_edit *edit)
{
   nc_edit_instrs(edit, is_jump, remove_jump);
   repair(edit);
}
