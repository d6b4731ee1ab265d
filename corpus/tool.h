/* SPDX-License-Identifier: MIT */

/* Other people's compilers, run as programs. */
#pragma once

#include "ir/compat.h"

/* Besides its standard streams a tool may write these two files, which live in memory. */
#define NC_TOOL_OUTPUT "/dev/fd/3"
#define NC_TOOL_DEPENDENCIES "/dev/fd/4"

struct nc_tool_run {
   char *error; /* the first error that it printed, or how it died; NULL if it succeeded */
   void *output;
   size_t output_size;
   char *dependencies;
};

/* The path of a program, looked up on PATH if `name` has no slash; or NULL. */
char *nc_find_tool(void *mem_ctx, const char *name);

/* Words that change whenever the program is replaced. */
char *nc_tool_identity(void *mem_ctx, const char *path);

/* Runs a program, without a shell and under limits on its time and memory. `argv` holds
 * const char *, and `input` is its standard input.
 */
struct nc_tool_run nc_run_tool(void *mem_ctx, const struct util_dynarray *argv, const void *input,
                               size_t input_size);

/* Appends the words up to a NULL to an array of const char *. */
void nc_add_words(struct util_dynarray *words, ...) __attribute__((sentinel));
