/* SPDX-License-Identifier: MIT */

/* From an address to the region, and the variable, that it lands in. */

#include "interp/machine.h"

#include <inttypes.h>

#define MAX_PAGES (1u << 21)

static inline void
in_region(struct nc_resolved_address *resolved, struct nc_region *region, int64_t offset)
{
   resolved->region = region;
   resolved->offset = offset;
   resolved->high = region ? region->size : 0;
   if (unlikely(region && region->whole)) {
      resolved->region = region->whole;
      resolved->low = region->address - region->whole->address;
      resolved->offset += resolved->low;
      resolved->high += resolved->low;
   }
}

static inline void
in_var_space(struct nc_resolved_address *resolved, const struct nc_machine *machine,
             struct nc_region *region, enum nc_var_space var_space, int64_t offset,
             const struct nc_var_range *root)
{
   const struct nc_layout *layout = &machine->program->variables->spaces[var_space];
   const struct nc_var_range *range = root && root->var_space == var_space ? root
                                      : layout->num_ranges == 1
                                         ? layout->ranges
                                         : nc_var_range_at(layout, MAX2(offset, 0));
   resolved->region = region;
   resolved->offset = offset - range->offset + range->storage;
   resolved->low = range->storage;
   resolved->high = range->storage + range->size;
   resolved->var = range->var;
}

static void
locate_global(struct nc_resolved_address *resolved, struct nc_machine *machine,
              const struct nc_var_range *root)
{
   const uint64_t buffer_slot = resolved->address >> machine->buffer_slot_shift;
   resolved->is_global = true;
   if (buffer_slot >= machine->run->num_buffers)
      return;

   struct nc_region *region = &machine->run->buffers[buffer_slot];
   /* A descriptor points into a buffer's own slot, even if its bytes are another's. */
   const int64_t offset =
      resolved->address - (unlikely(region->whole)
                              ? nc_buffer_slot_base(machine->interface, buffer_slot)
                              : region->address);
   if (buffer_slot > NC_BUFFER_GLOBALS) {
      in_region(resolved, region->kind == NC_REGION_SHARED || region->outputs ? NULL : region,
                offset);
   } else if (resolved->address >= region->address / 2) {
      in_var_space(resolved, machine, region,
                   buffer_slot == NC_BUFFER_CONSTANT ? NC_VARS_CONSTANT : NC_VARS_GLOBAL, offset,
                   root);
      /* Variables share one buffer, so a load outside one does not trap. */
      resolved->is_global = false;
   }
}

static void
locate_shared(struct nc_resolved_address *resolved, struct nc_machine *machine,
              const struct nc_var_range *root)
{
   const int64_t offset = resolved->address;
   in_var_space(resolved, machine, &machine->shared, NC_VARS_SHARED, offset, root);
   if (resolved->var || offset < resolved->high)
      return;

   for (unsigned i = NC_BUFFER_FIRST_ARG; i < machine->run->num_buffers; i++) {
      struct nc_region *region = &machine->run->buffers[i];
      if (region->kind == NC_REGION_SHARED && (uint64_t)offset + 256 >= region->address)
         in_region(resolved, region, offset - region->address);
   }
}

void
nc_resolve(struct nc_invocation *inv, const struct nc_address *addr,
           const struct nc_var_range *root, struct nc_resolved_address *resolved)
{
   struct nc_machine *machine = inv->machine;
   const uint32_t offset = addr->offset;
   const uint32_t provenance =
      unlikely(addr->provenance) && machine->options.pick ? 0 : addr->provenance;
   *resolved = (struct nc_resolved_address){.address = offset, .provenance = provenance};
   if (unlikely(addr->origin.event))
      resolved->origin = addr->origin;
   if (unlikely(machine->run->pool.pages > MAX_PAGES))
      nc_abandon_run(inv, "the run needs too much memory");

   switch (addr->space) {
   case NC_SPACE_GLOBAL:
      resolved->address = addr->offset & nc_mask(machine->interface->address_bits);
      locate_global(resolved, machine, root);
      break;
   case NC_SPACE_SHARED:
      locate_shared(resolved, machine, root);
      break;
   case NC_SPACE_SCRATCH:
      in_var_space(resolved, machine, &inv->private_memory, NC_VARS_PRIVATE, offset, root);
      break;
   case NC_SPACE_UNIFORM:
      in_var_space(resolved, machine, &machine->uniforms, NC_VARS_UNIFORM, offset, root);
      break;
   case NC_SPACE_CONSTANT_DATA:
      in_region(resolved, &machine->run->buffers[NC_BUFFER_CONSTANT], offset);
      resolved->high = machine->program->shader->constant_data_size;
      break;
   case NC_SPACE_INPUT:
      in_region(resolved, &machine->input, offset);
      break;
   case NC_SPACE_DRIVER:
      in_region(resolved, &machine->driver, offset);
      break;
   case NC_SPACE_PREAMBLE:
      in_region(resolved, &machine->preamble, offset);
      break;
   case NC_SPACE_UBO:
   case NC_SPACE_SSBO:
      if (!provenance) {
         struct nc_region *block = nc_block_region(inv, addr->space, addr->block);
         in_region(resolved, block, offset);
         resolved->block = block;
      }
      if (unlikely(machine->launch->robust) && resolved->region)
         resolved->robustness = NC_ROBUST_BYTES;
      break;
   }
}

const char *
nc_describe_address(struct nc_invocation *inv, const struct nc_resolved_address *resolved,
                    int64_t skip)
{
   struct nc_run *run = inv->machine->run;
   const uint64_t address = resolved->address + skip;
   if (!resolved->region)
      return ralloc_asprintf(run, "0x%" PRIx64 " (in no buffer)", address);

   const char *name = resolved->region->name;
   if (resolved->var) {
      name = ralloc_asprintf(run, "variable %s in %s",
                             resolved->var->name ? resolved->var->name : "(unnamed)", name);
   }
   return ralloc_asprintf(
      run, "0x%" PRIx64 " (offset %" PRId64 " of %s, which has %" PRId64 " bytes)", address,
      resolved->offset + skip - resolved->low, name, resolved->high - resolved->low);
}
