/* SPDX-License-Identifier: MIT */

/* AMD's intrinsics in each Mesa. */
#pragma once

#include "ir/compat/compat.h"

#define NC_ACCESS_SPARSE NC_IF_MESA_HAS(ACCESS_SPARSE, ACCESS_SPARSE, 0)

/* An older Mesa calls these indices BASE and WRITE_MASK, and has them in the same places. */
static inline unsigned
nc_export_target(const nir_intrinsic_instr *intr)
{
   return intr->const_index[0];
}

static inline unsigned
nc_export_channels(const nir_intrinsic_instr *intr)
{
   return intr->const_index[intr->intrinsic != nir_intrinsic_export_dual_src_blend_amd];
}
