/* SPDX-License-Identifier: MIT */

/* In a case's child: its limits, and what it notes as it dies. */
#pragma once

#include "runner/case/shared_state.h"

/* The size of this process and `max_bytes` more, or 0 if that is 0. Call it before forking: a new
 * process takes far longer to find out.
 */
size_t nc_watchdog_memory_limit(size_t max_bytes);

/* From now on the process ends, with the cause in `shared`, on a fatal signal or assertion, after
 * `timeout` CPU seconds in Mesa's code, or when it has grown to `memory_limit` (if not 0).
 */
void nc_watchdog_start(struct nc_shared_state *shared, double timeout, size_t memory_limit);

/* In a build with LeakSanitizer, whether memory has leaked; it then prints its report. Slow. */
bool nc_watchdog_has_leaked(void);

/* Whether our own checks have had as much time as Mesa may take, and should stop running shaders.
 */
bool nc_watchdog_checks_are_late(void);
