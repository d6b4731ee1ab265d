/* SPDX-License-Identifier: MIT */

/* Puts what the running checks found into words. */
#pragma once

#include "validate/refinement/first_mismatch.h"
#include "interp/monitors/races.h"
#include "validate/check.h"

/* Lists the run's faults as the kernel's own, one of each kind in a verdict. */
void nc_report_input_ub(struct nc_verdict *verdict, const struct nc_run *run);

/* Lists it as a fault if `run` misses its launch's expected values, although `before` met them or
 * is NULL. */
void nc_report_missed_values(struct nc_verdict *verdict, struct nc_run *before, struct nc_run *run);

/* These make a diagnostic whose strings belong to the verdict. */

struct nc_diagnostic nc_fault_diagnostic(struct nc_verdict *verdict, enum nc_check_id check,
                                         const struct nc_run *after, const struct nc_fault *fault);
struct nc_diagnostic nc_difference_diagnostic(struct nc_verdict *verdict, enum nc_check_id check,
                                              const struct nc_run *before,
                                              const struct nc_run *after,
                                              const struct nc_first_mismatch *mismatch);
struct nc_diagnostic nc_race_diagnostic(struct nc_verdict *verdict, const struct nc_run *after,
                                        const struct nc_race *race);
/* For a fault of the run as a whole. */
struct nc_diagnostic nc_run_diagnostic(struct nc_verdict *verdict, const struct nc_run *run,
                                       const char *kind, const char *message);

/* One line: the invocation, what it did, and with which instruction. */
char *nc_fault_text(void *mem_ctx, const struct nc_run *run, const struct nc_fault *fault);

/* Appends ", in invocation ..." for what nc_invocation_id() gave. */
void nc_append_invocation(char **text, const uint32_t id[3]);
