/* SPDX-License-Identifier: MIT */

/* The SPIR-V deltas, by file. Each is a test for the instructions that are its items, and a change
 * to one of them. Changes run from the last item to the first.
 */
#pragma once

#include "reducer/spirv/listing.h"

struct nc_rewrite {
   struct nc_listing *listing;
   const char *entry;
   unsigned mode;                    /* from the delta's row in the table */
   struct hash_table_u64 *constants; /* that it has made, by type */
};

typedef bool nc_op_test(const struct nc_rewrite *rewrite, struct nc_spirv_op *op);
typedef void nc_op_change(struct nc_rewrite *rewrite, struct nc_spirv_op *op);

/* removals.c: these tests all go with one change. */
nc_op_test nc_is_other_entry_point, nc_is_debug_info, nc_is_unused_global, nc_is_sink,
   nc_stores_in_vain, nc_is_decoration, nc_is_capability, nc_is_merge;
nc_op_change nc_remove_op;

/* values.c */
nc_op_test nc_is_computed, nc_has_fitting_operand, nc_has_earlier_value, nc_loads_stored_value,
   nc_has_plainer_constant;
nc_op_change nc_use_constant, nc_use_operand, nc_use_earlier_value, nc_use_stored_value,
   nc_use_plainer_constant;

/* branches.c */
nc_op_test nc_is_fork, nc_is_back_edge, nc_could_return, nc_is_only_way_in;
nc_op_change nc_take_one_way, nc_leave_after_one_round, nc_return_here, nc_join_blocks;

/* functions.c */
nc_op_test nc_is_only_call, nc_is_unused_parameter;
nc_op_change nc_inline_call, nc_drop_parameter;
