/* SPDX-License-Identifier: MIT */

/* #include in GLSL, as glslc has it. */
#pragma once

#include "corpus/compile/compile.h"

/* The program and all that it may include, for nc_tool_input::files. The program is first. */
struct nc_glsl_files {
   struct util_dynarray texts, paths; /* const char * */
};

struct nc_glsl_files nc_gather_glsl_files(void *mem_ctx, const struct nc_source_text *program);

/* One of glslang's errors about those files, with their real names. */
const char *nc_glsl_error(void *mem_ctx, const struct nc_glsl_files *files, const char *error);
