/* SPDX-License-Identifier: MIT */

/* radv: the whole of AMD's Vulkan driver, called as an application would, on Mesa's drm-shim. */

#include "passes/frontend/vulkan.h"
#include "passes/frontend/vulkan_features.h"
#include "passes/targets/drivers/environment.h"
#include "passes/targets/radv/recorded.h"
#include "passes/targets/radv/steps.h"

#include "vk_enum_to_str.h"
#include "vk_util.h"

#define WAVE_SUFFIX "-wave"

/* No device outlives this, as a run may have several chips. Each case opens its own. */
static void
init(struct nc_target *target)
{
   struct nc_radv_chip *chip = target->driver = rzalloc(target, struct nc_radv_chip);
   const char *wave = strstr(target->chip, WAVE_SUFFIX);
   chip->gpu_id = ralloc_strndup(chip, target->chip, strcspn(target->chip, "-"));
   chip->static_state = strstr(target->chip, "-static");
   chip->dynamic_state = strstr(target->chip, "-dynamic");
   chip->wave_size = wave ? strtoul(wave + strlen(WAVE_SUFFIX), NULL, 10) : 0;

   const bool paused = nc_pause_observers(true);
   const struct nc_radv_device device = nc_radv_open(chip);
   nc_radv_query(&device, chip, target);
   chip->spirv_options = nc_radv_spirv_options(&device);
   chip->spirv_options.capabilities = &target->vulkan->capabilities;
   nc_radv_close(&device);
   nc_pause_observers(paused);
}

static void
read_spirv(struct nc_pipeline *pipeline, UNUSED struct nc_stage *first)
{
   const struct nc_radv_chip *chip = pipeline->target->driver;
   if (pipeline->module->environment != NC_ENV_VULKAN) {
      pipeline->skip = NC_RADV_NO_KERNELS;
      return;
   }
   /* spirv_to_nir reads the environment too, and runs before the device is opened. */
   nc_enter_driver_environment((const char *[]){NULL});
   nc_vulkan_read_spirv(pipeline, &chip->spirv_options);
   nc_leave_driver_environment();
}

static bool
has_spirv(const struct nc_pipeline *pipeline)
{
   return pipeline->module && pipeline->module->environment == NC_ENV_VULKAN;
}

/* A shader that came as NIR has no SPIR-V, and the driver reads only the version anyway. */
static struct nc_radv_code
code_of(const struct nc_pipeline *pipeline, const struct nc_stage *stage)
{
   struct nc_radv_code code = nc_radv_empty_code();
   if (has_spirv(pipeline)) {
      const struct nc_entry_point source = nc_stage_source(pipeline, stage);
      code.words = source.module->words;
      code.num_words = source.module->num_words;
      code.entry = source.entry->spirv_name;
   }
   code.stage = mesa_to_vk_shader_stage(stage->shader->info.stage);
   return code;
}

static void
describe(struct nc_pipeline *pipeline, struct nc_radv_description *description)
{
   if (nc_radv_recorded(pipeline)) {
      nc_radv_describe_recorded(pipeline, description);
      return;
   }
   nc_radv_infer_layout(pipeline, description);
   if (!pipeline->skip)
      nc_radv_infer_state(pipeline, description);
}

static void
compile(struct nc_pipeline *pipeline)
{
   if (!has_spirv(pipeline))
      nc_radv_take_nir(pipeline);

   struct nc_radv_code code[NC_MAX_STAGES];
   nc_foreach_stage(stage, pipeline) {
      if (!pipeline->skip)
         pipeline->skip = nc_radv_limits_refusal(pipeline, stage->shader);
      code[stage - pipeline->stages] = code_of(pipeline, stage);
   }

   struct nc_radv_description description = {0};
   if (!pipeline->skip)
      describe(pipeline, &description);
   if (pipeline->skip || pipeline->error)
      return;

   const bool paused = nc_pause_observers(true);
   const struct nc_radv_device device = nc_radv_open(pipeline->target->driver);
   nc_pause_observers(paused);
   const VkResult result = nc_radv_watch(pipeline, &device, &description, code);
   nc_radv_close(&device);
   if (result != VK_SUCCESS) {
      pipeline->skip = ralloc_asprintf(pipeline->mem_ctx, "RADV cannot make the pipeline: %s",
                                       vk_Result_to_str(result));
      nc_step_refuses(vk_Result_to_str(result), pipeline->skip);
   }
}

const struct nc_target_type nc_target_radv = {
   .name = "radv",
   .description = "AMD's Vulkan driver, down through ACO",
   .chips =
      (const char *const[]){"navi21", "navi21-wave32", "navi21-wave64", "navi21-static",
                            "rembrandt", "rembrandt-dynamic", "polaris10", "vega10",
                            "vega10-static", "navi10", "navi31", "navi31-wave32", "navi31-wave64",
                            "gfx1201", "gfx1201-wave32", "gfx1201-wave64", "gfx1201-static", NULL},
   .init = init,
   .front_end = &(const struct nc_front_end){.read_spirv = read_spirv},
   .compile = compile,
   .follow = nc_radv_follow,
};
