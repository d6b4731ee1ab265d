/* SPDX-License-Identifier: MIT */

#include "interp/trace.h"

#define MAX_EVENTS 500000

static void
record(struct nc_invocation *inv, struct nc_event *event, struct nc_value *value)
{
   struct util_dynarray *events = &inv->machine->run->events;
   const unsigned count = util_dynarray_num_elements(events, struct nc_event);
   value->event = count < MAX_EVENTS ? count + 1 : 0;
   if (!value->event)
      return;

   event->value = *value;
   for (unsigned i = 0; i < 3; i++) {
      event->invocation[i] = nc_system_value(inv, SYSTEM_VALUE_GLOBAL_INVOCATION_ID, i) +
                             inv->machine->launch->compute.global_offset[i];
   }
   nc_append(events, struct nc_event, *event);
}

void
nc_trace_value(struct nc_invocation *inv, const nir_instr *instr, struct nc_value *value,
               const struct nc_value srcs[NC_EVENT_SRCS])
{
   struct nc_event event = {NC_EVENT_VALUE, .instr = instr};
   memcpy(event.srcs, srcs, sizeof(event.srcs));
   record(inv, &event, value);
}

void
nc_trace_access(struct nc_invocation *inv, const nir_instr *instr,
                const struct nc_resolved_address *resolved, int64_t skip, unsigned size,
                struct nc_value *value, bool is_store)
{
   struct nc_event event = {is_store ? NC_EVENT_STORE : NC_EVENT_LOAD, instr,
                            .region = resolved->region, .offset = resolved->offset + skip,
                            .size = size};
   if (is_store)
      event.srcs[0] = *value;
   record(inv, &event, value);
}
