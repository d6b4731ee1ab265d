/* SPDX-License-Identifier: MIT */

/* What r600's own passes do to an interface, for both of its targets. */
#pragma once

#include "passes/target.h"

/* As nc_target_type::follow. */
void nc_r600_follow(const struct nc_target *target, struct nc_stage *stage,
                    const struct nc_step *step);
