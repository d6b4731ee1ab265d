/* SPDX-License-Identifier: MIT */

#include "cli/batch.h"

#include "runner/escape.h"
#include "runner/report/terminal.h"

#define XXH_INLINE_ALL
#include "util/xxhash.h"

struct batch {
   struct nc_reporting *reporting;
   unsigned unexpected;
};

/* A case's shard follows from its name alone, so it stays put when other files come and go. */
static bool
is_wanted(void *data, const char *name)
{
   const struct batch *batch = data;
   const struct nc_options *options = batch->reporting->options;
   return XXH64(name, strlen(name), 0) % options->fraction == options->fraction_start - 1 &&
          nc_patterns_match(batch->reporting->options->chosen, name);
}

static const char *
skip_reason(void *data, const char *name)
{
   const struct batch *batch = data;
   return nc_patterns_match(batch->reporting->skips, name) ? "listed in --skips" : NULL;
}

static bool
may_be_flake(void *data, const struct nc_result *result)
{
   const struct nc_summary *summary = ((const struct batch *)data)->reporting->summary;
   struct nc_record *record = nc_record_create(NULL, result);
   nc_record_judge(record, summary->baseline, summary->flakes);
   const bool doubtful =
      nc_record_is_unexpected(record) && record->status != NC_BAD_INPUT && !record->own_failure;
   ralloc_free(record);
   return doubtful;
}

static void
take_result(void *data, struct nc_result *result, unsigned files_done, unsigned num_files)
{
   struct batch *batch = data;
   struct nc_summary *summary = batch->reporting->summary;
   batch->unexpected += nc_record_is_unexpected(nc_summary_add(summary, result));

   const uint64_t cases = nc_summary_num_cases(summary);
   const unsigned bugs = util_dynarray_num_elements(&summary->bugs, struct nc_bug *);
   nc_show_progress("%u of %u files, %" PRIu64 " case%s, %u unexpected, %u finding%s", files_done,
                    num_files, cases, nc_plural(cases), batch->unexpected, bugs, nc_plural(bugs));
}

static void
suggest_commands(const struct nc_options *options, struct nc_summary *summary)
{
   util_dynarray_foreach(&summary->bugs, struct nc_bug *, item) {
      struct nc_bug *bug = *item;
      const struct nc_example *best = nc_bug_best(bug);
      const char *command =
         ralloc_asprintf(bug, "nircheck reduce %s --entry %s --target %s %s%s--signature %s",
                         nc_shell_word(bug, best->path), nc_shell_word(bug, best->entry),
                         nc_shell_word(bug, best->target), options->case_arguments,
                         *options->case_arguments ? " " : "", bug->signature);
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
   if (options->suite.ignore_headers)
      nc_reporting_setting(reporting, "--ignore-headers", NULL);
   if (options->suite.prototype.strict_kernels)
      nc_reporting_setting(reporting, "--strict-kernels", NULL);
}

struct nc_reporting *
nc_run_batch(struct nc_options *options, const char *command)
{
   struct batch batch = {0};
   nc_options_find_sources(options);
   if (!options->suite.sources.size) {
      nc_error("no kernel or shader is in the paths given");
      return NULL;
   }
   batch.reporting = nc_reporting_begin(options, command);
   if (!batch.reporting)
      return NULL;
   note_settings(batch.reporting);

   struct nc_suite suite = options->suite;
   suite.wanted = is_wanted;
   suite.skipped = skip_reason;
   suite.unexpected = may_be_flake;
   suite.done = take_result;
   suite.data = &batch;
   batch.reporting->summary->info.undone = nc_suite_run(&suite);
   suggest_commands(options, batch.reporting->summary);
   return batch.reporting;
}
