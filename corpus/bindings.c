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

void
nc_bind(struct nc_bindings *bindings, struct nc_binding row)
{
   util_dynarray_foreach(&bindings->rows, struct nc_binding, old) {
      if (old->home == row.home && old->set == row.set && old->slot == row.slot &&
          old->offset == row.offset) {
         *old = row;
         return;
      }
   }
   nc_append(&bindings->rows, struct nc_binding, row);
}
