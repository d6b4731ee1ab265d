/* SPDX-License-Identifier: MIT */

/* Telling a loop of steps that will never end, long before the time limit would. */
#pragma once

#include "runner/journal.h"

struct nc_spin;

struct nc_spin *nc_spin_create(void *mem_ctx);

/* Notes that the journal's step has reported progress, and taken the shader from `before` to
 * `after` instructions. Keeps the journal's `spinner` up to date, and returns true once the loop is
 * plain.
 */
bool nc_spin_note(struct nc_spin *spin, struct nc_journal *journal, unsigned before,
                  unsigned after);

extern const struct nc_problem nc_endless_loop;
