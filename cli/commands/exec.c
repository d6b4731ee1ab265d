/* SPDX-License-Identifier: MIT */

/* nircheck exec: run kernels against the expected values in their piglit headers. */

#include "cli/reporting.h"
#include "passes/chain/chain.h"

static int
exec(struct nc_options *options)
{
   options->suite.tests = true;
   if (!options->target_given && !options->passes) {
      char *error;
      options->suite.prototype.pipeline.chain = nc_chain_parse(options, "", &error);
      options->case_arguments = ralloc_asprintf(
         options, "--passes ''%s%s", *options->case_arguments ? " " : "", options->case_arguments);
   }

   struct nc_reporting *reporting = nc_run_batch(options, "exec");
   return reporting ? nc_reporting_end(reporting) : NC_EXIT_ERROR;
}

const struct nc_command nc_command_exec = {
   .name = "exec",
   .arguments = "PATH...",
   .summary = "Run kernels against the expected values in their piglit headers",
   .example = "nircheck exec --target r600 piglit/tests/cl/program/execute",
   .runs_cases = true,
   .reports = true,
   .run = exec,
};
