/* SPDX-License-Identifier: MIT */

/* The fragment stage. A group is the launch's quads for one primitive and, with sample shading, one
 * sample. A helper invocation runs as any other does, but leaves nothing behind.
 */

#include "interp/alu/alu.h"
#include "interp/monitors/trace.h"
#include "interp/stages/hooks.h"

#include <math.h>

enum {
   KEPT,
   DISCARDED,
   MAYBE_DISCARDED
};

static const struct nc_raster *
raster_of(const struct nc_invocation *inv)
{
   return &inv->machine->graphics->draw->raster;
}

static unsigned
sample_mask(const struct nc_invocation *inv)
{
   const unsigned own = BITFIELD_BIT(inv->machine->graphics->fragment.sample);
   return nc_pixel_coverage(inv) & (raster_of(inv)->sample_shading ? own : UINT_MAX);
}

static void
start_fragment(struct nc_invocation *inv)
{
   nc_start_graphics_invocation(inv);
   inv->is_helper = inv->machine->first_invocation && !sample_mask(inv);
}

static bool
replaces_depth(const struct nc_program *program)
{
   if (program->io->stores_outputs || program->shader->info.io_lowered)
      return program->io->stores_depth;
   return nir_find_variable_with_location((nir_shader *)program->shader, nir_var_shader_out,
                                          FRAG_RESULT_DEPTH);
}

/* A discard is compared, but is no result: a launch that discards everything shows too little. */
static void
finish_fragment(struct nc_invocation *inv)
{
   const struct nc_graphics *graphics = inv->machine->graphics;
   struct nc_region *region = graphics->outputs->region;
   const uint32_t row = graphics->first_row + inv->index;
   const uint32_t record = nc_row_offset(row, NC_SLOT_COUNTS, 0);
   const unsigned fate = graphics->fragment.discarded[inv->index];

   if (!sample_mask(inv)) {
      nc_region_forget(region, row * NC_ROW_SIZE, NC_ROW_SIZE);
   } else if (fate == DISCARDED) {
      nc_region_forget(region, row * NC_ROW_SIZE, NC_NUM_IO_SLOTS * NC_SLOT_SIZE);
      memset(&nc_region_page(region, record)->element[record % NC_PAGE_SIZE], 0, 4);
   } else if (fate == KEPT) {
      nc_set_count(region, record, 0, inv->fp_dependent_control);
      const struct nc_stage_hooks *hooks = nc_stage_hooks(inv->machine);
      if (hooks->finish_fragment)
         hooks->finish_fragment(inv);
      const float depth = nc_frag_coord(inv, 2);
      if (!graphics->outputs->slots[FRAG_RESULT_DEPTH] && !replaces_depth(inv->machine->program))
         nc_region_set(region, nc_row_offset(row, FRAG_RESULT_DEPTH, 0), (const uint8_t *)&depth,
                       4);
   }
}

static void
run_fragments(struct nc_machine *machine, void *mem_ctx)
{
   struct nc_graphics *graphics = machine->graphics;
   const struct nc_raster *raster = &graphics->draw->raster;
   const unsigned pixels = 4 * MAX2(raster->quads[0], 1) * MAX2(raster->quads[1], 1);
   const unsigned samples = raster->sample_shading ? MAX2(raster->samples, 1) : 1;
   const unsigned most = MAX2(raster->primitives, 1);
   const struct util_dynarray primitives = nc_assemble(machine, mem_ctx, 3);
   const unsigned count = util_dynarray_num_elements(&primitives, struct nc_primitive);

   graphics->outputs = nc_create_outputs(machine, MESA_SHADER_FRAGMENT, most, pixels * samples);
   graphics->fragment.discarded = ralloc_size(mem_ctx, pixels);
   struct nc_invocation *invs = nc_prepare_groups(machine, mem_ctx, pixels);
   for (unsigned i = 0; i < MIN2(count, most) * samples && !nc_stopped(machine); i++) {
      /* Of too many, those shaded are spread from the first to the last. */
      const unsigned index =
         count > most && most > 1 ? i / samples * (count - 1) / (most - 1) : i / samples;
      graphics->primitive = util_dynarray_element(&primitives, struct nc_primitive, index);
      graphics->fragment.sample = i % samples;
      graphics->first_row = i * pixels;
      memset(graphics->fragment.discarded, KEPT, pixels);
      nc_run_graphics_group(machine, invs);
   }
}

static uint64_t
truth(bool condition)
{
   return condition ? UINT64_MAX : 0;
}

static double
float_value(const struct nc_invocation *inv, gl_system_value value, unsigned component)
{
   const struct nc_raster *raster = raster_of(inv);
   switch (value) {
   case SYSTEM_VALUE_FRAG_COORD:
      return nc_frag_coord(inv, component);
   case SYSTEM_VALUE_FRONT_FACE_FSIGN:
      return raster->back_facing ? -1 : 1;
   case SYSTEM_VALUE_BARYCENTRIC_PULL_MODEL:
      return nc_pull_model(inv, component);
   case SYSTEM_VALUE_POINT_COORD:
   case SYSTEM_VALUE_LINE_COORD:
      return component < 2 ? fmod(nc_frag_coord(inv, component) / 32, 1) : component - 2;
   default:
      if (value == SYSTEM_VALUE_SAMPLE_POS_OR_CENTER && !raster->sample_shading)
         return 0.5;
      return nc_sample_position(raster, inv->machine->graphics->fragment.sample, component % 2);
   }
}

static uint64_t
fragment_value(struct nc_invocation *inv, gl_system_value value, unsigned component,
               unsigned bit_size)
{
   uint32_t pixel[2];
   switch (value) {
   case SYSTEM_VALUE_FRAG_COORD:
   case SYSTEM_VALUE_FRONT_FACE_FSIGN:
   case SYSTEM_VALUE_BARYCENTRIC_PULL_MODEL:
   case SYSTEM_VALUE_POINT_COORD:
   case SYSTEM_VALUE_LINE_COORD:
   case SYSTEM_VALUE_SAMPLE_POS:
   case SYSTEM_VALUE_SAMPLE_POS_OR_CENTER:
      return nc_float_bits(float_value(inv, value, component), MAX2(bit_size, 16));
   case SYSTEM_VALUE_PIXEL_COORD:
      nc_pixel(inv, pixel);
      return pixel[component % 2];
   case SYSTEM_VALUE_FRONT_FACE:
      return truth(!raster_of(inv)->back_facing);
   case SYSTEM_VALUE_HELPER_INVOCATION:
      return truth(!sample_mask(inv));
   case SYSTEM_VALUE_FULLY_COVERED:
      return truth(nc_pixel_coverage(inv) == BITFIELD_MASK(MAX2(raster_of(inv)->samples, 1)));
   case SYSTEM_VALUE_SAMPLE_ID:
      return inv->machine->graphics->fragment.sample;
   case SYSTEM_VALUE_SAMPLE_MASK_IN:
      return component ? 0 : sample_mask(inv);
   case SYSTEM_VALUE_LAYER_ID:
      return raster_of(inv)->layer;
   case SYSTEM_VALUE_FRAG_SIZE:
   case SYSTEM_VALUE_FRAG_INVOCATION_COUNT:
      return 1;
   case SYSTEM_VALUE_FRAG_SHADING_RATE:
      return 0;
   default:
      return nc_draw_system_value(inv, value, component, bit_size);
   }
}

struct nc_value
nc_load_rasterizer_input(struct nc_invocation *inv, struct nc_io io)
{
   const struct nc_graphics *graphics = inv->machine->graphics;
   const unsigned component = io.place.byte / 4, slot = io.place.slot;
   if (slot == VARYING_SLOT_POS || slot == VARYING_SLOT_PNTC) {
      return nc_defined(fragment_value(
         inv, slot == VARYING_SLOT_POS ? SYSTEM_VALUE_FRAG_COORD : SYSTEM_VALUE_POINT_COORD,
         component, io.bit_size));
   }

   struct nc_value value = {0};
   if (slot == VARYING_SLOT_FACE) {
      value.bits = fragment_value(
         inv, io.type == nir_type_float ? SYSTEM_VALUE_FRONT_FACE_FSIGN : SYSTEM_VALUE_FRONT_FACE,
         0, io.bit_size);
   } else if (slot == VARYING_SLOT_VIEW_INDEX) {
      value.bits = graphics->draw->view;
   } else if (!graphics->previous || !nc_load_rasterizer_output(inv, slot, &value)) {
      /* A layer or a viewport that the stage before does not write is 0. */
      const bool emits =
         graphics->producer && (graphics->producer->info.stage == MESA_SHADER_GEOMETRY ||
                                graphics->producer->info.stage == MESA_SHADER_MESH);
      if (slot == VARYING_SLOT_PRIMITIVE_ID && emits)
         value = nc_undefined(32, nc_provenance(NC_CAUSE_UNWRITTEN, inv->current->op));
      else if (slot == VARYING_SLOT_PRIMITIVE_ID)
         value.bits = graphics->primitive->id;
      else if (!graphics->previous)
         value.bits = slot == VARYING_SLOT_LAYER ? raster_of(inv)->layer : raster_of(inv)->viewport;
   }
   value.bits &= nc_mask(io.bit_size);
   value.undefined &= nc_mask(io.bit_size);
   return value;
}

const struct nc_stage_ops nc_fragment_stage = {
   .schedule = run_fragments,
   .system_value = fragment_value,
   .start = start_fragment,
   .finish = finish_fragment,
};

/* The decoder puts a halt after one that terminates. */
static void
discard(struct nc_invocation *inv)
{
   struct nc_graphics *graphics = inv->machine->graphics;
   const struct nc_value condition = inv->current->num_srcs ? *nc_src(inv, 0) : nc_defined(1);
   if (inv->is_helper)
      return;
   if (condition.undefined)
      nc_use_undefined(inv, NC_FAULT_UNDEFINED_BRANCH, inv->current->instr, condition.provenance);
   if (!condition.bits)
      return;

   nc_store_count(inv, nc_row_offset(graphics->first_row + inv->index, NC_SLOT_COUNTS, 0),
                  (struct nc_value){.bits = 1, .event = condition.event});
   graphics->fragment.discarded[inv->index] =
      inv->fp_dependent_control ? MAYBE_DISCARDED : DISCARDED;
   inv->is_helper = true;
}

static void
is_helper_invocation(struct nc_invocation *inv)
{
   nc_give(inv, 0, truth(inv->is_helper));
}

/* Where it is left open, a perturbed run may take either kind. */
static bool
is_fine(const struct nc_invocation *inv)
{
   switch (inv->current->intr->intrinsic) {
   case nir_intrinsic_ddx_fine:
   case nir_intrinsic_ddy_fine:
      return true;
   case nir_intrinsic_ddx_coarse:
   case nir_intrinsic_ddy_coarse:
      return false;
   default:
      return inv->machine->options.perturbation & 2;
   }
}

/* It is undefined unless the whole quad is there. */
static void
derivative(struct nc_invocation *inv, unsigned step)
{
   const shader_info *info = &inv->machine->program->shader->info;
   if (info->stage != MESA_SHADER_FRAGMENT && info->derivative_group != DERIVATIVE_GROUP_LINEAR) {
      nc_abandon_run(inv, "a derivative outside a fragment shader or a linear group");
      return;
   }

   const unsigned quad = nc_own_lane(inv) & ~3u;
   for (unsigned i = 0; i < 4; i++) {
      if (!nc_lane(inv, quad + i)) {
         nc_give_undefined(inv, nc_provenance(NC_CAUSE_POISON, inv->current->op));
         return;
      }
   }

   const unsigned first = is_fine(inv) ? nc_own_lane(inv) & ~step : quad;
   for (unsigned c = 0; c < inv->current->components; c++) {
      const struct nc_value pair[] = {nc_src(nc_lane(inv, first + step), 0)[c],
                                      nc_src(nc_lane(inv, first), 0)[c]};
      nc_dest(inv)[c] = nc_compute(inv, nir_op_fsub, inv->current->bit_size, pair[0], pair[1]);
      nc_trace_value(inv, &nc_dest(inv)[c], pair, 2);
   }
}

static void
ddx(struct nc_invocation *inv)
{
   derivative(inv, 1);
}

static void
ddy(struct nc_invocation *inv)
{
   derivative(inv, 2);
}

const struct nc_intrinsic nc_fragment_intrinsics[] = {
   {nir_intrinsic_demote, .run = discard},
   {nir_intrinsic_demote_if, .run = discard},
   {nir_intrinsic_terminate, .run = discard},
   {nir_intrinsic_terminate_if, .run = discard},
   {nir_intrinsic_is_helper_invocation, .run = is_helper_invocation},
   {nir_intrinsic_begin_invocation_interlock, .run = nc_do_nothing},
   {nir_intrinsic_end_invocation_interlock, .run = nc_do_nothing},
   {0},
};

const struct nc_intrinsic nc_derivative_intrinsics[] = {
   {nir_intrinsic_ddx, .run = ddx, .convergent = true},
   {nir_intrinsic_ddx_fine, .run = ddx, .convergent = true},
   {nir_intrinsic_ddx_coarse, .run = ddx, .convergent = true},
   {nir_intrinsic_ddy, .run = ddy, .convergent = true},
   {nir_intrinsic_ddy_fine, .run = ddy, .convergent = true},
   {nir_intrinsic_ddy_coarse, .run = ddy, .convergent = true},
   {0},
};
