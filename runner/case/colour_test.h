/* SPDX-License-Identifier: MIT */

/* A shader test as a case of `exec`. Its probes are held against the shaders before the first step,
 * and against each stage after the last step that the interpreter can run.
 */
#pragma once

#include "runner/case/case.h"
#include "runner/case/shared_state.h"

/* Call in the case's process, before its pipeline runs. It takes over `on_step`. */
void nc_colour_test_start(struct nc_case *c);

/* Call after the pipeline. Sets the case's status and reason. */
void nc_colour_test_finish(const struct nc_case *c, struct nc_shared_state *shared);
