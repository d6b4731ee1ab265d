/* SPDX-License-Identifier: MIT */

/* From a command's operands to its files and cases. */

#include <libgen.h>
#include <unistd.h>

#include "cli/options.h"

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

void
nc_options_find_sources(struct nc_options *options)
{
   const char *corpus = own_corpus(options);
   const unsigned num_paths = util_dynarray_num_elements(&options->paths, const char *);
   nc_find_sources(options, num_paths ? options->paths.data : &corpus, MAX2(num_paths, 1),
                   options->root, &options->suite.sources);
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
