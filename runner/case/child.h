/* SPDX-License-Identifier: MIT */

/* The child processes of one case, and the result that comes of them. */
#pragma once

#include "runner/case/observer.h"

struct nc_child {
   struct nc_shared_state *shared;
   struct nc_case_observer *obs; /* NULL in a run that checks nothing itself */
};

/* Calls body(child, data) in a child process, which is to run `pipeline` under the child's observer
 * and end with nc_child_finish(). It may do so more than once: after fast mode, a leak or a crash,
 * and for `contract`.
 */
struct nc_result *nc_child_run(void *mem_ctx, const struct nc_case *c, struct nc_pipeline *pipeline,
                               void (*body)(const struct nc_child *, void *), void *data,
                               char **output);

NORETURN void nc_child_finish(const struct nc_child *child);
