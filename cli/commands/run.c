/* SPDX-License-Identifier: MIT */

/* nircheck run: lower and check every entry point, and with --reduce shrink each new finding. */

#include "cli/reporting.h"
#include "fuzz/coverage/edges.h"
#include "support/process.h"

static bool reduce, coverage, no_coverage;

static void
start_recording(void *shared)
{
   nc_edges_record(shared);
}

/* Returns where all the cases mark what they run, or NULL. */
static struct nc_focus_coverage *
start_coverage(struct nc_options *options)
{
   const char *error = nc_edges_start(options, options->focus, "run", nc_command_arguments);
   if (error || !nc_edges_have_table()) {
      fprintf(stderr, "nircheck: no edge coverage: %s\n", error ? error : "it takes --focus PASS");
      return NULL;
   }
   struct nc_focus_coverage *shared = nc_shared_alloc(sizeof(*shared));
   options->suite.prototype.on_start = start_recording;
   options->suite.prototype.data = shared;
   return shared;
}

static int
run(struct nc_options *options)
{
   const double deadline = options->suite.time ? nc_now() + options->suite.time : 0;
   struct nc_focus_coverage *reached = coverage && !no_coverage ? start_coverage(options) : NULL;
   struct nc_reporting *reporting = nc_run_batch(options, "run");
   if (!reporting)
      return NC_EXIT_ERROR;
   if (reached)
      nc_edges_list_lines(reached->blocks, reporting->summary);

   /* Reducing can take long, so the results go to disk first. */
   if (reduce && reporting->summary->bugs.size && nc_reporting_save(reporting))
      nc_reduce_batch(reporting, deadline);
   return nc_reporting_end(reporting);
}

const struct nc_command nc_command_run = {
   .name = "run",
   .arguments = "[PATH...]",
   .summary = "Lower and check every entry point and linked pipeline (default: our own corpus)",
   .example = "nircheck run --target r600 --reduce kernels/",
   .runs_cases = true,
   .invents = true,
   .reports = true,
   .options =
      (const struct nc_option[]){
         {"reduce", 0, NC_OPTION_FLAG, &reduce, NULL, "reduce each new finding"},
         {"coverage", 0, NC_OPTION_FLAG, &coverage, NULL,
          "with --focus, compile the pass for coverage, and show the lines that ran"},
         {"no-coverage", 0, NC_OPTION_FLAG, &no_coverage, NULL, "cancel --coverage"},
         {0},
      },
   .run = run,
};
