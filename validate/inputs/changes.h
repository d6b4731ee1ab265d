/* SPDX-License-Identifier: MIT */

/* Which operations a step changed, by value numbering of the two programs. */
#pragma once

#include "interp/coverage.h"

enum nc_side {
   NC_BEFORE,
   NC_AFTER,
   NC_NUM_SIDES,
};

/* One program's numbers. It serves the steps on both sides of a snapshot. */
struct nc_numbering *nc_number_values(void *mem_ctx, const struct nc_program *program);

/* Appends the operations (uint32_t) that were removed or altered to `changed[NC_BEFORE]`, and those
 * that were added or altered to `changed[NC_AFTER]`. Dead code is left out. So are copies, moves of
 * pure code, and operations that only use a changed value.
 */
void nc_find_changes(struct nc_numbering *const numberings[NC_NUM_SIDES],
                     struct util_dynarray changed[NC_NUM_SIDES]);

/* Drops from `ops` those that known bits show to be dead. */
void nc_drop_dead_ops(struct nc_numbering *numbering, struct util_dynarray *ops);

/* By operation, the ways that each decision may go for all that is known so far. */
const uint8_t *nc_possible_ways(const struct nc_numbering *numbering);

/* Whether an operation's value is computed from something that was loaded. */
bool nc_depends_on_load(const struct nc_numbering *numbering, uint32_t op);
