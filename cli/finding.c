/* SPDX-License-Identifier: MIT */

#include "cli/finding.h"

#include "report/terminal.h"
#include "runner/case/spec_search.h"
#include "support/process.h"

static const char *
operand(const struct nc_options *options)
{
   return *(const char **)options->paths.data;
}

struct search {
   char *others;      /* signatures that were not asked for, a line each */
   const char *fault; /* why a case could not be run */
   unsigned ran;
};

static struct nc_chosen
run_case(struct nc_options *options, struct nc_case c, const char *signature, struct search *search)
{
   c.until = nc_goal_parse(signature);
   nc_show_progress("running %s", c.name);
   const struct nc_result *result = nc_case_run_any_spec(options, &c);
   c.until = (struct nc_goal){0};
   struct nc_chosen chosen = {.c = c, .result = result};
   nc_clear_progress();
   if (result->findings.size)
      chosen.finding = signature ? nc_result_find(result, signature) : result->findings.data;
   if (chosen.finding)
      return chosen;

   util_dynarray_foreach(&result->findings, struct nc_finding, finding) {
      const char *line = ralloc_asprintf(options, "  %s\n", finding->signature);
      if (!strstr(search->others, line))
         ralloc_strcat(&search->others, line);
   }

   if (*result->reason && !result->findings.size && !result->compared)
      search->fault = result->status == NC_BAD_INPUT
                         ? result->reason
                         : ralloc_asprintf(options, "%s: %s", c.name, result->reason);
   else
      search->ran++;
   return chosen;
}

int
nc_choose_finding(struct nc_options *options, const char *signature, struct nc_chosen *chosen)
{
   struct util_dynarray cases = nc_array(options);
   if (!nc_options_cases(options, &cases))
      return NC_EXIT_ERROR;

   const double start = nc_now();
   struct search search = {.others = ralloc_strdup(options, "")};
   util_dynarray_foreach(&cases, struct nc_case, c) {
      if (c != cases.data && options->suite.time > 0 && nc_now() > start + options->suite.time)
         return nc_error("%s: the time ran out before a finding showed", operand(options));
      *chosen = run_case(options, *c, signature, &search);
      if (nc_interrupted())
         return NC_EXIT_INTERRUPTED;
      if (chosen->finding)
         return NC_EXIT_OK;
   }

   if (!search.ran)
      return nc_error("%s", search.fault);
   nc_error("%s: no finding%s%s in %u case%s%s", operand(options), signature ? " " : "",
            signature ? signature : "", search.ran, nc_plural(search.ran),
            *search.others          ? "; it has these:"
            : options->target_given ? ""
                                    : " on the target generic; --target chooses another");
   fputs(search.others, stderr);
   return NC_EXIT_FINDING;
}

struct nc_replay *
nc_replay_operand(struct nc_options *options, const char *path, const char *text,
                  const struct nc_reproducer **reproducer)
{
   if (options->suite.prototype.specs && options->suite.prototype.specs->size) {
      nc_error("%s: a reproducer has no specialisation constant for --spec to set", path);
      return NULL;
   }

   char *error;
   struct nc_reproducer *read = nc_reproducer_read(options, text, &error);
   if (!read) {
      nc_error("%s:%s", path, error);
      return NULL;
   }
   if (options->timeout_given && read->timeout > 0)
      read->timeout = options->suite.prototype.timeout;
   *reproducer = read;

   struct nc_case limits = options->suite.prototype;
   if (!options->memory_given && read->megabytes)
      limits.max_bytes = MIN2(limits.max_bytes, (size_t)read->megabytes << 20);
   limits.pipeline.target =
      options->target_given ? *(const struct nc_target **)options->suite.targets.data : NULL;
   struct nc_replay *replay = nc_replay(options, *reproducer, path, &limits);
   if (replay->error && !nc_interrupted())
      nc_error("%s", replay->error);
   else if (!replay->error && replay->result->own_failure)
      nc_error("%s: %s", path, replay->result->reason);
   return replay->error || replay->result->own_failure ? NULL : replay;
}

void
nc_print_finding(const struct nc_finding *finding, const char *case_name)
{
   const bool placed = *finding->location;
   char *heading =
      ralloc_asprintf(NULL, "FAIL %s  %s%s%s%s   %s", nc_checks[finding->check].name, finding->step,
                      placed ? "  (" : "", finding->location, placed ? ")" : "", case_name);
   nc_print_lines(stdout, "", heading);
   nc_print_lines(stdout, "  ", finding->detail);
   nc_print_lines(stdout, "  ", finding->message);
   printf("  signature: %s\n", finding->signature);
   ralloc_free(heading);
}

double
nc_time_left(const struct nc_options *options, double start)
{
   return options->suite.time > 0 ? MAX2(start + options->suite.time - nc_now(), DBL_MIN) : 0;
}
