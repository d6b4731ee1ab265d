/* SPDX-License-Identifier: MIT */

/* For the commands that work on one finding in one FILE: getting it, and showing it. */
#pragma once

#include "cli/options.h"
#include "reducer/replay.h"

struct nc_chosen {
   struct nc_case c;
   const struct nc_result *result;
   const struct nc_finding *finding;
};

/* Runs FILE's cases until one shows `signature`, or any finding if that is NULL. Returns
 * NC_EXIT_OK, or says why not and returns the status for `reduce` and `bisect` to exit with.
 */
int nc_choose_finding(struct nc_options *options, const char *signature, struct nc_chosen *chosen);

/* Replays a reproducer. Says why and returns NULL if its step is not reached. */
struct nc_replay *nc_replay_operand(struct nc_options *options, const char *path, const char *text,
                                    const struct nc_reproducer **reproducer);

void nc_print_finding(const struct nc_finding *finding, const char *case_name);

/* What is left of --time since `start`: 0 if there is no limit, and otherwise more than that. */
double nc_time_left(const struct nc_options *options, double start);
