/* SPDX-License-Identifier: MIT */

/* Comparing the two sides of a step on one launch. */
#pragma once

#include "interp/run.h"
#include "validate/check.h"

/* What the launches of one step share. */
struct nc_comparison {
   struct nc_check_context *ctx;
   struct nc_verdict *verdict;
   const struct nc_step *step;  /* NULL between steps */
   struct util_dynarray causes; /* const nir_instr *: of the earlier shader, for each diagnostic */
   unsigned launches_varied;    /* see nc_compare_on_step_launches() */
};

/* Kinds of fault, as nc_run has them. */
struct nc_fault_set {
   unsigned faults, misaligned_kinds;
};

/* How to run the later shader on the launch of `before`. */
struct nc_run_options nc_later_run_options(const struct nc_run *before,
                                           const struct nc_program *later);

/* Adds to the verdict what `after` does wrong. `before` must have finished without a fatal fault.
 * `known` are the kernel's own faults, which may be out of sight in `before`. If `after` has a race
 * that matters, that becomes one of its faults.
 */
struct nc_outcome nc_compare_runs(struct nc_comparison *comparison, struct nc_run *before,
                                  struct nc_run *after, struct nc_fault_set known);

/* The same for a later run that is made here and not kept, and with no further launches. */
struct nc_outcome nc_run_and_compare(struct nc_comparison *comparison, struct nc_run *before,
                                     const struct nc_program *later, struct nc_fault_set known);
