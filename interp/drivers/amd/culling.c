/* SPDX-License-Identifier: MIT */

/* What the step that brings in NGG's culling must leave of a vertex or evaluation shader's outputs.
 *
 * It may cull any primitive that cannot be seen, and the vertices of those that follow then move to
 * other threads. So the outputs count up to the first primitive that is not plainly visible.
 */

#include "interp/drivers/amd/amd.h"

#include <math.h>

#define NULL_PRIMITIVE (1u << 31)
/* Room for the rounding of the shader's own tests. */
#define MARGIN 0x1p-8
#define LARGEST 0x1p16

enum fate {
   VISIBLE,
   CULLED,
   EITHER,
};

static uint32_t
place_of(const struct nc_machine *machine, uint32_t vertex, unsigned slot, unsigned component)
{
   const struct nc_io_place place = nc_canonical_place(&machine->graphics->layouts[true],
                                                       (struct nc_io_place){slot, 4 * component});
   return nc_row_offset(machine->graphics->first_row + vertex, place.slot, place.byte / 4);
}

/* NaN if it is undefined. */
static double
output(const struct nc_machine *machine, uint32_t vertex, unsigned slot, unsigned component)
{
   const struct nc_value value = nc_region_read(machine->graphics->outputs->region,
                                                place_of(machine, vertex, slot, component), 4);
   return value.undefined ? NAN : uif(value.bits);
}

/* It is in front of the eye, has an area, and reaches into the view along both axes. */
static bool
is_in_view(const struct nc_machine *machine, const uint32_t vertices[3])
{
   double at[2][3];
   for (unsigned axis = 0; axis < 2; axis++) {
      for (unsigned v = 0; v < 3; v++) {
         const double w = output(machine, vertices[v], VARYING_SLOT_POS, 3);
         at[axis][v] = output(machine, vertices[v], VARYING_SLOT_POS, axis) / w;
         if (!(w > MARGIN && w < LARGEST && fabs(at[axis][v]) < 8))
            return false;
      }
      if (MAX3(at[axis][0], at[axis][1], at[axis][2]) < MARGIN - 1 ||
          MIN3(at[axis][0], at[axis][1], at[axis][2]) > 1 - MARGIN)
         return false;
   }
   return fabs((at[0][1] - at[0][0]) * (at[1][2] - at[1][0]) -
               (at[0][2] - at[0][0]) * (at[1][1] - at[1][0])) > MARGIN;
}

/* The hardware still has the clip distances, but not the cull distances. */
static enum fate
fate_of(const struct nc_invocation *inv)
{
   const uint32_t masks = nc_amd_get(inv, NC_AMD_CULLED_DISTANCES);
   uint32_t vertices[3];
   for (unsigned v = 0; v < 3; v++)
      vertices[v] = nc_amd_vertex_of_primitive(inv, v);

   bool is_visible = is_in_view(inv->machine, vertices);
   u_foreach_bit(i, (masks | masks >> 8) & 0xff) {
      unsigned inside = 0, outside = 0;
      for (unsigned v = 0; v < 3; v++) {
         const double distance = output(inv->machine, vertices[v], VARYING_SLOT_CLIP_DIST0, i);
         inside += distance > MARGIN;
         outside += distance < -MARGIN;
         is_visible &= !isnan(distance);
      }
      if (outside == 3 && (masks >> 8 >> i & 1))
         return CULLED;
      is_visible &= inside > 0;
   }
   return is_visible ? VISIBLE : EITHER;
}

void
nc_amd_cull_primitives(struct nc_invocation *inv)
{
   const struct nc_machine *machine = inv->machine;
   const uint32_t masks = nc_amd_get(inv, NC_AMD_CULLED_DISTANCES);
   if (!masks || nc_amd_get(inv, NC_AMD_EXPORTS) || !nc_amd_culls(inv))
      return;

   /* A workgroup of which nothing is left exports no primitive. */
   uint32_t kept = 0;
   const bool is_list = machine->graphics->outputs->group_rows % 3 == 0;
   for (uint32_t i = 0; is_list && i < nc_amd_count_primitives(inv); i++) {
      struct nc_invocation thread = *inv;
      thread.index = i;
      const enum fate fate = fate_of(&thread);
      if (fate == VISIBLE && kept == 3 * i) {
         nc_amd_record_primitive(&thread, nc_amd_own_primitive(&thread));
         kept += 3;
      } else if (fate == CULLED && kept) {
         nc_amd_record_primitive(&thread, NULL_PRIMITIVE);
      }
   }

   struct nc_region *region = machine->graphics->outputs->region;
   for (uint32_t vertex = 0; vertex < machine->group_size; vertex++) {
      if (vertex >= kept)
         nc_region_forget(region, (machine->graphics->first_row + vertex) * NC_ROW_SIZE,
                          NC_NUM_IO_SLOTS * NC_SLOT_SIZE);
      u_foreach_bit(i, masks >> 8 & 0xff)
         nc_region_forget(region, place_of(machine, vertex, VARYING_SLOT_CLIP_DIST0, i), 4);
   }
}
