/* SPDX-License-Identifier: MIT */

/* All that an application gives Vulkan to make a pipeline, but for the shaders. Every handle in it
 * is null: nc_radv_create() makes the objects.
 */
#pragma once

#include "passes/targets/radv/device.h"

#define NC_RADV_MAX_SETS 32

struct nc_radv_description {
   VkPipelineLayoutCreateInfo layout;
   /* NULL for a set without bindings. Each of a binding's pImmutableSamplers is a pointer to a
    * VkSamplerCreateInfo.
    */
   const VkDescriptorSetLayoutCreateInfo *sets[NC_RADV_MAX_SETS];
   /* Only `flags` and `pNext`, in the order of the pipeline's stages. */
   VkPipelineShaderStageCreateInfo stages[NC_MAX_STAGES];
   VkComputePipelineCreateInfo compute;
   VkGraphicsPipelineCreateInfo graphics;
   const VkRenderPassCreateInfo2 *render_pass; /* NULL for dynamic rendering */
   bool lacks_task_shader;                     /* of a mesh shader that has a payload */
};

/* These two invent it from the pipeline's shaders. The first may set pipeline->skip. */
void nc_radv_infer_layout(struct nc_pipeline *pipeline, struct nc_radv_description *description);
void nc_radv_infer_state(struct nc_pipeline *pipeline, struct nc_radv_description *description);

#define NC_RADV_NO_KERNELS "radv is a Vulkan driver, and runs no OpenCL kernels"

/* Makes shaders that came as NIR fit for the driver, or sets pipeline->skip. */
void nc_radv_take_nir(struct nc_pipeline *pipeline);

/* Which of the device's limits the shader is beyond, or NULL. */
const char *nc_radv_limits_refusal(const struct nc_pipeline *pipeline, const nir_shader *shader);

/* One stage's SPIR-V. */
struct nc_radv_code {
   VkShaderStageFlagBits stage;
   const uint32_t *words;
   size_t num_words;
   const char *entry;
};

/* Has the driver compile the stages, and destroys all that it has made. */
VkResult nc_radv_create(const struct nc_radv_device *device,
                        const struct nc_radv_description *description,
                        const struct nc_radv_code *code, unsigned count);
