/* SPDX-License-Identifier: MIT */

/* Finds data races, by keeping with each byte who wrote it last and who read it.
 *
 * A stamp names an invocation and the phase that it was in. Each workgroup, and each barrier in
 * one, opens a new phase, which takes the next `group_size` stamps. An earlier access is ordered
 * before this one if it is this invocation's own, or from an earlier phase of this workgroup.
 */

#include "interp/machine.h"

#define ATOMIC (1u << 31)

static bool
conflicts(const struct nc_invocation *inv, uint32_t earlier, uint32_t now)
{
   const struct nc_machine *machine = inv->machine;
   const uint32_t stamp = earlier & ~ATOMIC;
   if (!earlier || (earlier & now & ATOMIC) || stamp == (now & ~ATOMIC))
      return false;
   if (stamp < machine->phase_stamp)
      return stamp < machine->group_stamp;

   /* Once subgroups synchronise among themselves, only different ones are held to race. */
   const unsigned width = machine->run->subgroup_size;
   return !machine->subgroups_meet || (stamp - machine->phase_stamp) / width != inv->index / width;
}

static void
report(struct nc_invocation *inv, const struct nc_decoded_instr *decoded,
       const struct nc_resolved_address *resolved, unsigned skip, bool stores, uint32_t other,
       bool other_stored)
{
   const struct nc_machine *machine = inv->machine;
   const uint32_t stamp = other & ~ATOMIC;
   nc_fault(inv, NC_FAULT_RACE, decoded->instr, 0,
            "a %s at %s races with a %s by local invocation %u of %s workgroup",
            stores ? "store" : "load", nc_describe_address(inv, resolved, skip),
            other_stored ? "store" : "load", stamp % machine->group_size,
            stamp < machine->group_stamp ? "another" : "the same");
}

void
nc_check_race(struct nc_invocation *inv, const struct nc_decoded_instr *decoded,
              const struct nc_resolved_address *resolved, unsigned skip, unsigned size,
              const struct nc_value *stored)
{
   struct nc_region *region = resolved->region;
   const struct nc_machine *machine = inv->machine;
   if (region->read_only || region->kind == NC_REGION_PRIVATE || region->kind == NC_REGION_INPUT ||
       (machine->run->faults & BITFIELD_BIT(NC_FAULT_RACE)))
      return;

   if (region->is_output && machine->program->restricts_aliasing &&
       !(machine->run->faults & BITFIELD_BIT(NC_FAULT_ALIASING)))
      nc_check_aliasing(inv, decoded, resolved, skip, size, stored);

   const uint32_t now = (machine->phase_stamp + inv->index) | (decoded->atomic ? ATOMIC : 0);
   for (unsigned i = 0; i < size; i++) {
      const uint32_t offset = resolved->offset + skip + i, at = offset % NC_PAGE_SIZE;
      struct nc_page *page = nc_region_page(region, offset);
      if (!page->stamps)
         page->stamps = linear_zalloc_array(region->pool->arena, struct nc_stamps, NC_PAGE_SIZE);
      struct nc_stamps *stamps = &page->stamps[at];

      /* Many invocations may store one value to one place: every order gives the same. */
      const bool repeats = stored && stamps->writer &&
                           page->data[at] == (uint8_t)(stored->bits >> 8 * i) &&
                           page->undefined[at] == (uint8_t)(stored->undefined >> 8 * i);
      if (!repeats && conflicts(inv, stamps->writer, now)) {
         report(inv, decoded, resolved, skip, stored, stamps->writer, true);
         return;
      }
      if (stored && conflicts(inv, stamps->reader, now)) {
         report(inv, decoded, resolved, skip, true, stamps->reader, false);
         return;
      }

      if (stored)
         stamps->writer = now;
      else if (!conflicts(inv, stamps->reader & ~ATOMIC, now))
         stamps->reader = now;
   }
}
