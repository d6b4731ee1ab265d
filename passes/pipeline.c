/* SPDX-License-Identifier: MIT */

#include "passes/pipeline.h"

#include "ir/interface/io.h"
#include "ir/shader.h"
#include "ir/stage_names.h"
#include "ir/text.h"
#include "passes/chain/chain.h"
#include "passes/frontend/opencl.h"
#include "passes/table/table.h"
#include "passes/targets/state_tracker.h"

static_assert(NC_MAX_STAGES == NC_MAX_STEP_SHADERS, "one step makes all the stages");

struct nc_stage *
nc_pipeline_stage(struct nc_pipeline *pipeline, const nir_shader *shader)
{
   if (!pipeline->stages[1].shader)
      return pipeline->stages;
   nc_foreach_stage(stage, pipeline) {
      if (stage->shader->info.stage == shader->info.stage)
         return stage;
   }
   return pipeline->stages;
}

unsigned
nc_pipeline_stages_of(const struct nc_pipeline *pipeline, const struct nc_step *step)
{
   unsigned stages = 0;
   nc_foreach_step_shader(shader, step)
      stages |= BITFIELD_BIT(shader->info.stage);
   return (pipeline->stand_ins ? pipeline->stand_ins : pipeline->stages)[1].shader ? stages : 0;
}

void
nc_pipeline_infer_interfaces(struct nc_pipeline *pipeline, void *mem_ctx, const unsigned *slots)
{
   const nir_shader *shaders[NC_MAX_STAGES];
   nc_foreach_stage(stage, pipeline)
      shaders[stage - pipeline->stages] = stage->shader;

   struct nc_interface *interface =
      nc_interface_infer_linked(mem_ctx, shaders, nc_num_stages(pipeline),
                                pipeline->module && pipeline->module->environment == NC_ENV_VULKAN
                                   ? 64
                                   : pipeline->target->caps.address_bits,
                                slots);
   interface->subgroup_size = pipeline->target->subgroup_size;
   nc_foreach_stage(stage, pipeline)
      stage->interface = nc_interface_clone(mem_ctx, interface);
   ralloc_free(interface);
}

void
nc_pipeline_current(struct nc_pipeline *pipeline, nir_shader *const *shaders, struct nc_stage *list)
{
   memcpy(list, pipeline->stand_ins ? pipeline->stand_ins : pipeline->stages,
          sizeof(pipeline->stages));
   for (; shaders && *shaders; shaders++) {
      struct nc_stage *place = list;
      nc_foreach_stage_in(stage, list)
         place = stage->shader->info.stage == (*shaders)->info.stage ? stage : place;
      *place = (struct nc_stage){*shaders, nc_pipeline_stage(pipeline, *shaders)->interface};
   }
}

void
nc_pipeline_relink(struct nc_pipeline *pipeline, const struct nc_step *step)
{
   struct nc_stage now[NC_MAX_STAGES];
   nc_pipeline_current(pipeline, step ? step->shaders : NULL, now);
   struct nc_neighbours *neighbours =
      now[1].shader ? nc_neighbours_create(pipeline->mem_ctx, now, nc_count_stages(now)) : NULL;
   nc_foreach_stage(stage, pipeline)
      stage->interface->neighbours = neighbours;
}

static nir_shader *
read_shader(void *mem_ctx, const struct nc_target *target, const char *text, char **error)
{
   nir_shader *shader = nc_nir_read(mem_ctx, text, target->options, error);
   if (shader)
      shader->options = nc_target_options(target, shader->info.stage);
   return shader;
}

char *
nc_read_stages(void *mem_ctx, const struct nc_target *target, const char *text,
               struct nc_interface *const *interfaces, struct nc_stage *list)
{
   const char *parts[NC_MAX_STAGES];
   const unsigned count = nc_split_stages(mem_ctx, text, parts);
   struct nc_pipeline read = {.target = target};
   for (unsigned i = 0; i < count; i++) {
      char *error;
      read.stages[i] =
         (struct nc_stage){read_shader(mem_ctx, target, parts[i], &error), interfaces[i]};
      if (!read.stages[i].shader)
         return error;
   }
   if (!interfaces[0])
      nc_pipeline_infer_interfaces(&read, mem_ctx, NULL);
   memcpy(list, read.stages, sizeof(read.stages));
   return NULL;
}

static void
copy_given(void *data, nir_shader **shaders)
{
   struct nc_pipeline *pipeline = data;
   nc_clone_stages(pipeline->mem_ctx, pipeline->stages, pipeline->stages);
   nc_foreach_stage(stage, pipeline)
      *shaders++ = stage->shader;
}

static void
read_text(struct nc_pipeline *pipeline)
{
   void *mem_ctx = pipeline->mem_ctx;
   const unsigned count = MAX2(pipeline->module->num_stages, 1);
   const bool paused = nc_pause_observers(true);
   bool has_interfaces = true;
   for (struct nc_stage *stage = pipeline->stages;
        stage < pipeline->stages + count && !pipeline->error; stage++) {
      const struct nc_entry_point source = nc_stage_source(pipeline, stage);
      char *error = NULL;
      stage->shader =
         read_shader(mem_ctx, pipeline->target, nc_entry_text(mem_ctx, source), &error);
      stage->interface = source.entry->interface;
      has_interfaces &= stage->interface != NULL;
      if (!stage->shader)
         pipeline->error = ralloc_asprintf(mem_ctx, "%s:%s", source.module->source->path, error);
   }
   nc_pause_observers(paused);

   /* The bindings of separate files would not agree. */
   if (!pipeline->error && (!has_interfaces || pipeline->module->source->stages.size))
      nc_pipeline_infer_interfaces(pipeline, mem_ctx, NULL);
}

static void
run_part(nc_stage_func *part, struct nc_pipeline *pipeline, struct nc_stage *stage)
{
   if (part && !pipeline->skip && !pipeline->error)
      part(pipeline, stage);
}

static void
check_stage(struct nc_pipeline *pipeline, struct nc_stage *stage)
{
   const mesa_shader_stage which = stage->shader->info.stage;
   if (nc_is_graphics(stage->shader) && !(pipeline->target->stages & BITFIELD_BIT(which))) {
      pipeline->skip = ralloc_asprintf(pipeline->mem_ctx, "%s runs no %s shaders",
                                       pipeline->target->name, nc_stage_name(which));
   }
}

static void
run_front_end(const struct nc_front_end *front_end, struct nc_pipeline *pipeline)
{
   front_end->read_spirv(pipeline, pipeline->stages);
   nc_foreach_stage(stage, pipeline)
      run_part(check_stage, pipeline, stage);
   if (pipeline->no_front_end)
      return;

   nc_foreach_stage(stage, pipeline) {
      run_part(front_end->inline_functions, pipeline, stage);
      if (!pipeline->chain)
         run_part(pipeline->target->type->on_variables, pipeline, stage);
      for (unsigned i = 0; i < ARRAY_SIZE(front_end->lower); i++)
         run_part(front_end->lower[i], pipeline, stage);

      /* The shader is far quicker to run now, for the steps on other stages. */
      if (pipeline->stages[1].shader && !pipeline->skip && !pipeline->error) {
         nc_steps_end();
         nc_pipeline_relink(pipeline, NULL);
      }
   }
}

static void
make_shaders(struct nc_pipeline *pipeline)
{
   if (!pipeline->stages[0].shader && pipeline->module->environment == NC_ENV_NIR)
      read_text(pipeline);
   if (pipeline->error)
      return;

   if (pipeline->stages[0].shader)
      nc_run_source_step("input", copy_given, pipeline);
   else if (pipeline->target->type->front_end && !pipeline->chain)
      run_front_end(pipeline->target->type->front_end, pipeline);
   else if (pipeline->module->environment == NC_ENV_OPENCL)
      run_front_end(&nc_opencl_front_end, pipeline);
   else
      run_front_end(&nc_vulkan_front_end, pipeline);
   if (pipeline->stand_ins)
      nc_pipeline_relink(pipeline, NULL);
}

/* Sets `skip` unless the API would hand the shader to the driver. */
static void
check_limits(struct nc_pipeline *pipeline, const nir_shader *shader)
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
         return;
      }
   }
}

void
nc_pipeline_run(struct nc_pipeline *pipeline)
{
   if (!pipeline->mem_ctx)
      pipeline->mem_ctx = ralloc_context(NULL);

   if (pipeline->target->type->run && pipeline->target->type->run(pipeline)) {
      nc_steps_end();
      return;
   }

   make_shaders(pipeline);
   nc_foreach_stage(stage, pipeline) {
      run_part(check_stage, pipeline, stage);
      if (!pipeline->chain && !pipeline->target->is_generic && !pipeline->skip && !pipeline->error)
         check_limits(pipeline, stage->shader);
   }
   if (pipeline->skip || pipeline->error)
      return;

   if (pipeline->chain)
      nc_chain_run(pipeline->chain, pipeline, NULL);
   else
      pipeline->target->type->compile(pipeline);
   nc_steps_end();
}

void
nc_pipeline_follow(struct nc_pipeline *pipeline, const struct nc_step *step)
{
   if (!step->shader)
      return;

   struct nc_stage *stage = nc_pipeline_stage(pipeline, step->shader);
   if (step->progress && !strcmp(step->id.pass, "nir_lower_io"))
      nc_note_attribute_lowering(stage->interface, step->shader);
   if (step->progress && !strcmp(step->id.pass, "nir_unlower_io_to_vars"))
      nc_follow_unlowered_attributes(stage->interface, step->shader);
   if (pipeline->chain)
      return;

   /* A chain's own steps are counted where they are run. */
   const struct nc_pass *row = step->progress && !step->chain ? nc_pass_find(step->id.pass) : NULL;
   if (row && row->applies_state)
      stage->interface->state_applied++;
   if (pipeline->target->type->follow)
      pipeline->target->type->follow(pipeline->target, stage, step);
}

void
nc_break_contract(struct nc_pipeline *pipeline, const char *kind, const char *format, ...)
{
   if (pipeline->broken_contract.kind)
      return;

   va_list args;
   va_start(args, format);
   pipeline->broken_contract.kind = kind;
   pipeline->broken_contract.message = ralloc_vasprintf(pipeline->mem_ctx, format, args);
   va_end(args);
}

void
nc_pipeline_prepare(const struct nc_target *target, const struct nc_module *module)
{
   /* The table is sorted when it is first used. */
   nc_passes(&(unsigned){0});
   if (target->type->prepare)
      target->type->prepare(target, module);
   if (module->environment == NC_ENV_OPENCL)
      nc_opencl_library(module);
}
