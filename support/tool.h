/* SPDX-License-Identifier: MIT */

/* Other people's compilers, run as programs. */
#pragma once

#include "support/macros.h"

/* Besides its standard streams a tool may write these two files, which live in memory. */
#define NC_TOOL_OUTPUT "/dev/fd/3"
#define NC_TOOL_DEPENDENCIES "/dev/fd/4"

#define NC_TOOL_FOLDER "/dev/fd/"
#define NC_TOOL_FIRST_FILE 5

struct nc_tool_run {
   char *error; /* the first error that it printed, or how it died; NULL if it succeeded */
   void *output;
   size_t output_size;
   char *dependencies;
};

/* The path of a program, looked up on PATH if `name` has no slash; or NULL. */
char *nc_find_tool(void *mem_ctx, const char *name);

/* Words that change whenever the file is written or replaced. */
char *nc_tool_identity(void *mem_ctx, const char *path);

/* Whether the program at `path` is not `name` itself, but a script or a link to something like
 * ccache. Then nothing tells which compiler will run, or how.
 */
bool nc_tool_is_wrapper(const char *path, const char *name);

/* Appends the paths of the program's shared libraries to an array of const char *. */
void nc_add_tool_libraries(struct util_dynarray *paths, const char *program);

/* Appends the environment variables that choose those libraries. */
void nc_add_loader_settings(struct util_dynarray *words);

struct nc_tool_input {
   const void *bytes; /* standard input */
   size_t size;
   /* const char *: texts that the tool can read, the first as NC_TOOL_FIRST_FILE in the folder
    * NC_TOOL_FOLDER, and the others by the numbers after that.
    */
   struct util_dynarray files;
};

/* Runs a program, without a shell and under limits on its time and memory. `argv` ends at NULL. */
struct nc_tool_run nc_run_tool(void *mem_ctx, const char *const *argv, struct nc_tool_input input);

#define NC_NO_INPUT ((struct nc_tool_input){0})

/* Appends the words up to a NULL to an array of const char *. */
void nc_add_words(struct util_dynarray *words, ...) __attribute__((sentinel));
