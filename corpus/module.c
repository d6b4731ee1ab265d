/* SPDX-License-Identifier: MIT */

/* Takes a file of any format to a module: read it, compile it as its header says, validate it,
 * list its entry points, and hand each of them its tests.
 */

#include "corpus/module.h"

#include "corpus/compile/compile.h"
#include "corpus/compile/flags.h"
#include "corpus/entries.h"
#include "corpus/fossilize/fossilize.h"
#include "corpus/piglit/header.h"
#include "corpus/piglit/shader_test.h"
#include "corpus/reproducer.h"
#include "corpus/spirv/edit.h"
#include "corpus/spirv/newer.h"
#include "ir/failure_log.h"
#include "ir/print_log.h"
#include "ir/stages.h"
#include "ir/text.h"
#include "support/file.h"
#include "support/tool.h"

static struct nc_module *
create(void *mem_ctx, const struct nc_source *source)
{
   struct nc_module *module = rzalloc(mem_ctx, struct nc_module);
   module->source = source;
   util_dynarray_init(&module->entries, module);
   return module;
}

/* Puts the file's name before `cause`, unless that starts with it. */
static void
fail(struct nc_module *module, const char *cause)
{
   const char *path = module->source ? module->source->path : "SPIR-V";
   const bool named = nc_starts_with(cause, path) && cause[strlen(path)] == ':';
   module->error = named ? cause : ralloc_asprintf(module, "%s: %s", path, cause);
   module->skip = NULL;
}

/* For a cause that starts with "LINE: ". */
static const char *
at_line(struct nc_module *module, const char *cause)
{
   return ralloc_asprintf(module, "%s:%s", module->source->path, cause);
}

static struct nc_entry *
find_entry(struct nc_module *module, const char *name)
{
   util_dynarray_foreach(&module->entries, struct nc_entry, entry) {
      if (!strcmp(entry->name, name))
         return entry;
   }
   return NULL;
}

static void
add_bad_entries(struct nc_module *module, const struct util_dynarray *bad_entries)
{
   util_dynarray_foreach(bad_entries, struct nc_bad_entry, bad) {
      struct nc_entry entry = {.name = bad->name, .launches = nc_array(module)};
      for (unsigned n = 2; find_entry(module, entry.name); n++)
         entry.name = ralloc_asprintf(module, "%s.%u", bad->name, n);
      entry.error = entry.skip =
         ralloc_asprintf(module, "%s: %.200s: %s", module->source->path, bad->name, bad->error);
      nc_append(&module->entries, struct nc_entry, entry);
   }
}

static void
adopt(struct nc_module *module, struct nc_spirv spirv)
{
   module->words = spirv.words;
   module->num_words = spirv.num_words;
   nc_read_entries(module);
}

/* This and the loaders below return why the input is bad, or NULL. */
static const char *
validate_and_adopt(struct nc_module *module, struct nc_spirv spirv)
{
   const char *error = nc_spirv_validate(module, spirv.words, spirv.num_words);
   if (error) {
      const struct nc_newer newer = nc_spirv_find_newer(module, spirv, error);
      if (!newer.what)
         return error;
      module->unvalidated = newer.what;
      module->skip = newer.skip;
   }
   if (!module->skip)
      adopt(module, spirv);
   return NULL;
}

static const char *
adopt_valid_entries(struct nc_module *module, struct nc_spirv spirv)
{
   struct util_dynarray bad_entries = nc_array(module);
   const char *error = validate_and_adopt(module, spirv);
   if (!error || !nc_spirv_drop_bad_entries(module, &spirv, &bad_entries))
      return error;

   adopt(module, spirv);
   add_bad_entries(module, &bad_entries);
   return NULL;
}

static const char *
load_binary(struct nc_module *module)
{
   char *error = NULL;
   size_t size;
   struct nc_spirv spirv;
   void *bytes = nc_read_file(module, module->source->path, &size, &error);
   if (!bytes || (error = nc_spirv_from_bytes(module, bytes, size, &spirv)))
      return error;
   return adopt_valid_entries(module, spirv);
}

/* Frees `text`. */
static const char *
load_assembly(struct nc_module *module, char *text)
{
   struct nc_spirv spirv;
   const char *error = nc_spirv_assemble(module, text, &spirv);
   module->skip = error ? nc_assembly_is_newer(module, text, error) : NULL;
   module->recorded = nc_recorded_in_assembly(module, text);
   ralloc_free(text);
   if (!error)
      return adopt_valid_entries(module, spirv);
   return module->skip ? NULL : at_line(module, error);
}

/* One text may hold all the stages of a pipeline. */
static void
add_text_stages(struct nc_module *module, const struct nc_reproducer *header)
{
   const char *parts[NC_MAX_STAGES];
   const unsigned count = nc_split_stages(module, module->text, parts);
   for (unsigned i = 0; count > 1 && i < count; i++) {
      struct nc_module *part = create(module, module->source);
      struct nc_entry *entry = rzalloc(part, struct nc_entry);
      part->environment = NC_ENV_NIR;
      part->text = parts[i];
      *entry = (struct nc_entry){"main", .stage = nc_text_stage(parts[i]),
                                 .interface = header->interfaces[i]};
      module->stages[module->num_stages++] = (struct nc_entry_point){part, entry};
   }
}

/* Makes each shader of Mesa's print an entry point, unless they are the stages of one pipeline. */
static bool
load_print_log(struct nc_module *module, const char *text)
{
   const struct util_dynarray shaders = nc_print_log_split(module, text);
   const unsigned count = util_dynarray_num_elements(&shaders, struct nc_printed_shader);
   bool names_passes = false;
   util_dynarray_foreach(&shaders, struct nc_printed_shader, shader)
      names_passes |= shader->pass != NULL;
   if (!count ||
       (!names_passes && nc_split_stages(module, text, (const char *[NC_MAX_STAGES]){0}) > 1))
      return false;

   const char *failure = nc_failure_log_explain(module, text);
   const int digits = snprintf(NULL, 0, "%u", count);
   unsigned number = 0;
   util_dynarray_foreach(&shaders, struct nc_printed_shader, shader) {
      struct nc_entry entry = {"main", .stage = nc_text_stage(shader->text),
                               .launches = nc_array(module), .printed = shader};
      if (count > 1 || failure) {
         entry.name = ralloc_asprintf(module, "%0*u%s%s", digits, ++number, shader->pass ? "." : "",
                                      shader->pass ? shader->pass : "");
      }
      nc_append(&module->entries, struct nc_entry, entry);
   }
   if (failure) {
      struct nc_entry entry = {"failure", .launches = nc_array(module)};
      entry.error = entry.skip = at_line(module, failure);
      nc_append(&module->entries, struct nc_entry, entry);
   }
   return true;
}

const char *
nc_entry_text(void *mem_ctx, struct nc_entry_point point)
{
   const struct nc_printed_shader *printed = point.entry->printed;
   if (!printed)
      return point.module->text;

   char *text = ralloc_size(mem_ctx, printed->line + strlen(printed->text));
   memset(text, '\n', printed->line - 1);
   strcpy(text + printed->line - 1, printed->text);
   return text;
}

/* Plain NIR, a reproducer, or a log of Mesa's. The NIR itself is read later, in the
 * case's own process and with its target's options.
 */
static const char *
load_nir(struct nc_module *module, const char *text)
{
   module->environment = NC_ENV_NIR;
   module->text = text;

   const struct nc_reproducer *header = &(struct nc_reproducer){0};
   char *error = NULL;
   if (nc_is_reproducer(text))
      header = nc_reproducer_read(module, text, &error);
   else if (nc_is_bound_shader(text))
      header = nc_bound_shader_read(module, text, &error);
   else if (load_print_log(module, text))
      return NULL;
   else
      error = nc_failure_log_explain(module, text);
   if (error)
      return at_line(module, error);
   if (!header->nir && header->step)
      return at_line(
         module, "1: this reproducer holds no NIR, only a carrier; run it with nircheck replay");

   struct nc_entry entry = {"main", .stage = nc_text_stage(text), .interface = header->interface,
                            .launches = nc_array(module)};
   add_text_stages(module, header);
   if (module->num_stages)
      entry.name = NC_PIPELINE_ENTRY;
   if (header->launch)
      nc_append(&entry.launches, const struct nc_launch *, header->launch);
   nc_append(&module->entries, struct nc_entry, entry);
   return NULL;
}

static const char *
attach_tests(struct nc_module *module, const struct nc_header *header)
{
   util_dynarray_foreach(&header->tests, struct nc_test, test) {
      struct nc_entry *entry = find_entry(module, test->launch->entry);
      const char *error = NULL;
      if (!entry)
         error = ralloc_asprintf(module, "there is no kernel '%.200s'", test->launch->entry);
      else if (entry->interface)
         error = nc_launch_mismatch(module, test->launch, entry->interface);

      if (error)
         return at_line(module, ralloc_asprintf(module, "%u: %s", test->line, error));
      nc_append(&entry->launches, const struct nc_launch *, test->launch);
   }
   return NULL;
}

/* Where there are tests, each kernel that they name is skipped by itself, so that all count. */
static void
skip(struct nc_module *module, const struct nc_header *header, const char *why)
{
   if (!header->tests.size)
      module->skip = why;

   util_dynarray_foreach(&header->tests, struct nc_test, test) {
      struct nc_entry *entry = find_entry(module, test->launch->entry);
      if (!entry) {
         entry = util_dynarray_grow(&module->entries, struct nc_entry, 1);
         *entry = (struct nc_entry){
            .name = test->launch->entry, .skip = why, .launches = nc_array(module)};
      }
      nc_append(&entry->launches, const struct nc_launch *, test->launch);
   }
}

/* Later flags win: the header's, then the manifest's, then the user's. */
static const char *
gather_flags(struct nc_module *module, const struct nc_header *header,
             const struct util_dynarray *user_flags, struct util_dynarray *flags)
{
   util_dynarray_init(flags, module);
   if (header->min_version > 12)
      nc_add_words(flags, header->min_version < 30 ? "-cl-std=CL2.0" : "-cl-std=CL3.0", NULL);
   else if (header->max_version && header->max_version < 12)
      nc_add_words(flags, header->max_version == 11 ? "-cl-std=CL1.1" : "-cl-std=CL1.0", NULL);

   util_dynarray_append_dynarray(flags, &header->flags);
   util_dynarray_append_dynarray(flags, &module->source->flags);
   return nc_add_flags(module, user_flags, NULL, flags);
}

/* Points `program`, which is the whole file so far, at a .program_test's source. */
static const char *
find_source(struct nc_module *module, const struct nc_header *header,
            struct nc_source_text *program)
{
   char *error = NULL;
   if (header->source) {
      program->text = header->source;
      program->first_line = header->source_line;
   } else if (header->source_file) {
      const char *folder = nc_path_folder(module, program->path);
      program->path = nc_path_join(module, folder, header->source_file);
      program->text = nc_read_text(module, program->path, &error);
   }
   return error;
}

static const char *
load_source(struct nc_module *module, const char *text, const struct nc_caps *caps,
            const struct util_dynarray *flags)
{
   const struct nc_source *source = module->source;
   const bool glsl = source->format == NC_FORMAT_GLSL;
   const mesa_shader_stage stage = nc_stage_of_path(source->path, NULL);

   /* A test header describes a dispatch. */
   const bool graphics = glsl && stage != MESA_SHADER_NONE && stage != MESA_SHADER_COMPUTE;
   struct nc_header *header = nc_header_read(module, graphics ? "" : text, source->format,
                                             nc_path_folder(module, source->path));
   if (header->error)
      return at_line(module, header->error);

   struct nc_source_text program = {.path = source->path, .text = text};
   struct nc_compiled compiled = {.skip = nc_header_refusal(header, caps)};
   if (!compiled.skip && !(compiled.error = find_source(module, header, &program)) &&
       !(compiled.error = gather_flags(module, header, flags, &program.flags)))
      compiled = glsl ? nc_compile_glsl(module, &program, graphics ? stage : MESA_SHADER_COMPUTE)
                      : nc_compile_opencl_c(module, &program, caps);
   if (compiled.error)
      return compiled.error;
   if (compiled.skip) {
      skip(module, header, compiled.skip);
      return NULL;
   }

   /* The translator's output has been validated. */
   const char *error = glsl ? adopt_valid_entries(module, compiled.spirv) : NULL;
   if (!glsl)
      adopt(module, compiled.spirv);
   add_bad_entries(module, &compiled.bad_entries);
   return module->words ? attach_tests(module, header) : error;
}

static const char *
load_shader_test(struct nc_module *module, const char *text, const struct nc_caps *caps)
{
   const char *error = nc_module_adopt_shader_test(module, text);
   if (!caps->glsl)
      module->skip = "a shader test needs a target with OpenGL's compiler, such as r600-gl";
   return error ? at_line(module, error) : NULL;
}

/* A test header is left alone, as it lists Vulkan's descriptors. */
static const char *
load_glsl_for_opengl(struct nc_module *module, const char *text,
                     const struct util_dynarray *user_flags)
{
   const mesa_shader_stage stage = nc_stage_of_path(module->source->path, NULL);
   if (!text[strspn(text, " \t\n")])
      return "the file is empty";

   struct util_dynarray flags;
   const char *error = gather_flags(module, &(struct nc_header){0}, user_flags, &flags);
   return error ? error
                : nc_module_adopt_shader_test(
                     module, nc_shader_test_of_glsl(
                                module, stage == MESA_SHADER_NONE ? MESA_SHADER_COMPUTE : stage,
                                text, &flags));
}

static const char *
load(struct nc_module *module, const struct nc_caps *caps, const struct util_dynarray *flags)
{
   const enum nc_format format = module->source->format;
   if (caps->glsl && format != NC_FORMAT_GLSL && format != NC_FORMAT_SHADER_TEST &&
       format != NC_FORMAT_NIR) {
      module->skip = "OpenGL is given GLSL, and not SPIR-V or OpenCL C";
      return NULL;
   }
   if (format == NC_FORMAT_SPIRV)
      return load_binary(module);

   char *error, *text = nc_read_text(module, module->source->path, &error);
   if (!text)
      return error;
   if (format == NC_FORMAT_SHADER_TEST)
      return load_shader_test(module, text, caps);
   if (format == NC_FORMAT_GLSL && caps->glsl)
      return load_glsl_for_opengl(module, text, flags);
   if (format == NC_FORMAT_SPIRV_ASM)
      return load_assembly(module, text);
   return format == NC_FORMAT_NIR ? load_nir(module, text) : load_source(module, text, caps, flags);
}

struct nc_module *
nc_module_load(void *mem_ctx, const struct nc_source *source, const struct nc_caps *caps,
               const struct util_dynarray *flags)
{
   if (source->in_archive && !caps->glsl)
      return nc_load_recorded(mem_ctx, source);

   struct nc_module *module = create(mem_ctx, source);
   module->address_bits = caps->address_bits;
   const char *error = source->error ? source->error : load(module, caps, flags);
   if (error)
      fail(module, error);
   return module;
}

struct nc_module *
nc_module_from_spirv(void *mem_ctx, const struct nc_source *source, const uint32_t *words,
                     size_t num_words)
{
   struct nc_module *module = create(mem_ctx, source);
   const char *error = validate_and_adopt(module, (struct nc_spirv){(uint32_t *)words, num_words});
   if (error)
      fail(module, error);
   return module;
}

bool
nc_module_declares(const struct nc_module *module, unsigned capability)
{
   return module->words && nc_spirv_declares(module->words, module->num_words, capability);
}
