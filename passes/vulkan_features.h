/* SPDX-License-Identifier: MIT */

/* What a target's device would accept of a Vulkan compute shader. */
#pragma once

#include "passes/target.h"

/* Why the target would turn the module away, or NULL. */
const char *nc_vulkan_refusal(void *mem_ctx, const struct nc_target *target,
                              const struct nc_module *module);

static inline bool
nc_vulkan_has_subgroups(const struct nc_target *target)
{
   return target->subgroups || target->vulkan.subgroups;
}
