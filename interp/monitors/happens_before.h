/* SPDX-License-Identifier: MIT */

/* Which accesses of other invocations happen before an invocation's next one. Only a run that looks
 * for races keeps track of this; in any other, the functions that tell of events do nothing.
 */
#pragma once

#include "interp/machine.h"

/* A span of one invocation's run, which ends at its next release or barrier. */
struct nc_epoch {
   uint32_t invocation; /* its number in the grid, from 1 */
   uint32_t count : 29;
   uint32_t view : 3; /* of an access in it: which fences order that */
};

enum nc_order {
   NC_UNORDERED,
   NC_ORDERED_IN_EXECUTION, /* by a control barrier, but by no fence for that memory */
   NC_ORDERED,
};

/* An invocation is about to access memory of this class. Returns the epoch that the access is in.
 * `modes` are those of its deref, or 0. One that is `movable` may be anywhere among the barriers.
 */
struct nc_epoch nc_begin_access(struct nc_invocation *inv, enum nc_memory_class memory,
                                nir_variable_mode modes, bool movable);

/* How an access in an earlier epoch stands to the invocation's next. */
enum nc_order nc_order_of(struct nc_invocation *inv, struct nc_epoch earlier);

/* Runs a barrier that waits for nobody. */
void nc_run_fence(struct nc_invocation *inv);
/* The whole workgroup passes a control barrier. */
void nc_order_workgroup(struct nc_machine *machine, const nir_intrinsic_instr *barrier);
/* The invocations in nc_machine::lanes run a control barrier or another subgroup operation. */
void nc_order_subgroup(struct nc_machine *machine, const nir_intrinsic_instr *intr);
/* An atomic reads or writes at this offset. */
void nc_order_atomic(struct nc_invocation *inv, const struct nc_region *region, uint32_t offset,
                     bool writes);
