/* SPDX-License-Identifier: MIT */

/* Finds data races, by keeping with each byte who wrote it last and who read it.
 *
 * A stamp names an invocation and the phase that it was in. Each workgroup, and each barrier in
 * one, opens a new phase, which takes the next `group_size` stamps. An earlier access is ordered
 * before this one if it is this invocation's own, or from an earlier phase of this workgroup.
 */

#include "interp/monitors/monitor.h"

#define ATOMIC (1u << 31)

static inline bool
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
report(struct nc_invocation *inv, const struct nc_access *access, uint32_t first, uint32_t other,
       bool other_stored)
{
   const struct nc_machine *machine = inv->machine;
   const uint32_t stamp = other & ~ATOMIC;
   nc_fault(inv, NC_FAULT_RACE, inv->current->instr, 0,
            "a %s at %s races with a %s by local invocation %u of %s workgroup",
            access->is_store ? "store" : "load",
            nc_describe_address(inv, access->resolved, first - access->resolved->offset),
            other_stored ? "store" : "load", stamp % machine->group_size,
            stamp < machine->group_stamp ? "another" : "the same");
}

static void
on_access(struct nc_invocation *inv, const struct nc_access *access)
{
   struct nc_region *region = access->resolved->region;
   if (!region || region->read_only || region->kind == NC_REGION_PRIVATE ||
       region->kind == NC_REGION_INPUT || nc_has_fault(inv, NC_FAULT_RACE))
      return;

   const struct nc_value *stored = access->is_store ? access->value : NULL;
   const uint32_t now =
      (inv->machine->phase_stamp + inv->index) | (inv->current->atomic ? ATOMIC : 0);
   uint32_t first;
   const unsigned size = nc_accessed_bytes(access, &first);
   struct nc_page *page = NULL;

   for (unsigned i = 0; i < size; i++) {
      const uint32_t at = (first + i) % NC_PAGE_SIZE;
      if (!page || !at) {
         page = nc_region_page(region, first + i);
         if (!page->stamps)
            page->stamps = linear_zalloc_array(region->pool->arena, struct nc_stamps, NC_PAGE_SIZE);
      }
      struct nc_stamps *stamps = &page->stamps[at];

      /* Many invocations may store one value to one address: every order gives the same. */
      const bool repeats = stored && stamps->writer &&
                           page->data[at] == (uint8_t)(stored->bits >> 8 * i) &&
                           page->undefined[at] == (uint8_t)(stored->undefined >> 8 * i);
      if (!repeats && conflicts(inv, stamps->writer, now)) {
         report(inv, access, first, stamps->writer, true);
         return;
      }
      if (stored && conflicts(inv, stamps->reader, now)) {
         report(inv, access, first, stamps->reader, false);
         return;
      }

      if (stored)
         stamps->writer = now;
      else if (!conflicts(inv, stamps->reader & ~ATOMIC, now))
         stamps->reader = now;
   }
}

const struct nc_monitor nc_race_monitor = {.on_access = on_access};
