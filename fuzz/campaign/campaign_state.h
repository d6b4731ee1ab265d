/* SPDX-License-Identifier: MIT */

/* All that a campaign has learned, in memory and in OUTPUT/campaign/, so that it can go on after
 * a kill. The file `log` grows by each case that is listed and each reduction. The file `state` is
 * replaced whole, and says how much of the log counts. Runs after it are simply made again.
 */
#pragma once

#include "fuzz/campaign/job.h"
#include "report/summary.h"

/* Every run below this is listed in the reports. Of the later ones, only each partition's first to
 * show a finding is, so that memory stays flat.
 */
#define NC_LISTED_RUNS 10000

/* Has no pointers. */
struct nc_progress {
   uint64_t next_run;           /* the first that has not been taken in */
   uint64_t invalid, undefined; /* runs that were thrown away, or had a fault of their own */
   double seconds;
   struct nc_feedback feedback;
};

/* A new finding that is yet to be reduced. */
struct nc_unreduced {
   const char *signature;
   uint64_t run;
   struct nc_recipe recipe;
};

/* A ralloc context. */
struct nc_campaign_state {
   struct nc_progress progress;
   bool resumed;
   const char *output, *folder;
   struct util_dynarray unreduced; /* struct nc_unreduced, oldest first */

   struct nc_summary *summary;
   bool reduce_others; /* than the findings of the pass in focus */

   const char *settings;
   uint64_t build, log_size, log_hash;
   FILE *log;
   /* A signature or an error, to a bit for each partition that has listed it. */
   struct hash_table *partitions;
};

/* Fills in `state`, whose summary and reduce_others are set. Goes on from an unfinished campaign in
 * the open folder `output`, or starts a new one. Returns NULL, or why it can do neither.
 */
char *nc_campaign_state_open(struct nc_campaign_state *state, const char *output,
                             const char *settings, uint64_t seed);

/* Takes in the run at progress.next_run. */
void nc_campaign_state_add_run(struct nc_campaign_state *state, const struct nc_result *result,
                               const struct nc_coverage *coverage);
void nc_campaign_state_add_reduction(struct nc_campaign_state *state, const char *signature,
                                     struct nc_reduction reduction);

/* These return NULL, or what went wrong. Closing a finished campaign leaves nothing to go on from.
 */
char *nc_campaign_state_save(struct nc_campaign_state *state);
char *nc_campaign_state_close(struct nc_campaign_state *state, bool finished);
