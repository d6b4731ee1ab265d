/* SPDX-License-Identifier: MIT */

/* The task and mesh stages, whose workgroups are those of compute. Of the mesh workgroups that one
 * task launches, the first and the last are run.
 */

#include "interp/stages/hooks.h"

#define MESHES_PER_TASK 2

struct nc_resolved_address
nc_locate_payload(struct nc_invocation *inv, uint32_t offset, uint32_t provenance)
{
   const struct nc_machine *machine = inv->machine;
   const struct nc_graphics *graphics = machine->graphics;
   const struct nc_outputs *payload =
      graphics->previous ? graphics->previous->payload : graphics->payload;
   const struct nc_binding *row = nc_find_location(machine->interface, NC_LOCATION_PAYLOAD, 0);
   struct nc_resolved_address resolved = {
      .offset = offset, .address = offset, .provenance = provenance};
   if (payload) {
      resolved.region = payload->region;
      resolved.low = (int64_t)graphics->payload_row * NC_PAYLOAD_SIZE;
      resolved.high = resolved.low + NC_PAYLOAD_SIZE;
      resolved.offset += resolved.low;
   } else if (row && row->resource == NC_RESOURCE_ARG &&
              row->index < nc_num_args(machine->interface)) {
      resolved.region = &machine->run->buffers[NC_BUFFER_FIRST_ARG + row->index];
      resolved.high = resolved.region->size;
   }
   return resolved;
}

static void
set_up_workgroup(struct nc_machine *machine)
{
   const struct nc_draw *draw = machine->graphics->draw;
   for (unsigned i = 0; i < 3; i++) {
      machine->compute.local_size[i] = MAX2(machine->program->shader->info.workgroup_size[i], 1);
      machine->compute.num_groups[i] = MAX2(draw->groups[i], 1);
      machine->group_size *= MIN2(machine->compute.local_size[i], 1025);
   }
   if (nc_has_own_workgroups(machine))
      machine->group_size = nc_stage_hooks(machine)->mesh_group_size(machine->interface);
   if (machine->group_size > 1024)
      nc_stop(machine, NC_GAVE_UP, "the workgroup is too large to run");
}

static uint64_t
count_groups(const struct nc_machine *machine)
{
   const uint32_t *groups = machine->compute.num_groups;
   return MIN2((uint64_t)groups[0] * groups[1], UINT32_MAX) * groups[2];
}

/* 0 if it is undefined. */
static uint32_t
read_count(const struct nc_outputs *outputs, uint32_t row, unsigned slot, unsigned component)
{
   const struct nc_value value =
      nc_region_read(outputs->region, nc_row_offset(row, slot, component), 4);
   return value.undefined && nc_provenance_cause(value.provenance) < NC_CAUSE_UNBOUNDED
             ? 0
             : value.bits;
}

/* If one of its counts is 0, a workgroup launches or draws nothing, whatever the others are. */
static void
spread_zero_count(const struct nc_graphics *graphics)
{
   const unsigned counts = graphics->outputs->number == MESA_SHADER_TASK ? 3 : 2;
   struct nc_region *region = graphics->outputs->region;
   const uint32_t first = nc_row_offset(graphics->first_row, NC_SLOT_COUNTS, 0);
   for (unsigned i = 0; i < counts; i++) {
      const struct nc_value count = nc_region_read(region, first + 4 * i, 4);
      for (unsigned other = 0; !count.bits && !count.undefined && other < counts; other++)
         nc_region_write(region, first + 4 * other, 4, &count);
   }
}

static void
run_workgroup(struct nc_machine *machine, struct nc_invocation *invs, uint64_t number)
{
   nc_begin_workgroup(machine, number);
   nc_run_graphics_group(machine, invs);
   spread_zero_count(machine->graphics);
   machine->graphics->fp_dependent_layout |= machine->run->fp_dependent_control;
}

static void
run_tasks(struct nc_machine *machine, void *mem_ctx)
{
   struct nc_graphics *graphics = machine->graphics;
   const uint64_t groups = count_groups(machine);
   graphics->outputs = nc_create_outputs(machine, MESA_SHADER_TASK, groups, 1);
   graphics->payload = nc_create_outputs(machine, NC_PAYLOAD_REGION, groups, 1);
   struct nc_invocation *invs = nc_prepare_groups(machine, mem_ctx, machine->group_size);
   for (uint32_t i = 0; i < groups && !nc_stopped(machine); i++) {
      graphics->first_row = graphics->payload_row = i;
      run_workgroup(machine, invs, i);
   }
   if (graphics->payload)
      graphics->payload->region->read_only = true;
}

/* Takes back what lies past the counts, and lists the primitives. */
static void
end_mesh(struct nc_machine *machine)
{
   struct nc_outputs *outputs = machine->graphics->outputs;
   const uint32_t first = machine->graphics->first_row;
   const uint32_t vertices = read_count(outputs, first, NC_SLOT_COUNTS, 0),
                  primitives = read_count(outputs, first, NC_SLOT_COUNTS, 1);
   for (unsigned slot = 0; slot < NC_NUM_IO_SLOTS; slot++) {
      for (unsigned half = 0; outputs->slots[slot] && half < 8; half++) {
         const uint32_t count =
            outputs->slots[slot]->per_primitive >> half & 1 ? primitives : vertices;
         for (uint32_t row = count; row < outputs->group_rows; row++)
            nc_region_forget(outputs->region, nc_row_offset(first + row, slot, 0) + 2 * half, 2);
      }
   }

   const shader_info *info = &machine->program->shader->info;
   const unsigned size = mesa_vertices_per_prim(info->mesh.primitive_type);
   bool is_legal =
      vertices <= info->mesh.max_vertices_out && primitives <= info->mesh.max_primitives_out &&
      !nc_region_read(outputs->region, nc_row_offset(first, NC_SLOT_COUNTS, 0), 8).undefined;
   for (uint32_t i = 0; i < MIN2(primitives, outputs->group_rows); i++) {
      struct nc_primitive primitive = {.own_row = first + i, .num_vertices = 3};
      bool valid = true;
      for (unsigned v = 0; v < 3; v++) {
         const struct nc_value index = nc_region_read(
            outputs->region,
            nc_row_offset(first + i, VARYING_SLOT_PRIMITIVE_INDICES, MIN2(v, size - 1)), 4);
         valid &= !index.undefined && index.bits < MIN2(vertices, outputs->group_rows);
         primitive.rows[v] = first + index.bits;
      }
      if (valid)
         nc_append(&outputs->primitives, struct nc_primitive, primitive);
      is_legal &= valid;
   }
   const struct nc_stage_hooks *hooks = nc_stage_hooks(machine);
   if (!is_legal && hooks->changes_wrong_meshes && hooks->changes_wrong_meshes(machine->interface))
      nc_stop(machine, NC_GAVE_UP, "a mesh's counts or indices are undefined or out of range");
}

static void
run_meshes(struct nc_machine *machine, void *mem_ctx)
{
   struct nc_graphics *graphics = machine->graphics;
   const shader_info *info = &machine->program->shader->info;
   const struct nc_outputs *tasks = graphics->previous ? graphics->previous->outputs : NULL;
   const uint64_t most = tasks ? MESHES_PER_TASK : count_groups(machine);
   const unsigned num_tasks = tasks ? tasks->num_rows : 1;
   const unsigned rows = MAX3(info->mesh.max_vertices_out, info->mesh.max_primitives_out, 1);
   graphics->outputs = nc_create_outputs(machine, MESA_SHADER_MESH, num_tasks * most, rows);

   struct nc_invocation *invs = nc_prepare_groups(machine, mem_ctx, machine->group_size);
   for (unsigned task = 0; task < num_tasks && !nc_stopped(machine); task++) {
      for (unsigned i = 0; tasks && i < 3; i++)
         machine->compute.num_groups[i] = read_count(tasks, task, NC_SLOT_COUNTS, i);
      /* Each task launches a grid of its own, whose size a preamble may read. */
      if (tasks && machine->program->preamble)
         nc_run_alone(invs, 0, machine->program->preamble);
      const uint64_t groups = count_groups(machine);
      for (uint64_t i = 0; i < MIN2(groups, most) && !nc_stopped(machine); i++) {
         graphics->payload_row = task;
         graphics->first_row = (task * most + i) * rows;
         run_workgroup(machine, invs, i == most - 1 ? groups - 1 : i);
         end_mesh(machine);
      }
   }
}

static uint64_t
mesh_value(struct nc_invocation *inv, gl_system_value value, unsigned component, unsigned bit_size)
{
   switch (value) {
   case SYSTEM_VALUE_DRAW_ID:
   case SYSTEM_VALUE_VIEW_INDEX:
      return nc_draw_system_value(inv, value, component, bit_size);
   case SYSTEM_VALUE_VERTEX_ID_ZERO_BASE:
      /* GFX10.3 launches a workgroup as one vertex of a draw. */
      return inv->machine->compute.group_number;
   default:
      return nc_compute_stage.system_value(inv, value, component, bit_size);
   }
}

const struct nc_stage_ops nc_task_stage = {set_up_workgroup, run_tasks, mesh_value,
                                           .start = nc_start_graphics_invocation};
const struct nc_stage_ops nc_mesh_stage = {set_up_workgroup, run_meshes, mesh_value,
                                           .start = nc_start_graphics_invocation};

/* The first invocation speaks for its workgroup. */
static void
store_counts(struct nc_invocation *inv, unsigned component, const struct nc_value *count)
{
   if (inv->index == 0)
      nc_store_count(
         inv, nc_row_offset(inv->machine->graphics->first_row, NC_SLOT_COUNTS, component), *count);
}

static void
set_counts(struct nc_invocation *inv)
{
   for (unsigned i = 0; i < 2; i++)
      store_counts(inv, i, nc_src(inv, i));
}

static void
launch_workgroups(struct nc_invocation *inv)
{
   for (unsigned i = 0; i < 3; i++)
      store_counts(inv, i, &nc_src(inv, 0)[i]);
}

static struct nc_resolved_address
payload_at(struct nc_invocation *inv, unsigned src)
{
   const struct nc_value *offset = nc_src(inv, src);
   return nc_locate_payload(inv, offset->bits + inv->current->base,
                            offset->undefined && !inv->machine->options.pick ? offset->provenance
                                                                             : 0);
}

static void
load_payload(struct nc_invocation *inv)
{
   const struct nc_resolved_address resolved = payload_at(inv, 0);
   nc_read(inv, &resolved, inv->current->bit_size, inv->current->components,
           inv->current->bit_size / 8, nc_dest(inv));
}

static void
store_payload(struct nc_invocation *inv)
{
   const nir_def *data = nc_src_def(inv, 0);
   const struct nc_resolved_address resolved = payload_at(inv, 1);
   nc_write(inv, &resolved, data->bit_size,
            inv->current->write_mask & BITFIELD_MASK(data->num_components), data->bit_size / 8,
            nc_src(inv, 0));
}

static void
payload_atomic(struct nc_invocation *inv)
{
   const struct nc_resolved_address resolved = payload_at(inv, 0);
   nc_update(inv, &resolved, 1);
}

const struct nc_intrinsic nc_mesh_intrinsics[] = {
   {nir_intrinsic_set_vertex_and_primitive_count, .run = set_counts},
   {nir_intrinsic_launch_mesh_workgroups, .run = launch_workgroups},
   {nir_intrinsic_launch_mesh_workgroups_with_payload_deref, .run = launch_workgroups},
   {nir_intrinsic_load_task_payload, .run = load_payload},
   {nir_intrinsic_store_task_payload, .run = store_payload},
   {nir_intrinsic_task_payload_atomic, .run = payload_atomic},
   {nir_intrinsic_task_payload_atomic_swap, .run = payload_atomic},
   {0},
};
