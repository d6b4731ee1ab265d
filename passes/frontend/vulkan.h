/* SPDX-License-Identifier: MIT */

/* The parts of the Vulkan front end that are run again when stages are linked. */
#pragma once

#include "ir/compat/compat.h"

/* As gl_nir_opts(). */
void nc_vulkan_optimize(nir_shader *nir);

void nc_vulkan_gather_info(nir_shader *nir);

/* The front end's first part, for a driver that has options of its own. */
struct nc_pipeline;
struct spirv_to_nir_options;
void nc_vulkan_read_spirv(struct nc_pipeline *pipeline, const struct spirv_to_nir_options *options);
