/* SPDX-License-Identifier: MIT */

/* Follows a wrong result back to the instruction that first computed something else. */
#pragma once

#include "interp/monitors/trace.h"
#include "validate/refinement/compare.h"

/* Where two traced runs first differ, on the way to one wrong result. Any event may be NULL. */
struct nc_first_mismatch {
   const struct nc_difference *difference;
   const struct nc_event *before, *after;
   const struct nc_event *store; /* that wrote the byte: the earlier run's, if it has one */
   const char *kind;             /* the opcode that the step got wrong */
};

/* Appends a struct nc_first_mismatch for the first of the `differences` that each store gives. */
void nc_find_first_mismatches(const struct nc_run *before, const struct nc_run *after,
                              const struct util_dynarray *differences,
                              struct util_dynarray *mismatches);
