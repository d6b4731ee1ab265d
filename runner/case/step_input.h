/* SPDX-License-Identifier: MIT */

/* Fast mode may blame a step for what an earlier one did in silence. Whether it has is far quicker
 * to find out than which one that was.
 */
#pragma once

#include "runner/case/case.h"
#include "runner/case/shared_state.h"

/* Whether a run in fast mode has ended in a step, knowing what that should have been given. */
bool nc_step_input_is_known(const struct nc_shared_state *failed);

/* Adds an observer that lets the pipeline run unchecked up to that step. If the step is given just
 * that, it clears nc_shared_state::in_doubt. It then ends the process, unless all is well and
 * `has_next`: another observer, added later, is to take over.
 */
void nc_step_input_compare(struct nc_pipeline *pipeline, const struct nc_shared_state *failed,
                           bool has_next, struct nc_shared_state *shared);
