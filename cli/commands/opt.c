/* SPDX-License-Identifier: MIT */

/* The case's child writes to shared memory as it goes, so what came before a crash still shows. */

#include <inttypes.h>
#include <unistd.h>

#include "cli/lit/execute.h"
#include "cli/options.h"
#include "corpus/fossilize/archive.h"
#include "corpus/reproducer.h"
#include "ir/stage_names.h"
#include "ir/text.h"
#include "report/folder.h"
#include "report/terminal.h"
#include "support/file.h"
#include "support/process.h"

#include "util/blob.h"

#define DIFF_CONTEXT 2

static const char *stop_before, *stop_after, *output_path;
static bool print_changed;

struct printer {
   struct blob *text;
   bool stopped;
};

static void
print_diff(void *data, const char *step, const struct nc_snapshot *before,
           const struct nc_snapshot *after)
{
   const struct printer *printer = data;
   if (before == after)
      return;

   char *text = before ? nc_nir_diff(NULL, before->shader, after->shader, DIFF_CONTEXT)
                       : nc_nir_write(NULL, after->shader);
   if (after->interface->neighbours)
      step = ralloc_asprintf(text, "%s, %s shader", step, nc_stage_name(after->shader->info.stage));
   const char *section = ralloc_asprintf(text, "*** %s ***\n%s\n", step, text);
   blob_write_bytes(printer->text, section, strlen(section));
   ralloc_free(text);
}

static void
print_shader(void *data, const nir_shader *shader, const struct nc_interface *interface)
{
   struct printer *printer = data;
   if (!print_changed) {
      struct nc_stage stages[NC_MAX_STAGES];
      nc_list_stages(stages, shader, interface);
      const char *text = output_path ? nc_bound_shader_write(NULL, shader, interface)
                                     : nc_stages_write(NULL, stages);
      blob_write_bytes(printer->text, text, strlen(text));
   }
   printer->stopped = true;
}

/* A pass's name alone means its first call. */
static const char *
step_name(void *mem_ctx, const char *name)
{
   return !name || strchr(name, '#') ? name : ralloc_asprintf(mem_ctx, "%s#1", name);
}

static int
deliver(void *mem_ctx, const struct blob *text)
{
   char *error;
   if (text->out_of_memory)
      return nc_error("cannot read the shader back");
   if (!output_path)
      fwrite(text->data, 1, text->size, stdout);
   else if (text->size && !nc_write_file(mem_ctx, output_path, text->data, text->size, &error))
      return nc_error("%s", error);
   return NC_EXIT_OK;
}

static int
explain(const struct nc_result *result, bool stopped)
{
   fflush(stdout);
   util_dynarray_foreach(&result->findings, struct nc_finding, finding) {
      fprintf(stderr, "nircheck: %s after %s: %s\n", nc_checks[finding->check].name, finding->step,
              finding->message);
      nc_print_lines(stderr, "  ", finding->detail);
   }
   if (*result->reason)
      return nc_error("%s: %s", result->name, result->reason);

   const char *wanted = stop_before ? stop_before : stop_after;
   if (!stopped && wanted && !result->findings.size)
      return nc_error("%s has no shader at a step %s; --print-changed shows the steps",
                      result->name, wanted);
   return result->findings.size ? NC_EXIT_FINDING : NC_EXIT_OK;
}

/* So that a test does not pass for more than it has shown. */
static void
note_for_test(const char *path, const struct nc_result *result)
{
   FILE *notes = fopen(path, "ae");
   if (!notes)
      return;
   util_dynarray_foreach(&result->not_compared, struct nc_tally, tally) {
      fprintf(notes, "%" PRIu64 " step%s not compared by running: %s\n", tally->count,
              nc_plural(tally->count), tally->reason);
   }
   if (result->partial)
      fprintf(notes, "%u step%s compared only in part\n", result->partial,
              nc_plural(result->partial));
   util_dynarray_foreach(&result->faults, struct nc_input_ub, fault)
      fprintf(notes, "the shader's own fault: %s\n", fault->message);
   fclose(notes);
}

static bool
is_input(const struct nc_source *source, const char *path)
{
   util_dynarray_foreach(&source->stages, struct nc_source, stage) {
      if (nc_is_same_file(path, stage->path))
         return true;
   }
   return nc_is_same_file(path, source->archive ? source->archive->path : source->path);
}

static int
opt(struct nc_options *options)
{
   struct nc_case c;
   if (stop_before && stop_after)
      return nc_error("give --stop-before or --stop-after, not both");
   if (output_path && nc_is_result_file(output_path))
      return nc_error("%s is a result of nircheck's and would be overwritten; give another -o",
                      output_path);
   if (!options->paths.size && !isatty(STDIN_FILENO))
      nc_append(&options->paths, const char *, "-");
   if (options->paths.size == sizeof(char *) && !strcmp(*(const char **)options->paths.data, "-"))
      *(const char **)options->paths.data = NC_STDIN_PATH;
   if (!nc_options_one_case(options, "opt prints", &c))
      return NC_EXIT_ERROR;
   if (output_path && is_input(c.pipeline.module->source, output_path))
      return nc_error("%s is the input and would be overwritten; give another -o", output_path);

   struct printer *printer = nc_shared_alloc(sizeof(*printer));
   printer->text = nc_shared_blob_create();
   stop_before = step_name(options, stop_before);
   stop_after = step_name(options, stop_after);
   if (stop_before || stop_after) {
      c.stop = nc_step_id_parse(stop_before ? stop_before : stop_after);
      c.stop.n = c.stop.position == NC_AT_STEP ? c.stop.n : 0;
      c.stop.position = stop_before ? NC_BEFORE_STEP : NC_AFTER_STEP;
   }
   c.on_step = print_changed ? print_diff : NULL;
   c.on_stop = print_shader;
   c.data = printer;
   const char *notes = getenv(NC_TEST_NOTES);
   if (!options->checks_given && !notes)
      c.checks = BITFIELD_BIT(NC_CHECK_INVALID_IR);

   const struct nc_result *result = nc_case_run(options, &c);
   if (notes)
      note_for_test(notes, result);

   /* A mistyped step must not cost the file what it held. */
   const bool failed = !printer->stopped && !result->findings.size;
   const int status = failed && output_path ? NC_EXIT_OK : deliver(options, printer->text);
   return status ? status : explain(result, printer->stopped);
}

const struct nc_command nc_command_opt = {
   .name = "opt",
   .arguments = "[FILE|-]",
   .summary = "Print a shader's NIR after a pipeline, or at any step of it",
   .example = "nircheck opt --target r600 --stop-after r600_nir_split_64bit_io#1 kernel.cl",
   .runs_cases = true,
   /* clang-format off */
   .options = (const struct nc_option[]){
      {"stop-before", 0, NC_OPTION_STRING, &stop_before, "PASS[#N]", "print the shader that this step is given"},
      {"stop-after", 0, NC_OPTION_STRING, &stop_after, "PASS[#N]", "print the shader that this step leaves"},
      {"print-changed", 0, NC_OPTION_FLAG, &print_changed, NULL, "print each changing step as a diff"},
      {NULL, 'o', NC_OPTION_STRING, &output_path, "FILE", "write to this file"},
      {0},
   },
   /* clang-format on */
   .run = opt,
};
