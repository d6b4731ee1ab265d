/* SPDX-License-Identifier: MIT */

/* Making a listing whole again after a delta.
 *
 * Control flow is followed by its edges alone, so OpenCL's unstructured kind needs nothing special.
 * Structured control flow needs one thing: a merge block or continue target that is no longer
 * reached stays as a stub.
 */

#include "reducer/spirv/listing.h"

struct marking {
   struct nc_listing *listing;
   struct util_dynarray pending;
};

static struct marking
begin_marking(struct nc_listing *listing)
{
   nc_foreach_op(op, listing)
      op->marked = false;
   return (struct marking){listing, nc_array(listing)};
}

static void
mark(struct marking *marking, struct nc_spirv_op *op)
{
   if (!op->marked && !op->removed)
      nc_append(&marking->pending, struct nc_spirv_op *, op);
   op->marked = true;
}

static struct nc_spirv_op *
next_marked(struct marking *marking)
{
   return marking->pending.size ? util_dynarray_pop(&marking->pending, struct nc_spirv_op *) : NULL;
}

static struct nc_spirv_op *
label_in(const struct nc_listing *listing, const struct nc_spirv_op *op, unsigned arg)
{
   struct nc_spirv_op *target = op->is_id[arg] ? nc_listing_find(listing, op->args[arg]) : NULL;
   return target && target->opcode == SpvOpLabel ? target : NULL;
}

static void
mark_reached_blocks(struct nc_listing *listing)
{
   struct marking marking = begin_marking(listing);
   bool first_block = false;
   nc_foreach_op(op, listing) {
      if (op->opcode == SpvOpLabel && first_block)
         mark(&marking, op);
      first_block = op->opcode == SpvOpFunction || (first_block && op->opcode != SpvOpLabel);
   }

   for (struct nc_spirv_op *label; (label = next_marked(&marking));) {
      const struct nc_spirv_op *terminator = nc_op_terminator(label);
      for (unsigned i = 0; i < terminator->num_args; i++) {
         if (label_in(listing, terminator, i))
            mark(&marking, label_in(listing, terminator, i));
      }
   }
}

/* Empties a block, which then branches to `header` or, without one, nowhere. */
static void
make_stub(struct nc_listing *listing, struct nc_spirv_op *label, struct nc_spirv_op *header)
{
   struct nc_spirv_op *terminator = nc_op_terminator(label);
   while (nc_op_next(label) != terminator)
      nc_listing_remove(listing, nc_op_next(label), 0);
   nc_op_become(listing, terminator, header ? SpvOpBranch : SpvOpUnreachable,
                header ? header->result : 0);
   label->marked = true;

   for (struct nc_spirv_op *phi = header; phi && phi->opcode != SpvOpLoopMerge;
        phi = nc_op_next(phi)) {
      if (phi->opcode != SpvOpPhi)
         continue;
      for (unsigned i = phi->num_args; i > 0; i -= 2) {
         if (label_in(listing, phi, i - 1) == label)
            nc_op_drop_args(phi, i - 2, 2);
      }
      nc_op_append_id(listing, phi, phi->result);
      nc_op_append_id(listing, phi, label->result);
   }
}

static void
keep_stubs(struct nc_listing *listing)
{
   struct nc_spirv_op *block = NULL;
   list_for_each_entry(struct nc_spirv_op, op, &listing->ops, link) {
      if (op->opcode == SpvOpLabel)
         block = op;
      if (!nc_op_is_merge(op) || !block->marked)
         continue;
      if (!label_in(listing, op, 0)->marked)
         make_stub(listing, label_in(listing, op, 0), NULL);
      if (op->opcode == SpvOpLoopMerge && !label_in(listing, op, 1)->marked)
         make_stub(listing, label_in(listing, op, 1), block);
   }
}

static bool
branches_to(const struct nc_listing *listing, struct nc_spirv_op *from,
            const struct nc_spirv_op *to)
{
   if (!from->marked || from->removed)
      return false;
   const struct nc_spirv_op *terminator = nc_op_terminator(from);
   for (unsigned i = 0; i < terminator->num_args; i++) {
      if (label_in(listing, terminator, i) == to)
         return true;
   }
   return false;
}

static void
prune_blocks(struct nc_listing *listing)
{
   mark_reached_blocks(listing);
   keep_stubs(listing);

   const struct nc_spirv_op *block = NULL;
   nc_foreach_op(op, listing) {
      if (op->opcode == SpvOpLabel || op->opcode == SpvOpFunctionEnd)
         block = op->opcode == SpvOpLabel ? op : NULL;
      if (block && !block->marked) {
         nc_listing_remove(listing, op, 0);
         continue;
      }
      for (unsigned i = op->num_args; op->opcode == SpvOpPhi && i > 0; i -= 2) {
         if (!branches_to(listing, label_in(listing, op, i - 1), block))
            nc_op_drop_args(op, i - 2, 2);
      }
   }
}

/* Whether it stays for as long as its function does, or if it is in none, always. */
static bool
stands_alone(const struct nc_spirv_op *op)
{
   const bool atomic = op->opcode >= SpvOpAtomicExchange && op->opcode <= SpvOpAtomicXor;
   return !op->result || op->was_unused || atomic || op->opcode == SpvOpFunctionCall ||
          op->opcode == SpvOpFunctionParameter || op->opcode == SpvOpLabel;
}

static void
mark_operands(struct marking *marking, struct nc_spirv_op *op)
{
   if (op->type)
      mark(marking, nc_listing_find(marking->listing, op->type));
   for (unsigned i = 0; i < op->num_args; i++) {
      if (op->is_id[i] && !nc_op_mentions(op, i))
         mark(marking, nc_listing_find(marking->listing, op->args[i]));
   }
   if (op->opcode != SpvOpFunction)
      return;

   while (op->opcode != SpvOpFunctionEnd) {
      op = nc_op_next(op);
      if (stands_alone(op))
         mark(marking, op);
   }
}

static void
sweep_unused(struct nc_listing *listing)
{
   struct marking marking = begin_marking(listing);
   nc_foreach_op(op, listing) {
      if (!op->function && stands_alone(op))
         mark(&marking, op);
   }
   for (struct nc_spirv_op *op; (op = next_marked(&marking));)
      mark_operands(&marking, op);

   nc_foreach_op(op, listing) {
      if (!op->marked)
         nc_listing_remove(listing, op, 0);
   }
}

static bool
is_gone(const struct nc_listing *listing, uint32_t id)
{
   return nc_listing_find(listing, id)->result != id || nc_listing_find(listing, id)->removed;
}

static void
drop_mentions(struct nc_listing *listing)
{
   nc_foreach_op(op, listing) {
      for (unsigned i = op->num_args; !op->function && i-- > 0;) {
         if (!nc_op_mentions(op, i) || !is_gone(listing, op->args[i]))
            continue;
         if (nc_op_is_annotation(op))
            nc_listing_remove(listing, op, 0);
         else
            nc_op_drop_args(op, i, 1);
      }
   }
}

void
nc_listing_repair(struct nc_listing *listing, bool sweep)
{
   prune_blocks(listing);
   if (sweep)
      sweep_unused(listing);
   drop_mentions(listing);
}
