/* SPDX-License-Identifier: MIT */

/* The front end for Vulkan compute shaders. Both calls may set pipeline->skip or ->error. */
#pragma once

#include "passes/target.h"

/* Only spirv_to_nir, and the binding map, which then holds through the whole front end. */
void nc_vulkan_read_spirv(struct nc_pipeline *pipeline);

/* From SPIR-V to what a gallium driver gets for GL compute: buffers, images and samplers in
 * numbered slots, memory by offset, and private variables still variables.
 */
void nc_vulkan_front_end(struct nc_pipeline *pipeline);
