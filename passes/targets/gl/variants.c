/* SPDX-License-Identifier: MIT */

/* From the linker to the driver. The state tracker makes each variant from a copy of the linked
 * shader, and gives it away. During a draw the observers are paused, but for the program's own.
 */

#include "passes/targets/gl/gl.h"
#include "passes/targets/state_tracker.h"
#include "support/wrap.h"

#include "main/mtypes.h"
#include "pipe/p_screen.h"
#include "state_tracker/st_context.h"
#include "state_tracker/st_program.h"

/* NULL unless `program` is a stage of the session's. */
static struct nc_stage *
stage_of(const struct gl_program *program)
{
   struct nc_gl_session *session = nc_gl_session;
   if (!session || !session->program || program->shader_program != session->program)
      return NULL;
   return nc_pipeline_stage(session->pipeline, &(nir_shader){.info.stage = program->info.stage});
}

DECLARE_WRAPPED(st_finalize_program);

char *
__wrap_st_finalize_program(struct st_context *st, struct gl_program *program, bool report)
{
   struct nc_stage *stage = stage_of(program);
   if (stage && nc_gl_session->chain)
      return NULL;
   if (stage) {
      struct nc_pipeline *pipeline = nc_gl_session->pipeline;
      stage->shader = nir_shader_clone(pipeline->mem_ctx, program->nir);
      nc_gl_session->linked[stage - pipeline->stages] =
         nc_interface_clone(pipeline->mem_ctx, stage->interface);
   }
   return __real_st_finalize_program(st, program, report);
}

struct variant_call {
   struct nc_stage *stage;
   struct nc_interface interface; /* of the last variant */
   unsigned variants;
   bool paused;
};

static unsigned
count_variants(const struct gl_program *program)
{
   unsigned count = 0;
   for (const struct st_variant *variant = program->variants; variant; variant = variant->next)
      count++;
   return count;
}

static struct variant_call
begin_variant(const struct gl_program *program)
{
   struct variant_call call = {stage_of(program), .variants = count_variants(program)};
   if (call.stage) {
      struct nc_pipeline *pipeline = nc_gl_session->pipeline;
      call.interface = *call.stage->interface;
      *call.stage->interface = *nc_interface_clone(
         pipeline->mem_ctx, nc_gl_session->linked[call.stage - pipeline->stages]);
      call.paused = nc_pause_observers(!nc_gl_session->observed);
   }
   return call;
}

static void
end_variant(const struct gl_program *program, const struct variant_call *call)
{
   if (!call->stage)
      return;
   nc_pause_observers(call->paused);
   if (count_variants(program) == call->variants)
      *call->stage->interface = call->interface;
}

DECLARE_WRAPPED(st_get_common_variant);

struct st_common_variant *
__wrap_st_get_common_variant(struct st_context *st, struct gl_program *program,
                             const struct st_common_variant_key *key, bool report, char **error)
{
   const struct variant_call call = begin_variant(program);
   struct st_common_variant *variant =
      __real_st_get_common_variant(st, program, key, report, error);
   end_variant(program, &call);
   return variant;
}

DECLARE_WRAPPED(st_get_fp_variant);

struct st_fp_variant *
__wrap_st_get_fp_variant(struct st_context *st, struct gl_program *program,
                         const struct st_fp_variant_key *key, bool report, char **error)
{
   const struct variant_call call = begin_variant(program);
   struct st_fp_variant *variant = __real_st_get_fp_variant(st, program, key, report, error);
   end_variant(program, &call);
   return variant;
}

bool
nc_gl_owns(const struct nc_gl_session *session, const void *handle)
{
   for (unsigned stage = 0; session->program && stage <= MESA_SHADER_COMPUTE; stage++) {
      const struct gl_linked_shader *linked = session->program->_LinkedShaders[stage];
      for (const struct st_variant *variant = linked ? linked->Program->variants : NULL; variant;
           variant = variant->next) {
         if (variant->driver_shader == handle)
            return true;
      }
   }
   return false;
}

static void
finalize(struct nc_pipeline *pipeline, struct nc_stage *stage)
{
   struct pipe_screen *screen = ((const struct nc_gl_device *)pipeline->target->driver)->screen;
   if (screen->finalize_nir)
      screen->finalize_nir(screen, stage->shader, true);
}

static void
lower(struct nc_pipeline *pipeline, struct nc_stage *stage)
{
   const struct nc_gl_device *device = pipeline->target->driver;
   device->driver->lower(device->screen, stage->shader, nc_next_shader(pipeline, stage));
}

/* NIR has no way into the linker. So it meets our model of that, and then the driver's passes.
 * Instruction selection is left out, as it takes only what GLSL can become.
 */
void
nc_gl_compile(struct nc_pipeline *pipeline)
{
   if (nc_is_graphics(pipeline->stages[0].shader)) {
      nc_state_tracker_compile(pipeline, finalize, lower);
   } else {
      finalize(pipeline, nc_compute_stage(pipeline));
      lower(pipeline, nc_compute_stage(pipeline));
   }
}
