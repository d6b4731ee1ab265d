/* SPDX-License-Identifier: MIT */

/* spirv_to_nir as a step, for both front ends. */
#pragma once

#include "passes/target.h"

#include "nir_spirv.h"

/* Sets pipeline->shader and, if there is none yet, a binding map that it infers from the shader.
 * Valid SPIR-V that Mesa refuses sets pipeline->skip to Mesa's reason. */
void nc_spirv_step(struct nc_pipeline *pipeline, mesa_shader_stage stage, const char *entry,
                   struct spirv_to_nir_options options);
