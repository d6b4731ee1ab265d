/* SPDX-License-Identifier: MIT */

/* Telling a loop of steps that will never end, long before the time limit would. */
#pragma once

#include "runner/journal.h"

struct nc_spin;

struct nc_spin *nc_spin_create(void *mem_ctx);

/* Notes a step that reported progress, and took the shader from `before` to `after` instructions.
 * Once the loop is plain, returns the step to blame; until then NULL.
 */
const struct nc_blame *nc_spin_note(struct nc_spin *spin, const struct nc_blame *step,
                                    unsigned before, unsigned after);
