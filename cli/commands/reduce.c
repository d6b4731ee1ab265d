/* SPDX-License-Identifier: MIT */

#include "reducer/reduce.h"

#include "cli/finding.h"
#include "cli/reporting.h"
#include "passes/table/loaded.h"
#include "report/finding_folder.h"
#include "report/report.h"
#include "report/terminal.h"
#include "support/file.h"
#include "support/process.h"

/* A longer shader is left in its file. */
#define MAX_SHOWN_INSTRUCTIONS 60

static const char *signature, *output = "nircheck-out";
static bool nir_only;

/* The reproducer's NIR, or for a failure inside spirv_to_nir its SPIR-V. */
static void
print_shader(void *mem_ctx, const char *path, const struct nc_reduction *reduction)
{
   char *error;
   const char *text = nc_read_text(mem_ctx, path, &error);
   const struct nc_reproducer *reproducer = text ? nc_reproducer_read(mem_ctx, text, &error) : NULL;
   if (!reproducer ||
       (reproducer->nir ? reduction->nir.to : reduction->spirv.to) > MAX_SHOWN_INSTRUCTIONS)
      return;

   const char *shader = reproducer->nir                   ? text
                        : reproducer->carrier.shader_test ? reproducer->carrier.shader_test
                                                          : reproducer->carrier.spirv[0];
   putchar('\n');
   for (char *rest = ralloc_strdup(mem_ctx, shader), *line;
        rest && (line = strtok_r(rest, "\n", &rest));) {
      if (*line != '#')
         nc_print_lines(stdout, "    ", line);
   }
   putchar('\n');
}

static void
print_reduction(void *mem_ctx, const struct nc_reduction *reduction, const struct nc_chosen *chosen)
{
   const char *path = nc_path_join(mem_ctx, output, reduction->reproducer);
   const char *folder = nc_path_folder(mem_ctx, path);
   const char *spirv_path = nc_path_join(mem_ctx, folder, NC_SPIRV_FILE);
   if (!nc_is_regular_file(spirv_path))
      spirv_path = nc_path_join(mem_ctx, folder, NC_SPIRV_PIPELINE);
   struct nc_finding finding = *chosen->finding;
   finding.step = reduction->step;
   finding.message = reduction->message;
   finding.detail = reduction->detail;
   nc_print_finding(&finding, chosen->c.name);
   print_shader(mem_ctx, path, reduction);
   printf("  stopped after %u tries: %s\n", reduction->tries, nc_stop_text(reduction->stop));
   if (reduction->chain.to < reduction->chain.from) {
      printf("  reduced the chain from %u to %u:  --passes %s\n", reduction->chain.from,
             reduction->chain.to, nc_shell_word(mem_ctx, reduction->passes));
   }
   if (nc_is_regular_file(nc_path_join(mem_ctx, folder, NC_SHADER_TEST_FILE)))
      printf("  reduced the GLSL:  %s\n", nc_path_join(mem_ctx, folder, NC_SHADER_TEST_FILE));
   if (reduction->spirv.from) {
      printf("  reduced the SPIR-V from %u instructions to %u:  %s\n", reduction->spirv.from,
             reduction->spirv.to, nc_shell_word(mem_ctx, spirv_path));
   }
   if (reduction->nir.from)
      printf("  reduced from %u instructions to %u:", reduction->nir.from, reduction->nir.to);
   else
      printf("  no NIR shows it by itself:");
   printf("  nircheck replay %s%s\n", nc_load_arguments(mem_ctx, false),
          nc_shell_word(mem_ctx, path));
}

/* A reproducer is reduced at its own step, unless the user asks for another pipeline. */
static int
choose(struct nc_options *options, struct nc_chosen *chosen, const struct nc_reproducer **start)
{
   const char *const *paths = options->paths.data;
   const bool may_replay =
      options->paths.size == sizeof(*paths) && !options->passes && !options->target_given;
   char *error;
   const char *text = may_replay ? nc_read_text(options, paths[0], &error) : NULL;
   if (!text || !nc_is_reproducer(text))
      return nc_choose_finding(options, signature, chosen);

   const struct nc_replay *replay = nc_replay_operand(options, paths[0], text, start);
   if (!replay)
      return nc_interrupted() ? NC_EXIT_INTERRUPTED : NC_EXIT_ERROR;

   const struct nc_result *result = chosen->result = replay->result;
   chosen->c = replay->c;
   chosen->finding = signature               ? nc_result_find(result, signature)
                     : replay->finding       ? replay->finding
                     : result->findings.size ? result->findings.data
                                             : NULL;
   if (chosen->finding)
      return NC_EXIT_OK;
   nc_error("%s: no finding to reduce at %s", paths[0], replay->step);
   return NC_EXIT_FINDING;
}

/* The report of a run or a campaign stays, and gains the finding if it lacks it. */
static struct nc_bug *
list_finding(struct nc_reporting *reporting, const struct nc_chosen *chosen)
{
   const char *signature = chosen->finding->signature;
   if (nc_folder_has_report(output)) {
      struct nc_summary *earlier = nc_summary_create(reporting);
      reporting->spared = nc_read_report(earlier, output, &earlier->info);
      if (!reporting->spared && strcmp(earlier->info.command, "reduce") != 0) {
         reporting->summary = earlier;
         struct nc_bug *bug = nc_summary_find_bug(earlier, signature);
         return bug ? bug
                    : nc_summary_add_finding(earlier, chosen->result, chosen->finding, NC_NEW);
      }
   }

   struct nc_summary *summary = reporting->summary;
   util_dynarray_clear(&summary->info.targets);
   nc_run_info_add_target(&summary->info,
                          nc_summary_intern(summary, chosen->c.pipeline.target->name));
   nc_summary_add(summary, chosen->result);
   return nc_summary_find_bug(summary, signature);
}

static int
reduce(struct nc_options *options)
{
   if (!*output)
      return nc_error("--output needs a folder's name");
   options->output = output;

   const double start = nc_now();
   struct nc_reduce_options how = {
      .output = output,
      .nir_only = nir_only,
      .progress = true,
   };
   struct nc_chosen chosen;
   const int status = choose(options, &chosen, &how.start);
   if (status != NC_EXIT_OK)
      return status;

   struct nc_reporting *reporting = nc_reporting_begin(options, "reduce");
   if (!reporting)
      return NC_EXIT_ERROR;
   struct nc_bug *bug = list_finding(reporting, &chosen);

   how.start_path = *(const char **)options->paths.data;
   how.time = nc_time_left(options, start);
   const struct nc_reduction reduction = nc_reduce(options, &chosen.c, chosen.finding, &how);
   if (reduction.reproducer)
      print_reduction(options, &reduction, &chosen);
   else
      nc_error("cannot reduce %s: %s", chosen.finding->signature, reduction.note);

   if (reduction.reproducer || !bug->reduction.reproducer)
      nc_bug_set_reduction(bug, output, reduction);
   const bool saved = nc_reporting_save(reporting);
   if (nc_interrupted())
      return NC_EXIT_INTERRUPTED;
   return saved && reduction.reproducer && reduction.stop != NC_STOP_DIED ? NC_EXIT_OK
                                                                          : NC_EXIT_ERROR;
}

const struct nc_command nc_command_reduce = {
   .name = "reduce",
   .arguments = "FILE",
   .summary = "Reduce one finding to a small reproducer",
   .example = "nircheck reduce --target r600 kernel.cl",
   .runs_cases = true,
   .invents = true,
   /* clang-format off */
   .options = (const struct nc_option[]){
      {"signature", 0, NC_OPTION_STRING, &signature, "SIGNATURE", "which finding (default the first)"},
      {"nir-only", 0, NC_OPTION_FLAG, &nir_only, NULL, "leave the SPIR-V and the chain as they are"},
      {"output", 0, NC_OPTION_STRING, &output, "DIR", "where results go (default nircheck-out)"},
      {0},
   },
   /* clang-format on */
   .run = reduce,
};
