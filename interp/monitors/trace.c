/* SPDX-License-Identifier: MIT */

#include "interp/monitors/trace.h"

#include "interp/alu/alu.h"
#include "interp/monitors/monitor.h"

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
   nc_invocation_id(inv, event->invocation);
   nc_append(events, struct nc_event, *event);
}

static void
on_def(struct nc_invocation *inv, const struct nc_def *def)
{
   const struct nc_alu *alu = def->alu;
   if (!alu && (def->instr->type != nir_instr_type_intrinsic ||
                nir_instr_as_intrinsic(def->instr)->intrinsic != nir_intrinsic_convert_alu_types))
      return;

   struct nc_event event = {NC_EVENT_VALUE, .instr = def->instr};
   if (alu) {
      /* An opcode with one vector operand, such as a pack, is traced by its components. */
      const bool by_component = alu->num_inputs == 1;
      const unsigned count = by_component ? alu->src_components[0] : alu->num_inputs;
      for (unsigned i = 0; i < MIN2(count, NC_EVENT_SRCS); i++)
         event.srcs[i] = by_component ? alu->src[0][i] : alu->src[i][0];
   } else {
      event.srcs[0] = nc_src(inv, 0)[def->reg - inv->current->dest];
   }
   record(inv, &event, &inv->registers[def->reg]);
}

static void
on_access(struct nc_invocation *inv, const struct nc_access *access)
{
   struct nc_event event = {access->is_store ? NC_EVENT_STORE : NC_EVENT_LOAD, inv->current->instr,
                            .region = access->resolved->region,
                            .offset = access->resolved->offset + access->skip,
                            .size = access->size};
   if (access->is_store)
      event.srcs[0] = *access->value;
   record(inv, &event, access->value);
}

void
nc_trace_value(struct nc_invocation *inv, struct nc_value *value, const struct nc_value *srcs,
               unsigned count)
{
   if (inv->machine->def_monitors[0] != &nc_trace_monitor)
      return;
   struct nc_event event = {NC_EVENT_VALUE, .instr = inv->current->instr};
   memcpy(event.srcs, srcs, MIN2(count, NC_EVENT_SRCS) * sizeof(*srcs));
   record(inv, &event, value);
}

const struct nc_monitor nc_trace_monitor = {.on_def = on_def, .on_access = on_access};
