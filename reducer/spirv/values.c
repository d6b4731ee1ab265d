/* SPDX-License-Identifier: MIT */

/* Deltas that put another value in the place of an instruction's result. */

#include "reducer/spirv/deltas.h"

/* How far back to look for a value to use again. */
#define REUSE_WINDOW 64

static bool
is_used_value(const struct nc_spirv_op *op)
{
   return op->block && op->type && op->uses;
}

/* There is a zero of any data, but a one only of an integer. A constant truth value would hide a
 * loop that never ends, and the deltas for branches do its job.
 */
static bool
has_constant(const struct nc_spirv_op *type, uint32_t value)
{
   switch (type->opcode) {
   case SpvOpTypeInt:
      return true;
   case SpvOpTypeFloat:
   case SpvOpTypeVector:
   case SpvOpTypeMatrix:
   case SpvOpTypeArray:
   case SpvOpTypeStruct:
      return value == 0;
   default:
      return false;
   }
}

static struct nc_spirv_op *
make_constant(struct nc_listing *listing, uint32_t type_id, uint32_t value)
{
   const struct nc_spirv_op *type = nc_listing_find(listing, type_id);
   const bool number = type->opcode == SpvOpTypeInt || type->opcode == SpvOpTypeFloat;
   const SpvOp opcode = number ? SpvOpConstant : SpvOpConstantNull;
   struct nc_spirv_op *constant = nc_listing_add(listing, listing->first_function, opcode, type_id,
                                                 number ? DIV_ROUND_UP(type->args[0], 32) : 0);
   if (number)
      constant->args[0] = value;
   return nc_listing_intern(listing, constant);
}

bool
nc_is_computed(const struct nc_rewrite *rewrite, struct nc_spirv_op *op)
{
   return is_used_value(op) &&
          has_constant(nc_listing_find(rewrite->listing, op->type), rewrite->mode);
}

/* The mode is its value. */
void
nc_use_constant(struct nc_rewrite *rewrite, struct nc_spirv_op *op)
{
   struct nc_spirv_op *constant = _mesa_hash_table_u64_search(rewrite->constants, op->type);
   if (!constant) {
      constant = make_constant(rewrite->listing, op->type, rewrite->mode);
      _mesa_hash_table_u64_insert(rewrite->constants, op->type, constant);
   }
   nc_listing_remove(rewrite->listing, op, constant->result);
}

/* The mode says which of those that have the result's type. */
static uint32_t
fitting_operand(const struct nc_rewrite *rewrite, const struct nc_spirv_op *op)
{
   unsigned to_pass_over = rewrite->mode;
   for (unsigned i = 0; i < op->num_args; i++) {
      const struct nc_spirv_op *operand =
         op->is_id[i] ? nc_listing_find(rewrite->listing, op->args[i]) : NULL;
      if (operand && operand != op && operand->type == op->type &&
          operand->opcode != SpvOpFunction && to_pass_over-- == 0)
         return operand->result;
   }
   return 0;
}

bool
nc_has_fitting_operand(const struct nc_rewrite *rewrite, struct nc_spirv_op *op)
{
   return is_used_value(op) && fitting_operand(rewrite, op);
}

void
nc_use_operand(struct nc_rewrite *rewrite, struct nc_spirv_op *op)
{
   const uint32_t operand = fitting_operand(rewrite, op);
   if (operand)
      nc_listing_remove(rewrite->listing, op, operand);
}

static uint32_t
earlier_value(const struct nc_spirv_op *op)
{
   const struct nc_spirv_op *earlier = nc_op_prev(op);
   for (unsigned i = 0; i < REUSE_WINDOW && earlier->opcode != SpvOpFunction; i++) {
      if (earlier->type == op->type)
         return earlier->result;
      earlier = nc_op_prev(earlier);
   }
   return 0;
}

bool
nc_has_earlier_value(UNUSED const struct nc_rewrite *rewrite, struct nc_spirv_op *op)
{
   return is_used_value(op) && earlier_value(op);
}

void
nc_use_earlier_value(struct nc_rewrite *rewrite, struct nc_spirv_op *op)
{
   nc_listing_remove(rewrite->listing, op, earlier_value(op));
}

/* Unoptimised code passes every value through a variable. This undoes that where the last store
 * is plainly the one that counts.
 */
bool
nc_loads_stored_value(const struct nc_rewrite *rewrite, struct nc_spirv_op *op)
{
   if (op->opcode != SpvOpLoad || !op->last_store || !op->uses)
      return false;
   const struct nc_spirv_op *variable = nc_listing_find(rewrite->listing, op->args[0]);
   return variable->opcode == SpvOpVariable && variable->function &&
          (variable->stores == 1 || op->last_store->block == op->block);
}

void
nc_use_stored_value(struct nc_rewrite *rewrite, struct nc_spirv_op *op)
{
   nc_listing_remove(rewrite->listing, op, op->last_store->args[1]);
}

static bool
is_constant(const struct nc_spirv_op *op)
{
   return op->opcode >= SpvOpConstantTrue && op->opcode <= SpvOpSpecConstantOp;
}

static uint32_t
earlier_constant(const struct nc_spirv_op *op)
{
   const struct nc_spirv_op *earlier = nc_op_prev(op);
   for (unsigned i = 0; i < REUSE_WINDOW && earlier->result != op->type; i++) {
      if (is_constant(earlier) && earlier->type == op->type)
         return earlier->result;
      earlier = nc_op_prev(earlier);
   }
   return 0;
}

bool
nc_has_plainer_constant(UNUSED const struct nc_rewrite *rewrite, struct nc_spirv_op *op)
{
   return is_constant(op) && op->uses &&
          (op->opcode == SpvOpConstantComposite || earlier_constant(op));
}

/* An earlier one of its type, or else a null, which needs no parts. */
void
nc_use_plainer_constant(struct nc_rewrite *rewrite, struct nc_spirv_op *op)
{
   if (earlier_constant(op))
      nc_listing_remove(rewrite->listing, op, earlier_constant(op));
   else
      nc_op_become(rewrite->listing, op, SpvOpConstantNull, 0);
}
