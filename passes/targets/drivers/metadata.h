/* SPDX-License-Identifier: MIT */

/* Within a driver, stale metadata shows only if it happened to be valid as the step began. So each
 * of the driver's own passes is given a kind of metadata that Mesa does not have, which only one
 * that says it keeps all will leave.
 */
#pragma once

#include "passes/pipeline.h"

/* Before the driver is called. */
void nc_watch_kept_metadata(void);

/* After each step. */
void nc_check_kept_metadata(struct nc_pipeline *pipeline, const struct nc_step *step);
