/* SPDX-License-Identifier: MIT */

/* Telling a loop of steps that will never end, long before the time limit would. */
#pragma once

#include "runner/case/shared_state.h"

struct nc_livelock;

struct nc_livelock *nc_livelock_create(void *mem_ctx);

/* Notes that the step in `blame` has reported progress, and taken the shader from `before` to
 * `after` instructions. Keeps `livelock_blame` up to date, and returns true once the
 * loop is plain.
 */
bool nc_livelock_note(struct nc_livelock *livelock, struct nc_shared_state *shared,
                      unsigned pass_number, unsigned before, unsigned after);

extern const struct nc_diagnostic nc_endless_loop;
