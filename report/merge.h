/* SPDX-License-Identifier: MIT */

/* Joining output folders: the shards of one run, or whole runs that have no case in common. */
#pragma once

#include "report/summary.h"

/* As nc_read_report(). */
typedef char *nc_read_folder(struct nc_summary *summary, const char *folder,
                             struct nc_run_info *info);

/* Fills an empty summary and sorts it. Returns NULL, or why the folders cannot be joined. A missing
 * shard is no such reason: it goes in the summary's info.
 */
char *nc_merge(struct nc_summary *summary, const char *const *folders, unsigned num_folders,
               nc_read_folder *read);
