/* SPDX-License-Identifier: MIT */

/* From a command's operands to its files and cases. */

#include <libgen.h>
#include <unistd.h>

#include "cli/arguments.h"
#include "cli/options.h"
#include "corpus/spirv/specialization.h"
#include "support/process.h"

/* CPU time for reading one file. */
#define LOAD_SECONDS 60

/* An installed nircheck has the corpus beside it; one in a build folder uses the source tree's. */
static const char *
own_corpus(void *mem_ctx)
{
   char *program = realpath("/proc/self/exe", NULL);
   const char *installed =
      ralloc_asprintf(mem_ctx, "%s/" NC_INSTALLED_CORPUS, program ? dirname(program) : ".");
   free(program);
   return access(installed, F_OK) == 0 ? installed : NC_SOURCE_CORPUS;
}

/* Shared with the children that read the files. */
struct survey {
   unsigned next, num_read, num_found;
   bool found[]; /* for each --spec */
};

static void
survey_file(const struct nc_options *options, const struct nc_source *source,
            const struct nc_target *target, struct survey *survey)
{
   struct nc_module *module = nc_suite_load(NULL, &options->suite, source, target);
   const struct util_dynarray constants = nc_spec_constants(module, module);
   survey->num_read += !module->error;
   util_dynarray_foreach(&constants, struct nc_spec_constant, constant) {
      bool *found = survey->found;
      util_dynarray_foreach(&options->specs, struct nc_spec, spec) {
         survey->num_found += !*found && spec->id == constant->id;
         *found++ |= spec->id == constant->id;
      }
   }
   ralloc_free(module);
}

/* Reads files until each id has been seen, in a child so that no input can crash this process. If
 * none can be read, their own errors say more.
 */
static void
check_spec_ids(const struct nc_options *options)
{
   const struct nc_source *sources = options->suite.sources.data;
   const struct nc_target *const *targets = options->suite.targets.data;
   const unsigned num_specs = util_dynarray_num_elements(&options->specs, struct nc_spec);
   const unsigned num_sources = options->suite.sources.size / sizeof(*sources);
   const unsigned num_jobs =
      num_sources * util_dynarray_num_elements(&options->suite.targets, const struct nc_target *);

   const size_t size = sizeof(struct survey) + num_specs * sizeof(bool);
   struct survey *survey = nc_shared_alloc(size);
   while (survey->next < num_jobs && survey->num_found < num_specs && !nc_interrupted()) {
      const pid_t pid = nc_fork();
      if (pid == 0) {
         nc_limit_cpu_time(LOAD_SECONDS);
         survey_file(options, &sources[survey->next % num_sources],
                     targets[survey->next / num_sources], survey);
         _exit(0);
      }
      nc_wait(pid);
      survey->next++;
   }

   for (unsigned i = 0; i < num_specs && survey->num_read && !nc_interrupted(); i++) {
      if (!survey->found[i]) {
         nc_usage_error("--spec: no input%s has a specialisation constant with the id %u",
                        survey->num_read < num_jobs ? " that can be read" : "",
                        util_dynarray_element(&options->specs, struct nc_spec, i)->id);
      }
   }
   nc_shared_free(survey, size);
}

void
nc_options_find_sources(struct nc_options *options)
{
   const char *corpus = own_corpus(options);
   const unsigned num_paths = util_dynarray_num_elements(&options->paths, const char *);
   nc_find_sources(options, num_paths ? options->paths.data : &corpus, MAX2(num_paths, 1),
                   options->root, &options->suite.sources);
   check_spec_ids(options);
}

static bool
is_chosen(const struct nc_options *options, const struct nc_case *c)
{
   return (!options->suite.entry || !strcmp(options->suite.entry, c->pipeline.entry->name)) &&
          nc_patterns_match(options->chosen, c->name);
}

/* Returns why it has added none, or NULL. */
static const char *
add_cases(struct nc_options *options, const struct nc_source *source,
          const struct nc_target *target, struct util_dynarray *cases)
{
   const struct nc_module *module = nc_suite_load(options, &options->suite, source, target);
   if (module->error)
      return module->error;
   if (module->skip)
      return ralloc_asprintf(options, "%s: %s", source->path, module->skip);

   char *why = ralloc_asprintf(options, "%s: no entry point to work on", source->path);
   const char *separator = "; it has ";
   const size_t before = cases->size;
   util_dynarray_foreach(&module->entries, struct nc_entry, entry) {
      const struct nc_case c = nc_suite_case(options, &options->suite, module, entry, target);
      if (!entry->skip && is_chosen(options, &c))
         nc_append(cases, struct nc_case, c);
      ralloc_asprintf_append(&why, entry->skip ? "%s%s (%s)" : "%s%s%s", separator, entry->name,
                             entry->skip ? entry->skip : "");
      separator = ", ";
   }
   if (cases->size == before)
      return why;
   nc_pipeline_prepare(module);
   return NULL;
}

bool
nc_options_cases(struct nc_options *options, struct util_dynarray *cases)
{
   if (util_dynarray_num_elements(&options->paths, const char *) != 1) {
      nc_error("give one FILE");
      return false;
   }

   const char *why = ralloc_asprintf(options, "%s: no kernel or shader is there",
                                     *(const char **)options->paths.data);
   nc_options_find_sources(options);
   util_dynarray_foreach(&options->suite.sources, struct nc_source, source) {
      util_dynarray_foreach(&options->suite.targets, const struct nc_target *, target)
         why = add_cases(options, source, *target, cases);
   }
   if (!cases->size)
      nc_error("%s", why);
   return cases->size;
}
