/* SPDX-License-Identifier: MIT */

/* nircheck prove: Mesa's algebraic rules, with a reproducer for each new one that is refuted. */

#include "cli/reporting.h"
#include "runner/rules/rule_suite.h"
#include "support/process.h"

#define USUAL_RESOURCES 3000000

static unsigned resources = USUAL_RESOURCES;
static bool strict_drivers;

/* The shader has nothing in it but the rule's pattern. To reduce it would only lead to other rules.
 */
static struct nc_reduction
write_reproducer(void *rules, const struct nc_example *example, struct nc_reduce_options how)
{
   const struct nc_case c = nc_rule_suite_case(rules, rules, example->name);
   const struct nc_result *result = nc_case_run(rules, &c);
   if (!result->findings.size)
      return (struct nc_reduction){.note = "it did not show again"};

   struct nc_finding finding = *(struct nc_finding *)result->findings.data;
   finding.location = example->finding.location;
   how.nir_only = how.is_minimal = true;
   how.signature = example->finding.signature;
   struct nc_reduction reduction = nc_reduce(rules, &c, &finding, &how);
   reduction.message = example->finding.message;
   reduction.nir = (struct nc_size_change){0};
   return reduction;
}

static int
prove(struct nc_options *options)
{
   if (options->paths.size)
      return nc_error("prove takes no file: it checks the Mesa tree that nircheck was built with");
   if (!resources)
      return nc_error("--resources takes a number from 1 up");
   const double deadline = options->suite.time ? nc_now() + options->suite.time : 0;
   struct nc_batch batch = {.reporting = nc_reporting_begin(options, "prove"), .unit = "rules"};
   struct nc_reporting *reporting = batch.reporting;
   if (!reporting)
      return NC_EXIT_ERROR;
   if (resources != USUAL_RESOURCES)
      nc_reporting_setting(reporting, "--resources", ralloc_asprintf(options, "%u", resources));
   if (strict_drivers)
      nc_reporting_setting(reporting, "--strict-drivers", NULL);

   const struct nc_suite suite = nc_batch_suite(&batch);
   struct nc_rule_suite *rules = nc_rule_suite_create(
      options, &suite,
      (struct nc_rule_settings){{resources, suite.prototype.max_bytes >> 20}, strict_drivers});
   struct nc_summary *summary = reporting->summary;
   summary->info.undone = nc_rule_suite_run(rules);
   if (options->fraction > 1)
      summary->info.modules = ralloc_asprintf(summary, "%016" PRIx64, nc_rule_suite_hash(rules));
   if (!nc_summary_num_cases(summary) && options->fraction == 1 &&
       nc_folder_has_report(options->output))
      reporting->spared = "this run has no result";

   reporting->reduce = write_reproducer;
   reporting->reduce_data = rules;
   if (summary->bugs.size && nc_reporting_save(reporting))
      nc_reduce_batch(reporting, deadline);
   return nc_reporting_end(reporting);
}

const struct nc_command nc_command_prove = {
   .name = "prove",
   .arguments = "",
   .summary = "Prove or refute Mesa's algebraic rules, at each bit size",
   .example = "nircheck prove --filter 'imul|udiv'",
   .runs_cases = true,
   .only = " filter jobs timeout memory time ",
   .reports = true,
   /* clang-format off */
   .options = (const struct nc_option[]){
      {"resources", 0, NC_OPTION_COUNT, &resources, "N", "the solver's limit for each question, in Z3's count (default 3000000)"},
      {"strict-drivers", 0, NC_OPTION_FLAG, &strict_drivers, NULL, "refute a driver's rule at every bit size and under all float controls"},
      {0},
   },
   /* clang-format on */
   .run = prove,
};
