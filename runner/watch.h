/* SPDX-License-Identifier: MIT */

/* In a case's child: the observer that runs the checks around every step. */
#pragma once

#include "runner/case.h"
#include "runner/journal.h"

struct nc_watch;

struct nc_watch *nc_watch_create(const struct nc_case *c, struct nc_pipeline *pipeline,
                                 struct nc_journal *journal);

const struct nc_observer *nc_watch_observer(const struct nc_watch *watch);

/* Starts watching in mid-pipeline, just after `last` has ended. */
void nc_watch_resume_after(struct nc_watch *watch, const struct nc_step *last);

/* Has `shader`, valid or not, given to the case's on_stop, or else written to the journal, as the
 * case ends. */
void nc_watch_keep_output(struct nc_watch *watch, nir_shader *shader);

/* Ends the case, and the process. */
NORETURN void nc_watch_finish(struct nc_watch *watch);
