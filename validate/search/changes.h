/* SPDX-License-Identifier: MIT */

/* Which operations a step changed, by value numbering of the two programs. */
#pragma once

#include "validate/search/numbering.h"

enum nc_side {
   NC_BEFORE,
   NC_AFTER,
   NC_NUM_SIDES,
};

/* Appends the operations (uint32_t) that were removed or altered to `changed[NC_BEFORE]`, and those
 * that were added or altered to `changed[NC_AFTER]`. Dead code is left out. So are copies, moves of
 * pure code, and operations that only use a changed value.
 */
void nc_find_changes(struct nc_numbering *const numberings[NC_NUM_SIDES],
                     struct util_dynarray changed[NC_NUM_SIDES]);
