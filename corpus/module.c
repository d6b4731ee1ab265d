/* SPDX-License-Identifier: MIT */

/* Takes a file of any format to a module: read it, compile it as its header says, validate it,
 * list its entry points, and hand each of them its tests.
 */

#include "corpus/module.h"

#include "corpus/compile/compile.h"
#include "corpus/compile/flags.h"
#include "corpus/entries.h"
#include "corpus/nir_module.h"
#include "corpus/piglit/header.h"
#include "corpus/spirv/edit.h"
#include "corpus/spirv/newer.h"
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
}

/* For a cause that starts with "LINE: ". */
static void
fail_at_line(struct nc_module *module, const char *cause)
{
   module->error = ralloc_asprintf(module, "%s:%s", module->source->path, cause);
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
      struct nc_entry entry = {.name = bad->name};
      for (unsigned n = 2; find_entry(module, entry.name); n++)
         entry.name = ralloc_asprintf(module, "%s.%u", bad->name, n);
      entry.error = entry.skip =
         ralloc_asprintf(module, "%s: %.200s: %s", module->source->path, bad->name, bad->error);
      util_dynarray_init(&entry.launches, module);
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

/* Returns why the module is invalid, or NULL. */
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

static void
adopt_valid_entries(struct nc_module *module, struct nc_spirv spirv)
{
   const char *error = validate_and_adopt(module, spirv);
   if (!error)
      return;

   struct util_dynarray bad_entries = nc_array(module);
   if (!nc_spirv_drop_bad_entries(module, &spirv, &bad_entries)) {
      fail(module, error);
      return;
   }
   adopt(module, spirv);
   add_bad_entries(module, &bad_entries);
}

static void
load_binary(struct nc_module *module)
{
   char *error = NULL;
   size_t size;
   struct nc_spirv spirv;
   void *bytes = nc_read_file(module, module->source->path, &size, &error);
   if (!bytes || (error = nc_spirv_from_bytes(module, bytes, size, &spirv)))
      fail(module, error);
   else
      adopt_valid_entries(module, spirv);
}

static void
load_assembly(struct nc_module *module)
{
   char *error = NULL;
   struct nc_spirv spirv;
   char *text = nc_read_text(module, module->source->path, &error);
   if (!text)
      fail(module, error);
   else if (!(error = nc_spirv_assemble(module, text, &spirv)))
      adopt_valid_entries(module, spirv);
   else if (!(module->skip = nc_assembly_is_newer(module, text, error)))
      fail_at_line(module, error);
   ralloc_free(text);
}

static void
attach_tests(struct nc_module *module, const struct nc_header *header)
{
   util_dynarray_foreach(&header->tests, struct nc_test, test) {
      struct nc_entry *entry = find_entry(module, test->launch->entry);
      const char *error = NULL;
      if (!entry)
         error = ralloc_asprintf(module, "there is no kernel '%.200s'", test->launch->entry);
      else if (entry->interface)
         error = nc_launch_mismatch(module, test->launch, entry->interface);

      if (error) {
         fail_at_line(module, ralloc_asprintf(module, "%u: %s", test->line, error));
         return;
      }
      nc_append(&entry->launches, const struct nc_launch *, test->launch);
   }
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
         *entry = (struct nc_entry){.name = test->launch->entry, .skip = why};
         util_dynarray_init(&entry->launches, module);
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

static struct nc_compiled
compile(struct nc_module *module, struct nc_header *header, struct nc_source_text *program,
        const struct nc_caps *caps, const struct util_dynarray *flags)
{
   struct nc_compiled compiled = {.skip = nc_header_refusal(header, caps)};
   if (compiled.skip || (compiled.error = find_source(module, header, program)) ||
       (compiled.error = gather_flags(module, header, flags, &program->flags)))
      return compiled;

   return module->source->format == NC_FORMAT_GLSL ? nc_compile_glsl(module, program)
                                                   : nc_compile_opencl_c(module, program, caps);
}

static void
load_source(struct nc_module *module, const struct nc_caps *caps, const struct util_dynarray *flags)
{
   const struct nc_source *source = module->source;
   struct nc_source_text program = {.path = source->path};
   char *error;
   program.text = nc_read_text(module, source->path, &error);
   if (!program.text) {
      fail(module, error);
      return;
   }

   struct nc_header *header =
      nc_header_read(module, program.text, source->format, nc_path_folder(module, source->path));
   if (header->error) {
      fail_at_line(module, header->error);
      return;
   }

   const struct nc_compiled compiled = compile(module, header, &program, caps, flags);
   if (compiled.error) {
      fail(module, compiled.error);
   } else if (compiled.skip) {
      skip(module, header, compiled.skip);
   } else {
      /* The translator's output has been validated. */
      (source->format == NC_FORMAT_GLSL ? adopt_valid_entries : adopt)(module, compiled.spirv);
      add_bad_entries(module, &compiled.bad_entries);
      if (module->words)
         attach_tests(module, header);
   }
   if (module->error)
      module->skip = NULL;
}

struct nc_module *
nc_module_load(void *mem_ctx, const struct nc_source *source, const struct nc_caps *caps,
               const struct util_dynarray *flags)
{
   struct nc_module *module = create(mem_ctx, source);
   module->address_bits = caps->address_bits;
   if (source->error)
      fail(module, source->error);
   else if (source->format == NC_FORMAT_NIR)
      nc_nir_module_load(module);
   else if (source->format == NC_FORMAT_SPIRV)
      load_binary(module);
   else if (source->format == NC_FORMAT_SPIRV_ASM)
      load_assembly(module);
   else
      load_source(module, caps, flags);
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
