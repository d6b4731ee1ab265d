/* SPDX-License-Identifier: MIT */

/* Turning a problem into a finding, whose signature is the same wherever that bug shows. */
#pragma once

#include "runner/journal.h"

struct nc_finding nc_finding_create(void *mem_ctx, const struct nc_blame *blame,
                                    const struct nc_problem *problem);

/* Passes such as nir_shader_intrinsics_pass only run their caller's callback. */
bool nc_is_helper_pass(const char *pass);
