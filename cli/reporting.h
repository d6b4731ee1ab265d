/* SPDX-License-Identifier: MIT */

/* What `run`, `exec`, `fuzz`, `prove`, `merge` and `reduce` share: the options about results, the
 * output folder, the closing words and the exit status. Between beginning and end, a command fills
 * the summary.
 */
#pragma once

#include "cli/options.h"
#include "reducer/reduce.h"
#include "report/folder.h"

struct nc_reporting {
   struct nc_options *options;
   struct nc_summary *summary; /* has the baseline and the flakes */
   struct nc_patterns *skips;  /* or NULL */
   struct nc_folder *folder;
   const char *spared; /* why the folder's reports are to stay as they are, or NULL */
   bool saved;         /* the last save worked */

   /* Optional, for cases that come from no file: reduces one in a worker of nc_reduce_batch(). */
   struct nc_reduction (*reduce)(void *data, const struct nc_example *example,
                                 struct nc_reduce_options how);
   void *reduce_data;
};

/* Reads --baseline, --skips and --flakes. Prints why and returns NULL if it cannot. */
struct nc_reporting *nc_reporting_create(struct nc_options *options, const char *command);

/* Opens the output folder without changing its reports. Prints why and returns false if it cannot.
 */
bool nc_reporting_open(struct nc_reporting *reporting);

/* Both. */
struct nc_reporting *nc_reporting_begin(struct nc_options *options, const char *command);

/* Adds to the settings that shards must share, as in nc_reporting_setting(r, "--seed", "1").
 * `value` may be NULL.
 */
void nc_reporting_setting(struct nc_reporting *reporting, const char *option, const char *value);

/* Sorts the summary and writes the folder. Prints why and returns false if it cannot. */
bool nc_reporting_save(struct nc_reporting *reporting);

/* Saves, prints the findings and totals, and returns the exit status. */
int nc_reporting_end(struct nc_reporting *reporting);

struct nc_batch {
   struct nc_reporting *reporting;
   const char *unit; /* what the progress line counts, such as "files" */
   unsigned unexpected;
};

/* The options' suite, with callbacks that choose cases by name and add results to the summary. */
struct nc_suite nc_batch_suite(struct nc_batch *batch);

/* For `run` and `exec`: runs the chosen files into a summary, which nc_reporting_end() has yet to
 * report. Prints why and returns NULL if it cannot start.
 */
struct nc_reporting *nc_run_batch(struct nc_options *options, const char *command);

/* Reduces the new findings of a sorted summary. `deadline` is a time of nc_now()'s, or 0. */
void nc_reduce_batch(struct nc_reporting *reporting, double deadline);
