/* SPDX-License-Identifier: MIT */

/* nircheck merge: join the output of shards. */

#include <unistd.h>

#include "cli/reporting.h"
#include "fuzz/campaign/checkpoint.h"
#include "report/report.h"
#include "support/file.h"

/* Why the merge is only to be printed, or NULL. */
static const char *
reason_to_spare(struct nc_options *options)
{
   if (!nc_folder_has_report(options->output))
      return NULL;
   util_dynarray_foreach(&options->paths, const char *, path) {
      if (nc_folder_replaces(options->output, nc_path_join(options, *path, NC_REPORT_FILE)) ||
          nc_is_same_file(*path, nc_path_join(options, options->output, NC_CHECKPOINT_FOLDER)))
         return "it is one of the folders to merge; give another --output";
      if (access(*path, F_OK) != 0)
         return ralloc_asprintf(options, "%s is not there", *path);
   }
   return NULL;
}

static int
merge(struct nc_options *options)
{
   if (!options->paths.size)
      return nc_error("give the output folders to merge");
   if (options->fraction > 1 || options->skips.size)
      return nc_error("--fraction and --skips choose what runs, so give them to the shards");

   /* A shard whose job died leaves no report, and the others are still worth joining. */
   struct util_dynarray folders = nc_array(options);
   util_dynarray_foreach(&options->paths, const char *, path) {
      if (nc_folder_has_report(*path) || nc_is_checkpoint(*path) ||
          nc_is_checkpoint(nc_path_join(options, *path, NC_CHECKPOINT_FOLDER)))
         nc_append(&folders, const char *, *path);
      else
         nc_error("%s: its " NC_REPORT_FILE " is missing", *path);
   }

   struct nc_reporting *reporting = folders.size ? nc_reporting_create(options, "merge") : NULL;
   if (!reporting)
      return NC_EXIT_ERROR;
   const char *error = nc_merge(reporting->summary, folders.data,
                                util_dynarray_num_elements(&folders, const char *), nc_read_output);
   if (error)
      return nc_error("%s", error);
   if (!strcmp(reporting->summary->info.command, "fuzz") &&
       (options->baseline || options->flakes.size))
      return nc_error(
         "fuzz does not list every case, so give --baseline and --flakes to the shards");

   if (!nc_reporting_open(reporting))
      return NC_EXIT_ERROR;
   reporting->spared = reason_to_spare(options);
   const int status = nc_reporting_end(reporting);
   return status == NC_EXIT_OK && folders.size < options->paths.size ? NC_EXIT_ERROR : status;
}

const struct nc_command nc_command_merge = {
   .name = "merge",
   .arguments = "DIR...",
   .summary = "Join the output of shards",
   .example = "nircheck merge shard-* --output all",
   .reports = true,
   .run = merge,
};
