/* SPDX-License-Identifier: MIT */

/* Chains: passes from the table, by name, as in 'nir_lower_int64,loop(nir_opt_dce)'.
 * docs/targets.md has the syntax.
 */
#pragma once

#include "passes/pipeline.h"

#define NC_CHAIN_MAX_BYTES (1024 * 1024)
#define NC_CHAIN_MAX_ITEMS 10000
#define NC_CHAIN_MAX_DEPTH 16

/* Returns NULL and sets `error` for an unknown pass or argument, or bad syntax. The text may be
 * a file's, with comments, line ends for commas, CRLF and a byte-order mark.
 */
struct nc_chain *nc_chain_parse(void *mem_ctx, const char *text, char **error);

/* For a chain of our own, which must be well formed. Leaves out the passes that this version of
 * Mesa lacks.
 */
struct nc_chain *nc_chain_parse_known(void *mem_ctx, const char *text);

/* Text that parses to the same chain. */
char *nc_chain_text(void *mem_ctx, const struct nc_chain *chain);

/* Runs each pass as a step on `stage` or, if that is NULL, on each of the pipeline's. A linking
 * pass takes that stage and the next. Sets pipeline->error and stops at a pass whose precondition
 * every shader misses; inside try(), counts that pass as left out and goes on. Returns progress.
 */
bool nc_chain_run(const struct nc_chain *chain, struct nc_pipeline *pipeline,
                  struct nc_stage *stage);

/* How many passes and compiler options the chain names, those in loops included. */
unsigned nc_chain_length(const struct nc_chain *chain);

/* A copy without those of them for which drop[i] is set, nor any loop that this empties. */
struct nc_chain *nc_chain_without(void *mem_ctx, const struct nc_chain *chain, const bool *drop);

/* What the shader lacks for the chain's first pass, in words that follow "needs"; or NULL. The
 * shader owns the text.
 */
const char *nc_chain_refuses(const struct nc_chain *chain, nir_shader *shader);

/* One step's call as source that is both C and C++, and needs only nir.h and nir_builder.h. */
struct nc_call_source {
   const char *definitions; /* static functions, for file scope; or "" */
   const char *options;     /* lines such as "options.lower_fsat = true;\n", or "" */
   const char *callee;      /* for NIR_PASS(progress, shader, CALLEE ARGUMENTS) */
   const char *arguments;   /* ", 8, true", or "" */
   bool links;              /* it is CALLEE(producer, consumer ARGUMENTS), and no NIR_PASS */
};

/* `chain` is an nc_step::chain. Returns false if Mesa does not export the pass. */
bool nc_chain_source(void *mem_ctx, const struct nc_chain *chain, struct nc_call_source *source);

/* The same for one of a driver's own passes, on `chip`, but `options` is left as it is.
 * Returns false if no test can call the pass.
 */
bool nc_driver_pass_source(void *mem_ctx, const char *name, const char *chip,
                           struct nc_call_source *source);
