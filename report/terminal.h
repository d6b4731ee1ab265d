/* SPDX-License-Identifier: MIT */

/* What the user reads. Nothing that comes from an input reaches the terminal unescaped. */
#pragma once

#include "report/summary.h"

/* Replaces the progress line, if standard error is a terminal, ten times a second at most. */
void nc_show_progress(const char *format, ...) PRINTFLIKE(1, 2);
void nc_clear_progress(void);

/* Prints `text`, which may have several lines, with `prefix` before each. */
void nc_print_lines(FILE *stream, const char *prefix, const char *text);

/* The findings, and then the unexpected results and flakes that no finding explains. */
void nc_print_findings(FILE *stream, const struct nc_summary *summary, const char *folder);

/* Each bad input and failure of our own. */
void nc_print_errors(FILE *stream, const struct nc_summary *summary);

void nc_print_totals(FILE *stream, const struct nc_summary *summary);

static inline const char *
nc_plural(uint64_t count)
{
   return count == 1 ? "" : "s";
}
