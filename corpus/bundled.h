/* SPDX-License-Identifier: MIT */

/* Where the corpus that comes with nircheck is. */
#pragma once

#include <stdbool.h>

const char *nc_bundled_corpus(void *mem_ctx);

/* Whether a source's path leads into it. */
bool nc_is_bundled(const char *path);
