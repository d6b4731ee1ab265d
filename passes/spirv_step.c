/* SPDX-License-Identifier: MIT */

#include "passes/spirv_step.h"

struct translation {
   struct nc_pipeline *pipeline;
   mesa_shader_stage stage;
   const char *entry;
   struct spirv_to_nir_options options;
   const char *refusal;
};

/* A refusal is a heading, the place in Mesa, the cause and the place in the module, a line each. */
static void
note_refusal(void *data, enum nir_spirv_debug_level level, UNUSED size_t offset,
             const char *message)
{
   struct translation *translation = data;
   if (level != NIR_SPIRV_DEBUG_LEVEL_ERROR)
      return;

   const char *place = strstr(message, "In file ");
   const char *cause = strchr(place ? place : message, '\n');
   cause = cause ? cause + strspn(cause, "\n ") : message;
   translation->refusal =
      ralloc_asprintf(translation->pipeline->mem_ctx, "spirv_to_nir refuses it: %.*s",
                      (int)strcspn(cause, "\n"), cause);
}

static nir_shader *
translate(void *data)
{
   struct translation *translation = data;
   struct nc_pipeline *pipeline = translation->pipeline;
   pipeline->shader = spirv_to_nir(pipeline->module->words, pipeline->module->num_words, NULL, 0,
                                   translation->stage, translation->entry, &translation->options,
                                   pipeline->target->options);
   if (!pipeline->shader)
      return NULL;

   ralloc_steal(pipeline->mem_ctx, pipeline->shader);
   if (!pipeline->bindings) {
      pipeline->bindings = nc_bindings_infer(pipeline->mem_ctx, pipeline->shader, 64);
      pipeline->bindings->subgroup_size = pipeline->target->subgroup_size;
   }
   return pipeline->shader;
}

void
nc_spirv_step(struct nc_pipeline *pipeline, mesa_shader_stage stage, const char *entry,
              struct spirv_to_nir_options options)
{
   struct translation translation = {pipeline, stage, entry, options, "spirv_to_nir refuses it"};
   translation.options.debug.func = note_refusal;
   translation.options.debug.private_data = &translation;
   translation.options.skip_os_break_in_debug_build = true;
   if (!nc_run_source_step("spirv_to_nir", translate, &translation))
      pipeline->skip = translation.refusal;
}
