/* SPDX-License-Identifier: MIT */

/* The values that a shader's instructions make when it runs. */
#pragma once

#include "ir/interface/launch.h"

/* Runs the shader. The result is for nc_observed_value(). */
struct hash_table *nc_observe(void *mem_ctx, const nir_shader *shader,
                              const struct nc_interface *interface, const struct nc_launch *launch);

/* The components of the first value that `def` had, or NULL if it had none or that is undefined. */
const nir_const_value *nc_observed_value(struct hash_table *sightings, const nir_def *def);
