/* SPDX-License-Identifier: MIT */

/* Finds a shader that breaks its own promises about aliasing, as two variables at one binding can.
 *
 * shader_enums.h states both. ACCESS_NON_WRITEABLE: the memory "is not written", by this variable
 * or any other, so nir_opt_access lets such a load be reordered. ACCESS_RESTRICT: the address "is
 * not accessible through any other memory resource in the shader". spirv_to_nir gives that to every
 * Vulkan variable that is not Aliased.
 */

#include "interp/monitors/monitor.h"

enum {
   WRITTEN = BITFIELD_BIT(0),
   READ_AS_UNWRITTEN = BITFIELD_BIT(1),
   RESTRICTED = BITFIELD_BIT(2),
   SEVERAL_RESOURCES = BITFIELD_BIT(3),
};

/* A variable or, for a buffer, which is reached through a cast, the type of its block. */
static const void *
resource_of(const struct nc_decoded_instr *decoded, unsigned *access)
{
   if (!decoded->pointers[0] || decoded->pointers[1])
      return NULL;

   const nir_deref_instr *top = decoded->pointers[0]->deref;
   while (nir_deref_instr_parent(top))
      top = nir_deref_instr_parent(top);
   if (top->deref_type != nir_deref_type_var)
      return glsl_type_is_struct_or_ifc(top->type) ? top->type : NULL;

   *access |= top->var->data.access;
   return top->var;
}

/* With `only_blocks`, it looks at nothing but `restrict` on buffers that the launch overlaps. */
static void
watch(struct nc_invocation *inv, const struct nc_access *event, bool only_blocks)
{
   const struct nc_decoded_instr *decoded = inv->current;
   struct nc_region *region = event->resolved->region;
   if (!region || !region->is_output || nc_has_fault(inv, NC_FAULT_RACE) ||
       nc_has_fault(inv, NC_FAULT_ALIASING))
      return;

   unsigned access = decoded->intr && nir_intrinsic_has_access(decoded->intr)
                        ? nir_intrinsic_access(decoded->intr)
                        : 0;
   const void *resource = resource_of(decoded, &access);
   const struct nc_region *block = event->resolved->block;
   if (only_blocks) {
      resource = NULL;
      access &= ACCESS_RESTRICT;
   }
   unsigned flags = access & ACCESS_RESTRICT ? RESTRICTED : 0;
   if (event->is_store)
      flags |= WRITTEN;
   else if ((access & (ACCESS_NON_WRITEABLE | ACCESS_CAN_REORDER)) && !(access & ACCESS_VOLATILE))
      flags |= READ_AS_UNWRITTEN;

   uint32_t first;
   const unsigned size = nc_accessed_bytes(event, &first);
   for (uint32_t offset = first; offset < first + size; offset++) {
      struct nc_page *page = nc_region_page(region, offset);
      if (!page->uses)
         page->uses = linear_zalloc_array(region->pool->arena, struct nc_uses, NC_PAGE_SIZE);

      struct nc_uses *uses = &page->uses[offset % NC_PAGE_SIZE];
      uses->resource = uses->resource ? uses->resource : resource;
      uses->block = uses->block ? uses->block : block;
      const bool is_another =
         (resource && resource != uses->resource) || (block && block != uses->block);
      uses->flags |= flags | (is_another ? SEVERAL_RESOURCES : 0);

      const bool shared = (uses->flags & RESTRICTED) && (uses->flags & SEVERAL_RESOURCES);
      if ((uses->flags & WRITTEN) && (shared || (uses->flags & READ_AS_UNWRITTEN))) {
         nc_fault(inv, NC_FAULT_ALIASING, decoded->instr, 0, "%s is written, and also %s",
                  nc_describe_address(inv, event->resolved, first - event->resolved->offset),
                  shared ? "reached through two resources of which one is restrict"
                         : "read as memory that nothing writes");
         return;
      }
   }
}

static void
check_promises(struct nc_invocation *inv, const struct nc_access *event)
{
   watch(inv, event, false);
}

static void
check_restrict(struct nc_invocation *inv, const struct nc_access *event)
{
   if (event->resolved->block)
      watch(inv, event, true);
}

static bool
applies(const struct nc_program *program)
{
   return program->restricts_aliasing;
}

const struct nc_monitor nc_aliasing_monitor = {.applies = applies, .on_access = check_promises};
const struct nc_monitor nc_restrict_monitor = {.applies = applies, .on_access = check_restrict};
