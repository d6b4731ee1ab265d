/* SPDX-License-Identifier: MIT */

/* Compiled source, kept on disk from one run to the next. */
#pragma once

#include "corpus/compile/compile.h"

/* The file for this program, or NULL if there is no cache. `recipe` holds const char *: all else
 * that the result depends on, such as the compiler's identity and the text that is included.
 */
char *nc_cache_path(void *mem_ctx, const struct nc_source_text *program,
                    const struct util_dynarray *recipe);

/* False if the entry is missing or damaged, or one of its dependencies has changed. */
bool nc_cache_get(void *mem_ctx, const char *path, struct nc_compiled *compiled);

/* `dependencies` are the paths of the compiler's own libraries and headers. Errors are not kept. */
void nc_cache_put(const char *path, const struct nc_compiled *compiled,
                  const struct util_dynarray *dependencies);
