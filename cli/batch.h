/* SPDX-License-Identifier: MIT */

/* Running the cases that the options choose, as `run` and `exec` both do. */
#pragma once

#include "cli/reporting.h"

/* Finds the files and runs them into a summary, which nc_reporting_end() has yet to report. Prints
 * why and returns NULL if it cannot start.
 */
struct nc_reporting *nc_run_batch(struct nc_options *options, const char *command);

/* Reduces the new findings of a sorted summary. `deadline` is a time of nc_now()'s, or 0. */
void nc_reduce_batch(struct nc_reporting *reporting, double deadline);
