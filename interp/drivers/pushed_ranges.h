/* SPDX-License-Identifier: MIT */

/* Ranges of UBOs that a driver copies to its constant file. */
#pragma once

#include "interp/intrinsics/intrinsics.h"

/* An address in the constant file, or in the UBO that the driver filled that part of it from. */
static inline struct nc_address
nc_constant_source(const struct nc_interface *interface, struct nc_address addr)
{
   util_dynarray_foreach(&interface->rows, struct nc_binding, row) {
      if (row->resource == NC_RESOURCE_UBO_RANGE && addr.offset - row->offset < row->size) {
         addr.space = NC_SPACE_UBO;
         addr.block = row->index;
         addr.offset = addr.offset - row->offset + row->start;
         break;
      }
   }
   return addr;
}
