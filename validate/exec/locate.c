/* SPDX-License-Identifier: MIT */

/* From an address to the region, and the variable, that it lands in. */

#include "validate/exec/machine.h"

#include <inttypes.h>

#define MAX_PAGES (1u << 21)

static inline void
in_region(struct nc_spot *spot, struct nc_region *region, int64_t offset)
{
   spot->region = region;
   spot->offset = offset;
   spot->high = region ? region->size : 0;
}

static inline void
in_area(struct nc_spot *spot, const struct nc_machine *machine, struct nc_region *region,
        enum nc_area area, int64_t offset, const struct nc_extent *root)
{
   const struct nc_extent *extent =
      root && root->area == area
         ? root
         : nc_extent_at(&machine->program->variables->areas[area], MAX2(offset, 0));
   spot->region = region;
   spot->offset = offset - extent->offset + extent->storage;
   spot->low = extent->storage;
   spot->high = extent->storage + extent->size;
   spot->var = extent->var;
}

static void
locate_global(struct nc_spot *spot, struct nc_machine *machine, const struct nc_extent *root)
{
   const uint64_t window = spot->address >> machine->window_shift;
   spot->is_global = true;
   if (window >= machine->run->num_windows)
      return;

   struct nc_region *region = &machine->run->windows[window];
   const int64_t offset = spot->address - region->address;
   if (window > NC_WINDOW_GLOBALS) {
      in_region(spot, region->kind == NC_REGION_SHARED ? NULL : region, offset);
   } else if (spot->address >= region->address / 2) {
      in_area(spot, machine, region,
              window == NC_WINDOW_CONSTANT ? NC_AREA_CONSTANT : NC_AREA_GLOBAL, offset, root);
      /* Variables share one buffer, so a load that strays from one does not trap. */
      spot->is_global = false;
   }
}

static void
locate_shared(struct nc_spot *spot, struct nc_machine *machine, const struct nc_extent *root)
{
   const int64_t offset = spot->address;
   in_area(spot, machine, &machine->shared, NC_AREA_SHARED, offset, root);
   if (spot->var || offset < spot->high)
      return;

   for (unsigned i = NC_WINDOW_FIRST_ARG; i < machine->run->num_windows; i++) {
      struct nc_region *region = &machine->run->windows[i];
      if (region->kind == NC_REGION_SHARED && (uint64_t)offset + 256 >= region->address)
         in_region(spot, region, offset - region->address);
   }
}

struct nc_spot
nc_locate(struct nc_invocation *inv, struct nc_place place, const struct nc_extent *root)
{
   struct nc_machine *machine = inv->machine;
   const uint32_t offset = place.offset;
   if (unlikely(place.marks) && machine->options.pick)
      place.marks = 0;
   struct nc_spot spot = {.address = offset, .marks = place.marks};
   if (unlikely(machine->run->pool.pages > MAX_PAGES))
      nc_abandon_run(inv, "the run needs too much memory");

   switch (place.space) {
   case NC_SPACE_GLOBAL:
      spot.address = place.offset & nc_mask(machine->bindings->address_bits);
      locate_global(&spot, machine, root);
      break;
   case NC_SPACE_SHARED:
      locate_shared(&spot, machine, root);
      break;
   case NC_SPACE_SCRATCH:
      in_area(&spot, machine, &inv->private_memory, NC_AREA_PRIVATE, offset, root);
      break;
   case NC_SPACE_UNIFORM:
      in_area(&spot, machine, &machine->uniforms, NC_AREA_UNIFORM, offset, root);
      break;
   case NC_SPACE_CONSTANT_DATA:
      in_region(&spot, &machine->run->windows[NC_WINDOW_CONSTANT], offset);
      spot.high = machine->program->shader->constant_data_size;
      break;
   case NC_SPACE_INPUT:
      in_region(&spot, &machine->input, offset);
      break;
   case NC_SPACE_DRIVER:
      in_region(&spot, &machine->driver, offset);
      break;
   case NC_SPACE_PREAMBLE:
      in_region(&spot, &machine->preamble, offset);
      break;
   case NC_SPACE_UBO:
   case NC_SPACE_SSBO:
      if (!place.marks)
         in_region(&spot, nc_block_region(inv, place.space, place.block), offset);
      break;
   }
   return spot;
}

const char *
nc_describe_spot(struct nc_invocation *inv, const struct nc_spot *spot, int64_t skip)
{
   struct nc_run *run = inv->machine->run;
   const uint64_t address = spot->address + skip;
   if (!spot->region)
      return ralloc_asprintf(run, "0x%" PRIx64 " (in no buffer)", address);

   const char *name = spot->region->name;
   if (spot->var) {
      name = ralloc_asprintf(run, "variable %s in %s",
                             spot->var->name ? spot->var->name : "(unnamed)", name);
   }
   return ralloc_asprintf(run,
                          "0x%" PRIx64 " (offset %" PRId64 " of %s, which has %" PRId64 " bytes)",
                          address, spot->offset + skip - spot->low, name, spot->high - spot->low);
}
