/* SPDX-License-Identifier: MIT */

#include "passes/pipeline.h"

#include "ir/shader.h"
#include "ir/text.h"
#include "passes/chain/chain.h"
#include "passes/frontend/opencl.h"
#include "passes/frontend/vulkan.h"

static nir_shader *
copy_given(void *data)
{
   struct nc_pipeline *pipeline = data;
   pipeline->stages[0].shader = nir_shader_clone(pipeline->mem_ctx, pipeline->stages[0].shader);
   pipeline->stages[0].interface =
      nc_interface_clone(pipeline->mem_ctx, pipeline->stages[0].interface);
   return pipeline->stages[0].shader;
}

static void
read_text(struct nc_pipeline *pipeline)
{
   const struct nc_target *target = pipeline->target;
   const struct nc_observer *observer = nc_observe(NULL);
   char *error = NULL;
   pipeline->stages[0].shader =
      nc_nir_read(pipeline->mem_ctx, pipeline->module->text, target->options, &error);
   nc_observe(observer);
   if (!pipeline->stages[0].shader) {
      pipeline->error =
         ralloc_asprintf(pipeline->mem_ctx, "%s:%s", pipeline->module->source->path, error);
      return;
   }

   pipeline->stages[0].interface = pipeline->entry->interface;
   if (!pipeline->stages[0].interface) {
      pipeline->stages[0].interface =
         nc_interface_infer(pipeline->mem_ctx, pipeline->stages[0].shader, target->address_bits);
      pipeline->stages[0].interface->subgroup_size = target->subgroup_size;
   }
}

static void
run_front_end(struct nc_pipeline *pipeline)
{
   if (!pipeline->stages[0].shader && pipeline->module->environment == NC_ENV_NIR)
      read_text(pipeline);
   if (pipeline->error)
      return;

   if (pipeline->stages[0].shader)
      nc_run_source_step("input", copy_given, pipeline);
   else if (pipeline->module->environment == NC_ENV_OPENCL)
      (pipeline->no_front_end ? nc_opencl_read_spirv : nc_opencl_front_end)(pipeline);
   else
      (pipeline->no_front_end ? nc_vulkan_read_spirv : nc_vulkan_front_end)(pipeline);
}

void
nc_pipeline_run(struct nc_pipeline *pipeline)
{
   if (!pipeline->mem_ctx)
      pipeline->mem_ctx = ralloc_context(NULL);

   run_front_end(pipeline);
   if (pipeline->skip || pipeline->error)
      return;

   if (pipeline->chain)
      nc_chain_run(pipeline->chain, pipeline);
   else
      pipeline->target->type->compile(pipeline);
   nc_steps_end();
}

void
nc_pipeline_follow(struct nc_pipeline *pipeline, const struct nc_step *step)
{
   if (!pipeline->chain && pipeline->target->type->follow && step->shader)
      pipeline->target->type->follow(pipeline, step);
}

void
nc_pipeline_prepare(const struct nc_module *module)
{
   if (module->environment == NC_ENV_OPENCL)
      nc_opencl_library(module);
}
