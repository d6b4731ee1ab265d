/* SPDX-License-Identifier: MIT */

#pragma once

/* Calls `compile`, with observers paused. The first error that ACO prints meanwhile, from its
 * validators or from instruction selection, is a finding against the step under way.
 */
void nc_radv_catch_aco_errors(void (*compile)(void *data), void *data);
