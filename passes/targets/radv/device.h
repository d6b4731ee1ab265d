/* SPDX-License-Identifier: MIT */

/* RADV as an application sees it, but without the loader, and so without layers. */
#pragma once

#include "passes/target.h"

#include "nir_spirv.h"
#include "vulkan/vk_icd.h"

#include "vk_physical_device_properties.h"

/* nc_target::driver: what the device said when the target was made. */
struct nc_radv_chip {
   const char *gpu_id;
   unsigned wave_size; /* that the chip's name asks for, or 0 to leave it to the driver */
   bool static_state, dynamic_state; /* likewise */
   struct vk_properties properties;
   nir_shader_compiler_options nir_options[MESA_SHADER_MESH + 1];
   struct spirv_to_nir_options spirv_options;
};

struct nc_radv_device {
   int fd;
   VkInstance instance;
   VkPhysicalDevice physical;
   VkDevice handle;
};

#define NC_VK(device, name)                                                                        \
   ((PFN_vk##name)vk_icdGetInstanceProcAddr((device)->instance, "vk" #name))

/* Between these two, the process has the driver's environment. One device can be open at a time. */
struct nc_radv_device nc_radv_open(const struct nc_radv_chip *chip);
void nc_radv_close(const struct nc_radv_device *device);

/* Fills in the chip's properties and NIR options, and what follows from them in the target. */
void nc_radv_query(const struct nc_radv_device *device, struct nc_radv_chip *chip,
                   struct nc_target *target);
