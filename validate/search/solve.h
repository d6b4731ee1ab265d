/* SPDX-License-Identifier: MIT */

/* Changes a launch's inputs so that a value of its run becomes another. */
#pragma once

#include "interp/monitors/dataflow.h"

struct nc_solver {
   const struct nc_program *program;
   const struct nc_dataflow *flow; /* of a run on the launch as it was */
   struct nc_launch *launch;
   uint64_t *random;
   struct util_dynarray fixed; /* uint32_t: input nodes that an earlier call has set */
   unsigned visits_left;       /* private */
};

/* Aims at `wanted` as the value of a node, and returns whether it has set an input. Only a run
 * tells whether that has worked.
 */
bool nc_solve(struct nc_solver *solver, uint32_t node, uint64_t wanted);

/* The type, with its size, that an operation takes in a source. It must have nodes. */
nir_alu_type nc_op_source_type(const struct nc_op *op, unsigned src);

bool nc_is_comparison(const struct nc_op *op);
