/* SPDX-License-Identifier: MIT */

/* Deltas that flatten control flow. */

#include "reducer/spirv/deltas.h"

bool
nc_is_fork(UNUSED const struct nc_rewrite *rewrite, struct nc_spirv_op *op)
{
   return op->opcode == SpvOpBranchConditional || op->opcode == SpvOpSwitch;
}

/* A structured loop whose back edge goes is no loop any more. */
static void
cut_edge(struct nc_listing *listing, const struct nc_spirv_op *branch, uint32_t target)
{
   struct nc_spirv_op *merge = nc_op_prev(nc_op_terminator(nc_listing_find(listing, target)));
   if (merge->opcode == SpvOpLoopMerge && merge->args[1] == branch->block->result)
      nc_listing_remove(listing, merge, 0);
}

/* The mode says which. The second way out of a switch is its last case. */
void
nc_take_one_way(struct nc_rewrite *rewrite, struct nc_spirv_op *op)
{
   const unsigned ways[] = {1, op->opcode == SpvOpSwitch ? op->num_args - 1 : 2};
   const uint32_t taken = op->args[ways[rewrite->mode]], left = op->args[ways[!rewrite->mode]];
   if (left != taken)
      cut_edge(rewrite->listing, op, left);
   if (nc_op_prev(op)->opcode == SpvOpSelectionMerge)
      nc_listing_remove(rewrite->listing, nc_op_prev(op), 0);
   nc_op_become(rewrite->listing, op, SpvOpBranch, taken);
}

/* The test at the top of the loop that `branch` goes back to, or NULL. */
static struct nc_spirv_op *
loop_test(const struct nc_listing *listing, const struct nc_spirv_op *branch)
{
   struct nc_spirv_op *label = nc_listing_find(listing, branch->args[0]);
   while (label->position < branch->position) {
      struct nc_spirv_op *last = nc_op_terminator(label);
      if (last->opcode != SpvOpBranch)
         return last->opcode == SpvOpBranchConditional ? last : NULL;
      label = nc_listing_find(listing, last->args[0]);
      if (label->position < last->position)
         break;
   }
   return NULL;
}

bool
nc_is_back_edge(const struct nc_rewrite *rewrite, struct nc_spirv_op *op)
{
   return op->opcode == SpvOpBranch && loop_test(rewrite->listing, op);
}

/* The test always goes into the body, and the body's end to the exit. The mode says which of the
 * test's ways is the body.
 */
void
nc_leave_after_one_round(struct nc_rewrite *rewrite, struct nc_spirv_op *branch)
{
   struct nc_listing *listing = rewrite->listing;
   struct nc_spirv_op *test = loop_test(listing, branch);
   if (!test)
      return;

   const uint32_t exit = test->args[2 - rewrite->mode];
   for (struct nc_spirv_op *phi = nc_op_next(nc_listing_find(listing, exit));
        phi->opcode == SpvOpPhi; phi = nc_op_next(phi)) {
      for (unsigned i = 1; i < phi->num_args; i += 2) {
         if (phi->args[i] == test->block->result)
            phi->args[i] = branch->block->result;
      }
   }
   cut_edge(listing, branch, branch->args[0]);
   nc_take_one_way(rewrite, test);
   branch->args[0] = exit;
}

bool
nc_could_return(const struct nc_rewrite *rewrite, struct nc_spirv_op *op)
{
   if (op->opcode != SpvOpBranch && !nc_is_fork(rewrite, op))
      return false;
   return nc_listing_find(rewrite->listing, op->function->type)->opcode == SpvOpTypeVoid;
}

void
nc_return_here(struct nc_rewrite *rewrite, struct nc_spirv_op *op)
{
   if (nc_op_is_merge(nc_op_prev(op)))
      nc_listing_remove(rewrite->listing, nc_op_prev(op), 0);
   nc_op_become(rewrite->listing, op, SpvOpReturn, 0);
}

bool
nc_is_only_way_in(const struct nc_rewrite *rewrite, struct nc_spirv_op *op)
{
   if (op->opcode != SpvOpBranch || nc_op_is_merge(nc_op_prev(op)))
      return false;
   const struct nc_spirv_op *target = nc_listing_find(rewrite->listing, op->args[0]);
   return target->uses == 1 && target != op->block;
}

void
nc_join_blocks(struct nc_rewrite *rewrite, struct nc_spirv_op *branch)
{
   struct nc_listing *listing = rewrite->listing;
   struct nc_spirv_op *label = nc_listing_find(listing, branch->args[0]);
   struct nc_spirv_op *own_label = nc_op_back_to(branch, SpvOpLabel);
   if (label == own_label)
      return;

   /* A block that comes next can stay where it is, however long joining has made it. */
   const bool in_place = label == nc_op_next(branch);
   while (in_place && nc_op_next(label)->opcode == SpvOpPhi)
      nc_listing_remove(listing, nc_op_next(label), nc_op_next(label)->args[0]);

   for (const struct nc_spirv_op *last = in_place ? NULL : nc_op_terminator(label), *moved = NULL;
        moved != last;) {
      struct nc_spirv_op *op = nc_op_next(label);
      if (op->opcode == SpvOpPhi)
         nc_listing_remove(listing, op, op->args[0]);
      else
         nc_op_move_before(op, branch);
      moved = op;
   }
   nc_listing_remove(listing, label, own_label->result);
   nc_listing_remove(listing, branch, 0);
}
