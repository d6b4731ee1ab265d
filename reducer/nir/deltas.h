/* SPDX-License-Identifier: MIT */

/* The NIR deltas, and the modes that deltas.inc gives them. */
#pragma once

#include "reducer/nir/edit.h"

#define DELTA(name, function, ...) void function(struct nc_edit *edit);
#define CASE_DELTA DELTA
#define INSTR_DELTA(name, test, change, ...)                                                       \
   nc_instr_test test;                                                                             \
   nc_instr_change change;
#include "reducer/nir/deltas.inc"
#undef DELTA
#undef CASE_DELTA
#undef INSTR_DELTA

enum nc_ifs_mode {
   NC_KEEP_THEN,
   NC_KEEP_ELSE
};

enum nc_unloop_mode {
   NC_ALL_BRANCHES,
   NC_FULL_ROUND
};

enum nc_vectors_mode {
   NC_FIRST_COMPONENT,
   NC_LOW_HALF,
   NC_HIGH_HALF,
   NC_ALL_BUT_LAST,
   NC_ALL_BUT_FIRST
};

enum nc_constants_mode {
   NC_TO_ZERO,
   NC_TO_ONE,
   NC_HALVE,
   NC_CLEAR_LOW_BIT
};

enum nc_merge_constants_mode {
   NC_INTO_FIRST,
   NC_INTO_LAST,
   NC_INTO_PREVIOUS
};

enum nc_grid_mode {
   NC_ONE_INVOCATION,
   NC_HALF_THE_GROUPS,
   NC_HALF_A_GROUP,
   NC_NO_OFFSET
};
