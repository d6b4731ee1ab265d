/* SPDX-License-Identifier: MIT */

/* From an archive's entry to a module: a shader module as it is, or the stages of a pipeline, each
 * with its one entry point and its constants.
 */

#include "corpus/fossilize/fossilize.h"

#include "corpus/fossilize/reader.h"
#include "corpus/spirv/specialization.h"

static uint64_t
number(const json_t *object, const char *key)
{
   return json_integer_value(json_object_get(object, key));
}

/* NULL after failing. */
static struct nc_module *
load_module(struct nc_foz_reader *r, void *mem_ctx, const struct nc_source *source, uint64_t hash)
{
   const struct nc_spirv spirv = nc_foz_module(r, r, hash);
   if (!spirv.words)
      return NULL;

   struct nc_module *module = nc_module_from_spirv(mem_ctx, source, spirv.words, spirv.num_words);
   ralloc_steal(module, spirv.words);
   return module;
}

static void
specialize(struct nc_foz_reader *r, struct nc_module *module, const json_t *info)
{
   const uint8_t *data =
      nc_foz_bytes(r, json_object_get(info, "data"), json_object_get(info, "dataSize"));
   const uint64_t data_size = number(info, "dataSize");
   struct util_dynarray constants = nc_spec_constants(r, module);
   const json_t *entry;
   size_t i;
   json_array_foreach(json_object_get(info, "mapEntries"), i, entry) {
      const uint64_t offset = number(entry, "offset"), size = number(entry, "size");
      util_dynarray_foreach(&constants, struct nc_spec_constant, constant) {
         if (!data || constant->id != number(entry, "constantID"))
            continue;
         if (size > sizeof(constant->bits) || offset > data_size || size > data_size - offset) {
            nc_foz_fail(r, "specialisation constant %u lies outside its data", constant->id);
            return;
         }
         constant->bits = 0;
         memcpy(&constant->bits, data + offset, size);
         if (constant->type != nir_type_bool1)
            constant->bits &= BITFIELD64_MASK(nir_alu_type_get_type_size(constant->type));
      }
   }

   module->words = nc_module_with_constants(module, module, &constants)->words;
   const char *error = nc_spec_effect(r, module, NULL).error;
   if (error)
      nc_foz_fail(r, "with its specialisation constants, %s", error);
}

static void
keep_entry(struct nc_foz_reader *r, struct nc_module *module, const json_t *stage)
{
   const char *name = json_string_value(json_object_get(stage, "name"));
   /* Vulkan has a bit for each stage, in Mesa's order. */
   const uint64_t bit = number(stage, "stage");
   util_dynarray_foreach(&module->entries, struct nc_entry, entry) {
      if (name && entry->stage >= 0 && bit == BITFIELD64_BIT(entry->stage) &&
          !strcmp(entry->spirv_name, name)) {
         *(struct nc_entry *)module->entries.data = *entry;
         module->entries.size = sizeof(*entry);
         return;
      }
   }
   nc_foz_fail(
      r, "%s has no entry point '%.200s' for its stage",
      nc_foz_describe(r, NC_FOZ_SHADER_MODULE, nc_foz_hash(json_object_get(stage, "module"))),
      name ? name : "");
}

/* NULL after failing. */
static struct nc_module *
load_stage(struct nc_foz_reader *r, void *mem_ctx, const struct nc_source *source,
           const json_t *stage)
{
   struct nc_module *module =
      load_module(r, mem_ctx, source, nc_foz_hash(json_object_get(stage, "module")));
   const json_t *constants = json_object_get(stage, "specializationInfo");
   if (module && !module->error && !module->skip) {
      keep_entry(r, module, stage);
      if (constants)
         specialize(r, module, constants);
   }
   return r->error ? NULL : module;
}

/* Applications link stages whose interfaces do not quite match, so that is no bad input. */
static struct nc_module *
link_stages(void *mem_ctx, const struct nc_source *source, struct nc_module *const *modules,
            unsigned count)
{
   struct nc_source *whole = ralloc_memdup(mem_ctx, source, sizeof(*source));
   whole->stages = nc_array(whole);
   whole->implied = true;
   for (unsigned i = 0; i < count; i++)
      nc_append(&whole->stages, struct nc_source, *source);

   struct nc_module *linked = nc_module_link(mem_ctx, whole, modules);
   ralloc_steal(linked, whole);
   return linked;
}

static struct nc_module *
load_pipeline(struct nc_foz_reader *r, void *mem_ctx, const struct nc_source *source)
{
   const json_t *pipeline = nc_foz_pipeline(r, source->in_archive->tag, source->in_archive->hash);
   const json_t *stages = json_object_get(pipeline, "stages");
   const size_t count = json_array_size(stages);
   if (count > NC_MAX_STAGES || (count != 1 && source->in_archive->tag == NC_FOZ_COMPUTE_PIPELINE))
      return nc_foz_fail(r, "a pipeline of its kind cannot have %zu stages", count);
   if (!count)
      return NULL;

   struct nc_module *modules[NC_MAX_STAGES];
   for (unsigned i = 0; i < count; i++) {
      modules[i] = load_stage(r, mem_ctx, source, json_array_get(stages, i));
      if (!modules[i] || modules[i]->error || modules[i]->skip)
         return modules[i];
   }
   const char *state = nc_foz_state(r, modules[0], pipeline);
   for (unsigned i = 0; i < count; i++)
      modules[i]->recorded = state;
   return count > 1 ? link_stages(mem_ctx, source, modules, count) : modules[0];
}

struct nc_module *
nc_load_recorded(void *mem_ctx, const struct nc_source *source)
{
   struct nc_foz_reader *r = nc_foz_reader(source->archive);
   struct nc_module *module = source->in_archive->tag == NC_FOZ_SHADER_MODULE
                                 ? load_module(r, mem_ctx, source, source->in_archive->hash)
                                 : load_pipeline(r, mem_ctx, source);
   if (!module) {
      module = rzalloc(mem_ctx, struct nc_module);
      *module = (struct nc_module){source, .entries = nc_array(module)};
      if (r->error)
         module->error = ralloc_asprintf(module, "%s: %s", source->path, r->error);
      else
         module->skip = "it is a pipeline library without shaders";
   }
   ralloc_free(r);
   return module;
}
