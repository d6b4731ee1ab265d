/* SPDX-License-Identifier: MIT */

/* The parts of the Vulkan front end that are run again when stages are linked. */
#pragma once

#include "ir/compat/compat.h"

/* As gl_nir_opts(). */
void nc_vulkan_optimize(nir_shader *nir);

void nc_vulkan_gather_info(nir_shader *nir);
