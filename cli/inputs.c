/* SPDX-License-Identifier: MIT */

/* From a command's operands to its files and cases. */

#include <unistd.h>

#include "cli/arguments.h"
#include "cli/options.h"
#include "corpus/bundled.h"
#include "corpus/spirv/specialization.h"
#include "corpus/spirv/spirv.h"
#include "report/terminal.h"
#include "runner/worker.h"
#include "support/file.h"
#include "support/process.h"

/* CPU time for reading one file. */
#define LOAD_SECONDS 60

struct survey {
   const struct nc_suite *suite;
   unsigned job;
};

/* Answers with the ids of the file's constants. Returns 0 if it can be read. */
static int
list_spec_ids(void *data, struct blob *answer)
{
   const struct survey *s = data;
   struct nc_module *module = nc_suite_load(NULL, s->suite, nc_job_source(s->suite, s->job),
                                            nc_job_target(s->suite, s->job));
   for (unsigned i = 0; i < MAX2(module->num_stages, 1); i++) {
      const struct util_dynarray constants =
         nc_spec_constants(module, module->num_stages ? module->stages[i].module : module);
      util_dynarray_foreach(&constants, struct nc_spec_constant, constant)
         blob_write_uint32(answer, constant->id);
   }
   return module->error || (module->source->format == NC_FORMAT_PIPELINE && !module->num_stages);
}

/* Reads files until each id has been seen, in a child so that no input can crash this process. If
 * none can be read, their own errors say more.
 */
static void
check_spec_ids(struct nc_options *options)
{
   const struct nc_child_limits limits = {.cpu_seconds = LOAD_SECONDS};
   const unsigned num_jobs = nc_num_jobs(&options->suite);
   struct hash_table_u64 *seen = _mesa_hash_table_u64_create(options);
   struct survey survey = {.suite = &options->suite};
   unsigned num_read = 0;
   util_dynarray_foreach(&options->specs, struct nc_spec, spec) {
      for (; !_mesa_hash_table_u64_search(seen, spec->id) && survey.job < num_jobs &&
             !nc_interrupted();
           survey.job++) {
         struct blob_reader ids;
         num_read += nc_call_in_child(list_spec_ids, &survey, limits, options, &ids) == 0;
         while (ids.current < ids.end)
            _mesa_hash_table_u64_insert(seen, blob_read_uint32(&ids), seen);
      }
      if (!_mesa_hash_table_u64_search(seen, spec->id) && num_read && !nc_interrupted()) {
         nc_usage_error("--spec: no input%s has a specialisation constant with the id %u",
                        num_read < num_jobs ? " that can be read" : "", spec->id);
      }
   }
}

void
nc_options_find_sources(struct nc_options *options)
{
   const char *corpus = nc_bundled_corpus(options);
   const unsigned num_paths = util_dynarray_num_elements(&options->paths, const char *);
   nc_find_sources(options, num_paths ? options->paths.data : &corpus, MAX2(num_paths, 1),
                   options->root, &options->suite.sources);
   check_spec_ids(options);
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

   const struct nc_entry *only = source->format == NC_FORMAT_PIPELINE ? module->entries.data : NULL;
   if (only && only->error)
      return only->error;

   char *why = ralloc_asprintf(options, "%s: no entry point to work on", source->path);
   const char *separator = "; it has ";
   const size_t before = cases->size;
   util_dynarray_foreach(&module->entries, struct nc_entry, entry) {
      const struct nc_case c = nc_suite_case(options, &options->suite, module, entry, target);
      const bool named = !options->suite.entry || !strcmp(options->suite.entry, entry->name);
      if (!entry->skip && named && nc_patterns_match(options->chosen, c.name))
         nc_append(cases, struct nc_case, c);
      ralloc_asprintf_append(&why, entry->skip ? "%s%s (%s)" : "%s%s%s", separator, entry->name,
                             entry->skip ? entry->skip : "");
      separator = ", ";
   }
   if (cases->size == before)
      return why;
   nc_pipeline_prepare(target, module);
   return NULL;
}

/* Returns false, and changes nothing, unless they are one pipeline and its files. */
static bool
keep_only_pipeline(struct util_dynarray *sources)
{
   const unsigned count = util_dynarray_num_elements(sources, struct nc_source);
   util_dynarray_foreach(sources, struct nc_source, source) {
      if (source->stages.size &&
          util_dynarray_num_elements(&source->stages, struct nc_source) + 1 == count) {
         source->implied = false;
         *(struct nc_source *)sources->data = *source;
         sources->size = sizeof(*source);
         return true;
      }
   }
   return false;
}

/* With no name to go by, it is SPIR-V if it says so, and otherwise NIR. */
static void
add_standard_input(struct nc_options *options)
{
   char *error = NULL;
   size_t size;
   const char *bytes = nc_read_file(options, NC_STDIN_PATH, &size, &error);
   struct nc_source source = {NC_STDIN_PATH, "stdin", NC_FORMAT_NIR, .error = error};
   if (bytes && !size)
      source.error = "standard input is empty; give a FILE";
   source.flags = source.specs = source.stages = nc_array(options);
   if (bytes && size >= 4 && nc_is_spirv(bytes))
      source.format = NC_FORMAT_SPIRV;
   else if (bytes && memmem(bytes, MIN2(size, 64), "; SPIR-V", strlen("; SPIR-V")))
      source.format = NC_FORMAT_SPIRV_ASM;
   nc_append(&options->suite.sources, struct nc_source, source);
   check_spec_ids(options);
}

bool
nc_options_cases(struct nc_options *options, struct util_dynarray *cases)
{
   const unsigned num_paths = util_dynarray_num_elements(&options->paths, const char *);
   if (num_paths == 1 && !strcmp(*(const char **)options->paths.data, NC_STDIN_PATH))
      add_standard_input(options);
   else if (num_paths)
      nc_options_find_sources(options);
   if (!num_paths || (num_paths > 1 && !keep_only_pipeline(&options->suite.sources))) {
      nc_error("give one FILE, or the files of one pipeline");
      return false;
   }

   const char *why = ralloc_asprintf(options, "%s: no kernel or shader is there",
                                     *(const char **)options->paths.data);
   util_dynarray_foreach(&options->suite.sources, struct nc_source, source) {
      util_dynarray_foreach(&options->suite.targets, const struct nc_target *, target)
         why = add_cases(options, source, *target, cases);
   }
   if (!cases->size)
      nc_error("%s", why);
   return cases->size;
}

bool
nc_options_one_case(struct nc_options *options, const char *need, struct nc_case *c)
{
   struct util_dynarray cases = nc_array(options);
   if (!nc_options_cases(options, &cases))
      return false;

   *c = *(struct nc_case *)cases.data;
   if (cases.size == sizeof(*c))
      return true;
   nc_error("%s one case; choose one of these with --entry and --target:", need);
   util_dynarray_foreach(&cases, struct nc_case, other)
      nc_print_lines(stderr, "  ", other->name);
   return false;
}
