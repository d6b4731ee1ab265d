/* SPDX-License-Identifier: MIT */

/* What an API does with a pipeline's stages before any pass sees them together. */
#pragma once

#include "passes/pipeline.h"

/* For shaders that spirv_to_nir has just made. If each stage's outputs suit the inputs of the next,
 * tells each of its neighbours in shader_info. If not, returns false, and sets `error` for a
 * pipeline that somebody asked for and else `skip`.
 */
bool nc_link_stages(struct nc_pipeline *pipeline);
