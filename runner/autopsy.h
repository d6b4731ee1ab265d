/* SPDX-License-Identifier: MIT */

/* In the parent: why a case's child ended before it was done. */
#pragma once

#include "runner/journal.h"

/* Adds a finding to `result`, or marks it as our own failure. `status` is the child's wait status,
 * and `log` the file that it printed to.
 */
void nc_autopsy(const struct nc_journal *journal, int status, int log, double timeout,
                struct nc_result *result);
