/* SPDX-License-Identifier: MIT */

/* r600-gl: OpenGL on the r600 driver, down to machine code. */

#include "hooks/stack.h"
#include "ir/instr.h"
#include "ir/shader.h"
#include "passes/targets/drivers/shim.h"
#include "passes/targets/gl/gl.h"
#include "passes/targets/r600_follow.h"
#include "passes/targets/r600_shim.h"
#include "passes/targets/state_tracker.h"

#include "r600_pipe.h"
#include "r600_public.h"
#include "r600_sfn.h"
#include "r600_shader.h"

/* Declared only for C++. */
void r600_lower_and_optimize_nir(nir_shader *shader, const union r600_shader_key *key,
                                 enum amd_gfx_level level, struct pipe_stream_output_info *so);

/* r600_scan.c */
void nc_r600_scan_shader(const nir_shader *shader, struct tgsi_shader_info *info);

__typeof__(r600_lower_and_optimize_nir) __real_r600_lower_and_optimize_nir,
   __wrap_r600_lower_and_optimize_nir;
__typeof__(r600_shader_from_nir) __real_r600_shader_from_nir, __wrap_r600_shader_from_nir;

static struct pipe_screen *
create_screen(const char *chip)
{
   const int fd = nc_shim_open(NC_SHIM_RADEON, strcmp(chip, "cayman") ? "cypress" : chip);
   struct radeon_winsys *winsys = radeon_drm_winsys_create(fd, NULL, r600_screen_create);
   return winsys ? winsys->screen : NULL;
}

static void
lower(struct pipe_screen *screen, nir_shader *shader, const nir_shader *next)
{
   nc_r600_compile(shader, next, ((struct r600_common_screen *)screen)->gfx_level);
}

static bool
stores_clip_vertex(const nir_shader *shader)
{
   nc_foreach_instr(instr, shader) {
      const nir_intrinsic_instr *intr = nc_as_intrinsic(instr);
      if (intr && intr->intrinsic == nir_intrinsic_store_output &&
          nir_intrinsic_io_semantics(intr).location == VARYING_SLOT_CLIP_VERTEX)
         return true;
   }
   return false;
}

/* The shader that stored a clip vertex when the last step ended, or NULL. */
static const nir_shader *with_clip_vertex;

static void
follow(const struct nc_target *target, struct nc_stage *stage, const struct nc_step *step)
{
   nc_r600_follow(target, stage, step);
   if (step->progress && !strcmp(step->id.pass, "r600_nir_lower_atomics"))
      stage->interface->quirks.counters_by_index = true;
   if (nc_gl_session && step->shader->info.stage < MESA_SHADER_FRAGMENT &&
       (step->shader->info.outputs_written & VARYING_BIT_CLIP_VERTEX))
      with_clip_vertex = stores_clip_vertex(step->shader) ? step->shader : NULL;
}

/* Between two steps the driver turns that into distances from the user's clip planes. */
static bool
note_clip_planes(UNUSED void *data, UNUSED const struct nc_step *step)
{
   if (with_clip_vertex && !stores_clip_vertex(with_clip_vertex)) {
      nc_pipeline_stage(nc_gl_session->pipeline, with_clip_vertex)->interface->state_applied++;
      with_clip_vertex = NULL;
   }
   return false;
}

/* The driver frees the NIR that it selects instructions from, so the stage keeps a copy. */
void
__wrap_r600_lower_and_optimize_nir(nir_shader *shader, const union r600_shader_key *key,
                                   enum amd_gfx_level level, struct pipe_stream_output_info *so)
{
   __real_r600_lower_and_optimize_nir(shader, key, level, so);
   with_clip_vertex = NULL;
   if (nc_gl_session && nc_steps_observed()) {
      struct nc_pipeline *pipeline = nc_gl_session->pipeline;
      nc_pipeline_stage(pipeline, shader)->shader = nir_shader_clone(pipeline->mem_ctx, shader);
   }
}

struct back_end_call {
   struct r600_context *context;
   struct r600_pipe_shader *variant;
   union r600_shader_key *key;
   int status;
};

static bool
call_back_end(UNUSED nir_shader *shader, void *data)
{
   struct back_end_call *call = data;
   call->status = __real_r600_shader_from_nir(call->context, call->variant, call->key);
   return false;
}

/* Each variant is a step, with the steps of its passes inside. It works on a copy. */
int
__wrap_r600_shader_from_nir(struct r600_context *context, struct r600_pipe_shader *variant,
                            union r600_shader_key *key)
{
   static const struct nc_observer clip_planes = {.skip = note_clip_planes};
   static bool watches_clip_planes;
   const struct nc_gl_session *session = nc_gl_session;
   struct r600_pipe_shader_selector *selector = variant->selector;
   nc_r600_scan_shader(selector->nir, &selector->info);
   if (!session || !session->observed || selector->ir_type != PIPE_SHADER_IR_NIR ||
       !(nc_steps_observed() || nc_gl_owns(session, selector)))
      return __real_r600_shader_from_nir(context, variant, key);

   if (!watches_clip_planes)
      nc_add_observer(&clip_planes);
   watches_clip_planes = true;

   struct back_end_call call = {context, variant, key, .status = -1};
   const bool paused = nc_pause_observers(false);
   nc_pipeline_stage(session->pipeline, selector->nir)->interface->quirks.ubo_base_is_slot = false;
   nc_run_step("r600_shader_from_nir", NULL, selector->nir, call_back_end, &call);
   nc_pause_observers(paused);
   return call.status;
}

static void
init(struct nc_target *target)
{
   static const char *const settings[] = {"RADEON_THREAD=false", NULL};
   static const struct nc_gl_driver driver = {settings, create_screen, lower, follow};
   nc_gl_init(target, &driver);
}

const struct nc_target_type nc_target_r600_gl = {
   .name = "r600-gl",
   .description = "OpenGL on r600, from GLSL to machine code",
   .chips = (const char *const[]){"evergreen", "cayman", NULL},
   .init = init,
   .prepare = nc_gl_prepare,
   .run = nc_gl_run,
   .on_variables = nc_state_tracker_on_variables,
   .compile = nc_gl_compile,
   .follow = nc_gl_follow,
};
