/* SPDX-License-Identifier: MIT */

/* spirv_to_nir as a step, for both front ends. */
#pragma once

#include "passes/target.h"

#include "nir_spirv.h"

/* Sets each stage's shader and, for Vulkan, its interface. If Mesa refuses a module that it ought
 * to take, that is the step's finding. Any other refusal sets pipeline->skip.
 */
void nc_spirv_step(struct nc_pipeline *pipeline, struct spirv_to_nir_options options);
