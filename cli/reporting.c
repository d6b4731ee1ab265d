/* SPDX-License-Identifier: MIT */

#include "cli/reporting.h"

#include <sys/stat.h>
#include <unistd.h>

#include "corpus/file.h"
#include "runner/process.h"
#include "runner/report/report.h"
#include "runner/report/terminal.h"

static char *
read_baseline(struct nc_summary *summary, const char *path)
{
   struct stat status;
   if (stat(path, &status) == 0 && S_ISDIR(status.st_mode)) {
      const char *file = nc_path_join(summary, path, NC_FAILURES_FILE);
      if (access(file, F_OK) != 0)
         return ralloc_asprintf(summary, "%s is no output folder: it has no " NC_FAILURES_FILE,
                                path);
      path = file;
   }

   char *error;
   summary->baseline = nc_baseline_read(summary, path, &error);
   return summary->baseline ? NULL : error;
}

static char *
read_patterns(void *mem_ctx, const struct util_dynarray *files, struct nc_patterns **patterns)
{
   *patterns = files->size ? nc_patterns_create(mem_ctx) : NULL;
   util_dynarray_foreach(files, const char *, file) {
      char *error = nc_patterns_read(*patterns, *file);
      if (error)
         return error;
   }
   return NULL;
}

static void
describe_run(struct nc_summary *summary, const struct nc_options *options, const char *command)
{
   struct nc_run_info *info = &summary->info;
   info->command = command;
   info->settings = nc_summary_intern(summary, options->case_arguments);
   info->focus = options->focus ? nc_summary_intern(summary, options->focus) : NULL;
   info->fraction = options->fraction;
   info->fraction_start = options->fraction_start;
   util_dynarray_foreach(&options->suite.targets, const struct nc_target *, target)
      nc_append(&info->targets, const char *, nc_summary_intern(summary, (*target)->name));
}

struct nc_reporting *
nc_reporting_begin(struct nc_options *options, const char *command)
{
   struct nc_reporting *r = rzalloc(options, struct nc_reporting);
   r->options = options;
   r->summary = nc_summary_create(r);
   describe_run(r->summary, options, command);

   char *error;
   struct nc_patterns *flakes;
   if ((options->baseline && (error = read_baseline(r->summary, options->baseline))) ||
       (error = read_patterns(r, &options->skips, &r->skips)) ||
       (error = read_patterns(r, &options->flakes, &flakes)) ||
       !(r->folder = nc_folder_open(r, options->output, &error))) {
      nc_print_lines(stderr, "nircheck: ", error);
      return NULL;
   }
   r->summary->flakes = flakes;

   util_dynarray_foreach(&options->suite.sources, struct nc_source, source)
      nc_folder_spare(r->folder, source->path);
   return r;
}

void
nc_reporting_setting(struct nc_reporting *r, const char *option, const char *value)
{
   const char *old = r->summary->info.settings;
   r->summary->info.settings = nc_summary_intern(
      r->summary, ralloc_asprintf(r, "%s%s%s%s%s", old, *old ? " " : "", option, value ? " " : "",
                                  value ? nc_shell_word(r, value) : ""));
}

void
nc_reporting_reduced(struct nc_reporting *r, struct nc_bug *bug,
                     const struct nc_reduction *reduction)
{
   struct nc_reduced reduced = {.note = reduction->error};
   if (!reduction->error) {
      reduced = (struct nc_reduced){
         .reproducer = reduction->reproducer,
         .folder = r->options->output,
         .from = reduction->nir.from,
         .to = reduction->nir.to,
         .detail = reduction->finding->detail,
         .message = reduction->finding->message,
         .note = reduction->stop == NC_STOP_MINIMAL ? NULL : nc_stop_text(reduction->stop),
      };
   }
   nc_bug_set_reduced(bug, &reduced);
}

bool
nc_reporting_save(struct nc_reporting *r)
{
   const char *error = nc_folder_write(r->folder, r->summary);
   if (error) {
      nc_clear_progress();
      nc_error("%s", error);
   }
   return !error;
}

static void
print_summary(FILE *stream, const struct nc_reporting *r, bool saved)
{
   const char *folder = nc_shell_word(r->options, r->options->output);
   nc_print_findings(stream, r->summary, folder);
   fflush(stream);
   nc_print_errors(stderr, r->summary);
   nc_print_totals(stream, r->summary);
   if (saved)
      nc_print_lines(stream,
                     "report: ", nc_path_join(r->options, r->options->output, "index.html"));
}

static void
print_summary_as_tap(const struct nc_reporting *r, bool saved)
{
   char *text;
   size_t size;
   FILE *comments = open_memstream(&text, &size);
   print_summary(comments, r, saved);
   fclose(comments);

   nc_write_tap(stdout, r->summary);
   nc_print_lines(stdout, "# ", text);
   free(text);
}

/* Says why a run without a finding still proves less than it should, if it does. */
static bool
complain_of_gaps(const struct nc_summary *summary)
{
   const struct nc_run_info *info = &summary->info;
   const uint64_t num_cases = nc_summary_num_cases(summary);
   bool gap = false;

   util_dynarray_foreach(&info->missing_shards, unsigned, shard)
      gap = nc_error("shard %u is missing", *shard);
   if (info->interrupted)
      gap = nc_error("a shard was interrupted");
   if (!num_cases && (info->fraction > 1 || info->undone))
      return gap;

   if (!num_cases)
      gap = nc_error("no case was found%s",
                     strcmp(info->command, "exec") ? "" : ": exec needs a [test] header in a file");
   else if (summary->statuses[NC_SKIP] == num_cases)
      gap = nc_error("every case was skipped");
   else if (info->focus && !nc_summary_steps(summary, info->focus).compared)
      gap = nc_error("%s was never compared, so this run says nothing of it", info->focus);
   return gap;
}

static int
exit_status(const struct nc_summary *summary)
{
   const bool gap = complain_of_gaps(summary);
   util_dynarray_foreach(&summary->records, struct nc_record *, record) {
      if ((*record)->own_failure)
         return NC_EXIT_ERROR;
   }

   const uint64_t *statuses = summary->statuses;
   if (statuses[NC_FAIL] || statuses[NC_CRASH] || statuses[NC_TIMEOUT] ||
       statuses[NC_UNEXPECTED_PASS] || nc_summary_num_bugs(summary, NC_NEW))
      return NC_EXIT_FINDING;
   return gap || statuses[NC_BAD_INPUT] ? NC_EXIT_ERROR : NC_EXIT_OK;
}

int
nc_reporting_end(struct nc_reporting *r)
{
   r->summary->info.interrupted |= nc_interrupted();
   const char *error = nc_folder_write(r->folder, r->summary);

   nc_clear_progress();
   if (r->options->tap)
      print_summary_as_tap(r, !error);
   else
      print_summary(stdout, r, !error);
   fflush(stdout);

   if (error)
      return nc_error("%s", error);
   return nc_interrupted() ? NC_EXIT_INTERRUPTED : exit_status(r->summary);
}
