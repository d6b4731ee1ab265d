/* SPDX-License-Identifier: MIT */

#include "passes/frontend/spirv_step.h"

#include "corpus/spirv/specialization.h"
#include "passes/frontend/memset_constants.h"
#include "passes/frontend/spirv_refusal.h"
#include "passes/frontend/vulkan_resources.h"

struct translation {
   struct nc_pipeline *pipeline;
   struct nc_stage *stage;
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
refuse(const struct translation *translation)
{
   struct nc_pipeline *pipeline = translation->pipeline;
   const char *excuse = nc_refusal_excuse(pipeline, translation->cause);
   pipeline->skip =
      ralloc_asprintf(pipeline->mem_ctx, "%s%sspirv_to_nir refuses it: %s", excuse ? excuse : "",
                      excuse ? ", and " : "", translation->cause);
   if (!excuse) {
      nc_step_refuses(nc_refusal_kind(pipeline, translation->cause, translation->offset),
                      pipeline->skip);
   }
}

static nir_shader *
translate(void *data)
{
   struct translation *translation = data;
   struct nc_pipeline *pipeline = translation->pipeline;
   struct nc_stage *stage = translation->stage;
   const bool vulkan = translation->options.environment == NIR_SPIRV_VULKAN;
   stage->shader =
      spirv_to_nir(pipeline->module->words, pipeline->module->num_words, NULL, 0,
                   vulkan ? MESA_SHADER_COMPUTE : MESA_SHADER_KERNEL, pipeline->entry->name,
                   &translation->options, pipeline->target->options);
   if (!stage->shader) {
      refuse(translation);
      return NULL;
   }

   ralloc_steal(pipeline->mem_ctx, stage->shader);
   if (vulkan)
      stage->interface = nc_vulkan_interface(pipeline, stage->shader);
   else if (nc_align_memset_constants(stage->shader))
      pipeline->note = "llvm-spirv claims an alignment that its constant for a memset lacks; the "
                       "constant was given it";
   return stage->shader;
}

static const char *
constants_refusal(const struct nc_pipeline *pipeline)
{
   if (!nc_spec_constants(pipeline->mem_ctx, pipeline->module).size)
      return NULL;
   const char *error =
      nc_spec_effect(pipeline->mem_ctx, pipeline->module, pipeline->entry->name).error;
   return error ? ralloc_asprintf(pipeline->mem_ctx,
                                  "its specialisation constants need other values (see --spec): %s",
                                  error)
                : NULL;
}

void
nc_spirv_step(struct nc_pipeline *pipeline, struct nc_stage *stage,
              struct spirv_to_nir_options options)
{
   pipeline->skip = constants_refusal(pipeline);
   if (pipeline->skip)
      return;

   struct translation translation = {pipeline, stage, options, .cause = "no reason given"};
   translation.options.debug.func = note_refusal;
   translation.options.debug.private_data = &translation;
   translation.options.skip_os_break_in_debug_build = true;
   nc_run_source_step("spirv_to_nir", translate, &translation);
}
