/* SPDX-License-Identifier: MIT */

/* Joins the shaders that RADV compiles to a pipeline's stages. */
#pragma once

#include "passes/targets/radv/description.h"

/* nc_radv_create(), in which the driver gets the pipeline's shaders in place of what spirv_to_nir
 * would make of `code`.
 */
VkResult nc_radv_watch(struct nc_pipeline *pipeline, const struct nc_radv_device *device,
                       const struct nc_radv_description *description,
                       const struct nc_radv_code *code);

/* A module with an empty compute shader. */
struct nc_radv_code nc_radv_empty_code(void);

/* Compiles that, to see what the driver tells spirv_to_nir. No pointer in the answer is set. */
struct spirv_to_nir_options nc_radv_spirv_options(const struct nc_radv_device *device);

/* nc_target_type::follow. */
void nc_radv_follow(const struct nc_target *target, struct nc_stage *stage,
                    const struct nc_step *step);
