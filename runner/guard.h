/* SPDX-License-Identifier: MIT */

/* In a case's child: its limits, and its last words. */
#pragma once

#include "runner/journal.h"

/* From now on the process ends, with the cause in `journal`, on a fatal signal or assertion, after
 * `timeout` CPU seconds in Mesa's code, or when it has grown by `max_bytes` (if not 0).
 */
void nc_guard_start(struct nc_journal *journal, double timeout, size_t max_bytes);

/* In a build with LeakSanitizer, whether memory has leaked; it then prints its report. Slow. */
bool nc_guard_has_leaked(void);

/* Whether our own checks have had as much time as Mesa may take, and should stop running shaders.
 */
bool nc_guard_checks_are_late(void);
