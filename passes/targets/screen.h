/* SPDX-License-Identifier: MIT */

/* What a driver is never given, because its API would refuse it. */
#pragma once

#include "passes/target.h"

/* Whether the API would hand the shader to the target. If not, sets `skip`. */
bool nc_within_limits(struct nc_pipeline *pipeline, const nir_shader *shader);
