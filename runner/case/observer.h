/* SPDX-License-Identifier: MIT */

/* In a case's child: the observer that runs the checks around every step. */
#pragma once

#include "runner/case/case.h"
#include "runner/case/shared_state.h"

struct nc_case_observer;

/* Adds it to the observers of this process. */
struct nc_case_observer *nc_case_observer_add(const struct nc_case *c, struct nc_pipeline *pipeline,
                                              struct nc_shared_state *shared);

/* Starts watching `shaders`, which NULL ends, in mid-pipeline, just after `last` has ended. */
void nc_case_observer_resume_after(struct nc_case_observer *obs, const struct nc_step *last,
                                   nir_shader *const *shaders);

/* Has `shaders`, valid or not, given to the case's on_stop, or else written to the shared state, as
 * the case ends. */
void nc_case_observer_keep_output(struct nc_case_observer *obs, nir_shader *const *shaders);

/* Ends the case, and the process. */
NORETURN void nc_case_observer_finish(struct nc_case_observer *obs);
