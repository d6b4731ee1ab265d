/* SPDX-License-Identifier: MIT */

/* Whether spirv_to_nir was right to refuse a module that the validator accepts. `cause` is its own
 * message.
 */
#pragma once

#include "passes/target.h"

/* Why the refusal is no fault of Mesa's, or NULL if it is. */
const char *nc_refusal_excuse(const struct nc_pipeline *pipeline, const struct nc_module *module,
                              const char *cause);

/* The cause without what varies from module to module. `offset` is the instruction's, or 0. */
const char *nc_refusal_kind(void *mem_ctx, const struct nc_module *module, const char *cause,
                            size_t offset);

/* As SPIR-V assembly spells it, or its number if this Mesa does not know it. */
const char *nc_capability_name(void *mem_ctx, unsigned capability);
