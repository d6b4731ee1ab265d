/* SPDX-License-Identifier: MIT */

/* GL's linker changes its shaders between its passes too, and often several stages at once. Its
 * functions are wrapped by name, so that each is a step and both sides can be run. None of these
 * can be skipped. Two have the names of static functions, and are the stretches of link_varyings()
 * around its calls of gl_nir_opts().
 */

#include "hooks/stack.h"
#include "passes/targets/drivers/metadata.h"
#include "passes/targets/gl/contracts/contracts.h"
#include "support/wrap.h"

#include "compiler/glsl/gl_nir.h"
#include "compiler/glsl/gl_nir_link_varyings.h"
#include "compiler/glsl/gl_nir_linker.h"
#include "main/mtypes.h"

void
nc_gl_begin_making_shaders(struct nc_gl_session *session)
{
   session->makes_shaders = true;
   nc_watch_kept_metadata();
   if (session->observed)
      nc_begin_source_step("glsl_to_nir");
}

static void
end_source_step(struct nc_gl_session *session, nir_shader *const *shaders)
{
   if (session->makes_shaders && session->observed)
      nc_end_source_step(shaders);
   session->makes_shaders = false;
}

void
nc_gl_end_making_shaders(struct nc_gl_session *session)
{
   end_source_step(session, (nir_shader *[]){NULL});
}

/* NULL ends them. */
static void
list_shaders(const struct gl_shader_program *program, nir_shader **shaders)
{
   for (unsigned stage = 0; stage <= MESA_SHADER_COMPUTE; stage++) {
      if (program->_LinkedShaders[stage])
         *shaders++ = program->_LinkedShaders[stage]->Program->nir;
   }
   *shaders = NULL;
}

static void
take_shaders(struct nc_gl_session *session, nir_shader *const *shaders)
{
   struct nc_pipeline *pipeline = session->pipeline;
   const struct gl_constants *constants = &session->ctx->Const;
   struct nc_interface *interface = nc_interface_create(pipeline->mem_ctx, 32);
   interface->subgroup_size = pipeline->target->subgroup_size;
   interface->quirks.uniform_unit = constants->PackedDriverUniformStorage ? 4 : 16;
   interface->quirks.implicit_layout = constants->UseSTD430AsDefaultPacking ? 430 : 140;
   for (unsigned i = 0; shaders[i]; i++)
      pipeline->stages[i].shader = shaders[i];
   nc_gl_add_uniforms(interface, shaders);
   nc_gl_place_variables(pipeline, interface);

   char *error = NULL;
   if (pipeline->wants_frame && session->test->script.text) {
      pipeline->frame = nc_run_script(pipeline->mem_ctx, session->test, pipeline->stages,
                                      nc_gl_put_state, session, &error);
   }
   if (error)
      pipeline->error =
         ralloc_asprintf(pipeline->mem_ctx, "%s:%s", pipeline->module->source->path, error);
}

DECLARE_WRAPPED(gl_nir_detect_recursion_linked);

/* The first call comes when each stage is one shader, and before the first pass. */
void
__wrap_gl_nir_detect_recursion_linked(struct gl_shader_program *program, nir_shader *shader)
{
   struct nc_gl_session *session = nc_gl_session;
   __real_gl_nir_detect_recursion_linked(program, shader);
   if (!session || !session->makes_shaders || !program->data->LinkStatus)
      return;

   nir_shader *shaders[MESA_SHADER_COMPUTE + 2];
   list_shaders(program, shaders);
   take_shaders(session, shaders);
   end_source_step(session, shaders);
   if (session->pipeline->error || (session->chain && session->pipeline->no_front_end))
      program->data->LinkStatus = LINKING_FAILURE;
}

static bool
is_linking(const struct gl_shader_program *program)
{
   return nc_gl_session && nc_gl_session->program == program;
}

static void
begin_step(const char *name, nir_shader *const *shaders)
{
   if (nc_steps_observed())
      nc_begin_unreported_step(name, NULL, shaders, true);
}

static void
begin_linking_step(const char *name)
{
   nir_shader *shaders[MESA_SHADER_COMPUTE + 2];
   list_shaders(nc_gl_session->program, shaders);
   for (unsigned i = 0; shaders[i] && nc_steps_observed(); i++)
      nc_gl_session->declared[i] = nir_shader_clone(NULL, shaders[i]);
   begin_step(name, shaders);
}

static void
end_step(void)
{
   if (nc_steps_observed())
      nc_pass_end(nc_current_step()->shader, true, NULL);
}

/* A step that fails may have stopped half way. Either function may be NULL. */
static void
end_linking_step(void (*check)(const struct nc_gl_linked *), void (*follow)(struct nc_pipeline *))
{
   struct nc_gl_session *session = nc_gl_session;
   const bool linked = session->program->data->LinkStatus;
   nc_foreach_stage(stage, session->pipeline) {
      nir_shader **declared = &session->declared[stage - session->pipeline->stages];
      if (linked && check && *declared) {
         check(&(struct nc_gl_linked){session,
                                      session->program->_LinkedShaders[stage->shader->info.stage],
                                      stage->shader, *declared});
      }
      ralloc_free(*declared);
      *declared = NULL;
   }

   if (!linked) {
      nc_gl_check_refusal(session);
      nc_gl_excuse_step(session->pipeline);
   }
   if (follow)
      follow(session->pipeline);
   end_step();
}

/* The linker would stop there, and hand on half a program. */
static void
check_result(const struct gl_shader_program *program, bool linked)
{
   if (!linked && is_linking(program) && program->data->LinkStatus && nc_steps_observed())
      nc_step_refuses("no-error", "it fails without a linker error");
}

#define LINKING_STEP(name, program, check, follow, call)                                           \
   do {                                                                                            \
      if (is_linking(program))                                                                     \
         begin_linking_step(#name);                                                                \
      call;                                                                                        \
      if (is_linking(program))                                                                     \
         end_linking_step(check, follow);                                                          \
   } while (0)

DECLARE_WRAPPED(gl_nir_lower_discard_flow);

void
__wrap_gl_nir_lower_discard_flow(nir_shader *shader)
{
   begin_step("gl_nir_lower_discard_flow", (nir_shader *[]){shader, NULL});
   __real_gl_nir_lower_discard_flow(shader);
   if (nc_gl_session && nc_steps_observed())
      nc_gl_check_discards(nc_gl_session->pipeline, shader);
   end_step();
}

DECLARE_WRAPPED(gl_nir_lower_named_interface_blocks);

void
__wrap_gl_nir_lower_named_interface_blocks(struct gl_shader_program *program)
{
   LINKING_STEP(gl_nir_lower_named_interface_blocks, program, nc_gl_check_members, NULL,
                __real_gl_nir_lower_named_interface_blocks(program));
}

DECLARE_WRAPPED(gl_assign_attribute_or_color_locations);

bool
__wrap_gl_assign_attribute_or_color_locations(const struct gl_constants *constants,
                                              struct gl_shader_program *program)
{
   bool linked;
   LINKING_STEP(gl_assign_attribute_or_color_locations, program, nc_gl_check_attributes_and_colours,
                nc_gl_follow_attributes,
                check_result(program, linked = __real_gl_assign_attribute_or_color_locations(
                                         constants, program)));
   return linked;
}

static void
begin_assigning(const char *name)
{
   nc_gl_session->assigns = true;
   begin_linking_step(name);
}

static void
end_assigning(void (*check)(const struct nc_gl_linked *), void (*follow)(struct nc_pipeline *))
{
   if (nc_gl_session && nc_gl_session->assigns) {
      nc_gl_session->assigns = false;
      end_linking_step(check, follow);
   }
}

DECLARE_WRAPPED(gl_nir_link_varyings);

bool
__wrap_gl_nir_link_varyings(const struct pipe_screen *screen, const struct gl_constants *constants,
                            const struct gl_extensions *extensions, gl_api api,
                            struct gl_shader_program *program)
{
   if (is_linking(program) && !program->_LinkedShaders[MESA_SHADER_COMPUTE]) {
      nc_gl_session->unoptimized = nc_num_stages(nc_gl_session->pipeline);
      begin_assigning("assign_initial_varying_locations");
   }
   const bool linked = __real_gl_nir_link_varyings(screen, constants, extensions, api, program);
   check_result(program, linked);
   end_assigning(NULL, nc_gl_excuse_step);
   return linked;
}

DECLARE_WRAPPED(gl_nir_opts);

void
__wrap_gl_nir_opts(nir_shader *shader)
{
   const bool counts = nc_gl_session && nc_gl_session->unoptimized;
   if (counts)
      end_assigning(nc_gl_check_matches, nc_gl_follow_matching);
   __real_gl_nir_opts(shader);
   if (counts && !--nc_gl_session->unoptimized)
      begin_assigning("assign_final_varying_locations");
}

DECLARE_WRAPPED(gl_nir_lower_optimize_varyings);

void
__wrap_gl_nir_lower_optimize_varyings(const struct gl_constants *constants,
                                      struct gl_shader_program *program, bool spirv)
{
   end_assigning(nc_gl_check_varyings, nc_gl_follow_packing);
   __real_gl_nir_lower_optimize_varyings(constants, program, spirv);
}

/* A packed array loses the blocks that are not used, but keeps its subscripts. Where an inner
 * dimension shrinks, the same subscripts then lead the interpreter to other buffers.
 */
static void
check_blocks(const struct nc_gl_linked *stage)
{
   nc_gl_check_blocks(stage);
   foreach_two_lists(node, &stage->shader->variables, declared_node, &stage->declared->variables)
   {
      const nir_variable *var = exec_node_data(nir_variable, node, node),
                         *declared = exec_node_data(nir_variable, declared_node, node);
      if (glsl_type_is_array_of_arrays(var->type) &&
          glsl_get_aoa_size(var->type) < glsl_get_aoa_size(declared->type) &&
          glsl_get_ifc_packing(var->interface_type) == GLSL_INTERFACE_PACKING_PACKED)
         nc_gl_excuse_step(stage->session->pipeline);
   }
}

static void
follow_blocks(struct nc_pipeline *pipeline)
{
   if (!nc_gl_session->program->data->LinkStatus)
      return;
   nc_foreach_stage(stage, pipeline)
      stage->interface->quirks.implicit_layout = 0;
}

DECLARE_WRAPPED(gl_nir_link_uniform_blocks);

bool
__wrap_gl_nir_link_uniform_blocks(const struct gl_constants *constants,
                                  struct gl_shader_program *program)
{
   bool linked;
   LINKING_STEP(
      gl_nir_link_uniform_blocks, program, check_blocks, follow_blocks,
      check_result(program, linked = __real_gl_nir_link_uniform_blocks(constants, program)));
   return linked;
}

static void
follow_uniforms(struct nc_pipeline *pipeline)
{
   if (!nc_gl_session->program->data->LinkStatus)
      return;
   nc_foreach_stage(stage, pipeline)
      nc_gl_bind_slots(nc_gl_session, stage);
}

DECLARE_WRAPPED(gl_nir_link_uniforms);

bool
__wrap_gl_nir_link_uniforms(const struct gl_constants *constants, struct gl_shader_program *program,
                            bool fill_parameters)
{
   bool linked;
   LINKING_STEP(gl_nir_link_uniforms, program, nc_gl_check_uniforms, follow_uniforms,
                check_result(program, linked = __real_gl_nir_link_uniforms(constants, program,
                                                                           fill_parameters)));
   return linked;
}

DECLARE_WRAPPED(gl_nir_lower_samplers_as_deref);

/* It is the first half of the step gl_nir_lower_samplers, whose second leaves no derefs. */
bool
__wrap_gl_nir_lower_samplers_as_deref(nir_shader *shader, const struct gl_shader_program *program)
{
   const bool progress = __real_gl_nir_lower_samplers_as_deref(shader, program);
   if (progress && program && is_linking(program) && nc_steps_observed())
      nc_gl_check_resources_used(nc_gl_session->pipeline, shader);
   return progress;
}
