/* SPDX-License-Identifier: MIT */

/* Random changes to a launch, for what no aim can bring about. */
#pragma once

#include "interp/run.h"

#define NC_SEARCHED_LAUNCH "searched"

/* A copy to be changed: it is invented, expects nothing, and has contents for every buffer. */
struct nc_launch *nc_launch_variant(void *mem_ctx, const struct nc_launch *launch,
                                    const struct nc_program *program);

/* Makes a few changes to its inputs or its grid. Numbers come from the program's constants, and
 * most often from those a little before operation `near`, unless that is 0.
 */
void nc_mutate_launch(struct nc_launch *launch, const struct nc_program *program, uint32_t near,
                      uint64_t *random);
