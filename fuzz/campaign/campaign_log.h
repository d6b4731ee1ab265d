/* SPDX-License-Identifier: MIT */

/* The entries of a campaign's log. Only the build that wrote a checkpoint can resume it, but every
 * later one reads its log, for the findings in it.
 */
#pragma once

#include "fuzz/campaign/job.h"

/* Either a listed run or a reduction. */
struct nc_log_entry {
   const struct nc_result *result; /* or NULL */
   uint64_t run;
   struct nc_recipe recipe;

   const char *signature;
   struct nc_reduction reduction;
};

/* An entry is a whole number of 64-bit words. */
void nc_log_entry_write(struct blob *blob, const struct nc_log_entry *entry);

/* Returns false at the end of the log, and at an entry that is cut short or damaged. */
bool nc_log_entry_read(void *mem_ctx, struct blob_reader *reader, struct nc_log_entry *entry);
