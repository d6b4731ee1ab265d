/* SPDX-License-Identifier: MIT */

/* Launches that try the memory model, each made from another launch. */
#pragma once

#include "validate/inputs/launch_kinds.h"

/* overlap.c: buffers that share memory, where the shader does not promise otherwise. */
nc_launch_kind nc_add_overlapping_launches;

/* grids.c */
/* For a shader with atomics, invocations that take turns in a random order. */
nc_launch_kind nc_add_scheduled_launches;

/* A copy to be changed: it is invented, and expects nothing. */
struct nc_launch *nc_launch_vary(void *mem_ctx, const struct nc_launch *launch);
/* Its contents repeat if it grows. */
void nc_resize_input(struct nc_launch *launch, unsigned index, uint32_t size);
uint64_t nc_count_invocations(const struct nc_launch *launch);

/* The program's run on a launch that has been made for it, with these monitors. NULL unless it ends
 * well, in about the time that an invented launch may take, with some result.
 */
struct nc_run *nc_probe_launch(void *mem_ctx, const struct nc_program *program,
                               const struct nc_launch *launch,
                               const struct nc_monitor *const *monitors, void *monitor_data);

/* NULL if the launch has only one, or if the shader may count on the rest of a workgroup. */
struct nc_launch *nc_launch_one_invocation(void *mem_ctx, const struct nc_program *program,
                                           const struct nc_launch *launch);
/* Two workgroups, of two subgroups if the shader leaves that open. NULL if the run had that. */
struct nc_launch *nc_launch_more_invocations(void *mem_ctx, const struct nc_run *run,
                                             unsigned subgroup_size);

/* out_of_bounds.c: appends robust launches (struct nc_launch *) on which the run's shader is likely
 * to reach the end of a buffer, to pass it by a little or a lot, or to start before it. They have
 * not been tried. Of all that there are, it takes one in so many.
 */
void nc_add_robust_launches(void *mem_ctx, const struct nc_run *run, unsigned one_in,
                            struct util_dynarray *launches);
