/* SPDX-License-Identifier: MIT */

/* What Mesa versions spell differently about inputs and outputs. */
#pragma once

#include "ir/compat/compat.h"

/* The components that a store sends to transform feedback, from one on. `offset` is in words. */
struct nc_xfb_range {
   unsigned components, buffer, offset;
};

static inline struct nc_xfb_range
nc_intrinsic_xfb(const nir_intrinsic_instr *intr, unsigned first)
{
   if (!nir_intrinsic_has_io_xfb(intr))
      return (struct nc_xfb_range){0};

   nir_io_xfb xfb = nir_intrinsic_io_xfb(intr);
#if NC_LACKS_WHOLE_IO_XFB
   if (first >= 2)
      xfb = nir_intrinsic_io_xfb2(intr);
   first %= 2;
#endif
   return (struct nc_xfb_range){xfb.out[first].num_components, xfb.out[first].buffer,
                                xfb.out[first].offset};
}

static inline bool
nc_instance_id_has_base(UNUSED const nir_shader *shader)
{
#if NC_LACKS_INSTANCE_ID_WITH_BASE
   return false;
#else
   return shader->options->instance_id_includes_base_index;
#endif
}
