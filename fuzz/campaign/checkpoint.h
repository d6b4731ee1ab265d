/* SPDX-License-Identifier: MIT */

/* What every build can read of an unfinished campaign's checkpoint, without changing it. */
#pragma once

#include "report/summary.h"

#define NC_CHECKPOINT_FOLDER "campaign"
#define NC_CHECKPOINT_FORMAT "nircheck campaign, format 1"

/* The start of the file `state`. The rest is only for the build that wrote it. */
struct nc_checkpoint_heading {
   const char *mesa, *settings;
   uint64_t build;
};

/* Returns NULL, or what is wrong. */
const char *nc_checkpoint_read_heading(struct blob_reader *state,
                                       struct nc_checkpoint_heading *heading);

bool nc_is_checkpoint(const char *folder);

/* As nc_read_report(), for an output folder or the checkpoint in one. A campaign's report may be
 * older than its checkpoint, whose further runs and reductions are then added.
 */
char *nc_read_output(struct nc_summary *summary, const char *folder, struct nc_run_info *info);
