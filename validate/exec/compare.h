/* SPDX-License-Identifier: MIT */

/* Comparing what two runs left in their buffers. */
#pragma once

#include "validate/exec/run.h"

/* A scalar that was defined after the earlier run, and is something else after the later. */
struct nc_difference {
   unsigned window;
   uint32_t offset, size;
   struct nc_value before, after;
};

/* Whether the run stored anything defined where it can be seen. */
bool nc_run_has_results(const struct nc_run *run);

/* Appends each struct nc_difference, up to a limit. Both runs must have finished. */
void nc_find_differences(struct nc_run *before, struct nc_run *after,
                         struct util_dynarray *differences);

/* Runs the earlier shader in the other ways that NIR allows, and drops the differences that those
 * explain. It stops when none is left or, with `until_adrift`, when one of those runs takes a
 * course on which anything may happen. Returns true if one did.
 */
bool nc_explore_freedom(const struct nc_run *before, struct util_dynarray *differences,
                        bool until_adrift);

/* A scalar as the text form of a launch spells it. */
char *nc_scalar_text(void *mem_ctx, nir_alu_type type, uint64_t bits);

/* NULL if the run left what its launch expects; otherwise the first place where it did not. */
char *nc_check_expected(void *mem_ctx, struct nc_run *run);
