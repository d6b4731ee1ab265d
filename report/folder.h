/* SPDX-License-Identifier: MIT */

/* The output folder. A command replaces the reports in it, and nothing else. */
#pragma once

#include "report/summary.h"

/* A ralloc context. Until it is freed, no other command can open the folder. */
struct nc_folder;

/* Makes the folder if need be, and proves that it can be written. Returns NULL and sets `error`
 * if not, if another command has it open, or if a report would replace a file that is not ours.
 */
struct nc_folder *nc_folder_open(void *mem_ctx, const char *path, char **error);

/* Writes every report, and brings in reproducers that are in other folders. May be called again as
 * the summary grows. Returns NULL, or the first error.
 */
char *nc_folder_write(struct nc_folder *folder, struct nc_summary *summary);

bool nc_folder_has_report(const char *path);

/* Whether writing the reports in the folder at `path` would replace `file`. */
bool nc_folder_replaces(const char *path, const char *file);

/* Whether `file` is a report in an output folder, a reproducer, or what goes with one. */
bool nc_is_result_file(const char *file);

/* Whether both paths lead to one file or folder. */
bool nc_is_same_file(const char *a, const char *b);
