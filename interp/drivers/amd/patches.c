/* SPDX-License-Identifier: MIT */

/* What the hardware makes of a patch's levels. A lowered control shader stores no more than that
 * needs, so all else is taken back, on both sides of the lowering.
 */

#include "interp/drivers/amd/amd.h"

#include <math.h>

static const unsigned slots[] = {VARYING_SLOT_TESS_LEVEL_OUTER, VARYING_SLOT_TESS_LEVEL_INNER};

static void
count_levels(const struct nc_machine *machine, unsigned counts[2])
{
   const enum tess_primitive_mode mode =
      nc_amd_setting(machine->interface, NC_AMD_TCS_PRIMITIVE_MODE);
   counts[0] = mode == TESS_PRIMITIVE_ISOLINES ? 2 : mode == TESS_PRIMITIVE_TRIANGLES ? 3 : 4;
   counts[1] = counts[0] - 2;
}

/* It takes the place of the stores to the ring, if all the levels are as good as 0, or as 1. */
void
nc_amd_levels_message(struct nc_invocation *inv)
{
   unsigned counts[2];
   count_levels(inv->machine, counts);
   struct nc_value level = nc_defined(fui(nc_src(inv, 0)->bits));
   nc_taint(&level, 32, nc_src(inv, 0));
   for (unsigned i = 0; i < 2 && inv->index == 0; i++) {
      for (unsigned c = 0; c < counts[i]; c++) {
         nc_store_output(
            inv, (struct nc_io){{slots[i], 4 * c}, 32, nir_type_float, .no_varying = true}, level);
      }
   }
}

/* The two rings have one place among the outputs, so the later store would hide a wrong one. */
void
nc_amd_check_passed_level(struct nc_invocation *inv, const struct nc_io *io, struct nc_value value)
{
   if ((io->place.slot != slots[0] && io->place.slot != slots[1]) || io->bit_size != 32)
      return;

   const struct nc_graphics *graphics = inv->machine->graphics;
   const struct nc_value given =
      nc_region_read(graphics->outputs->region,
                     nc_row_offset(graphics->first_row, io->place.slot, 0) + io->place.byte, 4);
   if (!given.undefined && !value.undefined && uif(given.bits) > 0 &&
       fmaxf(uif(given.bits), 2) != fmaxf(uif(value.bits), 2)) {
      nc_fault(inv, NC_FAULT_BAD_STORE, inv->current->instr, 0,
               "the tessellator and the evaluation shader are given different levels");
   }
}

static bool
is_passed_on(const struct nc_interface *interface, unsigned slot)
{
   bool found = false;
   nc_foreach_amd_row(row, interface, NC_AMD_ROW_IO)
      found |= row->io.space == NC_AMD_OFFCHIP_RING && row->io.slot == slot;
   return found;
}

void
nc_amd_end_patch(struct nc_machine *machine)
{
   const struct nc_graphics *graphics = machine->graphics;
   struct nc_region *region = graphics->outputs->region;
   const uint32_t row = graphics->first_row;
   const float least = graphics->shader->info.tess.spacing == TESS_SPACING_FRACTIONAL_EVEN ? 2 : 1;
   unsigned counts[2];
   count_levels(machine, counts);

   bool is_discarded = false, is_unknown = false;
   for (unsigned i = 0; i < 2; i++) {
      nc_region_forget(region, nc_row_offset(row, slots[i], counts[i]), 4 * (4 - counts[i]));
      for (unsigned c = 0; c < counts[i]; c++) {
         struct nc_value level = nc_region_read(region, nc_row_offset(row, slots[i], c), 4);
         is_unknown |= i == 0 && level.undefined;
         is_discarded |= i == 0 && !level.undefined && !(uif(level.bits) > 0);
         if (!level.undefined && !(uif(level.bits) > least) &&
             !is_passed_on(machine->interface, slots[i])) {
            level.bits = fui(least);
            nc_region_write(region, nc_row_offset(row, slots[i], c), 4, &level);
         }
      }
   }

   if (is_discarded || is_unknown)
      nc_region_forget(region, row * NC_ROW_SIZE, graphics->outputs->group_rows * NC_ROW_SIZE);
   if (is_discarded || !is_unknown)
      nc_set_count(region, nc_row_offset(row, NC_SLOT_COUNTS, 0), is_discarded, false);
}
