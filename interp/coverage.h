/* SPDX-License-Identifier: MIT */

/* Which operations a run went through, and which of their values reached a result.
 *
 * A run records only its decisions: a bit for each way that each branch, select, or Boolean `and`
 * or `or` went. The rest follows from the program.
 */
#pragma once

#include "interp/program.h"

/* A branch or a select goes the first way if its condition holds. An `and` or an `or` goes the
 * first way if its first operand lets the second decide, and the other way round.
 */
#define NC_FIRST_WAY 1
#define NC_SECOND_WAY 2
#define NC_BOTH_WAYS 3

static inline bool
nc_op_decides(const struct nc_op *op)
{
   return op->code == NC_OP_BRANCH || op->code == NC_OP_BCSEL || op->code == NC_OP_AND_BOOL ||
          op->code == NC_OP_OR_BOOL;
}

/* A decision goes `way` if this source is true or, as nc_way_needs_truth() says, false. */
static inline unsigned
nc_way_source(const struct nc_op *op, unsigned way)
{
   return (op->code == NC_OP_AND_BOOL || op->code == NC_OP_OR_BOOL) && way == NC_SECOND_WAY;
}

static inline bool
nc_way_needs_truth(const struct nc_op *op, unsigned way)
{
   return op->code == NC_OP_AND_BOOL || (op->code != NC_OP_OR_BOOL && way == NC_FIRST_WAY);
}

/* The source whose value a decision other than a branch passes on when it goes `way`. */
static inline unsigned
nc_way_passes(const struct nc_op *op, unsigned way)
{
   return op->code == NC_OP_BCSEL ? way : way == NC_FIRST_WAY;
}

static inline bool
nc_op_is_scalar_alu(const struct nc_op *op)
{
   return op->code < NC_OP_ALU_VECTOR;
}

static inline bool
nc_op_is_decoded(const struct nc_op *op)
{
   return op->code == NC_OP_INSTR || op->code == NC_OP_CONVERGENT || op->code == NC_OP_ALU_VECTOR;
}

#define NC_MAX_OP_SOURCES (NIR_MAX_VEC_COMPONENTS * NIR_MAX_VEC_COMPONENTS)

/* Lists the registers that an operation reads, and returns their number. */
unsigned nc_op_sources(const struct nc_op *op, uint32_t sources[NC_MAX_OP_SOURCES]);

/* How many registers it writes, from `*first` on. */
static inline unsigned
nc_op_results(const struct nc_op *op, uint32_t *first)
{
   *first = nc_op_is_decoded(op) ? op->decoded->dest : op->dest;
   return nc_op_is_decoded(op)       ? op->decoded->components
          : op->code == NC_OP_FORGET ? op->src[0]
                                     : op->code <= NC_OP_INDEX;
}

/* Whether it matters even if nothing uses its value: it stores, waits, or steers the run. */
bool nc_op_has_effect(const struct nc_op *op);

enum nc_coverage {
   NC_NOT_RUN,
   NC_RAN,
   NC_REACHED, /* it has an effect, or its value went into one or into an address on the way */
};

/* An nc_coverage for each operation, in a finished run with these decisions. */
uint8_t *nc_find_coverage(void *mem_ctx, const struct nc_program *program,
                          const uint8_t *decisions);
