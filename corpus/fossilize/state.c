/* SPDX-License-Identifier: MIT */

/* Gathers a pipeline's state from the entries that it names, so that it needs the archive no more.
 */

#include "corpus/fossilize/fossilize.h"

#include "corpus/fossilize/reader.h"
#include "support/escape.h"

#include "vulkan/vulkan_core.h"

#define COMMENT "; recorded pipeline: "
#define MAX_LIBRARIES 32
#define MAX_SETS 32
#define MAX_SAMPLERS 4096

static json_t *
find_extension(const json_t *object, VkStructureType type)
{
   size_t i;
   json_t *extension;
   json_array_foreach(json_object_get(object, "pNext"), i, extension) {
      if (json_integer_value(json_object_get(extension, "sType")) == type)
         return extension;
   }
   return NULL;
}

static json_t *
member_array(json_t *object, const char *key)
{
   if (!json_is_array(json_object_get(object, key)))
      json_object_set_new(object, key, json_array());
   return json_object_get(object, key);
}

/* Only the library for the fragment output has the formats, and the others may have a view mask. */
static void
merge_extensions(json_t *whole, const json_t *library)
{
   size_t i;
   json_t *extension;
   json_array_foreach(json_object_get(library, "pNext"), i, extension) {
      json_t *known =
         find_extension(whole, json_integer_value(json_object_get(extension, "sType")));
      const char *key;
      json_t *value;
      if (!known)
         json_array_append(member_array(whole, "pNext"), extension);
      json_object_foreach(known ? extension : NULL, key, value) {
         const json_t *old = json_object_get(known, key);
         if (!json_integer_value(old) && !json_array_size(old))
            json_object_set(known, key, value);
      }
   }
}

static void
merge_library(json_t *whole, json_t *library)
{
   json_array_extend(member_array(whole, "stages"), member_array(library, "stages"));
   merge_extensions(whole, library);
   if (json_object_get(library, "dynamicState") &&
       json_is_object(json_object_get(whole, "dynamicState"))) {
      json_array_extend(member_array(json_object_get(whole, "dynamicState"), "dynamicState"),
                        json_object_get(json_object_get(library, "dynamicState"), "dynamicState"));
   }
   if (!nc_foz_hash(json_object_get(whole, "renderPass"))) {
      json_object_del(whole, "renderPass");
      json_object_del(whole, "subpass");
   }
   if (!nc_foz_hash(json_object_get(whole, "layout")))
      json_object_del(whole, "layout");
   json_object_update_missing(whole, library);
}

static json_t *
link_pipeline(struct nc_foz_reader *r, enum nc_foz_tag tag, uint64_t hash, unsigned *libraries_left)
{
   json_t *pipeline = nc_foz_object(r, tag, hash), *library;
   const json_t *linked =
      find_extension(pipeline, VK_STRUCTURE_TYPE_PIPELINE_LIBRARY_CREATE_INFO_KHR);
   size_t i;
   json_array_foreach(json_object_get(linked, "libraries"), i, library) {
      if (!(*libraries_left)--)
         return nc_foz_fail(r, "it has more than %u libraries, or is one of its own",
                            MAX_LIBRARIES);
      json_t *part = link_pipeline(r, tag, nc_foz_hash(library), libraries_left);
      if (!part)
         return NULL;
      merge_library(pipeline, part);
   }
   return pipeline;
}

json_t *
nc_foz_pipeline(struct nc_foz_reader *r, enum nc_foz_tag tag, uint64_t hash)
{
   json_t *pipeline = link_pipeline(r, tag, hash, &(unsigned){MAX_LIBRARIES});
   json_t *stage = json_object_get(pipeline, "stage");
   if (stage && tag == NC_FOZ_COMPUTE_PIPELINE) {
      json_array_append(member_array(pipeline, "stages"), stage);
      json_object_del(pipeline, "stage");
   }
   return pipeline;
}

/* A new reference to the object of this hash, or null. */
static json_t *
resolve(struct nc_foz_reader *r, enum nc_foz_tag tag, const json_t *hash)
{
   json_t *object = nc_foz_hash(hash) ? nc_foz_object(r, tag, nc_foz_hash(hash)) : NULL;
   return object ? json_incref(object) : json_null();
}

static void
resolve_all(struct nc_foz_reader *r, enum nc_foz_tag tag, json_t *hashes)
{
   for (size_t i = 0; i < json_array_size(hashes); i++)
      json_array_set_new(hashes, i, resolve(r, tag, json_array_get(hashes, i)));
}

static void
resolve_layout(struct nc_foz_reader *r, json_t *pipeline)
{
   json_object_set_new(pipeline, "layout",
                       resolve(r, NC_FOZ_PIPELINE_LAYOUT, json_object_get(pipeline, "layout")));
   json_t *sets = json_object_get(json_object_get(pipeline, "layout"), "setLayouts"), *set,
          *binding;
   size_t i, j, samplers = 0;
   if (json_array_size(sets) > MAX_SETS)
      nc_foz_fail(r, "its layout has more than %u sets", MAX_SETS);
   resolve_all(r, NC_FOZ_SET_LAYOUT, sets);
   json_array_foreach(sets, i, set) {
      json_array_foreach(json_object_get(set, "bindings"), j, binding) {
         json_t *hashes = json_object_get(binding, "immutableSamplers");
         samplers += json_array_size(hashes);
         if (samplers > MAX_SAMPLERS)
            nc_foz_fail(r, "its layout has more than %u immutable samplers", MAX_SAMPLERS);
         resolve_all(r, NC_FOZ_SAMPLER, hashes);
      }
   }
}

/* What the first application asked of its device is the default for a pipeline. */
static void
add_robustness(struct nc_foz_reader *r, json_t *pipeline)
{
   const struct nc_foz_entry *first = r->archive->entries.data;
   if (r->error || first->tag != NC_FOZ_APPLICATION ||
       find_extension(pipeline, VK_STRUCTURE_TYPE_PIPELINE_ROBUSTNESS_CREATE_INFO_EXT))
      return;

   const json_t *features =
      json_object_get(nc_foz_object(r, NC_FOZ_APPLICATION, first->hash), "physicalDeviceFeatures");
   const json_t *second =
      find_extension(features, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_ROBUSTNESS_2_FEATURES_EXT);
   if (!json_integer_value(json_object_get(features, "robustBufferAccess")))
      return;

   const int behavior = json_integer_value(json_object_get(second, "robustBufferAccess2"))
                           ? VK_PIPELINE_ROBUSTNESS_BUFFER_BEHAVIOR_ROBUST_BUFFER_ACCESS_2_EXT
                           : VK_PIPELINE_ROBUSTNESS_BUFFER_BEHAVIOR_ROBUST_BUFFER_ACCESS_EXT;
   json_array_append_new(
      member_array(pipeline, "pNext"),
      json_pack("{si si si si}", "sType", VK_STRUCTURE_TYPE_PIPELINE_ROBUSTNESS_CREATE_INFO_EXT,
                "storageBuffers", behavior, "uniformBuffers", behavior, "vertexInputs", behavior));
}

char *
nc_foz_state(struct nc_foz_reader *r, void *mem_ctx, const json_t *pipeline)
{
   json_t *state = nc_foz_keep(r, json_deep_copy(pipeline)), *stage;
   size_t i;
   json_array_foreach(json_object_get(state, "stages"), i, stage) {
      json_object_del(stage, "module");
      json_object_del(stage, "specializationInfo");
   }
   json_object_del(state, "basePipelineHandle");
   json_object_del(state, "basePipelineIndex");
   resolve_layout(r, state);
   json_object_set_new(state, "renderPass",
                       resolve(r, NC_FOZ_RENDER_PASS, json_object_get(state, "renderPass")));
   add_robustness(r, state);

   /* A message may quote a piece of damaged JSON. */
   if (r->error)
      state = nc_foz_keep(r, json_pack("{ss}", "error", nc_escape(r, r->error, NC_ESCAPE_INVALID)));
   char *line = json_dumps(state, JSON_COMPACT | JSON_ENSURE_ASCII);
   char *kept = ralloc_strdup(mem_ctx, line);
   free(line);
   return kept;
}

char *
nc_disassemble_recorded(void *mem_ctx, const struct nc_spirv *spirv, const char *recorded)
{
   char *text = nc_spirv_disassemble(mem_ctx, spirv);
   if (text && recorded)
      ralloc_asprintf_append(&text, COMMENT "%s\n", recorded);
   return text;
}

char *
nc_recorded_in_assembly(void *mem_ctx, const char *text)
{
   const char *comment = strstr(text, "\n" COMMENT);
   if (!comment)
      return NULL;
   comment += strlen("\n" COMMENT);
   return ralloc_strndup(mem_ctx, comment, strcspn(comment, "\n"));
}
