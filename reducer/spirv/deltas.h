/* SPDX-License-Identifier: MIT */

/* The SPIR-V deltas. Each is a test for the instructions that are its items, and a change to one of
 * them. Changes run from the last item to the first.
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

#define DELTA(name, test, change, ...)                                                             \
   nc_op_test test;                                                                                \
   nc_op_change change;
#include "reducer/spirv/deltas.inc"
#undef DELTA
