/* SPDX-License-Identifier: MIT */

/* Chains: passes from the table, by name, as in 'nir_lower_int64,loop(nir_opt_dce)'. */
#pragma once

#include "passes/pipeline.h"

/* Returns NULL and sets `error` for an unknown pass or argument, or bad syntax. */
struct nc_chain *nc_chain_parse(void *mem_ctx, const char *text, char **error);

/* Text that parses to the same chain. */
char *nc_chain_text(void *mem_ctx, const struct nc_chain *chain);

/* Runs each pass as a step. Sets pipeline->error and stops at a pass whose precondition the
 * shader misses.
 */
void nc_chain_run(const struct nc_chain *chain, struct nc_pipeline *pipeline);
