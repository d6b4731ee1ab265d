/* SPDX-License-Identifier: MIT */

/* One assertion often stands for many bugs, as in the default case of a switch on the opcode. This
 * tells them apart by the opcode that is enough to make the step fail.
 */
#pragma once

#include "runner/case/case.h"
#include "runner/case/shared_state.h"

/* Whether that child died in a way that the same input gives again. */
bool nc_crash_may_have_cause(const struct nc_case *c, const struct nc_shared_state *crashed);

/* Adds an observer for another run of the case. It stops at the step that crashed, tries that on
 * parts of its input, and leaves the causes in `shared->output`, each followed by a space. There
 * may be none. `seconds` is what the run that crashed took.
 */
void nc_crash_cause_start(const struct nc_case *c, struct nc_pipeline *pipeline,
                          const struct nc_shared_state *crashed, double seconds,
                          struct nc_shared_state *shared);
