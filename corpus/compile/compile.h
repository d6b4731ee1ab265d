/* SPDX-License-Identifier: MIT */

/* From source to SPIR-V, through a compiler and the cache. */
#pragma once

#include "corpus/module.h"
#include "corpus/spirv/bad_entries.h"
#include "corpus/spirv/spirv.h"

/* What to compile. */
struct nc_source_text {
   const char *path; /* for messages, and to find what it includes */
   const char *text;
   unsigned first_line;        /* of `text`, if that is only a part of the file; else 0 */
   struct util_dynarray flags; /* const char *, as nc_add_flags() leaves them */
};

/* One of `spirv`, `skip` and `error` is set. */
struct nc_compiled {
   struct nc_spirv spirv;
   const char *skip;
   const char *error;
   struct util_dynarray bad_entries; /* struct nc_bad_entry: kernels that `spirv` is without */
};

struct nc_compiled nc_compile_opencl_c(void *mem_ctx, const struct nc_source_text *program,
                                       const struct nc_caps *caps);

bool nc_has_cl_extension(void *mem_ctx, const struct nc_caps *caps, const char *name);

struct nc_compiled nc_compile_glsl(void *mem_ctx, const struct nc_source_text *program,
                                   mesa_shader_stage stage);
