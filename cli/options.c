/* SPDX-License-Identifier: MIT */

/* The shared options, and what they mean for a suite. */

#include "cli/options.h"

#include <sched.h>
#include <unistd.h>

#include "cli/arguments.h"
#include "cli/load.h"
#include "corpus/compile/flags.h"
#include "corpus/spirv/specialization.h"
#include "passes/chain/chain.h"
#include "support/file.h"

#define MAX_JOBS 1024
#define MAX_LAUNCHES 10000

/* Values that need more reading before they mean anything. */
static struct {
   struct util_dynarray targets, includes, defines, cl_options, specs, loads;
   const char *checks, *arg_align;
   unsigned megabytes;
   double timeout;
} given = {.megabytes = NC_USUAL_MEGABYTES};

static void
add_rows(struct util_dynarray *rows, const char *only, const struct nc_option *table)
{
   for (; table && table->value; table++) {
      if (!only ||
          (table->name && strstr(only, ralloc_asprintf(rows->mem_ctx, " %s ", table->name))))
         nc_append(rows, struct nc_option, *table);
   }
}

static void
add_case_rows(struct util_dynarray *rows, const char *only, struct nc_options *o)
{
   struct nc_case *c = &o->suite.prototype;
   /* clang-format off */
   add_rows(rows, only, (const struct nc_option[]){
      {"target", 0, NC_OPTION_LIST, &given.targets, "NAME[:CHIP]", "whose pipeline to run (default generic); may repeat"},
      {"passes", 0, NC_OPTION_STRING, &o->passes, "CHAIN|@FILE", "run these passes in place of the target's pipeline"},
      {"load", 0, NC_OPTION_LIST, &given.loads, "FILE.c", "add the passes that this file defines; may repeat"},
      {"no-front-end", 0, NC_OPTION_FLAG, &c->pipeline.no_front_end, NULL, "start the chain right after spirv_to_nir"},
      {"checks", 0, NC_OPTION_STRING, &given.checks, "LIST", "checks to run, with commas (default all)"},
      {"strict-kernels", 0, NC_OPTION_FLAG, &c->strict_kernels, NULL, "fail a case on the kernel's own faults"},
      {"address-bits", 0, NC_OPTION_COUNT, &o->address_bits, "32|64", "override the target's pointer width"},
      {"arg-align", 0, NC_OPTION_STRING, &given.arg_align, "driver|natural", "how much alignment kernel arguments claim"},
      {"entry", 0, NC_OPTION_STRING, &o->suite.entry, "NAME", "only entry points of this name"},
      {"filter", 0, NC_OPTION_STRING, &o->filter, "REGEX", "only cases whose name matches"},
      {"root", 0, NC_OPTION_STRING, &o->root, "DIR", "name cases by their path from here"},
      {NULL, 'I', NC_OPTION_LIST, &given.includes, "DIR", "look for included files here"},
      {NULL, 'D', NC_OPTION_LIST, &given.defines, "MACRO[=VALUE]", "define a macro"},
      {"cl-options", 0, NC_OPTION_LIST, &given.cl_options, "STRING", "OpenCL build options"},
      {"spec", 0, NC_OPTION_LIST, &given.specs, "ID=VALUE", "set a specialisation constant; may repeat"},
      {"jobs", 'j', NC_OPTION_COUNT, &o->suite.jobs, "N", "workers (default all cores)"},
      {"timeout", 0, NC_OPTION_SECONDS, &given.timeout, "SECONDS", "CPU time for a case's passes (default 60; for a fuzzed chain, 2)"},
      {"memory", 0, NC_OPTION_COUNT, &given.megabytes, "MEGABYTES", "memory for a case (default 2048; 0 is no limit)"},
      {"time", 0, NC_OPTION_SECONDS, &o->suite.time, "SECONDS", "stop the whole command after this long"},
      {0},
   });
   /* clang-format on */
}

static void
add_launch_rows(struct util_dynarray *rows, const struct nc_command *command, struct nc_options *o)
{
   struct nc_case *c = &o->suite.prototype;
   /* clang-format off */
   add_rows(rows, command->reports ? " seed launches ignore-headers prove no-prove " : NULL, (const struct nc_option[]){
      {"seed", 0, NC_OPTION_COUNT, &c->seed, "N", "of the invented inputs (default 0)"},
      {"launches", 0, NC_OPTION_COUNT, &c->num_invented, "N", "launches to invent and run after every step (default up to 4)"},
      {"ignore-headers", 0, NC_OPTION_FLAG, &o->suite.ignore_headers, NULL, "invent all inputs, and use no launch from a file's header"},
      {"prove", 0, NC_OPTION_FLAG, &c->prove, NULL, "ask the solver about every step, as --focus does for its pass"},
      {"no-prove", 0, NC_OPTION_FLAG, &c->no_solver, NULL, "with --focus, do not ask the solver"},
      {"focus", 0, NC_OPTION_STRING, &o->focus, "PASS", "search far longer for inputs that test this pass"},
      {0},
   });
   /* clang-format on */
}

static void
add_report_rows(struct util_dynarray *rows, struct nc_options *o)
{
   /* clang-format off */
   add_rows(rows, NULL, (const struct nc_option[]){
      {"output", 0, NC_OPTION_STRING, &o->output, "DIR", "where results go (default nircheck-out)"},
      {"baseline", 0, NC_OPTION_STRING, &o->baseline, "FILE|DIR", "expected results, or an earlier output folder"},
      {"skips", 0, NC_OPTION_LIST, &o->skips, "FILE", "regular expressions of cases not to run"},
      {"flakes", 0, NC_OPTION_LIST, &o->flakes, "FILE", "regular expressions of cases known to be flaky"},
      {"fraction", 0, NC_OPTION_COUNT, &o->fraction, "N", "run one shard of N"},
      {"fraction-start", 0, NC_OPTION_COUNT, &o->fraction_start, "K", "which shard, from 1"},
      {"focus", 0, NC_OPTION_STRING, &o->focus, "PASS", "search far longer for inputs that test this pass, and say how well it was tested"},
      {"tap", 0, NC_OPTION_FLAG, &o->tap, NULL, "print each case as a TAP line"},
      {0},
   });
   /* clang-format on */
}

static void
note_case_argument(struct nc_options *o, const struct nc_option *row, const char *value)
{
   const void *const how_a_case_runs[] = {
      &o->passes,
      &given.loads,
      &given.timeout,
      &given.megabytes,
      &o->suite.prototype.pipeline.no_front_end,
      &given.checks,
      &o->address_bits,
      &given.arg_align,
      &given.includes,
      &given.defines,
      &given.cl_options,
      &given.specs,
      &o->suite.prototype.seed,
      &o->suite.prototype.num_invented,
      &o->suite.ignore_headers,
      &o->suite.prototype.prove,
      &o->suite.prototype.no_solver,
   };
   o->memory_given |= row->value == &given.megabytes;
   if (row->value == &o->suite.prototype.num_invented &&
       (!o->suite.prototype.num_invented || o->suite.prototype.num_invented > MAX_LAUNCHES))
      nc_usage_error("--launches takes a number from 1 to %u", MAX_LAUNCHES);

   /* A replay may be run from another folder. */
   char real[PATH_MAX];
   if (row->value == &given.loads && realpath(value, real))
      value = real;

   for (unsigned i = 0; i < ARRAY_SIZE(how_a_case_runs); i++) {
      if (row->value != how_a_case_runs[i])
         continue;
      o->case_arguments = ralloc_asprintf(
         o, "%s%s%s%s%s", o->case_arguments, *o->case_arguments ? " " : "",
         row->name ? ralloc_asprintf(o, "--%s", row->name) : ralloc_asprintf(o, "-%c", row->letter),
         value ? " " : "", value ? nc_shell_word(o, value) : "");
   }
}

static void
add_target(struct nc_options *o, const char *spec)
{
   util_dynarray_foreach(&o->suite.targets, const struct nc_target *, earlier) {
      if (!strcmp((*earlier)->name, spec))
         return;
   }

   char *error;
   struct nc_target *target = nc_target_create(o, spec, &error);
   if (!target)
      nc_usage_error("%s", error);
   if (o->address_bits)
      target->caps.address_bits = o->address_bits;
   target->natural_arg_align = given.arg_align && !strcmp(given.arg_align, "natural");
   nc_append(&o->suite.targets, const struct nc_target *, target);
}

static void
read_targets(struct nc_options *o)
{
   if (o->address_bits && o->address_bits != 32 && o->address_bits != 64)
      nc_usage_error("--address-bits is 32 or 64, not %u", o->address_bits);
   if (given.arg_align && strcmp(given.arg_align, "natural") != 0 &&
       strcmp(given.arg_align, "driver") != 0)
      nc_usage_error("--arg-align is driver or natural, not '%s'", given.arg_align);

   o->target_given = given.targets.size;
   util_dynarray_foreach(&given.targets, const char *, spec)
      add_target(o, *spec);
   if (!o->target_given)
      add_target(o, "generic");
}

static unsigned
read_checks(void *mem_ctx, const char *list)
{
   unsigned checks = 0;
   char *rest = ralloc_strdup(mem_ctx, list);
   for (const char *name; (name = strtok_r(rest, ", ", &rest));) {
      unsigned check = 0;
      while (check < NC_NUM_CHECKS && strcmp(name, nc_checks[check].name) != 0)
         check++;
      if (check == NC_NUM_CHECKS && strcmp(name, "all") != 0)
         nc_usage_error("unknown check '%s'; see nircheck list checks", name);
      checks |= check < NC_NUM_CHECKS ? BITFIELD_BIT(check) : NC_ALL_CHECKS;
   }
   if (!checks)
      nc_usage_error("--checks names no check; see nircheck list checks");
   return checks;
}

static void
read_chain(struct nc_options *o)
{
   struct nc_pipeline *pipeline = &o->suite.prototype.pipeline;
   if (!o->passes) {
      if (pipeline->no_front_end)
         nc_usage_error(
            "--no-front-end needs --passes: a target's pipeline depends on the front end");
      return;
   }

   char *error;
   const char *origin = o->passes[0] == '@' ? o->passes + 1 : NULL;
   if (origin && !(o->passes = nc_read_text(o, origin, &error)))
      nc_usage_error("%s", error);
   pipeline->chain = nc_chain_parse(o, o->passes, &error);
   if (!pipeline->chain)
      nc_usage_error("%s: %s", origin ? origin : "--passes", error);
}

static void
read_flags(struct nc_options *o)
{
   util_dynarray_foreach(&given.includes, const char *, folder)
      nc_append(&o->suite.flags, const char *, ralloc_asprintf(o, "-I%s", *folder));
   util_dynarray_foreach(&given.defines, const char *, macro)
      nc_append(&o->suite.flags, const char *, ralloc_asprintf(o, "-D%s", *macro));
   util_dynarray_foreach(&given.cl_options, const char *, text)
      nc_split_flags(o, *text, &o->suite.flags);
}

static void
read_specs(struct nc_options *o)
{
   util_dynarray_foreach(&given.specs, const char *, text) {
      const char *equals = strchr(*text, '=');
      if (!equals)
         nc_usage_error("--spec takes ID=VALUE, not '%s'", *text);

      struct nc_spec spec = {.origin = "--spec"};
      const char *error =
         nc_spec_parse(o, ralloc_strndup(o, *text, equals - *text), equals + 1, &spec);
      if (error)
         nc_usage_error("--spec %s: %s", *text, error);
      nc_append(&o->specs, struct nc_spec, spec);
   }
   o->suite.prototype.specs = &o->specs;
}

static void
read_filter(struct nc_options *o)
{
   o->chosen = nc_patterns_create(o);
   const char *error = nc_patterns_add(o->chosen, o->filter ? o->filter : "^");
   if (error)
      nc_usage_error("--filter: %s", error);
}

static void
check_ranges(const struct nc_options *o)
{
   if (o->suite.jobs < 1 || o->suite.jobs > MAX_JOBS)
      nc_usage_error("-j takes a number from 1 to %u", MAX_JOBS);
   if (o->fraction < 1)
      nc_usage_error("--fraction takes a number from 1 up");
   if (o->fraction_start < 1 || o->fraction_start > o->fraction)
      nc_usage_error("--fraction-start takes a number from 1 to --fraction, which is %u",
                     o->fraction);
   if (!*o->output)
      nc_usage_error("--output needs a folder's name");
}

static struct nc_options *
create_options(void)
{
   struct nc_options *o = rzalloc(NULL, struct nc_options);
   struct util_dynarray *const lists[] = {
      &o->suite.sources, &o->suite.targets, &o->suite.flags, &o->paths,       &o->program,
      &o->skips,         &o->flakes,        &given.targets,  &given.includes, &given.defines,
      &given.cl_options, &given.specs,      &o->specs,       &given.loads,
   };
   for (unsigned i = 0; i < ARRAY_SIZE(lists); i++)
      util_dynarray_init(lists[i], o);

   cpu_set_t cores;
   o->suite.jobs = sched_getaffinity(0, sizeof(cores), &cores) ? 1 : CPU_COUNT(&cores);
   o->suite.prototype = (struct nc_case){.invent = true};
   o->output = "nircheck-out";
   o->fraction = o->fraction_start = 1;
   o->case_arguments = "";
   return o;
}

struct nc_options *
nc_parse_options(const struct nc_command *command, int argc, char **argv)
{
   struct nc_options *o = create_options();
   struct util_dynarray rows;
   util_dynarray_init(&rows, o);
   add_rows(&rows, NULL, command->options);
   if (command->runs_cases)
      add_case_rows(&rows, command->only, o);
   if (command->invents)
      add_launch_rows(&rows, command, o);
   if (command->reports)
      add_report_rows(&rows, o);
   nc_read_arguments(command, &rows, argc, argv, o, note_case_argument);

   check_ranges(o);
   nc_load_files(o, &given.loads, command->reports ? o->focus : NULL, argv);
   if (command->runs_cases) {
      o->checks_given = given.checks;
      o->timeout_given = given.timeout;
      o->suite.prototype.timeout = given.timeout      ? given.timeout
                                   : command->timeout ? command->timeout
                                                      : NC_USUAL_TIMEOUT;
      o->suite.prototype.checks = read_checks(o, given.checks ? given.checks : "all");
      o->suite.prototype.focus = o->focus;
      o->suite.prototype.max_bytes = (size_t)given.megabytes << 20;
      read_filter(o);
      read_targets(o);
      read_chain(o);
      read_flags(o);
      read_specs(o);
   }
   return o;
}
