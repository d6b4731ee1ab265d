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
   bool is_minimal;       /* only write the files */
   const char *signature; /* names the folder in place of the finding's own; or NULL */
   bool progress;         /* show it on standard error */
   /* If `c` is this reproducer's replay, its shader is the one to reduce. Otherwise NULL. */
   const struct nc_reproducer *start;
   const char *start_path;
};

/* `finding` came from running `c`, whose pipeline starts from a module or from a shader and its
 * interface. The work is done in child processes, and the best result so far is always on disk.
 * Stops early if nc_interrupted().
 */
struct nc_reduction nc_reduce(void *mem_ctx, const struct nc_case *c,
                              const struct nc_finding *finding,
                              const struct nc_reduce_options *options);

/* For passing what a report shows of a reduction between our own processes. Fuzz checkpoints store
 * it too, so the layout is fixed. Unpacked strings point into the reader's bytes. With no reader,
 * the reduction is one whose process died.
 */
struct blob;
struct blob_reader;
void nc_reduction_pack(struct blob *blob, struct nc_reduction reduction);
struct nc_reduction nc_reduction_unpack(struct blob_reader *reader);
