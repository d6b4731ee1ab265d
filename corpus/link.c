/* SPDX-License-Identifier: MIT */

/* Puts the modules of a pipeline's files together. A pipeline that only the names of its files
 * imply is skipped for what would be bad input in one that somebody has asked for.
 */

#include "corpus/piglit/shader_test.h"
#include "ir/stage_names.h"
#include "ir/stages.h"

static bool
is_graphics_stage(mesa_shader_stage stage)
{
   return stage != MESA_SHADER_COMPUTE && nc_stage_extension(stage);
}

/* Chooses by the name that the manifest gives, or else by the stage in the file's name. Returns
 * NULL, or why there is not just one.
 */
static const char *
choose_entry(void *mem_ctx, struct nc_entry_point *point)
{
   const struct nc_source *source = point->module->source;
   const mesa_shader_stage stage = nc_stage_of_path(source->path, NULL);
   unsigned count = 0;
   util_dynarray_foreach(&point->module->entries, struct nc_entry, entry) {
      if (source->entry
             ? !strcmp(source->entry, entry->name)
             : entry->error || (is_graphics_stage(stage) ? entry->stage == stage
                                                         : is_graphics_stage(entry->stage))) {
         point->entry = entry;
         count++;
      }
   }

   if (count == 1 && point->entry->error)
      return point->entry->error;
   if (count == 1 && is_graphics_stage(point->entry->stage))
      return NULL;
   if (count > 1)
      return ralloc_asprintf(mem_ctx, "%s has several entry points; name one in corpus.xml",
                             source->path);
   if (source->entry)
      return ralloc_asprintf(mem_ctx, "%s has no graphics entry point '%.200s'", source->path,
                             source->entry);
   return ralloc_asprintf(mem_ctx, "%s holds no %s shader", source->path,
                          is_graphics_stage(stage) ? nc_stage_name(stage) : "graphics");
}

static int
compare_stages(const void *a, const void *b)
{
   return nc_stage_order(((const struct nc_entry_point *)a)->entry->stage) -
          nc_stage_order(((const struct nc_entry_point *)b)->entry->stage);
}

static const char *
check_order(struct nc_module *module)
{
   qsort(module->stages, module->num_stages, sizeof(module->stages[0]), compare_stages);
   for (unsigned i = 1; i < module->num_stages; i++) {
      const mesa_shader_stage producer = module->stages[i - 1].entry->stage;
      const mesa_shader_stage consumer = module->stages[i].entry->stage;
      if (producer == consumer)
         return ralloc_asprintf(module, "it has two %s shaders", nc_stage_name(producer));
      if (!nc_stage_follows(producer, consumer))
         return ralloc_asprintf(module, "a %s shader cannot follow a %s shader",
                                nc_stage_name(consumer), nc_stage_name(producer));
      if (module->stages[i].module->environment != module->stages[0].module->environment)
         return "either all of its stages must be NIR text, or none";
   }
   module->environment = module->stages[0].module->environment;
   if (module->environment == NC_ENV_GLSL)
      module->text = nc_shader_test_of_stages(module, module);
   return NULL;
}

/* Returns why the input is bad, or NULL. */
static const char *
add_stages(struct nc_module *module, struct nc_entry *entry, struct nc_module *const *modules)
{
   const unsigned count = util_dynarray_num_elements(&module->source->stages, struct nc_source);
   if (count > NC_MAX_STAGES)
      return "it has more stages than a pipeline can";

   for (unsigned i = 0; i < count; i++) {
      const struct nc_module *part = modules[i];
      struct nc_entry_point *point = &module->stages[module->num_stages++];
      point->module = part;
      if (part->error)
         return part->error;
      if (part->num_stages || part->source->format == NC_FORMAT_SHADER_TEST)
         return ralloc_asprintf(module, "%s is a pipeline by itself", part->source->path);

      const char *error = part->skip ? NULL : choose_entry(module, point);
      if (error)
         return error;
      const char *skip = part->skip ? part->skip : point->entry->skip;
      if (skip) {
         entry->skip = ralloc_asprintf(module, "%s: %s", part->source->path, skip);
         return NULL;
      }
      if (part->unvalidated)
         module->unvalidated = part->unvalidated;
   }
   return check_order(module);
}

struct nc_module *
nc_module_link(void *mem_ctx, const struct nc_source *source, struct nc_module *const *modules)
{
   struct nc_module *module = rzalloc(mem_ctx, struct nc_module);
   *module = (struct nc_module){source, .environment = NC_ENV_VULKAN, .address_bits = 64,
                                .entries = nc_array(module)};
   for (unsigned i = 0; i < util_dynarray_num_elements(&source->stages, struct nc_source); i++)
      ralloc_steal(module, modules[i]);

   struct nc_entry entry = {NC_PIPELINE_ENTRY, .stage = MESA_SHADER_NONE,
                            .launches = nc_array(module)};
   const char *why = source->error ? NULL : add_stages(module, &entry, modules);
   if (source->error)
      entry.skip = entry.error = source->error;
   else if (why && source->implied)
      entry.skip = ralloc_asprintf(module, "its stages cannot be linked: %s", why);
   else if (why)
      entry.skip = entry.error = ralloc_asprintf(module, "%s: %s", source->path, why);

   if (entry.skip)
      module->num_stages = 0;
   nc_append(&module->entries, struct nc_entry, entry);
   return module;
}
