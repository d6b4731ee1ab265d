/* SPDX-License-Identifier: MIT */

/* A pipeline that Fossilize has recorded, as Vulkan's structures. */
#pragma once

#include <jansson.h>

#include "passes/targets/radv/description.h"

/* The JSON of nc_module::recorded, or NULL. */
const char *nc_radv_recorded(const struct nc_pipeline *pipeline);

/* In place of nc_radv_infer_layout() and nc_radv_infer_state(). Only what a library leaves open is
 * inferred. May set pipeline->error or ->skip.
 */
void nc_radv_describe_recorded(struct nc_pipeline *pipeline,
                               struct nc_radv_description *description);

/* structures.c. The driver trusts what it is given, so each value is held to its range. */
struct nc_vk_reader {
   void *mem_ctx;
   const char *error; /* the first */
   const char *skip;  /* an extension that cannot be left out */
};

void nc_vk_fail(struct nc_vk_reader *r, const char *format, ...) PRINTFLIKE(2, 3);

/* Each fills in the members that the JSON has, and leaves the others. */
void nc_vk_read_graphics(struct nc_vk_reader *r, const json_t *json,
                         VkGraphicsPipelineCreateInfo *info);
void nc_vk_read_compute(struct nc_vk_reader *r, const json_t *json,
                        VkComputePipelineCreateInfo *info);
void nc_vk_read_stage(struct nc_vk_reader *r, const json_t *json,
                      VkPipelineShaderStageCreateInfo *info);
void nc_vk_read_layout(struct nc_vk_reader *r, const json_t *json,
                       VkPipelineLayoutCreateInfo *info);
void nc_vk_read_set(struct nc_vk_reader *r, const json_t *json,
                    VkDescriptorSetLayoutCreateInfo *info);
/* Of either version. */
void nc_vk_read_render_pass(struct nc_vk_reader *r, const json_t *json,
                            VkRenderPassCreateInfo2 *info);
