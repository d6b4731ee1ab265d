/* SPDX-License-Identifier: MIT */

#include "cli/options.h"
#include "cli/finding.h"
#include "report/terminal.h"
#include "support/file.h"
#include "support/process.h"

static bool print_after;

/* What the user should know before trusting a verdict. */
static void
print_caveats(const struct nc_result *result)
{
   util_dynarray_foreach(&result->faults, struct nc_input_ub, fault)
      nc_print_lines(stdout, "  the shader's own fault: ", fault->message);
   util_dynarray_foreach(&result->not_compared, struct nc_tally, tally) {
      if (!result->findings.size)
         nc_print_lines(stdout, "  not compared by running: ", tally->reason);
   }
   if (result->partial && !result->findings.size)
      puts("  compared only in part: some of the step's changes did not run");
}

static int
report(const struct nc_reproducer *reproducer, const struct nc_replay *replay)
{
   const struct nc_result *result = replay->result;
   if (print_after && replay->output)
      nc_print_lines(stdout, "", replay->output);
   if (strcmp(replay->step, reproducer->step) != 0)
      printf("%s is now %s\n", reproducer->step, replay->step);

   util_dynarray_foreach(&result->findings, struct nc_finding, finding)
      nc_print_finding(finding, result->name);
   if (!result->findings.size && *result->reason)
      return nc_error("%s: %s", replay->step, result->reason);
   if (!result->findings.size)
      printf("PASS %s ran clean: %s does not show\n", replay->step, reproducer->signature);
   else if (!replay->finding)
      printf("This is a different finding: the reproducer is of %s\n", reproducer->signature);
   print_caveats(result);
   return result->findings.size ? NC_EXIT_FINDING : NC_EXIT_OK;
}

static int
replay_one(struct nc_options *options, const char *path)
{
   char *error;
   const char *text = nc_read_text(options, path, &error);
   if (!text)
      return nc_error("%s", error);

   const struct nc_reproducer *reproducer;
   const struct nc_replay *outcome = nc_replay_operand(options, path, text, &reproducer);
   if (nc_interrupted())
      return NC_EXIT_INTERRUPTED;
   return outcome ? report(reproducer, outcome) : NC_EXIT_ERROR;
}

static int
replay(struct nc_options *options)
{
   if (!options->paths.size)
      return nc_error("give a FILE.nir");
   if (options->passes)
      return nc_error("a reproducer names its own step; nircheck run takes it with --passes");

   int worst = NC_EXIT_OK;
   util_dynarray_foreach(&options->paths, const char *, path) {
      const int status = nc_interrupted() ? NC_EXIT_INTERRUPTED : replay_one(options, *path);
      worst = MAX2(worst, status);
   }
   return worst;
}

const struct nc_command nc_command_replay = {
   .name = "replay",
   .arguments = "FILE.nir...",
   .summary = "Run a reproducer's step; exit 1 while its finding still shows",
   .example = "nircheck replay nircheck-out/findings/SIGNATURE/repro.nir",
   .runs_cases = true,
   /* clang-format off */
   .options = (const struct nc_option[]){
      {"print-after", 0, NC_OPTION_FLAG, &print_after, NULL, "print the shader that the step leaves"},
      {0},
   },
   /* clang-format on */
   .run = replay,
};
