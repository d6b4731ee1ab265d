/* SPDX-License-Identifier: MIT */

/* What a target's device would accept of a Vulkan shader. */
#pragma once

#include "passes/target.h"

#include "spirv_info.h"

enum nc_float_control {
   NC_DENORM_PRESERVE,
   NC_DENORM_FLUSH_TO_ZERO,
   NC_SIGNED_ZERO_INF_NAN_PRESERVE,
   NC_ROUNDING_MODE_RTE,
   NC_ROUNDING_MODE_RTZ,
   NC_NUM_FLOAT_CONTROLS,
};

enum nc_atomic_place {
   NC_IN_BUFFER,
   NC_IN_SHARED,
   NC_IN_IMAGE,
   NC_NUM_ATOMIC_PLACES,
};

struct nc_atomics {
   bool int64;
   unsigned float_add, float_min_max; /* bit sizes */
};

/* What a Vulkan driver advertises, beyond what they all do. Bit sizes are ORed together. */
struct nc_vulkan_driver {
   struct spirv_capabilities capabilities; /* but for those that the rest implies */
   /* The driver itself has listed its capabilities, and its own pipeline takes them all. */
   bool is_linked;
   unsigned float_controls[NC_NUM_FLOAT_CONTROLS];
   bool one_denorm_mode, one_rounding_mode; /* VK_SHADER_FLOAT_CONTROLS_INDEPENDENCE_NONE */
   struct nc_atomics atomics[NC_NUM_ATOMIC_PLACES];
   bool device_clock;
   struct {
      unsigned usual, min, max;
   } subgroup_size;
};

/* Whether the target has what every Vulkan driver has. A chip with only GL does not. */
bool nc_has_vulkan(const struct nc_target *target);

/* Why the target would turn the module away, or NULL. */
const char *nc_vulkan_refusal(const struct nc_pipeline *pipeline, struct nc_entry_point source);

/* The same for what is easier to see in the shader that spirv_to_nir has made. */
const char *nc_vulkan_shader_refusal(const struct nc_pipeline *pipeline, const nir_shader *shader);
