/* SPDX-License-Identifier: MIT */

/* Deltas that flatten control flow. They only take edges away, so no value loses its dominance. */

#include "reducer/spirv/deltas.h"

bool
nc_is_fork(UNUSED const struct nc_rewrite *rewrite, struct nc_op *op)
{
   return op->opcode == SpvOpBranchConditional || op->opcode == SpvOpSwitch;
}

/* A structured loop whose back edge goes is no loop any more. */
static void
cut_edge(struct nc_listing *listing, const struct nc_op *branch, uint32_t target)
{
   struct nc_op *merge = nc_op_prev(nc_op_terminator(nc_listing_find(listing, target)));
   if (merge->opcode == SpvOpLoopMerge && merge->args[1] == branch->block->result)
      nc_listing_remove(listing, merge, 0);
}

/* The mode says which. The second way out of a switch is its last case. */
void
nc_take_one_way(struct nc_rewrite *rewrite, struct nc_op *op)
{
   const unsigned ways[] = {1, op->opcode == SpvOpSwitch ? op->num_args - 1 : 2};
   const uint32_t taken = op->args[ways[rewrite->mode]], left = op->args[ways[!rewrite->mode]];
   if (left != taken)
      cut_edge(rewrite->listing, op, left);
   if (nc_op_prev(op)->opcode == SpvOpSelectionMerge)
      nc_listing_remove(rewrite->listing, nc_op_prev(op), 0);
   nc_op_become(rewrite->listing, op, SpvOpBranch, taken);
}

bool
nc_could_return(const struct nc_rewrite *rewrite, struct nc_op *op)
{
   if (op->opcode != SpvOpBranch && !nc_is_fork(rewrite, op))
      return false;
   return nc_listing_find(rewrite->listing, op->function->type)->opcode == SpvOpTypeVoid;
}

void
nc_return_here(struct nc_rewrite *rewrite, struct nc_op *op)
{
   if (nc_op_is_merge(nc_op_prev(op)))
      nc_listing_remove(rewrite->listing, nc_op_prev(op), 0);
   nc_op_become(rewrite->listing, op, SpvOpReturn, 0);
}

bool
nc_is_only_way_in(const struct nc_rewrite *rewrite, struct nc_op *op)
{
   if (op->opcode != SpvOpBranch || nc_op_is_merge(nc_op_prev(op)))
      return false;
   const struct nc_op *target = nc_listing_find(rewrite->listing, op->args[0]);
   return target->uses == 1 && target != op->block;
}

void
nc_join_blocks(struct nc_rewrite *rewrite, struct nc_op *branch)
{
   struct nc_listing *listing = rewrite->listing;
   struct nc_op *label = nc_listing_find(listing, branch->args[0]);
   struct nc_op *own_label = nc_op_back_to(branch, SpvOpLabel);
   if (label == own_label)
      return;

   for (const struct nc_op *last = nc_op_terminator(label), *moved = NULL; moved != last;) {
      struct nc_op *op = nc_op_next(label);
      if (op->opcode == SpvOpPhi)
         nc_listing_remove(listing, op, op->args[0]);
      else
         nc_op_move_before(op, branch);
      moved = op;
   }
   nc_listing_remove(listing, label, own_label->result);
   nc_listing_remove(listing, branch, 0);
}
