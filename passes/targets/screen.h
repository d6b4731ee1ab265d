/* SPDX-License-Identifier: MIT */

/* What a driver is never given, because its API would refuse it. */
#pragma once

#include "passes/target.h"

/* The most that a driver's screen advertises for a compute shader. */
struct nc_limits {
   unsigned invocations, shared_bytes;
   unsigned ubos, ssbos, images, textures, samplers;
};

/* Whether the API would hand the shader to a driver with these limits. If not, sets `skip`. */
bool nc_within_limits(struct nc_pipeline *pipeline, const struct nc_limits *limits);
