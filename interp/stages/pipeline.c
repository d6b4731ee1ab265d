/* SPDX-License-Identifier: MIT */

/* What lies between the stages: their regions, the assembly of primitives, and what can be seen of
 * it all afterwards.
 */

#include "interp/stages/graphics.h"

#define MAX_ROWS 16384

static void
find_input_args(struct nc_graphics *graphics, const struct nc_machine *machine)
{
   const enum nc_location location = machine->program->shader->info.stage == MESA_SHADER_VERTEX
                                        ? NC_LOCATION_ATTRIBUTE
                                        : NC_LOCATION_VARYING;
   util_dynarray_foreach(&machine->interface->rows, struct nc_binding, row) {
      if (row->location == location && row->resource == NC_RESOURCE_ARG &&
          row->index < nc_num_args(machine->interface) && row->slot < NC_NUM_IO_SLOTS &&
          row->offset < NC_NUM_ATTRIBUTE_PARTS)
         graphics->args[row->slot][row->offset] = 1 + row->index;
   }
}

void
nc_begin_graphics_stage(struct nc_machine *machine, struct nc_graphics *previous,
                        const nir_shader *consumer)
{
   static const struct nc_stage_ops *const stages[] = {
      [MESA_SHADER_VERTEX] = &nc_vertex_stage,
      [MESA_SHADER_TESS_CTRL] = &nc_control_stage,
      [MESA_SHADER_TESS_EVAL] = &nc_evaluation_stage,
      [MESA_SHADER_GEOMETRY] = &nc_geometry_stage,
      [MESA_SHADER_FRAGMENT] = &nc_fragment_stage,
      [MESA_SHADER_TASK] = &nc_task_stage,
      [MESA_SHADER_MESH] = &nc_mesh_stage,
   };
   static const struct nc_primitive no_primitive;
   const mesa_shader_stage stage = machine->program->shader->info.stage;
   struct nc_graphics *graphics = machine->graphics = rzalloc(machine->run, struct nc_graphics);
   machine->stage = stages[stage];
   machine->group_size = 1;
   graphics->draw = &machine->launch->draw;
   graphics->primitive = &no_primitive;
   graphics->previous = previous;
   graphics->shader = machine->program->shader;
   graphics->consumer = consumer;
   memcpy(graphics->layouts, machine->program->io->layouts, sizeof(graphics->layouts));
   if (previous) {
      graphics->producer = previous->shader;
      graphics->layouts[0].first_cull =
         nc_first_cull_input(graphics->shader, machine->interface, graphics->producer);
      graphics->invocations = previous->invocations;
      graphics->fp_dependent_layout = previous->fp_dependent_layout;
      /* No later access can race with its stores. */
      previous->outputs->region->read_only = true;
   } else {
      find_input_args(graphics, machine);
   }
}

struct nc_outputs *
nc_create_outputs(struct nc_machine *machine, unsigned number, uint64_t groups, uint64_t group_rows)
{
   if (groups * group_rows > MAX_ROWS) {
      nc_stop(machine, NC_GAVE_UP, "the draw is too large to run");
      return NULL;
   }

   struct nc_run *run = machine->run;
   struct nc_outputs *outputs = rzalloc(run, struct nc_outputs);
   outputs->number = number;
   outputs->num_rows = groups * group_rows;
   outputs->group_rows = group_rows;
   outputs->primitives = nc_array(outputs);
   outputs->region = &run->buffers[run->num_buffers - NC_NUM_GRAPHICS_REGIONS + number];

   const bool shared =
      number == MESA_SHADER_TESS_CTRL || number == MESA_SHADER_MESH || number == NC_PAYLOAD_REGION;
   const uint32_t row_size = number == NC_XFB_REGION       ? NC_XFB_ROW_SIZE
                             : number == NC_PAYLOAD_REGION ? NC_PAYLOAD_SIZE
                                                           : NC_ROW_SIZE;
   *outputs->region = nc_new_region(
      machine, number == NC_PAYLOAD_REGION ? "the task payload" : "the outputs",
      shared ? NC_REGION_GROUP_OUTPUT : NC_REGION_OUTPUT, outputs->num_rows * row_size);
   outputs->region->is_output = outputs->region->starts_undefined = true;
   outputs->region->outputs = outputs;
   return outputs;
}

struct util_dynarray
nc_assemble(struct nc_machine *machine, void *mem_ctx, unsigned vertices)
{
   const struct nc_graphics *graphics = machine->graphics;
   const struct nc_outputs *from = graphics->previous ? graphics->previous->outputs : NULL;
   if (from && (from->number == MESA_SHADER_GEOMETRY || from->number == MESA_SHADER_MESH))
      return from->primitives;

   const uint32_t group_rows = from ? from->group_rows : MAX2(graphics->draw->vertices, 1);
   const uint32_t num_rows = from ? from->num_rows : group_rows;
   const bool is_tessellated = from && from->number == MESA_SHADER_TESS_EVAL;
   const bool is_patch = from && from->number == MESA_SHADER_TESS_CTRL;
   vertices = CLAMP(is_patch ? group_rows : vertices, 1, NC_MAX_PATCH_VERTICES);

   struct util_dynarray primitives = nc_array(mem_ctx);
   for (uint32_t first = 0; first < num_rows; first += group_rows) {
      for (uint32_t i = 0; i < MAX2(group_rows / vertices, 1); i++) {
         struct nc_primitive primitive = {
            .num_vertices = vertices, .id = is_tessellated || is_patch ? first / group_rows : i};
         for (unsigned v = 0; v < vertices; v++)
            primitive.rows[v] = first + (i * vertices + v) % group_rows;
         primitive.own_row = primitive.rows[0];
         nc_append(&primitives, struct nc_primitive, primitive);
      }
   }
   return primitives;
}

struct nc_invocation *
nc_prepare_groups(struct nc_machine *machine, void *mem_ctx, unsigned size)
{
   struct nc_graphics *graphics = machine->graphics;
   const mesa_shader_stage stage = graphics->shader->info.stage;
   if (graphics->outputs && stage <= MESA_SHADER_GEOMETRY && stage != MESA_SHADER_TESS_CTRL &&
       (!graphics->consumer || graphics->consumer->info.stage == MESA_SHADER_FRAGMENT)) {
      graphics->xfb = nc_create_outputs(machine, NC_XFB_REGION, graphics->outputs->num_rows, 1);
      graphics->xfb->source = graphics->outputs;
   }
   machine->group_size = size;
   return nc_stopped(machine) ? NULL : nc_create_group(machine, mem_ctx);
}

void
nc_run_graphics_group(struct nc_machine *machine, struct nc_invocation *invs)
{
   struct nc_graphics *graphics = machine->graphics;
   machine->first_invocation = 1 + graphics->invocations;
   /* A driver may give these stages shared memory too. */
   if (graphics->shader->info.stage < MESA_SHADER_FRAGMENT)
      nc_region_forget(&machine->shared, 0, machine->shared.size);
   nc_run_group(machine, invs);
   graphics->invocations += machine->group_size;
   graphics->first_in_stage += machine->group_size;
   machine->compute.group_number++;
}

void
nc_start_graphics_invocation(struct nc_invocation *inv)
{
   inv->fp_dependent_control = inv->machine->graphics->fp_dependent_layout;
}

/* A mask of the halves of components that something other than the next shader reads. */
static unsigned
visible_halves(const struct nc_graphics *graphics, unsigned slot)
{
   const struct nc_output_slot *stored = graphics->outputs->slots[slot];
   const unsigned stage = graphics->outputs->number;
   if (stage == MESA_SHADER_FRAGMENT)
      return 0xff;

   const mesa_shader_stage next = graphics->consumer               ? graphics->consumer->info.stage
                                  : stage == MESA_SHADER_TESS_CTRL ? MESA_SHADER_TESS_EVAL
                                                                   : MESA_SHADER_FRAGMENT;
   const bool is_sysval = nir_slot_is_sysval_output(slot, next) ||
                          (stage == MESA_SHADER_MESH && slot == VARYING_SLOT_CULL_PRIMITIVE);
   return (is_sysval ? stored->sysval : 0) | (graphics->consumer ? 0 : stored->varying);
}

/* A framebuffer converts what it is given, and so does the reader of a mediump varying. */
static void
widen(const struct nc_outputs *outputs, unsigned slot, uint32_t row)
{
   const struct nc_output_slot *stored = outputs->slots[slot];
   for (unsigned c = 0; c < 4; c++) {
      const uint32_t offset = nc_row_offset(row, slot, c);
      if (nir_alu_type_get_type_size(stored->types[c]) != 16 ||
          (outputs->number != MESA_SHADER_FRAGMENT && !(stored->mediump >> 2 * c & 1)) ||
          nc_region_read(outputs->region, offset + 2, 2).undefined != 0xffff)
         continue;

      const struct nc_value narrow = nc_region_read(outputs->region, offset, 2);
      const struct nc_value wide = nc_change_precision(narrow, stored->types[c], 32);
      if (narrow.undefined != 0xffff || narrow.provenance)
         nc_region_write(outputs->region, offset, 4, &wide);
   }
}

static void
keep_visible(const struct nc_graphics *graphics)
{
   const struct nc_outputs *outputs = graphics->outputs;
   for (unsigned slot = 0; slot < NC_NUM_IO_SLOTS; slot++) {
      if (!outputs->slots[slot])
         continue;

      const unsigned visible = visible_halves(graphics, slot);
      const unsigned hidden = ~visible & 0xff;
      for (uint32_t row = 0; row < outputs->num_rows; row++) {
         const uint32_t offset = nc_row_offset(row, slot, 0);
         if (!outputs->region->pages || !outputs->region->pages[offset / NC_PAGE_SIZE])
            continue;
         if (!visible) {
            nc_region_forget(outputs->region, offset, NC_SLOT_SIZE);
            continue;
         }
         u_foreach_bit(half, hidden)
            nc_region_forget(outputs->region, offset + 2 * half, 2);
         widen(outputs, slot, row);
      }
   }
}

void
nc_end_pipeline(struct nc_graphics *last)
{
   for (struct nc_graphics *graphics = last; graphics; graphics = graphics->previous) {
      if (graphics->outputs)
         keep_visible(graphics);
      if (graphics->payload && graphics->consumer)
         nc_region_forget(graphics->payload->region, 0, graphics->payload->region->size);
   }
}
