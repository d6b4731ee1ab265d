/* SPDX-License-Identifier: MIT */

/* Running the cases that the options choose, as `run` and `exec` both do. */

#include <errno.h>
#include <unistd.h>

#include "cli/reporting.h"
#include "report/terminal.h"
#include "support/escape.h"
#include "support/process.h"

#define XXH_INLINE_ALL
#include "util/xxhash.h"

/* Counts the baseline's cases in a file that the options choose, and those of them in --skips. */
static unsigned
count_expected_cases(const struct nc_reporting *reporting, const char *file, unsigned *in_skips)
{
   const struct nc_options *options = reporting->options;
   const char *const *cases;
   const unsigned total = nc_baseline_checked(reporting->summary->baseline, file, &cases);
   unsigned count = *in_skips = 0;
   for (unsigned i = 0; i < total; i++) {
      if (!nc_patterns_match(options->chosen, cases[i]))
         continue;
      count++;
      *in_skips += nc_patterns_match(reporting->skips, cases[i]);
   }
   return count;
}

/* A shard follows from a name alone, so a case stays put when other files come and go. Nobody knows
 * which cases a bad file has, so no filter leaves it out.
 */
static bool
is_wanted(void *data, const char *name, enum nc_item item)
{
   const struct nc_reporting *reporting = ((const struct nc_batch *)data)->reporting;
   const struct nc_options *options = reporting->options;
   if (XXH64(name, strlen(name), 0) % options->fraction != options->fraction_start - 1)
      return false;

   unsigned in_skips;
   return item == NC_ITEM_BAD_FILE || nc_patterns_match(options->chosen, name) ||
          (item == NC_ITEM_SKIPPED_FILE && count_expected_cases(reporting, name, &in_skips));
}

static const char *
skip_reason(void *data, const char *name, enum nc_item item)
{
   const struct nc_reporting *reporting = ((const struct nc_batch *)data)->reporting;
   if (nc_patterns_match(reporting->skips, name))
      return NC_LISTED_IN_SKIPS;

   unsigned in_skips;
   const unsigned count =
      item == NC_ITEM_SKIPPED_FILE ? count_expected_cases(reporting, name, &in_skips) : 0;
   return count && count == in_skips ? NC_LISTED_IN_SKIPS : NULL;
}

static void
take_result(void *data, struct nc_result *result, unsigned files_done, unsigned num_files)
{
   struct nc_batch *batch = data;
   struct nc_summary *summary = batch->reporting->summary;
   batch->unexpected += nc_record_is_unexpected(nc_summary_add(summary, result));

   const uint64_t cases = nc_summary_num_cases(summary);
   const unsigned bugs = util_dynarray_num_elements(&summary->bugs, struct nc_bug *);
   nc_show_progress("%u of %u %s, %" PRIu64 " case%s, %u unexpected, %u finding%s", files_done,
                    num_files, batch->unit, cases, nc_plural(cases), batch->unexpected, bugs,
                    nc_plural(bugs));
}

static void
suggest_commands(const struct nc_options *options, struct nc_summary *summary)
{
   util_dynarray_foreach(&summary->bugs, struct nc_bug *, item) {
      struct nc_bug *bug = *item;
      const struct nc_example *best = nc_bug_best(bug);
      const char *focus =
         options->focus && *best->finding.launch
            ? ralloc_asprintf(bug, "--focus %s ", nc_shell_word(bug, options->focus))
            : "";
      const char *command =
         ralloc_asprintf(bug, "nircheck reduce %s --entry %s --target %s %s%s%s--signature %s",
                         nc_shell_word(bug, best->path), nc_shell_word(bug, best->entry),
                         nc_shell_word(bug, best->target), options->case_arguments,
                         *options->case_arguments ? " " : "", focus, bug->signature);
      bug->command = nc_escape(bug, command, NC_ESCAPE_INVALID);
   }
}

static void
note_settings(struct nc_reporting *reporting)
{
   const struct nc_options *options = reporting->options;
   if (options->filter)
      nc_reporting_setting(reporting, "--filter", options->filter);
   if (options->suite.entry)
      nc_reporting_setting(reporting, "--entry", options->suite.entry);
   if (options->suite.prototype.strict_kernels)
      nc_reporting_setting(reporting, "--strict-kernels", NULL);
}

struct nc_suite
nc_batch_suite(struct nc_batch *batch)
{
   note_settings(batch->reporting);
   struct nc_suite suite = batch->reporting->options->suite;
   suite.wanted = is_wanted;
   suite.skipped = skip_reason;
   suite.done = take_result;
   suite.data = batch;
   return suite;
}

/* One that stands for a pipeline is no file either, but gives no source of its own. */
static bool
is_absent(const struct nc_options *options, const char *path)
{
   if (access(path, F_OK) == 0)
      return false;
   util_dynarray_foreach(&options->suite.sources, struct nc_source, source) {
      if (source->format != NC_FORMAT_PIPELINE && !source->archive && !strcmp(source->path, path))
         return true;
   }
   return false;
}

/* A path that leads to no input is one more bad input, if the run has others and replaces no
 * report. Otherwise this says so and returns true.
 */
static bool
refuse_wrong_paths(const struct nc_options *options)
{
   if (options->root && access(options->root, F_OK) != 0)
      return nc_error("--root %s: %s", options->root, strerror(errno));

   const bool replaces = nc_folder_has_report(options->output);
   bool any_there = !options->paths.size, any_usable = false, any_absent = false;
   util_dynarray_foreach(&options->paths, const char *, path)
      *(is_absent(options, *path) ? &any_absent : &any_there) = true;
   util_dynarray_foreach(&options->suite.sources, struct nc_source, source)
      any_usable |= !source->error;
   if (any_there && !(replaces && (any_absent || !any_usable)))
      return false;

   util_dynarray_foreach(&options->suite.sources, struct nc_source, source) {
      if (source->error)
         nc_print_lines(stderr, "nircheck: ", source->error);
   }
   return true;
}

/* Why the run is not to replace an earlier one's reports, or NULL. */
static const char *
reason_to_spare(struct nc_options *options, const struct nc_summary *summary)
{
   const bool may_be_empty = options->fraction > 1 && !nc_interrupted();
   if (!nc_summary_num_cases(summary) && !may_be_empty)
      return "this run has no result";

   util_dynarray_foreach(&options->suite.flags, const char *, flag) {
      const char *folder = strncmp(*flag, "-I", 2) ? "" : *flag + 2;
      if (summary->statuses[NC_BAD_INPUT] && *folder && access(folder, F_OK) != 0)
         return ralloc_asprintf(options, "the folder of -I %s is not there", folder);
   }
   return NULL;
}

struct nc_reporting *
nc_run_batch(struct nc_options *options, const char *command)
{
   struct nc_batch batch = {.unit = "files"};
   nc_options_find_sources(options);
   if (!options->suite.sources.size) {
      nc_error("no kernel or shader is in the paths given");
      return NULL;
   }
   if (refuse_wrong_paths(options))
      return NULL;
   batch.reporting = nc_reporting_begin(options, command);
   if (!batch.reporting)
      return NULL;

   struct nc_suite suite = nc_batch_suite(&batch);

   struct nc_summary *summary = batch.reporting->summary;
   uint64_t modules = 0;
   suite.modules_hash = options->fraction > 1 ? &modules : NULL;
   summary->info.undone = nc_suite_run(&suite);
   summary->info.modules = modules ? ralloc_asprintf(summary, "%016" PRIx64, modules) : NULL;
   suggest_commands(options, summary);

   if (nc_folder_has_report(options->output))
      batch.reporting->spared = reason_to_spare(options, summary);
   return batch.reporting;
}
