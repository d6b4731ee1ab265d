/* SPDX-License-Identifier: MIT */

/* The `contract` check's second run, which finds steps whose output varies from run to run. */
#pragma once

#include "runner/case/case.h"
#include "runner/case/shared_state.h"

/* Disturbs the heap, and adds an observer that compares each step's output with what the first
 * run wrote to `shared`. It ends the process when it finds a difference or runs out of steps.
 */
void nc_second_run_start(struct nc_pipeline *pipeline, struct nc_shared_state *shared);
