/* SPDX-License-Identifier: MIT */

/* What the hardware needs of some of RADV's steps, and no comparison of runs shows. */
#pragma once

#include "passes/pipeline.h"

struct radv_shader_stage;

/* After each step. `stage` is NULL outside radv_postprocess_nir(). */
void nc_radv_check_step(struct nc_pipeline *pipeline, const struct nc_step *step,
                        const struct radv_shader_stage *stage);
