/* SPDX-License-Identifier: MIT */

/* r600: the driver's own NIR pipeline, with the options that its screen sets up. */

#include "ir/shader.h"
#include "passes/targets/r600_follow.h"
#include "passes/targets/r600_shim.h"
#include "passes/targets/state_tracker.h"

#include "r600_pipe_common.h"

/* The screen asks its winsys about the chip, and nothing else. */
struct chip_winsys {
   struct radeon_winsys base;
   enum radeon_family family;
   enum amd_gfx_level level;
};

static void
describe_chip(struct radeon_winsys *winsys, struct radeon_info *info)
{
   const struct chip_winsys *chip = (const struct chip_winsys *)winsys;
   info->family = chip->family;
   info->gfx_level = chip->level;
}

static void
init(struct nc_target *target)
{
   const bool cayman = !strcmp(target->chip, "cayman");
   struct chip_winsys *winsys = rzalloc(target, struct chip_winsys);
   winsys->base.query_info = describe_chip;
   winsys->family = cayman ? CHIP_CAYMAN : CHIP_CYPRESS;
   winsys->level = cayman ? CAYMAN : EVERGREEN;

   struct r600_common_screen *screen = rzalloc(target, struct r600_common_screen);
   r600_common_screen_init(screen, &winsys->base);
   target->driver = screen;
   target->options = &screen->nir_options;

   /* From the capabilities in r600_pipe.c, which need a device to fill in. */
   target->caps.address_bits = 32;
   target->subgroup_size = r600_wavefront_size(screen->family);
   target->caps.images = true;
   target->stages = nc_state_tracker_stages(NC_VERTEX_TO_FRAGMENT);
   target->limits = (struct nc_limits){
      .invocations = 1024,
      .shared_bytes = 32768,
      .ubos = 15,
      .ssbos = 8,
      .images = 8,
      .textures = 16,
      .samplers = 16,
   };
   /* Software doubles come from the GL front end, which an OpenCL kernel never meets. */
   target->caps.fp64 = !(target->options->lower_doubles_options & nir_lower_fp64_full_software);
}

static void
finalize(struct nc_pipeline *pipeline, struct nc_stage *stage)
{
   const struct r600_common_screen *screen = pipeline->target->driver;
   nc_r600_finalize(stage->shader, screen->gfx_level);
}

static void
create_state(struct nc_pipeline *pipeline, struct nc_stage *stage)
{
   const struct r600_common_screen *screen = pipeline->target->driver;
   nc_r600_compile(stage->shader, nc_next_shader(pipeline, stage), screen->gfx_level);
}

static void
compile(struct nc_pipeline *pipeline)
{
   if (nc_is_graphics(pipeline->stages[0].shader)) {
      nc_state_tracker_compile(pipeline, finalize, create_state);
      return;
   }
   finalize(pipeline, nc_compute_stage(pipeline));
   create_state(pipeline, nc_compute_stage(pipeline));
}

const struct nc_target_type nc_target_r600 = {
   .name = "r600",
   .description = "AMD's Evergreen and Northern Islands chips",
   .chips = (const char *const[]){"evergreen", "cayman", NULL},
   .init = init,
   .on_variables = nc_state_tracker_on_variables,
   .compile = compile,
   .follow = nc_r600_follow,
};
