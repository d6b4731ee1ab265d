/* SPDX-License-Identifier: MIT */

/* In the parent: why a case's child ended before it was done. */
#pragma once

#include "runner/case/shared_state.h"

/* Adds a finding to `result`, or marks it as our own failure. `status` is the child's wait status,
 * and `log` the file that it printed to.
 */
void nc_triage_crash(const struct nc_shared_state *shared, int status, int log, double timeout,
                     struct nc_result *result);

/* Whether it was in Mesa's clone or serializer, which the check `contract` calls. */
bool nc_crashed_in_copy(const struct nc_finding *finding);
