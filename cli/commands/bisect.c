/* SPDX-License-Identifier: MIT */

#include "reducer/bisect/bisect.h"

#include "cli/options.h"
#include "cli/finding.h"
#include "report/terminal.h"
#include "support/process.h"

static const char *signature;

static void
print_steps(const struct util_dynarray *steps)
{
   util_dynarray_foreach(steps, const char *, step)
      printf("  %s\n", *step);
}

static int
report(const struct nc_bisection *bisection, const char *case_name)
{
   if (nc_interrupted() && (bisection->error || !bisection->step))
      return NC_EXIT_INTERRUPTED;
   if (bisection->error) {
      nc_error("%s: %s", case_name, bisection->error);
      return bisection->no_failure ? NC_EXIT_FINDING : NC_EXIT_ERROR;
   }

   const unsigned needed = util_dynarray_num_elements(&bisection->needed, const char *);
   printf("first bad step: %s\n", bisection->step);
   if (needed)
      printf("it needs %u of the %u steps before it:\n", needed, bisection->earlier);
   else
      printf("it needs none of the %u steps before it\n", bisection->earlier);
   print_steps(&bisection->needed);
   if (bisection->required.size)
      printf("not to blame, but kept because later steps depend on them:\n");
   print_steps(&bisection->required);
   if (bisection->stop != NC_STOP_MINIMAL)
      printf("fewer may do: %s\n", nc_stop_text(bisection->stop));
   return nc_interrupted() ? NC_EXIT_INTERRUPTED : NC_EXIT_OK;
}

static int
bisect_with_command(struct nc_options *options)
{
   struct nc_case c;
   if (signature)
      return nc_error("give --signature or a COMMAND, not both");
   if (!nc_options_one_case(options, "a COMMAND judges", &c))
      return NC_EXIT_ERROR;

   nc_append(&options->program, const char *, NULL);
   return report(nc_bisect_command(options, &c, options->program.data, options->suite.time),
                 c.name);
}

static int
bisect(struct nc_options *options)
{
   if (options->program.size)
      return bisect_with_command(options);

   const double start = nc_now();
   struct nc_chosen chosen;
   const int status = nc_choose_finding(options, signature, &chosen);
   if (status != NC_EXIT_OK)
      return status;

   nc_print_finding(chosen.finding, chosen.c.name);
   return report(
      nc_bisect_finding(options, &chosen.c, chosen.finding, nc_time_left(options, start)),
      chosen.c.name);
}

const struct nc_command nc_command_bisect = {
   .name = "bisect",
   .arguments = "FILE [-- COMMAND...]",
   .summary = "Find the step where a failure starts, and the earlier steps that it needs",
   .example = "nircheck bisect --target r600 kernel.cl -- ./is-good.sh",
   .runs_cases = true,
   .invents = true,
   /* clang-format off */
   .options = (const struct nc_option[]){
      {"signature", 0, NC_OPTION_STRING, &signature, "SIGNATURE", "which finding (default the first)"},
      {0},
   },
   /* clang-format on */
   .run = bisect,
};
