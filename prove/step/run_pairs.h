/* SPDX-License-Identifier: MIT */

/* What two runs on one launch stored, addressed and decided, as expressions of its inputs. */
#pragma once

#include "prove/step/expression.h"
#include "prove/step/step.h"

/* A pair that was equal in these runs, but is not built alike. */
struct nc_suspect {
   struct nc_expr_pair pair;
   const struct nc_flow_event *event; /* of the earlier run, or NULL */
   uint64_t place;                    /* the same each time that its operation runs */
};

struct nc_symbolic_runs {
   struct nc_expressions *all;
   const struct nc_run_pair *runs;
   struct nc_expr **nodes[2];     /* by side and node */
   struct hash_table_u64 *bytes;  /* a variable's name to its struct nc_input_byte in the launch */
   struct util_dynarray suspects; /* struct nc_suspect */
};

struct nc_symbolic_runs *nc_pair_runs(struct nc_expressions *all, const struct nc_run_pair *runs);

/* The condition that an event of the earlier run goes as it did: a branch the same way, and an
 * access within its bounds.
 */
struct nc_expr *nc_event_recurs(struct nc_symbolic_runs *r, const struct nc_flow_event *event);
