/* SPDX-License-Identifier: MIT */

/* nircheck run: lower and check every entry point, and with --reduce shrink each new finding. */

#include "cli/reporting.h"
#include "support/process.h"

static bool reduce, ignore_headers;

static int
run(struct nc_options *options)
{
   const double deadline = options->suite.time ? nc_now() + options->suite.time : 0;
   options->suite.ignore_headers = ignore_headers;
   struct nc_reporting *reporting = nc_run_batch(options, "run");
   if (!reporting)
      return NC_EXIT_ERROR;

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
         {"ignore-headers", 0, NC_OPTION_FLAG, &ignore_headers, NULL,
          "invent all inputs, and use no launch from a file's header"},
         {0},
      },
   .run = run,
};
