/* SPDX-License-Identifier: MIT */

/* Random changes to a launch, for what no aim can bring about. */
#pragma once

#include "interp/run.h"

#define NC_SEARCHED_LAUNCH "searched"

/* A copy to be changed: it is invented, expects nothing, and has contents for every buffer. */
struct nc_launch *nc_launch_variant(void *mem_ctx, const struct nc_launch *launch,
                                    const struct nc_program *program);

/* A constant of the program's or a neighbour, or for a divisor those of a multiple; most often from
 * a little before operation `near`, unless that is 0. Returns its type, or nir_type_invalid if none
 * turns up.
 */
nir_alu_type nc_pick_constant(const struct nc_program *program, uint32_t near, uint64_t *random,
                              uint64_t *value);

/* Makes a few changes to its inputs or its grid, with such constants among others. */
void nc_mutate_launch(struct nc_launch *launch, const struct nc_program *program, uint32_t near,
                      uint64_t *random);
