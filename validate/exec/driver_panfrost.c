/* SPDX-License-Identifier: MIT */

/* What panfrost brings into a compute shader on Valhall. It keeps to NIR's common intrinsics, with
 * handles for slots, but stores to a storage buffer through its address.
 */

#include "validate/exec/driver.h"

static void
load_ssbo_address(struct nc_invocation *inv, const struct nc_site *site)
{
   const struct nc_value *handle = nc_src(inv, site, 0);
   const struct nc_value *offset = nc_src(inv, site, 1);
   const uint64_t base = handle->undefined ? 0 : nc_block_address(inv, NC_SPACE_SSBO, handle->bits);
   nc_give(inv, site, 0, base + offset->bits);
   nc_taint(nc_dest(inv, site), site->bit_size, handle);
   nc_taint(nc_dest(inv, site), site->bit_size, offset);
}

const struct nc_intrinsic nc_panfrost_intrinsics[] = {
   {.op = nir_intrinsic_load_ssbo_address, .run = load_ssbo_address},
   {0},
};
