/* SPDX-License-Identifier: MIT */

/* Deltas that inline calls and drop parameters. */

#include "reducer/spirv/deltas.h"

static bool
is_return(const struct nc_spirv_op *op)
{
   return op->opcode == SpvOpReturn || op->opcode == SpvOpReturnValue;
}

/* The body then moves whole, and no id needs a second name. */
bool
nc_is_only_call(const struct nc_rewrite *rewrite, struct nc_spirv_op *op)
{
   if (op->opcode != SpvOpFunctionCall)
      return false;
   const struct nc_spirv_op *callee = nc_listing_find(rewrite->listing, op->args[0]);
   if (callee->uses != 1 || callee == op->function)
      return false;

   unsigned returns = 0;
   for (; callee->opcode != SpvOpFunctionEnd; callee = nc_op_next(callee))
      returns += is_return(callee);
   return returns == 1 || (returns && !op->uses);
}

/* What follows `op` in its block gets a label of its own, which is returned. */
static struct nc_spirv_op *
split_after(struct nc_listing *listing, struct nc_spirv_op *op)
{
   const uint32_t old_label = nc_op_back_to(op, SpvOpLabel)->result;
   struct nc_spirv_op *label = nc_listing_add(listing, nc_op_next(op), SpvOpLabel, 0, 0);
   for (struct nc_spirv_op *phi = nc_op_back_to(op, SpvOpFunction); phi->opcode != SpvOpFunctionEnd;
        phi = nc_op_next(phi)) {
      for (unsigned i = 1; phi->opcode == SpvOpPhi && i < phi->num_args; i += 2) {
         if (nc_listing_find(listing, phi->args[i])->result == old_label)
            phi->args[i] = label->result;
      }
   }
   return label;
}

static struct nc_spirv_op *
first_in_body(struct nc_spirv_op *function)
{
   while (function->opcode != SpvOpLabel)
      function = nc_op_next(function);
   return nc_op_next(function);
}

void
nc_inline_call(struct nc_rewrite *rewrite, struct nc_spirv_op *call)
{
   struct nc_listing *listing = rewrite->listing;
   struct nc_spirv_op *callee = nc_listing_find(listing, call->args[0]);
   struct nc_spirv_op *caller = nc_op_back_to(call, SpvOpFunction);
   if (callee == caller)
      return;

   struct nc_spirv_op *rest = split_after(listing, call), *op;
   for (unsigned i = 1; (op = nc_op_next(callee))->opcode != SpvOpLabel;) {
      const bool parameter = op->opcode == SpvOpFunctionParameter;
      nc_listing_remove(listing, op, parameter ? call->args[i++] : 0);
   }
   nc_listing_remove(listing, op, nc_op_back_to(call, SpvOpLabel)->result);

   uint32_t value = 0;
   while ((op = nc_op_next(callee))->opcode != SpvOpFunctionEnd) {
      nc_op_move_before(op, op->opcode == SpvOpVariable ? first_in_body(caller) : rest);
      if (op->opcode == SpvOpReturnValue)
         value = op->args[0];
      if (is_return(op))
         nc_op_become(listing, op, SpvOpBranch, rest->result);
   }
   nc_listing_remove(listing, op, 0);
   nc_listing_remove(listing, callee, 0);
   nc_listing_remove(listing, call, value);
}

bool
nc_is_unused_parameter(UNUSED const struct nc_rewrite *rewrite, struct nc_spirv_op *op)
{
   return op->opcode == SpvOpFunctionParameter && op->was_unused;
}

static uint32_t
type_without(struct nc_listing *listing, const struct nc_spirv_op *type, unsigned arg)
{
   struct nc_spirv_op *shorter =
      nc_listing_add(listing, listing->first_function, SpvOpTypeFunction, 0, 0);
   for (unsigned i = 0; i < type->num_args; i++) {
      if (i != arg)
         nc_op_append_id(listing, shorter, type->args[i]);
   }
   return nc_listing_intern(listing, shorter)->result;
}

void
nc_drop_parameter(struct nc_rewrite *rewrite, struct nc_spirv_op *parameter)
{
   struct nc_listing *listing = rewrite->listing;
   struct nc_spirv_op *function = parameter->function;
   unsigned arg = 1; /* in the function's type and in a call alike */
   for (const struct nc_spirv_op *op = function; op != parameter; op = nc_op_next(op))
      arg += op->opcode == SpvOpFunctionParameter;

   function->args[1] = type_without(listing, nc_listing_find(listing, function->args[1]), arg);
   nc_foreach_op(op, listing) {
      if (op->opcode == SpvOpFunctionCall && op->args[0] == function->result)
         nc_op_drop_args(op, arg, 1);
   }
   nc_listing_remove(listing, parameter, 0);
}
