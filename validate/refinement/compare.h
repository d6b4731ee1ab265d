/* SPDX-License-Identifier: MIT */

/* Comparing what two runs left in their buffers. */
#pragma once

#include "interp/run.h"

/* A scalar that was defined after the earlier run, and is something else after the later. */
struct nc_difference {
   unsigned buffer_slot;
   uint32_t offset, size;
   struct nc_value before, after;
};

/* Whether the run stored anything defined where it can be seen. */
bool nc_run_has_results(const struct nc_run *run);

/* Whether each buffer that either run stored to has the same size in the other. */
bool nc_outputs_match_in_size(const struct nc_run *a, const struct nc_run *b);

/* Where a search for differences goes on. It starts as zeros. */
struct nc_output_cursor {
   unsigned buffer_slot;
   uint32_t offset;
};

/* Appends the next struct nc_difference, up to 65,536 of them, in the bytes that both runs have.
 * Returns whether there are more. Both runs must have finished.
 */
bool nc_find_differences(struct nc_run *before, struct nc_run *after,
                         struct nc_output_cursor *cursor, struct util_dynarray *differences);

/* Whether `after` keeps every bit that is defined in `before`. */
static inline bool
nc_value_refines(const struct nc_value *before, const struct nc_value *after)
{
   return !(((before->bits ^ after->bits) | after->undefined) & ~before->undefined);
}

/* A scalar as the text form of a launch spells it. */
char *nc_scalar_text(void *mem_ctx, nir_alu_type type, uint64_t bits);

/* NULL if the run left what its launch expects; otherwise the first place where it did not. */
char *nc_check_expected(void *mem_ctx, struct nc_run *run);
