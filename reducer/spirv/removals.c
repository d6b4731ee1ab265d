/* SPDX-License-Identifier: MIT */

/* Deltas that take instructions away and put nothing in their place. */

#include "reducer/spirv/deltas.h"

bool
nc_is_other_entry_point(const struct nc_rewrite *rewrite, struct nc_spirv_op *op)
{
   return op->opcode == SpvOpEntryPoint && strcmp((const char *)&op->args[2], rewrite->entry) != 0;
}

bool
nc_is_debug_info(UNUSED const struct nc_rewrite *rewrite, struct nc_spirv_op *op)
{
   switch (op->opcode) {
   case SpvOpSource:
   case SpvOpSourceContinued:
   case SpvOpSourceExtension:
   case SpvOpName:
   case SpvOpMemberName:
   case SpvOpLine:
   case SpvOpNoLine:
   case SpvOpModuleProcessed:
      return true;
   default:
      return false;
   }
}

/* Types, constants, variables and whole functions. */
bool
nc_is_unused_global(UNUSED const struct nc_rewrite *rewrite, struct nc_spirv_op *op)
{
   return !op->function && op->was_unused;
}

bool
nc_is_sink(const struct nc_rewrite *rewrite, struct nc_spirv_op *op)
{
   if (!op->block || op == op->block || nc_op_is_merge(op) || nc_is_debug_info(rewrite, op))
      return false;
   if (op->result)
      return op->was_unused;

   while (nc_is_debug_info(rewrite, nc_op_next(op)))
      op = nc_op_next(op);
   return nc_op_next(op)->block == op->block;
}

/* To a function's variable that nothing reads. */
bool
nc_stores_in_vain(const struct nc_rewrite *rewrite, struct nc_spirv_op *op)
{
   const struct nc_spirv_op *target =
      op->opcode == SpvOpStore ? nc_listing_find(rewrite->listing, op->args[0]) : NULL;
   return target && target->opcode == SpvOpVariable && target->function &&
          target->uses == target->stores;
}

bool
nc_is_decoration(const struct nc_rewrite *rewrite, struct nc_spirv_op *op)
{
   return (nc_op_is_annotation(op) && !nc_is_debug_info(rewrite, op)) ||
          op->opcode == SpvOpGroupDecorate || op->opcode == SpvOpGroupMemberDecorate;
}

bool
nc_is_capability(UNUSED const struct nc_rewrite *rewrite, struct nc_spirv_op *op)
{
   return op->opcode == SpvOpCapability || op->opcode == SpvOpExtension;
}

bool
nc_is_merge(UNUSED const struct nc_rewrite *rewrite, struct nc_spirv_op *op)
{
   return nc_op_is_merge(op);
}

void
nc_remove_op(struct nc_rewrite *rewrite, struct nc_spirv_op *op)
{
   if (op->opcode == SpvOpFunction) {
      while (nc_op_next(op)->opcode != SpvOpFunctionEnd)
         nc_listing_remove(rewrite->listing, nc_op_next(op), 0);
      nc_listing_remove(rewrite->listing, nc_op_next(op), 0);
   }
   nc_listing_remove(rewrite->listing, op, 0);
}
