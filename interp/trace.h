/* SPDX-License-Identifier: MIT */

/* A traced run keeps a record of what was computed from what. Only a finding is worth one. */
#pragma once

#include "interp/machine.h"
#include "validate/refinement/compare.h"

#define NC_EVENT_SRCS 4

enum nc_event_kind {
   NC_EVENT_VALUE,
   NC_EVENT_LOAD,
   NC_EVENT_STORE,
};

/* Events are numbered from 1. Moves, phis and registers make none: they pass a value's number on.
 */
struct nc_event {
   enum nc_event_kind kind;
   const nir_instr *instr;
   uint32_t invocation[3];
   struct nc_value value;
   struct nc_value srcs[NC_EVENT_SRCS]; /* a store's first is its data */
   const struct nc_region *region;
   uint32_t offset, size;
};

/* Records how `value` was made, and sets its `event`. */
void nc_trace_value(struct nc_invocation *inv, const nir_instr *instr, struct nc_value *value,
                    const struct nc_value srcs[NC_EVENT_SRCS]);
void nc_trace_access(struct nc_invocation *inv, const nir_instr *instr,
                     const struct nc_resolved_address *resolved, int64_t skip, unsigned size,
                     struct nc_value *value, bool is_store);

/* Where two traced runs part, on the way to one wrong result. Any event may be NULL. */
struct nc_first_mismatch {
   const struct nc_difference *difference;
   const struct nc_event *before, *after;
   const struct nc_event *store; /* that wrote the byte: the earlier run's, if it has one */
   const char *kind;             /* the opcode that the step got wrong */
};

/* Appends a struct nc_first_mismatch for the first of the `differences` that each store gives. */
void nc_find_first_mismatches(const struct nc_run *before, const struct nc_run *after,
                              const struct util_dynarray *differences,
                              struct util_dynarray *mismatches);
