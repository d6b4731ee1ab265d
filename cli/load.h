/* SPDX-License-Identifier: MIT */

/* --load FILE: passes of the user's own. */
#pragma once

#include "support/macros.h"

/* Returns if this program has the passes of all the `files`, which are const char *. Otherwise
 * starts the command anew in a copy that has them, or exits. In that copy the pass `covered`,
 * unless it is NULL, has edge coverage.
 */
void nc_load_files(void *mem_ctx, const struct util_dynarray *files, const char *covered,
                   char *const *argv);
