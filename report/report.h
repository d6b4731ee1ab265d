/* SPDX-License-Identifier: MIT */

/* The formats of a sorted summary. A writer leaves errors in its stream, for ferror(). */
#pragma once

#include "report/summary.h"

#define NC_REPORT_FORMAT 1
#define NC_REPORT_FILE "report.json"
#define NC_RESULTS_FILE "results.csv"
#define NC_FAILURES_FILE "failures.csv"

void nc_write_json(FILE *stream, const struct nc_summary *summary);
/* From the comma before it. `seconds` may be "". */
void nc_write_csv_status(FILE *stream, enum nc_status status, const char *seconds);
void nc_write_results_csv(FILE *stream, const struct nc_summary *summary);
void nc_write_junit(FILE *stream, const struct nc_summary *summary);
void nc_write_html(FILE *stream, const struct nc_summary *summary);
void nc_write_tap(FILE *stream, const struct nc_summary *summary);

/* Every case that did not pass, as a baseline. */
void nc_write_failures(FILE *stream, const struct nc_summary *summary);

/* The same with the lines of `old`: its comments stay, and its entries for cases that did not run.
 * Returns how many entries it added, changed and removed.
 */
struct nc_baseline_changes {
   unsigned added, changed, removed;
};
struct nc_baseline_changes nc_write_baseline(FILE *stream, const struct nc_summary *summary,
                                             const struct nc_baseline *old);

/* For HTML it has each reproducer's text, and no '<', so that it can stand in a script element. */
void nc_write_json_report(FILE *stream, const struct nc_summary *summary, bool for_html);

/* Writes `text` as one CSV field. */
void nc_write_csv_field(FILE *stream, const char *text);

/* Adds the report in an output folder to `summary`, but for what it says of the run itself, which
 * goes in `info`. If the summary has a baseline or flakes, the cases are judged anew. Returns NULL,
 * or what is wrong; the summary is then of no more use.
 */
char *nc_read_report(struct nc_summary *summary, const char *folder, struct nc_run_info *info);

/* As nc_read_report(). */
typedef char *nc_read_folder(struct nc_summary *summary, const char *folder,
                             struct nc_run_info *info);

/* Joins the shards of one run, or whole runs that have no case in common, into an empty summary and
 * sorts it. Returns NULL, or why they cannot be joined. A missing shard is no such reason: it goes
 * in the summary's info.
 */
char *nc_merge(struct nc_summary *summary, const char *const *folders, unsigned num_folders,
               nc_read_folder *read);
