/* SPDX-License-Identifier: MIT */

/* Sets of regular expressions over case names: deqp-runner's skips and flakes files. A line is an
 * expression that may match anywhere in a name. Empty lines, and those that start with '#', are
 * left out.
 */
#pragma once

#include "support/macros.h"

/* A ralloc context. */
struct nc_patterns;

struct nc_patterns *nc_patterns_create(void *mem_ctx);

/* These return NULL, or what is wrong. */
char *nc_patterns_add(struct nc_patterns *patterns, const char *expression);
char *nc_patterns_read(struct nc_patterns *patterns, const char *path);

/* `patterns` may be NULL. */
bool nc_patterns_match(const struct nc_patterns *patterns, const char *name);
