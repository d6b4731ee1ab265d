/* SPDX-License-Identifier: MIT */

/* Sorts the differences between two runs into the allowed, the wrong and the undecided, by running
 * both shaders again in the other ways that NIR allows.
 */
#pragma once

#include "validate/refinement/compare.h"
#include "validate/verdict.h"

struct nc_explanation {
   enum nc_reason undecided; /* why some difference is neither allowed nor wrong */
   bool all_undefined;       /* by NIR's float rules, the earlier run stored nothing defined */
};

/* Leaves in `differences` (struct nc_difference) only those that are wrong. */
struct nc_explanation nc_explain_differences(struct nc_run *before, struct nc_run *after,
                                             struct util_dynarray *differences);

/* `after` has a fault of this kind that `before` lacks or, if `kind` is negative, does not end.
 * Returns NC_REASON_NONE if that is wrong, and otherwise why it cannot be told.
 */
enum nc_reason nc_explain_fault(struct nc_run *before, struct nc_run *after, int kind);
