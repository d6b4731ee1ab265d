/* SPDX-License-Identifier: MIT */

/* The output folder. It may hold the user's files too, and those are never touched. */
#pragma once

#include "runner/summary.h"

/* A ralloc context. */
struct nc_folder;

/* Makes the folder if need be, and proves that it can be written. Returns NULL and sets `error`
 * if not, or if a report would replace a file that is not ours.
 */
struct nc_folder *nc_folder_open(void *mem_ctx, const char *path, char **error);

/* Leaves the last run's reproducer at `path` in place, if it is one: it is this run's input. */
void nc_folder_spare(struct nc_folder *folder, const char *path);

/* Writes every report, brings in reproducers that are in other folders, and removes the last
 * run's. May be called again as the summary grows. Returns NULL, or the first error.
 */
char *nc_folder_write(struct nc_folder *folder, struct nc_summary *summary);
