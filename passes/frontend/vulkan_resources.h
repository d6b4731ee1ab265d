/* SPDX-License-Identifier: MIT */

/* Passes that take descriptors to the slots that the interface has for them. */
#pragma once

#include "ir/interface/descriptors.h"
#include "passes/pipeline.h"

/* Gives interfaces to the shaders that spirv_to_nir has just made. */
void nc_vulkan_interfaces(struct nc_pipeline *pipeline);

/* Why the shader's descriptors cannot all have slots, or NULL. */
const char *nc_vulkan_slots_refusal(const struct nc_pipeline *pipeline,
                                    const struct nc_stage *stage);

/* Turns buffer descriptors into (slot, 0), and counts the slots of each kind in nir_shader::info.
 */
bool nc_lower_descriptors(nir_shader *shader, const struct nc_interface *interface);

/* These two need nc_lower_descriptors() first. */
bool nc_lower_image_derefs(nir_shader *shader);
bool nc_lower_texture_derefs(nir_shader *shader);

/* Moves the push constants to UBO 0, where GL's default uniforms would be. */
bool nc_lower_push_constants(nir_shader *shader);
