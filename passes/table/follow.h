/* SPDX-License-Identifier: MIT */

/* What a driver does beside a pass that changes what the shader must be given. */
#pragma once

#include "passes/table/table.h"

/* Makes the call, and brings the interface up to date. Returns the pass's progress. */
bool nc_call_and_follow(const struct nc_call *call, nir_shader *shader,
                        struct nc_interface *interface);
