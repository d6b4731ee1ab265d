/* SPDX-License-Identifier: MIT */

/* Which lines of the pass in focus have run. */
#pragma once

#include "report/summary.h"

struct json_t;

struct nc_line {
   const char *file, *function;
   int number;
   bool ran;
   const char *source; /* the text of its function, or NULL */
   int source_line;    /* where that starts */
};

/* Keeps nc_summary::lines in order. A line that is there already has run if either says so. */
void nc_summary_add_line(struct nc_summary *summary, struct nc_line line);

/* Those that never ran, by function. Prints nothing if the summary has no lines. */
void nc_print_line_coverage(FILE *stream, const struct nc_summary *summary);

/* The member `coverage` of report.json, and back. Reading takes NULL, and fails on damage. */
struct json_t *nc_line_coverage_to_json(const struct nc_summary *summary);
bool nc_line_coverage_from_json(struct nc_summary *summary, const struct json_t *functions);
