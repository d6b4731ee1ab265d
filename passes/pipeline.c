/* SPDX-License-Identifier: MIT */

#include "passes/pipeline.h"

#include "ir/shader.h"
#include "ir/text.h"
#include "passes/chain/chain.h"
#include "passes/frontend/opencl.h"

struct given {
   void *mem_ctx;
   struct nc_stage *stage;
};

static nir_shader *
copy_given(void *data)
{
   const struct given *given = data;
   struct nc_stage *stage = given->stage;
   stage->shader = nir_shader_clone(given->mem_ctx, stage->shader);
   stage->interface = nc_interface_clone(given->mem_ctx, stage->interface);
   return stage->shader;
}

static void
read_text(struct nc_pipeline *pipeline, struct nc_stage *stage)
{
   void *mem_ctx = pipeline->mem_ctx;
   const bool paused = nc_pause_observers(true);
   char *error = NULL;
   nir_shader *shader =
      nc_nir_read(mem_ctx, pipeline->module->text, pipeline->target->options, &error);
   nc_pause_observers(paused);
   if (shader)
      *stage = nc_target_stage(mem_ctx, pipeline->target, shader, pipeline->entry->interface);
   else
      pipeline->error = ralloc_asprintf(mem_ctx, "%s:%s", pipeline->module->source->path, error);
}

static void
run_part(nc_stage_func *part, struct nc_pipeline *pipeline, struct nc_stage *stage)
{
   if (part && !pipeline->skip && !pipeline->error)
      part(pipeline, stage);
}

static void
run_front_end(const struct nc_front_end *front_end, struct nc_pipeline *pipeline,
              struct nc_stage *stage)
{
   front_end->read_spirv(pipeline, stage);
   if (pipeline->no_front_end)
      return;

   run_part(front_end->inline_functions, pipeline, stage);
   if (!pipeline->chain)
      run_part(pipeline->target->type->on_variables, pipeline, stage);
   for (unsigned i = 0; i < ARRAY_SIZE(front_end->lower); i++)
      run_part(front_end->lower[i], pipeline, stage);
}

static void
make_shader(struct nc_pipeline *pipeline, struct nc_stage *stage)
{
   if (!stage->shader && pipeline->module->environment == NC_ENV_NIR)
      read_text(pipeline, stage);
   if (pipeline->error)
      return;

   if (stage->shader)
      nc_run_source_step("input", copy_given, &(struct given){pipeline->mem_ctx, stage});
   else if (pipeline->module->environment == NC_ENV_OPENCL)
      run_front_end(&nc_opencl_front_end, pipeline, stage);
   else
      run_front_end(&nc_vulkan_front_end, pipeline, stage);
}

/* Whether the API would hand the shader to the driver. If not, sets `skip`. */
static bool
within_limits(struct nc_pipeline *pipeline, const nir_shader *shader)
{
   const struct nc_limits *limits = &pipeline->target->limits;
   const shader_info *info = &shader->info;
   const uint16_t *size = info->workgroup_size;
   const struct {
      uint64_t used;
      unsigned limit;
      const char *what;
   } needs[] = {
      {info->workgroup_size_variable ? 1 : (uint64_t)size[0] * size[1] * size[2],
       limits->invocations, "invocations in a workgroup"},
      {info->shared_size, limits->shared_bytes, "bytes of shared memory"},
      {info->num_ubos, limits->ubos, "uniform buffers"},
      {info->num_ssbos, limits->ssbos, "storage buffers"},
      {info->num_images, limits->images, "images"},
      {info->num_textures, limits->textures, "textures"},
      {BITSET_LAST_BIT(info->samplers_used), limits->samplers, "samplers"},
   };

   for (unsigned i = 0; i < ARRAY_SIZE(needs); i++) {
      if (needs[i].used > needs[i].limit) {
         pipeline->skip = ralloc_asprintf(pipeline->mem_ctx, "%s allows at most %u %s",
                                          pipeline->target->name, needs[i].limit, needs[i].what);
         return false;
      }
   }
   return true;
}

void
nc_pipeline_run(struct nc_pipeline *pipeline)
{
   if (!pipeline->mem_ctx)
      pipeline->mem_ctx = ralloc_context(NULL);

   struct nc_stage *stage = nc_compute_stage(pipeline);
   make_shader(pipeline, stage);
   if (pipeline->skip || pipeline->error)
      return;

   if (pipeline->chain)
      nc_chain_run(pipeline->chain, pipeline, stage);
   else if (pipeline->target->is_generic || within_limits(pipeline, stage->shader))
      pipeline->target->type->compile(pipeline);
   nc_steps_end();
}

void
nc_pipeline_follow(struct nc_pipeline *pipeline, const struct nc_step *step)
{
   if (!pipeline->chain && pipeline->target->type->follow && step->shader)
      pipeline->target->type->follow(pipeline->target, nc_compute_stage(pipeline), step);
}

void
nc_pipeline_prepare(const struct nc_module *module)
{
   if (module->environment == NC_ENV_OPENCL)
      nc_opencl_library(module);
}
