/* SPDX-License-Identifier: MIT */

/* nircheck baseline: write a baseline from a run's output, or bring one up to date. */

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include "cli/options.h"
#include "fuzz/campaign/checkpoint.h"
#include "report/folder.h"
#include "report/report.h"
#include "report/terminal.h"
#include "support/file.h"

static const char *file;

static int
update_file(struct nc_summary *summary, const char *path, bool exists)
{
   char *error;
   const struct nc_baseline *old = NULL;
   if (exists && !(old = nc_baseline_read(summary, file, &error)))
      return nc_error("%s", error);

   char *text;
   size_t size;
   FILE *stream = open_memstream(&text, &size);
   const struct nc_baseline_changes changes = nc_write_baseline(stream, summary, old);
   fclose(stream);
   const bool written = nc_write_file(summary, path, text, size, &error);
   free(text);
   if (!written)
      return nc_error("cannot write %s", error);

   fprintf(stderr, "%s: %u added, %u changed, %u removed\n", file, changes.added, changes.changed,
           changes.removed);
   return NC_EXIT_OK;
}

/* The file is replaced in one move, also behind a link. The lock is on its folder, which stays, so
 * that of two updates at once the second reads what the first wrote.
 */
static int
update_under_lock(struct nc_summary *summary)
{
   if (nc_is_result_file(file))
      return nc_error("%s is a result of nircheck's and would be overwritten; give another -o",
                      file);

   char real[PATH_MAX];
   const char *path = nc_is_regular_file(file) && realpath(file, real) ? real : file;
   const int folder = open(nc_path_folder(summary, path), O_RDONLY | O_CLOEXEC);
   if (folder >= 0)
      flock(folder, LOCK_EX);
   const int status = update_file(summary, path, nc_is_regular_file(file));
   if (folder >= 0)
      close(folder);
   return status;
}

static int
baseline(struct nc_options *options)
{
   if (util_dynarray_num_elements(&options->paths, const char *) != 1)
      return nc_error("give one output folder; `nircheck merge` makes one of several");

   struct nc_summary *summary = nc_summary_create(options);
   const char *error = nc_read_output(summary, *(const char **)options->paths.data, &summary->info);
   if (error)
      return nc_error("%s", error);
   nc_summary_sort(summary);

   const uint64_t flakes = summary->statuses[NC_FLAKE];
   if (flakes)
      fprintf(stderr, "%" PRIu64 " flaky case%s left out: --flakes is for those\n", flakes,
              nc_plural(flakes));
   if (file)
      return update_under_lock(summary);
   nc_write_baseline(stdout, summary, NULL);
   return NC_EXIT_OK;
}

const struct nc_command nc_command_baseline = {
   .name = "baseline",
   .arguments = "DIR",
   .summary = "Write or update a baseline from a run's output",
   .example = "nircheck baseline nircheck-out -o r600-fails.txt",
   .options =
      (const struct nc_option[]){
         {NULL, 'o', NC_OPTION_STRING, &file, "FILE",
          "update this file, keeping its comments (default: print a new baseline)"},
         {0},
      },
   .run = baseline,
};
