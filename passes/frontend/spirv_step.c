/* SPDX-License-Identifier: MIT */

#include "passes/frontend/spirv_step.h"

#include "corpus/spirv/specialization.h"
#include "passes/frontend/linking.h"
#include "passes/frontend/memset_constants.h"
#include "passes/frontend/spirv_refusal.h"
#include "passes/frontend/unused_functions.h"
#include "passes/frontend/vulkan_resources.h"

struct translation {
   struct nc_pipeline *pipeline;
   struct spirv_to_nir_options options;
   const char *cause; /* of a refusal */
   size_t offset;     /* of the instruction, in bytes; or 0 */
};

/* A refusal is a heading, the place in Mesa, the cause and the place in the module, a line each. */
static void
note_refusal(void *data, enum nir_spirv_debug_level level, size_t offset, const char *message)
{
   struct translation *translation = data;
   if (level != NIR_SPIRV_DEBUG_LEVEL_ERROR)
      return;

   const char *place = strstr(message, "In file ");
   const char *cause = strchr(place ? place : message, '\n');
   cause = cause ? cause + strspn(cause, "\n ") : message;
   translation->cause = ralloc_strndup(translation->pipeline->mem_ctx, cause, strcspn(cause, "\n"));
   translation->offset = offset;
}

static void
refuse(const struct translation *translation, const struct nc_module *module)
{
   struct nc_pipeline *pipeline = translation->pipeline;
   const char *excuse = nc_refusal_excuse(pipeline, module, translation->cause);
   pipeline->skip =
      ralloc_asprintf(pipeline->mem_ctx, "%s%sspirv_to_nir refuses it: %s", excuse ? excuse : "",
                      excuse ? ", and " : "", translation->cause);
   if (!excuse) {
      nc_step_refuses(
         nc_refusal_kind(pipeline->mem_ctx, module, translation->cause, translation->offset),
         pipeline->skip);
   }
}

static bool
translate_stage(struct translation *translation, struct nc_stage *stage)
{
   struct nc_pipeline *pipeline = translation->pipeline;
   const struct nc_entry_point source = nc_stage_source(pipeline, stage);
   stage->shader =
      spirv_to_nir(source.module->words, source.module->num_words, NULL, 0, source.entry->stage,
                   source.entry->spirv_name, &translation->options,
                   nc_target_options(pipeline->target, source.entry->stage));
   if (stage->shader)
      ralloc_steal(pipeline->mem_ctx, stage->shader);
   else
      refuse(translation, source.module);
   return stage->shader;
}

/* All the stages are made in one step, as none can be run until they share an interface. */
static void
translate(void *data, nir_shader **shaders)
{
   struct translation *translation = data;
   struct nc_pipeline *pipeline = translation->pipeline;
   for (unsigned i = 0; i < MAX2(pipeline->module->num_stages, 1); i++) {
      if (!translate_stage(translation, &pipeline->stages[i]))
         return;
   }
   if (!nc_link_stages(pipeline))
      return;

   if (translation->options.environment == NIR_SPIRV_VULKAN) {
      nc_vulkan_interfaces(pipeline);
   } else {
      nc_limit_unused_functions(pipeline->stages[0].shader);
      if (nc_align_memset_constants(pipeline->stages[0].shader))
         pipeline->note = "llvm-spirv claims an alignment that its constant for a memset lacks; "
                          "the constant was given it";
   }
   nc_foreach_stage(stage, pipeline)
      *shaders++ = stage->shader;
}

static const char *
constants_refusal(void *mem_ctx, struct nc_entry_point source)
{
   if (!nc_spec_constants(mem_ctx, source.module).size)
      return NULL;
   const char *error = nc_spec_effect(mem_ctx, source.module, source.entry->spirv_name).error;
   return error ? ralloc_asprintf(mem_ctx,
                                  "its specialisation constants need other values (see --spec): %s",
                                  error)
                : NULL;
}

void
nc_spirv_step(struct nc_pipeline *pipeline, struct spirv_to_nir_options options)
{
   for (unsigned i = 0; i < MAX2(pipeline->module->num_stages, 1) && !pipeline->skip; i++)
      pipeline->skip =
         constants_refusal(pipeline->mem_ctx, nc_stage_source(pipeline, &pipeline->stages[i]));
   if (pipeline->skip)
      return;

   struct translation translation = {pipeline, options, .cause = "no reason given"};
   translation.options.debug.func = note_refusal;
   translation.options.debug.private_data = &translation;
   translation.options.skip_os_break_in_debug_build = true;
   nc_run_source_step("spirv_to_nir", translate, &translation);
}
