/* SPDX-License-Identifier: MIT */

/* nircheck fuzz: make up cases, and reduce each new finding. */

#include <ctype.h>
#include <errno.h>
#include <inttypes.h>
#include <unistd.h>

#include "cli/reporting.h"
#include "fuzz/campaign/campaign.h"
#include "fuzz/vary.h"
#include "ir/stage_names.h"
#include "report/terminal.h"
#include "support/file.h"
#include "support/process.h"

#include "util/hash_table.h"

#define STATE_SECONDS 1
#define REPORT_SECONDS 30
#define REDUCING_SECONDS 20

static const char *seed_text, *sources_text, *stages_text, *until, *failure_folder;
static unsigned runs;
static bool no_reduce, reduce_others, no_coverage;
static double reduce_time;

struct fuzz {
   struct nc_reporting *reporting;
   struct nc_campaign campaign;
   double state_saved, report_saved; /* on the campaign's clock */
   unsigned news_saved;
   const char *error;
};

static bool
parse_seed(uint64_t *seed)
{
   char *end;
   errno = 0;
   *seed = strtoull(seed_text, &end, 10);
   return isdigit((unsigned char)*seed_text) && !*end && !errno;
}

/* Returns 0 if a name is unknown. */
static unsigned
parse_sources(void *mem_ctx)
{
   unsigned sources = 0;
   char *rest = ralloc_strdup(mem_ctx, sources_text);
   for (const char *name; (name = strsep(&rest, ","));) {
      const unsigned source = !strcmp(name, "mutate")     ? NC_FUZZ_MUTATE
                              : !strcmp(name, "generate") ? NC_FUZZ_GENERATE
                              : !strcmp(name, "vary")     ? NC_FUZZ_VARY
                                                          : 0;
      if (!source)
         return 0;
      sources |= source;
   }
   return sources;
}

/* Returns 0 if a name is unknown. */
static unsigned
parse_stages(void *mem_ctx)
{
   unsigned stages = 0;
   char *rest = ralloc_strdup(mem_ctx, stages_text ? stages_text : "compute,graphics");
   for (const char *name; (name = strsep(&rest, ","));) {
      const mesa_shader_stage stage = nc_stage_with_extension(name, strlen(name));
      if (!strcmp(name, "compute") || stage == MESA_SHADER_COMPUTE)
         stages |= NC_COMPUTE_STAGES;
      else if (!strcmp(name, "graphics"))
         stages |= NC_GRAPHICS_STAGES;
      else if (stage != MESA_SHADER_NONE)
         stages |= BITFIELD_BIT(stage);
      else
         return 0;
   }
   return stages;
}

/* How many of the passes that a made-up chain may have, have changed a shader. */
static unsigned
count_reached(const struct nc_summary *summary, unsigned *fuzzed)
{
   unsigned count, reached = 0;
   const struct nc_pass *const *rows = nc_passes(&count);
   *fuzzed = 0;
   for (unsigned i = 0; i < count; i++) {
      *fuzzed += nc_pass_is_fuzzed(rows[i]);
      reached += nc_pass_is_fuzzed(rows[i]) && nc_summary_steps(summary, rows[i]->name).changed;
   }
   return reached;
}

static char *
status_line(void *mem_ctx, const struct fuzz *f)
{
   const struct nc_summary *summary = f->reporting->summary;
   const struct nc_progress *progress = &f->campaign.state->progress;
   const uint64_t cases = nc_summary_num_cases(summary);
   const unsigned findings = util_dynarray_num_elements(&summary->bugs, struct nc_bug *);
   unsigned fuzzed;
   const unsigned reached = count_reached(summary, &fuzzed);
   return ralloc_asprintf(
      mem_ctx, "%" PRIu64 " cases in %.0f s, %.0f a second; %u finding%s; %u of %u passes reached",
      cases, progress->seconds, cases / MAX2(progress->seconds, 0.001), findings,
      nc_plural(findings), reached, fuzzed);
}

static bool
found_what_was_wanted(const struct nc_summary *summary)
{
   util_dynarray_foreach(&summary->bugs, struct nc_bug *, bug) {
      const struct nc_example *best = nc_bug_best(*bug);
      if (until && best->baseline_status == NC_NEW && strstr((*bug)->signature, until))
         return true;
   }
   return false;
}

/* Goes up with each finding and each reproducer. */
static unsigned
count_news(const struct nc_summary *summary)
{
   unsigned count = 0;
   util_dynarray_foreach(&summary->bugs, struct nc_bug *, bug)
      count += (*bug)->reduction.reproducer ? 2 : 1;
   return count;
}

/* If this report is the last, the campaign was cut short. */
static bool
save_report(struct fuzz *f)
{
   struct nc_summary *summary = f->reporting->summary;
   f->report_saved = f->campaign.state->progress.seconds;
   f->news_saved = count_news(summary);
   nc_edges_list_lines(f->campaign.state->progress.feedback.blocks, summary);
   summary->info.interrupted = true;
   const bool saved = nc_reporting_save(f->reporting);
   summary->info.interrupted = false;
   return saved;
}

static bool
tick(void *data)
{
   struct fuzz *f = data;
   char *line = status_line(NULL, f);
   nc_show_progress("%s", line);
   ralloc_free(line);

   const double now = f->campaign.state->progress.seconds;
   if (found_what_was_wanted(f->reporting->summary))
      f->campaign.runs = MAX2(f->campaign.state->progress.next_run, 1);
   if (now - f->state_saved < STATE_SECONDS)
      return true;

   f->state_saved = now;
   f->error = nc_campaign_state_save(f->campaign.state);
   const bool due =
      now - f->report_saved >= REPORT_SECONDS || count_news(f->reporting->summary) != f->news_saved;
   return (!due || save_report(f)) && !f->error;
}

static uint32_t
hash_files(uint32_t hash, const struct util_dynarray *paths)
{
   void *mem_ctx = ralloc_context(NULL);
   util_dynarray_foreach(paths, const char *, path) {
      char *error;
      const char *text = nc_read_text(mem_ctx, *path, &error);
      hash = text ? _mesa_hash_data_with_seed(text, strlen(text) + 1, hash) : hash;
   }
   ralloc_free(mem_ctx);
   return hash;
}

/* All that decides which cases a campaign makes, and what it says of them. */
static const char *
all_settings(const struct nc_options *options, const struct nc_summary *summary)
{
   char *text = ralloc_asprintf(options, "%s --fraction %u --fraction-start %u",
                                summary->info.settings, options->fraction, options->fraction_start);
   util_dynarray_foreach(&summary->info.targets, const char *, target)
      ralloc_asprintf_append(&text, " --target %s", *target);
   const char *const given[][2] = {{"--focus", options->focus},
                                   {"--filter", options->filter},
                                   {"--entry", options->suite.entry},
                                   {"--baseline", options->baseline}};
   for (unsigned i = 0; i < ARRAY_SIZE(given); i++) {
      if (given[i][1])
         ralloc_asprintf_append(&text, " %s %s", given[i][0], given[i][1]);
   }

   const struct nc_case *c = &options->suite.prototype;
   ralloc_asprintf_append(&text, " --timeout %g --memory %zu",
                          options->timeout_given ? c->timeout : 0, c->max_bytes >> 20);

   uint32_t hash = options->passes ? _mesa_hash_string(options->passes) : 0;
   hash = hash_files(hash, &options->skips);
   hash = hash_files(hash, &options->flakes);
   util_dynarray_foreach(&options->suite.sources, struct nc_source, source)
      hash = _mesa_hash_data_with_seed(source->name, strlen(source->name) + 1, hash);
   return ralloc_asprintf(options, "%s, and files that hash to %08x", text, hash);
}

static void
print_campaign(const struct fuzz *f)
{
   const struct nc_progress *progress = &f->campaign.state->progress;
   const char *prefix = f->reporting->options->tap ? "# " : "";
   printf("%sfuzz: %s\n", prefix, status_line(f->reporting, f));
   printf("%sfuzz: %" PRIu64 " kept for reaching something new; thrown away: %" PRIu64
          " unusable, %" PRIu64 " undefined\n",
          prefix, nc_feedback_num_kept(&progress->feedback), progress->invalid,
          progress->undefined);
}

/* Returns what is wrong with the options, or NULL. */
static const char *
make_plan(struct nc_options *options, struct nc_fuzz_plan *plan, uint64_t *seed)
{
   *plan = (struct nc_fuzz_plan){.suite = &options->suite,
                                 .sources = parse_sources(options),
                                 .stages = parse_stages(options),
                                 .focus = options->focus,
                                 .filter = options->chosen};
   options->suite.prototype.analyse_often = true;
   plan->driver_timeout = options->timeout_given ? 0 : NC_USUAL_TIMEOUT;
   if (!runs && !options->suite.time)
      return "give --runs N or --time SECONDS";
   if (!parse_seed(seed))
      return "--seed takes a whole number below 2^64";
   if (!plan->sources)
      return "--sources takes any of mutate, generate and vary, with commas between";
   if (!plan->stages)
      return "--stages takes any of compute, graphics, vert, tesc, tese, geom, frag, task and "
             "mesh, with commas between";
   char *error;
   if (failure_folder && !nc_make_folders(options, failure_folder, &error))
      return error;
   plan->failure_folder = failure_folder;
   const char *refusal = nc_fuzz_plan_refusal(options, plan);
   if (refusal)
      return refusal;

   if (options->paths.size || (plan->sources & NC_FUZZ_MUTATE) ||
       !(plan->sources & NC_FUZZ_GENERATE))
      nc_options_find_sources(options);
   util_dynarray_foreach(&options->suite.sources, struct nc_source, source) {
      if (source->error && access(source->path, F_OK) != 0)
         return source->error;
   }
   return NULL;
}

static int
run_campaign(struct fuzz *f)
{
   struct nc_campaign_state *state = f->campaign.state;
   if (state->resumed)
      fprintf(stderr, "nircheck: resuming after %" PRIu64 " cases\n",
              nc_summary_num_cases(state->summary));
   else if (!save_report(f))
      return NC_EXIT_ERROR;

   f->state_saved = f->report_saved = state->progress.seconds;
   const bool finished = nc_campaign_run(&f->campaign);
   state->summary->info.undone = nc_campaign_undone(&f->campaign);
   state->summary->info.interrupted = !finished;
   nc_edges_list_lines(state->progress.feedback.blocks, state->summary);
   nc_clear_progress();
   print_campaign(f);
   const int status = nc_reporting_end(f->reporting);

   const char *error = nc_campaign_state_close(state, finished && f->reporting->saved);
   if (error || f->error)
      return nc_error("%s", error ? error : f->error);
   if (nc_interrupted() && !finished)
      fputs("nircheck: the same command resumes this campaign\n", stderr);
   return status;
}

static int
fuzz(struct nc_options *options)
{
   seed_text = seed_text ? seed_text : "1";
   /* A generated shader has no name to be chosen by. */
   if (!sources_text)
      sources_text =
         options->filter || options->suite.entry ? "mutate,vary" : "mutate,generate,vary";
   struct fuzz f = {0};
   uint64_t seed;
   const char *error = make_plan(options, &f.campaign.plan, &seed);
   if (error)
      return nc_error("%s", error);

   if (!no_coverage &&
       (error = nc_edges_start(options, options->focus, "fuzz", nc_command_arguments)))
      fprintf(stderr, "nircheck: no edge coverage: %s\n", error);

   nc_catch_interrupts();
   f.reporting = nc_reporting_begin(options, "fuzz");
   if (!f.reporting)
      return NC_EXIT_ERROR;
   nc_reporting_setting(f.reporting, "--seed", seed_text);
   nc_reporting_setting(f.reporting, "--sources", sources_text);
   if (stages_text)
      nc_reporting_setting(f.reporting, "--stages", stages_text);

   struct nc_campaign_state *state = rzalloc(options, struct nc_campaign_state);
   state->summary = f.reporting->summary;
   state->reduce_others = reduce_others;
   error =
      nc_campaign_state_open(state, options->output, all_settings(options, state->summary), seed);
   if (error)
      return nc_error("%s", error);

   f.campaign = (struct nc_campaign){
      .plan = f.campaign.plan,
      .state = state,
      .runs = runs,
      .seconds = options->suite.time,
      .fraction = options->fraction,
      .fraction_start = options->fraction_start,
      .reduce = !no_reduce,
      .reduce_options = {.output = options->output,
                         .time = reduce_time ? reduce_time : REDUCING_SECONDS,
                         .nir_only = true},
      .tick = tick,
      .data = &f,
   };
   f.campaign.plan.skips = f.reporting->skips;
   f.campaign.plan.seed_folder = state->folder;
   return run_campaign(&f);
}

const struct nc_command nc_command_fuzz = {
   .name = "fuzz",
   .arguments = "[PATH...]",
   .summary = "make up shaders and chains, and reduce each new finding (PATH: shaders to mutate)",
   .example = "nircheck fuzz --focus nir_opt_if --time 60",
   .runs_cases = true,
   .reports = true,
   .timeout = 2, /* a case takes milliseconds, so a minute would be a long wait for a hang */
   .options =
      (const struct nc_option[]){
         {"seed", 0, NC_OPTION_STRING, &seed_text, "N",
          "the same seed gives the same cases (default 1)"},
         {"runs", 0, NC_OPTION_COUNT, &runs, "N", "stop after N cases, of all shards together"},
         {"sources", 0, NC_OPTION_STRING, &sources_text, "LIST",
          "any of mutate, generate and vary (default all; with --filter or --entry, not generate)"},
         {"stages", 0, NC_OPTION_STRING, &stages_text, "LIST",
          "compute, graphics, or stages such as vert and frag (default all)"},
         {"until", 0, NC_OPTION_STRING, &until, "TEXT",
          "stop at a new finding with TEXT in its signature"},
         {"no-reduce", 0, NC_OPTION_FLAG, &no_reduce, NULL, "do not reduce findings"},
         {"reduce-others", 0, NC_OPTION_FLAG, &reduce_others, NULL,
          "with --focus, also reduce the findings of other passes"},
         {"reduce-time", 0, NC_OPTION_SECONDS, &reduce_time, "SECONDS",
          "the most to spend on reducing one finding (default 20)"},
         {"save-failures", 0, NC_OPTION_STRING, &failure_folder, "DIR",
          "write every failing case there, as a reproducer that is not reduced"},
         {"no-coverage", 0, NC_OPTION_FLAG, &no_coverage, NULL,
          "with --focus, do not compile the pass for edge coverage"},
         {0},
      },
   .run = fuzz,
};
