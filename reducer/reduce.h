/* SPDX-License-Identifier: MIT */

/* Reducing one finding to the files in its folder: repro.nir, repro.spvasm and the exports. */
#pragma once

#include "corpus/reproducer.h"
#include "reducer/search.h"
#include "runner/case/case.h"

struct nc_reduce_options {
   const char *output;    /* the output folder, which the caller has open */
   double time;           /* seconds for all of it, or 0 */
   bool nir_only;         /* leave the SPIR-V and the chain as they are */
   bool progress;         /* show it on standard error */
   const char *arguments; /* those that chose how the case runs, for issue.md; or NULL */
   /* If `c` is this reproducer's replay, its shader is the one to reduce. Otherwise NULL. */
   const struct nc_reproducer *start;
   const char *start_path;
};

/* A size before and after. Both are 0 for what was not reduced. */
struct nc_size_change {
   unsigned from, to;
};

/* A reduction is a ralloc context. */
struct nc_reduction {
   const char *error;      /* why there is no reproducer, or NULL */
   const char *reproducer; /* "findings/SIGNATURE[/N]/repro.nir", in the output folder */
   /* Instructions, or passes. A failure inside spirv_to_nir has no NIR. */
   struct nc_size_change nir, spirv, chain;
   const char *passes; /* the reduced chain, or NULL */
   enum nc_stop stop;
   unsigned tries;
   /* The finding as the reproducer shows it, or NULL with an error. */
   const struct nc_finding *finding;
};

/* `finding` came from running `c`, whose pipeline starts from a module or from a shader and its
 * bindings. The work is done in child processes, and the best result so far is always on disk.
 * Stops early if nc_interrupted(). Never NULL.
 */
struct nc_reduction *nc_reduce(void *mem_ctx, const struct nc_case *c,
                               const struct nc_finding *finding,
                               const struct nc_reduce_options *options);

/* Has a report show the reduction, which was made into the folder `output`. */
struct nc_bug;
void nc_bug_set_reduction(struct nc_bug *bug, const char *output,
                          const struct nc_reduction *reduction);

/* For passing what a report shows of a reduction between our own processes. Fuzz checkpoints store
 * it too, so the layout is fixed.
 */
struct blob;
struct blob_reader;
void nc_reduction_pack(struct blob *blob, const struct nc_reduction *reduction);
struct nc_reduction *nc_reduction_unpack(void *mem_ctx, struct blob_reader *reader);
