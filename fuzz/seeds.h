/* SPDX-License-Identifier: MIT */

/* Corpus shaders, as they stand at various steps of a pipeline. */
#pragma once

#include "fuzz/make_case.h"
#include "fuzz/sample.h"

struct nc_seed {
   struct nc_sample sample; /* no shader if the file has none to offer */
   bool before_binding;     /* an OpenCL kernel that is inlined, and no more */
   /* Or else graphics stages, as spirv_to_nir leaves them, and a bit for each. */
   struct nc_stage stages[NC_MAX_STAGES];
   unsigned mask;
   const char *error; /* bad input, or NULL */
};

/* A kernel, if `compute`, or `graphics` stages, from one of the plan's files. The first call for a
 * file compiles and lowers it, and leaves the shaders in the plan's seed folder.
 */
struct nc_seed nc_pick_seed(void *mem_ctx, const struct nc_fuzz_plan *plan, unsigned target,
                            bool compute, const struct nc_wanted_stages *graphics,
                            struct nc_byte_stream *stream);
