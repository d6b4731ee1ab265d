/* SPDX-License-Identifier: MIT */

/* The vertex and tessellation stages.
 *
 * All of a draw's vertices are one group, and so are the invocations of each patch. There is no
 * tessellator: a patch is evaluated at a few points, whatever its levels are.
 */

#include "interp/stages/hooks.h"
#include "interp/random.h"

static void
finish_vertex(struct nc_invocation *inv)
{
   const struct nc_stage_hooks *hooks = nc_stage_hooks(inv->machine);
   if (!hooks->finish_vertex || hooks->finish_vertex(inv))
      nc_capture_vertex(inv, inv->machine->graphics->first_row + inv->index, 0);
}

static void
run_group(struct nc_machine *machine, struct nc_invocation *invs)
{
   const struct nc_stage_hooks *hooks = nc_stage_hooks(machine);
   const bool is_control = machine->program->shader->info.stage == MESA_SHADER_TESS_CTRL;
   nc_run_graphics_group(machine, invs);
   if (is_control && hooks->finish_patch)
      hooks->finish_patch(machine);
   else if (!is_control && hooks->finish_vertices && !nc_stopped(machine))
      hooks->finish_vertices(invs);
}

static void
run_vertices(struct nc_machine *machine, void *mem_ctx)
{
   struct nc_graphics *graphics = machine->graphics;
   const unsigned vertices = MAX2(graphics->draw->vertices, 1),
                  instances = MAX2(graphics->draw->instances, 1);
   graphics->outputs = nc_create_outputs(machine, MESA_SHADER_VERTEX, instances, vertices);
   struct nc_invocation *invs = nc_prepare_groups(machine, mem_ctx, vertices * instances);
   if (invs)
      run_group(machine, invs);
}

static uint64_t
vertex_value(struct nc_invocation *inv, gl_system_value value, unsigned component,
             unsigned bit_size)
{
   const struct nc_draw *draw = inv->machine->graphics->draw;
   const unsigned vertices = MAX2(draw->vertices, 1), instance = inv->index / vertices;
   switch (value) {
   case SYSTEM_VALUE_VERTEX_ID:
      return draw->first_vertex + inv->index % vertices;
   case SYSTEM_VALUE_VERTEX_ID_ZERO_BASE:
      return inv->index % vertices;
   case SYSTEM_VALUE_INSTANCE_ID:
      return instance +
             (nc_instance_id_has_base(inv->machine->program->shader) ? draw->first_instance : 0);
   case SYSTEM_VALUE_INSTANCE_INDEX:
      return instance + draw->first_instance;
   default:
      return nc_draw_system_value(inv, value, component, bit_size);
   }
}

const struct nc_stage_ops nc_vertex_stage = {
   .schedule = run_vertices,
   .system_value = vertex_value,
   .start = nc_start_graphics_invocation,
   .finish = finish_vertex,
};

static void
run_patches(struct nc_machine *machine, void *mem_ctx)
{
   struct nc_graphics *graphics = machine->graphics;
   const shader_info *info = &machine->program->shader->info;
   const struct util_dynarray patches =
      nc_assemble(machine, mem_ctx, graphics->draw->patch_vertices);
   unsigned size = graphics->draw->domain_points;
   /* Either shader may state it. */
   if (info->stage == MESA_SHADER_TESS_CTRL) {
      size = info->tess.tcs_vertices_out || !graphics->consumer
                ? info->tess.tcs_vertices_out
                : graphics->consumer->info.tess.tcs_vertices_out;
   }
   size = MAX2(size, 1);

   graphics->outputs = nc_create_outputs(
      machine, info->stage, util_dynarray_num_elements(&patches, struct nc_primitive), size);
   struct nc_invocation *invs = nc_prepare_groups(machine, mem_ctx, size);
   util_dynarray_foreach(&patches, struct nc_primitive, patch) {
      if (nc_stopped(machine))
         break;
      graphics->primitive = patch;
      run_group(machine, invs);
      graphics->first_row += size;
   }
}

/* In sixteenths, so that a triangle's three add up to 1 exactly. */
static double
tess_coord(const struct nc_invocation *inv, unsigned component)
{
   const nir_shader *shader = inv->machine->program->shader,
                    *producer = inv->machine->graphics->producer;
   const enum tess_primitive_mode mode = shader->info.tess._primitive_mode || !producer
                                            ? shader->info.tess._primitive_mode
                                            : producer->info.tess._primitive_mode;
   const bool triangle = mode == TESS_PRIMITIVE_TRIANGLES;
   uint64_t state = (uint64_t)inv->machine->launch->seed << 32 | inv->index;
   const unsigned u = nc_random_below(&state, triangle ? 13 : 17),
                  v = nc_random_below(&state, triangle ? 17 - u : 17);
   return (component == 0 ? u : component == 1 ? v : triangle ? 16 - u - v : 0) / 16.0;
}

static uint64_t
patch_value(struct nc_invocation *inv, gl_system_value value, unsigned component, unsigned bit_size)
{
   const struct nc_graphics *graphics = inv->machine->graphics;
   switch (value) {
   case SYSTEM_VALUE_INVOCATION_ID:
      return inv->index;
   case SYSTEM_VALUE_VERTICES_IN:
      return graphics->previous && graphics->previous->outputs->number == MESA_SHADER_TESS_CTRL
                ? graphics->previous->outputs->group_rows
                : MAX2(graphics->draw->patch_vertices, 1);
   case SYSTEM_VALUE_TESS_COORD:
      return nc_float_bits(tess_coord(inv, component), MAX2(bit_size, 16));
   case SYSTEM_VALUE_TESS_LEVEL_OUTER_DEFAULT:
   case SYSTEM_VALUE_TESS_LEVEL_INNER_DEFAULT:
      return fui(component + (value == SYSTEM_VALUE_TESS_LEVEL_OUTER_DEFAULT ? 1 : 5));
   default:
      return nc_draw_system_value(inv, value, component, bit_size);
   }
}

const struct nc_stage_ops nc_control_stage = {
   .schedule = run_patches,
   .system_value = patch_value,
   .start = nc_start_graphics_invocation,
};

const struct nc_stage_ops nc_evaluation_stage = {
   .schedule = run_patches,
   .system_value = patch_value,
   .start = nc_start_graphics_invocation,
   .finish = finish_vertex,
};
