/* SPDX-License-Identifier: MIT */

/* Trying other values for specialisation constants whose defaults leave nothing to compare. */
#pragma once

#include "runner/case/case.h"

/* nc_case_run(), and if nothing is compared, the same again with values for the constants that
 * nobody has set. The result then has the findings of both runs, and the values in its reason.
 *
 * `c` is left as the case that shows the finding `until`, or without that the first finding. It may
 * then point into the result. The search always takes the same course.
 */
struct nc_result *nc_case_run_any_spec(void *mem_ctx, struct nc_case *c);

/* Makes `c` the case in which nc_case_run_any_spec() finds `signature`. */
void nc_case_choose_spec(void *mem_ctx, struct nc_case *c, const char *signature);
