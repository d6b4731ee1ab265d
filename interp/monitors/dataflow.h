/* SPDX-License-Identifier: MIT */

/* How a run's values came from its inputs. Unlike a trace it keeps only what depends on an input,
 * follows values through memory, and leaves the fast paths on.
 */
#pragma once

#include "interp/memory/access.h"

#define NC_FLOW_SRCS 4

/* One value, or one decision of a branch. Node 0 stands for all that depends on no input. */
struct nc_flow_node {
   uint32_t op;       /* 0 for bytes of an input */
   uint32_t previous; /* the node before it of the same operation, or 0 */
   uint64_t bits;
   union {
      struct {
         uint32_t srcs[NC_FLOW_SRCS]; /* nodes */
         uint64_t src_bits[NC_FLOW_SRCS];
         uint8_t component; /* of the result, if the operation gives several */
      };
      struct {
         uint32_t arg, size;
         int32_t offset; /* a load may begin before a narrow argument */
      } input;
   };
};

/* A branch, or an access to one scalar in memory. */
struct nc_flow_event {
   uint32_t op;
   uint32_t invocation; /* a hash of its id */
   uint32_t node;       /* of the condition or of the stored value */
   uint64_t bits;       /* that it had */

   uint8_t size; /* in bytes; 0 for a branch */
   bool is_store, is_output, is_global;
   uint32_t region;            /* the same in every run: it stands for the kind and the argument */
   uint32_t offset, low, high; /* in the region, and the bounds that hold there */
   struct nc_address_origin origin;
};

/* A ralloc context. Give one to a single run, in nc_run_options::dataflow. */
struct nc_dataflow {
   struct util_dynarray nodes; /* struct nc_flow_node */
   uint32_t *last;             /* by operation: its last node, or 0 */
   struct nc_flow_cell *cells; /* which node a piece of memory holds */

   /* If set before the run, addresses have nodes too, and `events` is filled in. */
   bool keeps_events;
   struct util_dynarray events; /* struct nc_flow_event, in order */
};

struct nc_dataflow *nc_dataflow_create(void *mem_ctx, const struct nc_program *program);

static inline const struct nc_flow_node *
nc_flow_node(const struct nc_dataflow *flow, uint32_t node)
{
   return util_dynarray_element(&flow->nodes, struct nc_flow_node, node);
}

/* For the interpreter, once it has run an operation. */
void nc_dataflow_record(struct nc_invocation *inv, const struct nc_op *op);
