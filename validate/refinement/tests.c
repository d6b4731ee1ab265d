/* SPDX-License-Identifier: MIT */

/* Expected values, which come from outside. They are all that can show a mistake made before the
 * first step. After that, a step that refines its input keeps them, but for the nondeterminism of
 * floats.
 */

#include "validate/refinement/messages.h"
#include "validate/refinement/refinement.h"

#define STEPS_FOR_TEST (1ull << 31)

void
nc_report_missed_values(struct nc_verdict *verdict, struct nc_run *before, struct nc_run *run)
{
   if (run->ending != NC_FINISHED || run->launch->expect_failure)
      return;

   const char *cause = nc_check_expected(verdict, run);
   if (!cause || (before && nc_check_expected(verdict, before)))
      return;

   const char *when =
      before ? "needs more precision than NIR promises" : "fails before any pass has run";
   const struct nc_input_ub fault = {
      before ? "precision" : "expected-values",
      ralloc_asprintf(verdict, "test \"%s\" %s: %s", run->launch->name, when, cause), false};
   nc_append(&verdict->input_ub, struct nc_input_ub, fault);
}

char *
nc_run_test(void *mem_ctx, struct nc_snapshot *snapshot, const struct nc_launch *test)
{
   struct nc_program *program = nc_decode(NULL, snapshot->shader, snapshot->interface, NULL, 0);
   struct nc_run *run =
      nc_run(program, program, test, &(struct nc_run_options){.max_steps = STEPS_FOR_TEST});

   char *cause = ralloc_strdup(mem_ctx, run->ending == NC_FINISHED ? nc_check_expected(run, run)
                                                                   : run->reason);
   if (cause && run->faults)
      ralloc_asprintf_append(&cause, "; %s",
                             nc_fault_text(run, run, &run->first[ffs(run->faults) - 1]));
   ralloc_free(program);
   return cause;
}
