/* SPDX-License-Identifier: MIT */

/* The executor's own tables of intrinsics, one for each file that has some. */
#pragma once

#include "interp/driver.h"

extern const struct nc_intrinsic nc_memory_intrinsics[], nc_deref_intrinsics[],
   nc_descriptor_intrinsics[], nc_system_intrinsics[], nc_subgroup_intrinsics[],
   nc_image_intrinsics[], nc_register_intrinsics[], nc_conversion_intrinsics[];

void nc_run_tex(struct nc_invocation *inv, const struct nc_decoded_instr *decoded);
