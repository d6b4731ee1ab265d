/* SPDX-License-Identifier: MIT */

/* Devices for whole drivers, with Mesa's drm-shim in place of the kernel. */
#pragma once

enum nc_shim_kernel {
   NC_SHIM_AMDGPU,
   NC_SHIM_RADEON,
};

/* Makes a device, and returns a descriptor for it, which must stay open. `chip` is as for
 * AMDGPU_GPU_ID or RADEON_GPU_ID. libdrm lists only the newest device, and libdrm_amdgpu can use
 * only one at a time.
 */
int nc_shim_open(enum nc_shim_kernel kernel, const char *chip);

/* Call once the driver has let go of the device. */
void nc_shim_close(int fd);
