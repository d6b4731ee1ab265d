/* SPDX-License-Identifier: MIT */

#include "cli/reporting.h"

#include <sys/stat.h>
#include <unistd.h>

#include "report/line_coverage.h"
#include "report/report.h"
#include "report/terminal.h"
#include "support/file.h"
#include "support/process.h"

#define XXH_INLINE_ALL
#include "util/xxhash.h"

/* An output folder has the failures in one file, and all that it checked in another. */
static struct nc_baseline *
read_folder_baseline(void *mem_ctx, const char *path, char **error)
{
   const char *failures = nc_path_join(mem_ctx, path, NC_FAILURES_FILE);
   const char *results = nc_path_join(mem_ctx, path, NC_RESULTS_FILE);
   if (access(failures, F_OK) != 0) {
      *error =
         ralloc_asprintf(mem_ctx, "%s is no output folder: it has no " NC_FAILURES_FILE, path);
      return NULL;
   }

   struct nc_baseline *baseline = nc_baseline_read(mem_ctx, failures, error);
   if (!baseline || access(results, F_OK) != 0)
      return baseline;

   void *scratch = ralloc_context(mem_ctx);
   const struct nc_baseline *all = nc_baseline_read(scratch, results, error);
   if (!all)
      return NULL;
   nc_baseline_add_checked(baseline, all);
   ralloc_free(scratch);
   return baseline;
}

static char *
read_baseline(struct nc_summary *summary, const char *path)
{
   char *error;
   struct stat status;
   struct nc_baseline *baseline = stat(path, &status) == 0 && S_ISDIR(status.st_mode)
                                     ? read_folder_baseline(summary, path, &error)
                                     : nc_baseline_read(summary, path, &error);
   /* In another campaign, a fuzzed case of the same name is another case. */
   if (baseline && !strcmp(summary->info.command, "fuzz"))
      util_dynarray_clear(&baseline->checked);
   summary->baseline = baseline;
   return baseline ? NULL : error;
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

static uint64_t
hash_text(uint64_t hash, const char *text)
{
   return XXH64(text ? text : "", text ? strlen(text) + 1 : 0, hash);
}

static uint64_t
hash_sources(uint64_t hash, const struct util_dynarray *sources)
{
   util_dynarray_foreach(sources, struct nc_source, source) {
      void *scratch = ralloc_context(NULL);
      char *error;
      size_t size;
      const bool is_file =
         !source->error && source->format != NC_FORMAT_PIPELINE && !source->archive;
      const char *text = is_file ? nc_read_text(scratch, source->path, &error) : "";
      const void *bytes = text ? NULL : nc_read_file(scratch, source->path, &size, &error);
      hash = hash_text(hash, source->name);
      hash = bytes ? XXH64(bytes, size, hash) : hash_text(hash, text);
      hash = hash_sources(hash, &source->stages);
      ralloc_free(scratch);
   }
   return hash;
}

/* All that makes the cases what they are and is not in the settings. Where the files lie is not. */
static const char *
hash_inputs(void *mem_ctx, const struct nc_options *options)
{
   const char *const texts[] = {options->passes, options->filter, options->suite.entry};
   uint64_t hash = 0;
   for (unsigned i = 0; i < ARRAY_SIZE(texts); i++)
      hash = hash_text(hash, texts[i]);

   hash = hash_sources(hash, &options->suite.sources);
   return ralloc_asprintf(mem_ctx, "%016" PRIx64, hash);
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
   info->inputs = options->fraction > 1 ? hash_inputs(summary, options) : NULL;
   util_dynarray_foreach(&options->suite.targets, const struct nc_target *, target)
      nc_append(&info->targets, const char *, nc_summary_intern(summary, (*target)->name));
}

struct nc_reporting *
nc_reporting_create(struct nc_options *options, const char *command)
{
   struct nc_reporting *r = rzalloc(options, struct nc_reporting);
   r->options = options;
   r->summary = nc_summary_create(r);
   describe_run(r->summary, options, command);

   char *error;
   struct nc_patterns *flakes;
   if ((options->baseline && (error = read_baseline(r->summary, options->baseline))) ||
       (error = read_patterns(r, &options->skips, &r->skips)) ||
       (error = read_patterns(r, &options->flakes, &flakes))) {
      nc_print_lines(stderr, "nircheck: ", error);
      return NULL;
   }
   r->summary->flakes = flakes;
   return r;
}

static bool
would_replace_baseline(const struct nc_options *options)
{
   void *scratch = ralloc_context(NULL);
   /* A path such as new/../old leads nowhere until its folders are there. */
   char *error;
   nc_make_folders(scratch, options->output, &error);
   const char *const files[] = {options->baseline,
                                nc_path_join(scratch, options->baseline, NC_FAILURES_FILE),
                                nc_path_join(scratch, options->baseline, NC_RESULTS_FILE)};
   bool replaces = false;
   for (unsigned i = 0; i < ARRAY_SIZE(files); i++)
      replaces |= nc_folder_replaces(options->output, files[i]);
   ralloc_free(scratch);
   return replaces;
}

bool
nc_reporting_open(struct nc_reporting *r)
{
   const struct nc_options *options = r->options;
   if (options->baseline && would_replace_baseline(options)) {
      nc_error("the reports in %s would overwrite the baseline %s; give another --output",
               options->output, options->baseline);
      return false;
   }

   char *error;
   r->folder = nc_folder_open(r, options->output, &error);
   if (!r->folder)
      nc_print_lines(stderr, "nircheck: ", error);
   return r->folder;
}

struct nc_reporting *
nc_reporting_begin(struct nc_options *options, const char *command)
{
   struct nc_reporting *r = nc_reporting_create(options, command);
   return r && nc_reporting_open(r) ? r : NULL;
}

void
nc_reporting_setting(struct nc_reporting *r, const char *option, const char *value)
{
   const char *old = r->summary->info.settings;
   r->summary->info.settings = nc_summary_intern(
      r->summary, ralloc_asprintf(r, "%s%s%s%s%s", old, *old ? " " : "", option, value ? " " : "",
                                  value ? nc_shell_word(r, value) : ""));
}

/* Returns NULL, or why the reports are not all there. */
static const char *
save(struct nc_reporting *r)
{
   if (r->spared)
      nc_summary_sort(r->summary);
   const char *error = r->spared ? ralloc_asprintf(r, "the reports in %s are left as they are: %s",
                                                   r->options->output, r->spared)
                                 : nc_folder_write(r->folder, r->summary);
   r->saved = !error;
   return error;
}

bool
nc_reporting_save(struct nc_reporting *r)
{
   const char *error = save(r);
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
   nc_print_line_coverage(stream, r->summary);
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

static uint64_t
count_cases_that_ran(const struct nc_summary *summary)
{
   uint64_t count = nc_summary_num_cases(summary) - summary->statuses[NC_SKIP] -
                    summary->statuses[NC_MISSING] - summary->statuses[NC_BAD_INPUT];
   util_dynarray_foreach(&summary->records, struct nc_record *, record)
      count -= (*record)->outcome == NC_BAD_INPUT && (*record)->status != NC_BAD_INPUT;
   return count;
}

/* Says why a run without a finding still proves less than it should, if it does. */
static bool
report_gaps(const struct nc_summary *summary)
{
   const struct nc_run_info *info = &summary->info;
   const uint64_t num_cases = nc_summary_num_cases(summary);
   const uint64_t ran = count_cases_that_ran(summary);
   bool gap = false;

   util_dynarray_foreach(&info->missing_shards, unsigned, shard)
      gap = nc_error("shard %u is missing", *shard);
   if (info->interrupted)
      gap = nc_error("a run or a shard was interrupted");
   else if (info->undone && strcmp(info->command, "fuzz") != 0)
      gap = nc_error("not every case was run");
   if (!num_cases && (info->fraction > 1 || gap))
      return gap;

   if (!num_cases)
      gap = nc_error("no case was found%s",
                     strcmp(info->command, "exec") ? "" : ": exec needs a [test] header in a file");
   else if (summary->statuses[NC_SKIP] == num_cases)
      gap = nc_error("every case was skipped");
   else if (!ran && info->fraction == 1)
      gap = nc_error("no case ran");
   else if (ran && ran == summary->statuses[NC_WARN] && !info->focus)
      gap = nc_error("nothing was compared in any case");
   else if (info->focus && !nc_summary_steps(summary, info->focus).compared &&
            !nc_summary_steps(summary, info->focus).tested)
      gap = nc_error("%s was never compared, so this run says nothing of it", info->focus);
   return gap;
}

static int
exit_status(const struct nc_summary *summary)
{
   const bool gap = report_gaps(summary);
   bool unexpected_skip = false;
   util_dynarray_foreach(&summary->records, struct nc_record *, record) {
      if ((*record)->own_failure)
         return NC_EXIT_ERROR;
      unexpected_skip |= (*record)->unexpected_skip;
   }

   const uint64_t *statuses = summary->statuses;
   if (statuses[NC_FAIL] || statuses[NC_CRASH] || statuses[NC_TIMEOUT] ||
       statuses[NC_UNEXPECTED_PASS] || unexpected_skip || nc_summary_num_bugs(summary, NC_NEW))
      return NC_EXIT_FINDING;
   return gap || statuses[NC_BAD_INPUT] ? NC_EXIT_ERROR : NC_EXIT_OK;
}

int
nc_reporting_end(struct nc_reporting *r)
{
   r->summary->info.interrupted |= nc_interrupted();
   const char *error = save(r);

   nc_clear_progress();
   if (r->options->tap)
      print_summary_as_tap(r, !error);
   else
      print_summary(stdout, r, !error);
   fflush(stdout);

   const int status = nc_interrupted() ? NC_EXIT_INTERRUPTED : exit_status(r->summary);
   return error ? nc_error("%s", error) : status;
}
