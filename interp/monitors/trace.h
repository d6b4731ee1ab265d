/* SPDX-License-Identifier: MIT */

/* A run with nc_trace_monitors keeps a record of what was computed from what. */
#pragma once

#include "interp/run.h"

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

/* In a traced run, records that the current instruction has computed a value from these. */
void nc_trace_value(struct nc_invocation *inv, struct nc_value *value, const struct nc_value *srcs,
                    unsigned count);
