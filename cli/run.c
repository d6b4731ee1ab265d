/* SPDX-License-Identifier: MIT */

/* nircheck run: lower and check every entry point, and with --reduce shrink each new finding. */

#include "cli/batch.h"
#include "cli/commands.h"
#include "runner/escape.h"
#include "runner/process.h"
#include "runner/report/terminal.h"

static bool reduce, ignore_headers;

/* The summary has names only, and those as valid UTF-8. */
static bool
is_named(void *mem_ctx, const char *text, const char *name)
{
   return !strcmp(nc_escape(mem_ctx, text, NC_ESCAPE_INVALID), name);
}

static bool
find_case(void *mem_ctx, const struct nc_suite *suite, const struct nc_example *example,
          struct nc_case *c)
{
   const struct nc_target *target = NULL;
   util_dynarray_foreach(&suite->targets, const struct nc_target *, candidate) {
      if (is_named(mem_ctx, (*candidate)->name, example->target))
         target = *candidate;
   }

   util_dynarray_foreach(&suite->sources, struct nc_source, source) {
      if (!target || !is_named(mem_ctx, source->path, example->path))
         continue;
      const struct nc_module *module = nc_suite_load(mem_ctx, suite, source, target);
      if (module->error || module->skip)
         continue;
      util_dynarray_foreach(&module->entries, struct nc_entry, entry) {
         *c = nc_suite_case(mem_ctx, suite, module, entry, target);
         if (is_named(mem_ctx, c->name, example->name)) {
            nc_pipeline_prepare(module);
            return true;
         }
      }
   }
   return false;
}

static void
reduce_bug(struct nc_reporting *reporting, struct nc_bug *bug, double seconds)
{
   const struct nc_options *options = reporting->options;
   const struct nc_example *best = nc_bug_best(bug);
   const struct nc_reduce_options how = {
      .output = options->output,
      .time = seconds,
      .arguments = options->case_arguments,
   };

   void *mem_ctx = ralloc_context(NULL);
   struct nc_case c;
   if (find_case(mem_ctx, &options->suite, best, &c))
      nc_reporting_reduced(reporting, bug, nc_reduce(mem_ctx, &c, &best->finding, &how));
   else
      nc_bug_set_reduced(bug, &(struct nc_reduced){.note = "its file has changed since it ran"});
   ralloc_free(mem_ctx);
}

/* What is left of --time is shared out evenly. New findings come first in a sorted summary. */
static void
reduce_new_bugs(struct nc_reporting *reporting, double start)
{
   const double limit = reporting->options->suite.time;
   const unsigned count = nc_summary_num_bugs(reporting->summary, NC_NEW);
   for (unsigned i = 0; i < count; i++) {
      struct nc_bug *bug = *util_dynarray_element(&reporting->summary->bugs, struct nc_bug *, i);
      const double left = limit ? start + limit - nc_now() : 0;
      if (nc_interrupted() || left < 0) {
         const enum nc_stop stop = nc_interrupted() ? NC_STOP_INTERRUPTED : NC_STOP_TIME;
         nc_bug_set_reduced(bug, &(struct nc_reduced){.note = nc_stop_text(stop)});
         continue;
      }
      nc_clear_progress();
      nc_show_progress("reducing finding %u of %u: %s", i + 1, count, bug->signature);
      reduce_bug(reporting, bug, left / (count - i));
   }
}

static int
run(struct nc_options *options)
{
   const double start = nc_now();
   options->suite.ignore_headers = ignore_headers;
   struct nc_reporting *reporting = nc_run_batch(options, "run");
   if (!reporting)
      return NC_EXIT_ERROR;

   /* Reducing can take long, so the results go to disk first. */
   if (reduce && reporting->summary->bugs.size && nc_reporting_save(reporting))
      reduce_new_bugs(reporting, start);
   return nc_reporting_end(reporting);
}

const struct nc_command nc_command_run = {
   .name = "run",
   .arguments = "[PATH...]",
   .summary = "Lower and check every entry point (default: our own corpus)",
   .example = "nircheck run --target r600 --reduce kernels/",
   .runs_cases = true,
   .reports = true,
   .options =
      (const struct nc_option[]){
         {"reduce", 0, NC_OPTION_FLAG, &reduce, NULL, "reduce each new finding"},
         {"ignore-headers", 0, NC_OPTION_FLAG, &ignore_headers, NULL,
          "invent all inputs, and use no launch from a file's header"},
         {0},
      },
   .run = run,
};
