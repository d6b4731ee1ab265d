/* SPDX-License-Identifier: MIT */

/* What a search aims at: decisions to turn, and operands to give edge values. */
#pragma once

#include "validate/search/solve.h"

/* A way that a decision has not gone. */
struct nc_goal_way {
   uint32_t op;
   unsigned way;
};

/* Appends (struct nc_goal_way) the ways that a run with these decisions came to and did not take,
 * though they are `possible`. Those that stand between it and the `wanted` operations (uint32_t),
 * or between their values and a result, come first. Returns the number of those.
 */
unsigned nc_find_goals(const struct nc_program *program, const uint8_t *decisions,
                       const uint8_t *possible, const struct util_dynarray *wanted,
                       struct util_dynarray *goals);

/* These return whether they have set an input. */
bool nc_aim_at_way(struct nc_solver *solver, struct nc_goal_way goal);

/* For a decision that no input feeds: it may turn in a later iteration of a loop, so some
 * comparison, most likely that of a loop's bound, is given one of the constants before `op`.
 */
bool nc_aim_at_bound(struct nc_solver *solver, uint32_t op);

/* Gives each time that the operation ran another edge value. `*next` counts those given so far. */
bool nc_aim_at_edges(struct nc_solver *solver, uint32_t op, unsigned *next);
