/* SPDX-License-Identifier: MIT */

/* The binding map itself. Its text form is in bindings_text.c. */

#include "corpus/bindings.h"

struct nc_bindings *
nc_bindings_create(void *mem_ctx, unsigned address_bits)
{
   struct nc_bindings *bindings = rzalloc(mem_ctx, struct nc_bindings);
   bindings->address_bits = address_bits;
   util_dynarray_init(&bindings->args, bindings);
   util_dynarray_init(&bindings->rows, bindings);
   return bindings;
}

struct nc_bindings *
nc_bindings_clone(void *mem_ctx, const struct nc_bindings *bindings)
{
   struct nc_bindings *clone = ralloc(mem_ctx, struct nc_bindings);
   *clone = *bindings;
   util_dynarray_init(&clone->args, clone);
   util_dynarray_init(&clone->rows, clone);
   util_dynarray_append_dynarray(&clone->args, &bindings->args);
   util_dynarray_append_dynarray(&clone->rows, &bindings->rows);
   return clone;
}

const struct nc_binding *
nc_find_binding(const struct nc_bindings *bindings, enum nc_home home, uint32_t set, uint32_t slot,
                uint32_t offset)
{
   util_dynarray_foreach(&bindings->rows, struct nc_binding, row) {
      if (row->home == home && row->set == set && row->slot == slot && row->offset == offset)
         return row;
   }
   return NULL;
}

const struct nc_binding *
nc_find_home(const struct nc_bindings *bindings, enum nc_home home, uint32_t slot)
{
   util_dynarray_foreach(&bindings->rows, struct nc_binding, row) {
      if (row->home == home && row->slot == slot)
         return row;
   }
   return NULL;
}

void
nc_bind(struct nc_bindings *bindings, struct nc_binding row)
{
   const struct nc_binding *old =
      nc_find_binding(bindings, row.home, row.set, row.slot, row.offset);
   if (old && (row.home != NC_HOME_DESCRIPTOR || old->index == row.index))
      *(struct nc_binding *)old = row;
   else
      nc_append(&bindings->rows, struct nc_binding, row);
}

unsigned
nc_add_arg(struct nc_bindings *bindings, struct nc_arg arg, struct nc_binding row)
{
   row.thing = NC_THING_ARG;
   row.index = nc_num_args(bindings);
   nc_append(&bindings->args, struct nc_arg, arg);
   nc_bind(bindings, row);
   return row.index;
}
