/* SPDX-License-Identifier: MIT */

/* A patch's place in its workgroup, and what the hardware makes of its levels. A lowered control
 * shader stores no more than that needs, so all else is taken back, on both sides of the lowering.
 */

#include "interp/drivers/amd/amd.h"

#include "util/hash_table.h"

#include <math.h>

/* AC_TESS_LEVEL_VOTE_LDS_BYTES: all the patches of a workgroup share the start of LDS. */
#define VOTE_BYTES 16

static const unsigned slots[] = {VARYING_SLOT_TESS_LEVEL_OUTER, VARYING_SLOT_TESS_LEVEL_INNER};

static void
count_levels(const struct nc_machine *machine, unsigned counts[2])
{
   const enum tess_primitive_mode mode =
      nc_amd_setting(machine->interface, NC_AMD_TCS_PRIMITIVE_MODE);
   counts[0] = mode == TESS_PRIMITIVE_ISOLINES ? 2 : mode == TESS_PRIMITIVE_TRIANGLES ? 3 : 4;
   counts[1] = counts[0] - 2;
}

uint32_t
nc_amd_rel_patch_id(const struct nc_invocation *inv)
{
   if (nc_amd_stage(inv) != MESA_SHADER_TESS_CTRL && nc_amd_stage(inv) != MESA_SHADER_TESS_EVAL)
      return 0;
   const struct nc_graphics *graphics = inv->machine->graphics;
   return graphics->first_row / graphics->outputs->group_rows %
          MAX2(nc_amd_get(inv, NC_AMD_GROUP_PATCHES), 1);
}

uint32_t
nc_amd_patch_stride(const struct nc_invocation *inv, const struct nc_amd_io *row)
{
   const bool is_control = nc_amd_stage(inv) == MESA_SHADER_TESS_CTRL;
   const uint32_t inputs = inv->machine->graphics->primitive->num_vertices;
   unsigned counts[2];
   switch (row->space) {
   case NC_AMD_LDS:
      return is_control ? inputs * row->stride : 0;
   case NC_AMD_OFFCHIP_RING:
      return row->stride ? (is_control ? inv->machine->group_size : inputs) * row->stride
                         : NC_SLOT_SIZE;
   case NC_AMD_FACTOR_RING:
      count_levels(inv->machine, counts);
      return 4 * (counts[0] + counts[1]);
   default:
      return 0;
   }
}

/* The patches of a workgroup are run one after another, so one that overwrote another's words would
 * change no result. nc_graphics::driver has the patch that stored to each word.
 */
void
nc_amd_check_patch_store(struct nc_invocation *inv, uint32_t address)
{
   struct nc_graphics *graphics = inv->machine->graphics;
   const uint32_t patches = nc_amd_get(inv, NC_AMD_GROUP_PATCHES);
   if (patches < 2 || address < VOTE_BYTES)
      return;
   if (!graphics->driver)
      graphics->driver = _mesa_pointer_hash_table_create(inv->machine->scratch);

   const uintptr_t word = address / 4, own = nc_amd_rel_patch_id(inv);
   const uint32_t input_bytes =
      graphics->primitive->num_vertices * nc_amd_get(inv, NC_AMD_LSHS_VERTEX_STRIDE);
   const uint32_t inputs_of = input_bytes ? (address - VOTE_BYTES) / input_bytes : patches;
   const struct hash_entry *entry = _mesa_hash_table_search(graphics->driver, (void *)word);
   if ((inputs_of < patches && inputs_of != own) || (entry && (uintptr_t)entry->data != own)) {
      nc_fault(inv, NC_FAULT_BAD_STORE, inv->current->instr, 0,
               "a store goes to another patch's part of LDS");
   }
   _mesa_hash_table_insert(graphics->driver, (void *)word, (void *)own);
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
