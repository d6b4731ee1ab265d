/* SPDX-License-Identifier: MIT */

/* What drivers put round a pass. */
#pragma once

#include <stdbool.h>

/* A chain that makes work for the pass, or NULL. */
const char *nc_feeder_of(const char *pass);

/* Whether a driver repeats it until it reports no progress. */
bool nc_is_run_in_loops(const char *pass);

/* Whether it takes what drivers lower before any other pass sees it. */
bool nc_is_run_first(const char *pass);
