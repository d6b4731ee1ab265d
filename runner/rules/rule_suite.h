/* SPDX-License-Identifier: MIT */

/* Checking every instance of every rule, with a pool of workers and a cache. */
#pragma once

#include "runner/rules/rule_case.h"

/* The suite gives the callbacks, the target, the workers and the limits of a run; it has no files.
 * The result is a ralloc context.
 */
struct nc_rule_suite *nc_rule_suite_create(void *mem_ctx, const struct nc_suite *suite,
                                           struct nc_rule_settings settings);

/* Returns how many cases were left undone. */
unsigned nc_rule_suite_run(struct nc_rule_suite *rules);

/* After the run, the case that shows the finding of the refuted instance of this name. */
struct nc_case nc_rule_suite_case(void *mem_ctx, const struct nc_rule_suite *rules,
                                  const char *name);

/* A hash of all cases' names, which the shards of one run share. */
uint64_t nc_rule_suite_hash(const struct nc_rule_suite *rules);
