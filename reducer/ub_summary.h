/* SPDX-License-Identifier: MIT */

/* What is wrong with a shader before any step has touched it. A step cannot be blamed for what it
 * makes of undefined behaviour, so reducing must not bring any in.
 */
#pragma once

#include "runner/case/case.h"

/* Holds no pointer, so that it can pass between processes. */
struct nc_ub_summary {
   char faults[256]; /* each kind of undefined behaviour, between '<' and '>' */
   unsigned false_claims;
   unsigned loops_without_exit;
   uint64_t steps; /* that it took on its one launch, or 0 */
   bool not_run;   /* it could not be run to its end, and so may hide any fault */
};

/* Runs the shader on `launch`, or if that is NULL on the case's own launches. Given the summary of
 * the shader that it was made from, gives up as soon as this one is plainly worse.
 */
struct nc_ub_summary nc_summarize_ub(const struct nc_case *c, const nir_shader *shader,
                                     const struct nc_interface *interface,
                                     const struct nc_launch *launch,
                                     const struct nc_ub_summary *known);

/* Whether `ub` has nothing that `known` has not. */
bool nc_ub_within(const struct nc_ub_summary *ub, const struct nc_ub_summary *known);

/* The first of the case's launches for this shader, or NULL. */
struct nc_launch *nc_choose_launch(void *mem_ctx, const struct nc_case *c, const nir_shader *shader,
                                   const struct nc_interface *interface);
