/* SPDX-License-Identifier: MIT */

#include "interp/fast_ops.h"

#include "interp/coverage.h"

static_assert(NC_FORWARDED(NC_OP_HALT, NC_NUM_FORWARDED_SRCS - 1) <= UINT8_MAX, "a code is a byte");

/* How many of its first sources are registers that the loop reads itself. */
static unsigned
num_register_srcs(const struct nc_op *op)
{
   if (op->code != NC_OP_ALU && nc_op_is_scalar_alu(op))
      return 3;
   return op->code == NC_OP_INDEX ? 2 : op->code == NC_OP_MOVE || op->code == NC_OP_BRANCH;
}

void
nc_make_fast_ops(struct nc_program *program)
{
   struct nc_fast_op *fast = ralloc_array(program, struct nc_fast_op, program->num_ops);
   program->fast_ops = fast;

   for (unsigned i = 0; i < program->num_ops; i++, fast++) {
      const struct nc_op *op = &program->ops[i];
      fast->code = fast->forwarded_code = op->code;
      fast->bit_size = op->bit_size;
      fast->dest = op->code <= NC_OP_INDEX ? op->dest * sizeof(struct nc_value) : op->dest;
      memcpy(fast->src, op->src, sizeof(fast->src));
      if (nc_op_is_decoded(op))
         fast->decoded = op->decoded;
      else
         fast->mask = op->mask;

      for (unsigned src = num_register_srcs(op); src--;) {
         fast->src[src] *= sizeof(struct nc_value);
         if (src < NC_NUM_FORWARDED_SRCS && op->code != NC_OP_INDEX && op->src[src] == op[-1].dest)
            fast->forwarded_code = NC_FORWARDED(op->code, src);
      }
   }
}
