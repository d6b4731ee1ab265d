/* SPDX-License-Identifier: MIT */

/* The interface itself. Its text form is in interface_text.c. */

#include "ir/interface/interface.h"

#include "ir/shortcuts.h"

struct nc_interface *
nc_interface_create(void *mem_ctx, unsigned address_bits)
{
   struct nc_interface *interface = rzalloc(mem_ctx, struct nc_interface);
   interface->address_bits = address_bits;
   util_dynarray_init(&interface->args, interface);
   util_dynarray_init(&interface->rows, interface);
   util_dynarray_init(&interface->amd, interface);
   return interface;
}

struct nc_interface *
nc_interface_clone(void *mem_ctx, const struct nc_interface *interface)
{
   struct nc_interface *clone = ralloc(mem_ctx, struct nc_interface);
   *clone = *interface;
   util_dynarray_init(&clone->args, clone);
   util_dynarray_init(&clone->rows, clone);
   util_dynarray_init(&clone->amd, clone);
   util_dynarray_append_dynarray(&clone->args, &interface->args);
   util_dynarray_append_dynarray(&clone->rows, &interface->rows);
   util_dynarray_append_dynarray(&clone->amd, &interface->amd);
   return clone;
}

const struct nc_binding *
nc_find_binding(const struct nc_interface *interface, enum nc_location location, uint32_t set,
                uint32_t slot, uint32_t offset)
{
   util_dynarray_foreach(&interface->rows, struct nc_binding, row) {
      if (row->location == location && row->set == set && row->slot == slot &&
          row->offset == offset)
         return row;
   }
   return NULL;
}

const struct nc_binding *
nc_find_location(const struct nc_interface *interface, enum nc_location location, uint32_t slot)
{
   util_dynarray_foreach(&interface->rows, struct nc_binding, row) {
      if (row->location == location && row->slot == slot)
         return row;
   }
   return NULL;
}

void
nc_bind(struct nc_interface *interface, struct nc_binding row)
{
   const struct nc_binding *old =
      nc_find_binding(interface, row.location, row.set, row.slot, row.offset);
   if (old && (row.location != NC_LOCATION_DESCRIPTOR || old->index == row.index))
      *(struct nc_binding *)old = row;
   else
      nc_append(&interface->rows, struct nc_binding, row);
}

unsigned
nc_add_arg(struct nc_interface *interface, struct nc_arg arg, struct nc_binding row)
{
   row.resource = NC_RESOURCE_ARG;
   row.index = nc_num_args(interface);
   nc_append(&interface->args, struct nc_arg, arg);
   nc_bind(interface, row);
   return row.index;
}

struct nc_neighbours *
nc_neighbours_create(void *mem_ctx, const struct nc_stage *stages, unsigned count)
{
   struct nc_neighbours *neighbours = rzalloc(mem_ctx, struct nc_neighbours);
   for (unsigned i = 0; i < MIN2(count, NC_MAX_STAGES); i++) {
      struct nc_stage *at = &neighbours->stages[neighbours->num_stages++];
      for (; at > neighbours->stages && nc_stage_order(at[-1].shader->info.stage) >
                                           nc_stage_order(stages[i].shader->info.stage);
           at--)
         at[0] = at[-1];
      at->shader = nc_shader_clone(neighbours, stages[i].shader);
      at->interface = nc_interface_clone(neighbours, stages[i].interface);
      at->interface->neighbours = NULL;
   }
   return neighbours;
}

const nir_shader *
nc_producer(const struct nc_interface *interface, mesa_shader_stage stage)
{
   for (unsigned i = interface->neighbours ? interface->neighbours->num_stages : 0; i--;) {
      const nir_shader *other = interface->neighbours->stages[i].shader;
      if (nc_stage_order(other->info.stage) < nc_stage_order(stage))
         return other;
   }
   return NULL;
}

const nir_shader *
nc_consumer(const struct nc_interface *interface, mesa_shader_stage stage)
{
   for (unsigned i = 0; interface->neighbours && i < interface->neighbours->num_stages; i++) {
      const nir_shader *other = interface->neighbours->stages[i].shader;
      if (nc_stage_order(other->info.stage) > nc_stage_order(stage))
         return other;
   }
   return NULL;
}
