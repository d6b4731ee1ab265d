/* SPDX-License-Identifier: MIT */

/* A value carries its node in nc_value::event. The record only guides a search, so it may lose
 * track of a value: when it is full, or when two addresses share a cell.
 */

#include "interp/monitors/dataflow.h"

#include "ir/interface/names.h"
#include "interp/coverage.h"
#include "interp/monitors/monitor.h"

#define MAX_NODES 16384
#define CELL_BITS 9

struct nc_flow_cell {
   uint32_t address, node;
};

struct nc_dataflow *
nc_dataflow_create(void *mem_ctx, const struct nc_program *program)
{
   struct nc_dataflow *flow = rzalloc(mem_ctx, struct nc_dataflow);
   flow->nodes = nc_array(flow);
   flow->events = nc_array(flow);
   flow->last = rzalloc_array(flow, uint32_t, program->num_ops);
   flow->cells = rzalloc_array(flow, struct nc_flow_cell, 1 << CELL_BITS);
   nc_append(&flow->nodes, struct nc_flow_node, (struct nc_flow_node){0});
   return flow;
}

static uint32_t
add_node(struct nc_dataflow *flow, struct nc_flow_node *node)
{
   const uint32_t number = util_dynarray_num_elements(&flow->nodes, struct nc_flow_node);
   if (number == MAX_NODES)
      return 0;
   node->previous = flow->last[node->op];
   nc_append(&flow->nodes, struct nc_flow_node, *node);
   return flow->last[node->op] = number;
}

/* Returns 0 if no source depends on an input. */
static uint32_t
add_value(struct nc_invocation *inv, const struct nc_op *op, const uint32_t *sources,
          unsigned count, uint64_t bits, unsigned component)
{
   struct nc_flow_node node = {op - inv->machine->program->ops, .bits = bits,
                               .component = component};
   uint32_t any = 0;
   for (unsigned i = 0; i < MIN2(count, NC_FLOW_SRCS); i++) {
      any |= node.srcs[i] = inv->registers[sources[i]].event;
      node.src_bits[i] = inv->registers[sources[i]].bits;
   }
   return any ? add_node(inv->machine->options.dataflow, &node) : 0;
}

static void
add_event(struct nc_invocation *inv, struct nc_flow_event event)
{
   struct nc_dataflow *flow = inv->machine->options.dataflow;
   if (!flow->keeps_events ||
       util_dynarray_num_elements(&flow->events, struct nc_flow_event) == MAX_NODES)
      return;

   uint32_t id[3];
   nc_invocation_id(inv, id);
   event.invocation = _mesa_hash_data(id, sizeof(id));
   nc_append(&flow->events, struct nc_flow_event, event);
}

void
nc_dataflow_record(struct nc_invocation *inv, const struct nc_op *op)
{
   const nir_intrinsic_instr *intr = op->code == NC_OP_INSTR ? op->decoded->intr : NULL;
   if (op->code == NC_OP_INSTR && (!intr || intr->intrinsic != nir_intrinsic_convert_alu_types))
      return;
   if (op->code == NC_OP_INDEX && !inv->machine->options.dataflow->keeps_events)
      return;

   uint32_t sources[NC_MAX_OP_SOURCES], dest;
   const unsigned count = nc_op_sources(op, sources), results = nc_op_results(op, &dest);
   if (op->code == NC_OP_BRANCH && add_value(inv, op, sources, count, 0, 0)) {
      const struct nc_value *condition = &inv->registers[sources[0]];
      add_event(inv, (struct nc_flow_event){op - inv->machine->program->ops,
                                            .node = condition->event, .bits = condition->bits});
   }
   for (unsigned c = 0; c < results; c++) {
      struct nc_value *value = &inv->registers[dest + c];
      value->event = intr ? add_value(inv, op, &sources[c], 1, value->bits, c)
                          : add_value(inv, op, sources, count, value->bits, c);
   }
}

/* Whether a region holds the bytes that this row places. */
static bool
holds_row(const struct nc_machine *machine, const struct nc_region *region,
          const struct nc_binding *row)
{
   if (region == &machine->input || region == &machine->driver)
      return row->location ==
             (region == &machine->input ? NC_LOCATION_INPUT : NC_LOCATION_DRIVER_BYTES);

   util_dynarray_foreach(&machine->blocks, struct nc_bound_block, bound) {
      if (bound->region != region)
         continue;
      if (row->location == NC_LOCATION_UBO_BYTES)
         return row->slot == bound->block;
      const struct nc_binding *whole =
         nc_find_location(machine->interface, NC_LOCATION_UBO, bound->block);
      return row->location == NC_LOCATION_INPUT && whole &&
             whole->resource == NC_RESOURCE_INPUT_BLOCK;
   }
   return false;
}

/* Arguments that are passed by value have been copied to where the interface says. */
static bool
find_copied_arg(const struct nc_machine *machine, const struct nc_resolved_address *resolved,
                struct nc_flow_node *node)
{
   const bool in_variable = resolved->region == &machine->uniforms && resolved->var;
   util_dynarray_foreach(&machine->interface->rows, struct nc_binding, row) {
      if (row->resource != NC_RESOURCE_ARG || row->index >= nc_num_args(machine->interface) ||
          nc_arg_at(machine, row->index)->kind != NC_ARG_VALUE)
         continue;

      const int64_t offset = node->input.offset - row->offset - (in_variable ? resolved->low : 0);
      if (offset + node->input.size > 0 &&
          offset < (row->size ? row->size : machine->launch->inputs[row->index].size) &&
          (in_variable ? nc_row_is_of_variable(row, resolved->var)
                       : holds_row(machine, resolved->region, row))) {
         node->input.arg = row->index;
         node->input.offset = row->start + offset;
         return true;
      }
   }
   return false;
}

static uint32_t
add_input(struct nc_machine *machine, const struct nc_access *access, uint32_t offset)
{
   struct nc_region *region = access->resolved->region;
   struct nc_flow_node node = {.bits = access->value->bits,
                               .input = {region->arg, access->size, offset}};
   const bool is_input = region->kind == NC_REGION_INPUT
                            ? find_copied_arg(machine, access->resolved, &node)
                            : region->kind == NC_REGION_BUFFER && region->arg >= 0 &&
                                 !nc_region_page(region, offset)->element[offset % NC_PAGE_SIZE];
   return is_input ? add_node(machine->options.dataflow, &node) : 0;
}

/* Only a store to an output, and an access at an address that an input moves, are of interest. */
static void
add_access(struct nc_invocation *inv, const struct nc_access *access, uint32_t offset)
{
   const struct nc_resolved_address *resolved = access->resolved;
   const struct nc_region *region = resolved->region;
   const bool is_output = access->is_store && region->is_output && !access->value->undefined;
   if (is_output || resolved->origin.event) {
      add_event(inv, (struct nc_flow_event){
                        .op = inv->current->op,
                        .node = is_output ? access->value->event : 0,
                        .bits = access->value->bits,
                        .size = access->size,
                        .is_store = access->is_store,
                        .is_output = is_output,
                        .is_global = resolved->is_global,
                        .region = (uint32_t)region->arg * 8 + region->kind,
                        .offset = offset,
                        .low = resolved->low,
                        .high = resolved->high,
                        .origin = resolved->origin,
                     });
   }
}

static void
on_access(struct nc_invocation *inv, const struct nc_access *access)
{
   uint32_t offset;
   if (nc_accessed_bytes(access, &offset) != access->size)
      return;

   struct nc_dataflow *flow = inv->machine->options.dataflow;
   if (flow->keeps_events)
      add_access(inv, access, offset);

   const struct nc_region *region = access->resolved->region;
   const uint32_t owner = region->kind == NC_REGION_PRIVATE ? inv->index : (uint32_t)region->arg;
   const uint32_t address =
      (offset + ((owner * 8 + region->kind) * 8 + access->size) * 0x01000193u) * 0x9e3779b1u;
   struct nc_flow_cell *cell = &flow->cells[address >> (32 - CELL_BITS)];

   if (access->is_store) {
      if (access->value->event || cell->address == address)
         *cell = (struct nc_flow_cell){address, access->value->event};
   } else if (cell->address == address && cell->node &&
              nc_flow_node(flow, cell->node)->bits == access->value->bits) {
      access->value->event = cell->node;
   } else {
      access->value->event = add_input(inv->machine, access, offset);
      if (access->value->event)
         *cell = (struct nc_flow_cell){address, access->value->event};
   }
}

const struct nc_monitor nc_dataflow_monitor = {.on_access = on_access};
