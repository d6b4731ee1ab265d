/* SPDX-License-Identifier: MIT */

/* Which races of a later run matter, and whether the step brought them in. */
#pragma once

#include "interp/monitors/races.h"

/* A race in the log of `after` that can change a result which `before` defines; or NULL. */
const struct nc_race *nc_find_harmful_race(struct nc_run *before, struct nc_run *after);

/* Whether the earlier shader has such a race too, in this or another order of invocations. */
bool nc_raced_already(const struct nc_run *before, const struct nc_run *after);
