/* SPDX-License-Identifier: MIT */

/* What the application does: it compiles a test's shaders, links them, and draws or dispatches
 * once, so that the driver makes the variants for its real state too.
 */

#include "passes/chain/chain.h"
#include "passes/targets/gl/contracts/contracts.h"

#include "api_exec_decl.h"
#include "main/mtypes.h"
#include "main/shaderobj.h"

#define MAX_LOG 4096

static GLenum
shader_type(mesa_shader_stage stage)
{
   static const GLenum types[] = {
      [MESA_SHADER_VERTEX] = GL_VERTEX_SHADER,
      [MESA_SHADER_TESS_CTRL] = GL_TESS_CONTROL_SHADER,
      [MESA_SHADER_TESS_EVAL] = GL_TESS_EVALUATION_SHADER,
      [MESA_SHADER_GEOMETRY] = GL_GEOMETRY_SHADER,
      [MESA_SHADER_FRAGMENT] = GL_FRAGMENT_SHADER,
      [MESA_SHADER_COMPUTE] = GL_COMPUTE_SHADER,
   };
   return (unsigned)stage < ARRAY_SIZE(types) ? types[stage] : GL_NONE;
}

/* The first line of a log that is no warning. */
static const char *
first_error(char *log)
{
   char *start = strstr(log, "error");
   while (start && start > log && start[-1] != '\n')
      start--;
   start = start ? start : log;
   start[strcspn(start, "\n")] = '\0';
   return start;
}

/* By a #version or an #extension. */
static bool
asks_for_too_much(const char *message)
{
   return strstr(message, "' unsupported in ") || strstr(message, "Supported versions are");
}

/* A shader test's shaders must compile where it gets what it needs. A plain file may be for Vulkan.
 */
static void
refuse_shader(struct nc_pipeline *pipeline, const struct nc_test_shader *source, GLuint shader)
{
   char log[MAX_LOG];
   _mesa_GetShaderInfoLog(shader, sizeof(log), NULL, log);
   const char *message = first_error(log), *place_end = strstr(message, "): ");
   if (pipeline->module->source->format != NC_FORMAT_SHADER_TEST) {
      pipeline->skip = ralloc_asprintf(pipeline->mem_ctx, "OpenGL's compiler refuses it: %s",
                                       place_end ? place_end + 3 : message);
      return;
   }
   if (place_end && asks_for_too_much(message)) {
      pipeline->skip =
         ralloc_asprintf(pipeline->mem_ctx, "it requires more than OpenGL has: %s", place_end + 3);
      return;
   }
   const unsigned line = place_end ? strtoul(message + strlen("0:"), NULL, 10) : 1;
   pipeline->error =
      ralloc_asprintf(pipeline->mem_ctx, "%s:%u: %s", pipeline->module->source->path,
                      source->source.line + line - 1, place_end ? place_end + 3 : message);
}

static void
attach_shader(struct nc_gl_session *session, const struct nc_test_shader *source)
{
   struct nc_pipeline *pipeline = session->pipeline;
   const GLuint shader = _mesa_CreateShader(shader_type(source->stage));
   if (!shader) {
      pipeline->skip =
         ralloc_asprintf(pipeline->mem_ctx, "%s runs no %s shaders", pipeline->target->name,
                         _mesa_shader_stage_to_string(source->stage));
      return;
   }

   GLint compiled;
   _mesa_ShaderSource(shader, 1, &source->source.text, NULL);
   _mesa_CompileShader(shader);
   _mesa_GetShaderiv(shader, GL_COMPILE_STATUS, &compiled);
   if (compiled)
      _mesa_AttachShader(session->program->Name, shader);
   else
      refuse_shader(pipeline, source, shader);
}

static bool
has_ended(const struct nc_pipeline *pipeline)
{
   return pipeline->skip || pipeline->error;
}

/* Not every test requires the limits that it needs. */
static bool
declares_too_much(const struct gl_constants *constants, const nir_shader *shader)
{
   const struct gl_program_constants *limits = &constants->Program[shader->info.stage];
   unsigned ubos = 0, ssbos = 0, samplers = 0, images = 0;
   const glsl_type *last_block = NULL;
   nir_foreach_variable_in_shader(var, shader) {
      const unsigned blocks = var->interface_type != last_block ? nc_gl_count_blocks(var) : 0;
      last_block = var->interface_type;
      ubos += var->data.mode == nir_var_mem_ubo ? blocks : 0;
      ssbos += var->data.mode == nir_var_mem_ssbo ? blocks : 0;
      samplers += glsl_type_get_sampler_count(var->type);
      images += glsl_type_get_image_count(var->type);
   }
   return ubos > limits->MaxUniformBlocks || ssbos > limits->MaxShaderStorageBlocks ||
          samplers > limits->MaxTextureImageUnits || images > limits->MaxImageUniforms;
}

void
nc_gl_check_refusal(const struct nc_gl_session *session)
{
   bool must_link = session->test->must_link;
   nc_foreach_stage(stage, session->pipeline)
      must_link &= !declares_too_much(&session->ctx->Const, stage->shader);
   if (!must_link)
      return;

   void *mem_ctx = session->pipeline->mem_ctx;
   char *log = ralloc_strdup(mem_ctx, session->program->data->InfoLog);
   nc_step_refuses("link", ralloc_asprintf(mem_ctx, "the test says \"link success\", but: %s",
                                           first_error(log)));
}

/* Returns what OpenGL refuses, or NULL. */
static const char *
set_locations_and_captures(const struct nc_shader_test *test, GLuint program)
{
   _mesa_BindAttribLocation(program, 0, "piglit_vertex");
   _mesa_BindAttribLocation(program, 1, "piglit_texcoord");
   while (_mesa_GetError() != GL_NO_ERROR)
      continue;
   util_dynarray_foreach(&test->bindings, struct nc_location_binding, binding) {
      const char *name = binding->name;
      if (binding->is_output)
         _mesa_BindFragDataLocationIndexed(program, binding->location, binding->index, name);
      else
         _mesa_BindAttribLocation(program, binding->location, name);
   }
   if (_mesa_GetError() != GL_NO_ERROR)
      return "a location that it binds";

   if (test->captured.size) {
      _mesa_TransformFeedbackVaryings(
         program, util_dynarray_num_elements(&test->captured, const char *), test->captured.data,
         test->captures_separately ? GL_SEPARATE_ATTRIBS : GL_INTERLEAVED_ATTRIBS);
   }
   return _mesa_GetError() != GL_NO_ERROR ? "its TransformFeedbackVaryings" : NULL;
}

/* Only a context of OpenGL ES refuses a program for lacking one of these two. */
static bool
lacks_stage_for_es(const struct gl_shader_program *program)
{
   return program->IsES && !program->SeparateShader &&
          !program->_LinkedShaders[MESA_SHADER_COMPUTE] &&
          !(program->_LinkedShaders[MESA_SHADER_VERTEX] &&
            program->_LinkedShaders[MESA_SHADER_FRAGMENT]);
}

/* Returns whether there is a program to go on with. */
static bool
judge_link(const struct nc_gl_session *session)
{
   struct nc_pipeline *pipeline = session->pipeline;
   const struct nc_shader_test *test = session->test;
   if (!session->program->data->LinkStatus) {
      char log[MAX_LOG];
      _mesa_GetProgramInfoLog(session->program->Name, sizeof(log), NULL, log);
      *(test->must_not_link && !session->chain ? &pipeline->note : &pipeline->skip) =
         ralloc_asprintf(pipeline->mem_ctx, "OpenGL's linker refuses it%s: %s",
                         test->must_not_link ? ", as its test expects" : "", first_error(log));
      /* The linker has left the shaders half way. */
      for (unsigned i = 0; i < NC_MAX_STAGES; i++)
         pipeline->stages[i].shader = NULL;
      return false;
   }

   /* Of several programs, any may be the one that is wrong. */
   if (!test->must_not_link || test->program_for_each_stage || session->chain)
      return true;
   if (lacks_stage_for_es(session->program))
      pipeline->skip = "it requires a context of OpenGL ES to be refused";
   else
      nc_break_contract(pipeline, "link", "the test says \"link error\", but the program links");
   return false;
}

static bool
link_program(struct nc_gl_session *session)
{
   struct nc_pipeline *pipeline = session->pipeline;
   const GLuint program = _mesa_CreateProgram();
   session->program = _mesa_lookup_shader_program(session->ctx, program);
   if (session->test->separable)
      _mesa_ProgramParameteri(program, GL_PROGRAM_SEPARABLE, GL_TRUE);
   const char *refused = set_locations_and_captures(session->test, program);
   if (refused) {
      pipeline->skip = ralloc_asprintf(pipeline->mem_ctx, "OpenGL refuses %s", refused);
      return false;
   }

   nc_gl_begin_making_shaders(session);
   util_dynarray_foreach(&session->test->shaders, struct nc_test_shader, shader) {
      const mesa_shader_stage wanted = pipeline->entry->stage;
      if ((wanted == MESA_SHADER_NONE || wanted == shader->stage) && !has_ended(pipeline))
         attach_shader(session, shader);
   }
   if (!has_ended(pipeline))
      _mesa_LinkProgram(program);
   nc_gl_end_making_shaders(session);

   const bool stopped = session->chain && pipeline->no_front_end && pipeline->stages[0].shader;
   return !has_ended(pipeline) && (stopped || judge_link(session));
}

/* Samplers of different types may not share a unit. */
static void
give_samplers_units(const struct gl_shader_program *program)
{
   GLint unit = 0;
   for (unsigned i = 0; i < program->data->NumUniformStorage; i++) {
      const struct gl_uniform_storage *uniform = &program->data->UniformStorage[i];
      for (unsigned element = 0; glsl_type_is_sampler(uniform->type) && !uniform->hidden &&
                                 element < MAX2(uniform->array_elements, 1);
           element++)
         _mesa_Uniform1i(uniform->remap_location + element, unit++);
   }
}

static void
draw(const struct nc_gl_session *session)
{
   struct gl_linked_shader *const *linked = session->program->_LinkedShaders;
   GLenum primitive = GL_TRIANGLES;
   if (linked[MESA_SHADER_TESS_CTRL] || linked[MESA_SHADER_TESS_EVAL])
      primitive = GL_PATCHES;
   else if (linked[MESA_SHADER_GEOMETRY])
      primitive = linked[MESA_SHADER_GEOMETRY]->Program->info.gs.input_primitive;

   /* The state tracker and the driver have shaders of their own. See variants.c. */
   const bool paused = nc_pause_observers(true);
   _mesa_UseProgram(session->program->Name);
   give_samplers_units(session->program);
   if (!linked[MESA_SHADER_COMPUTE])
      _mesa_DrawArrays(primitive, 0, 6);
   else if (linked[MESA_SHADER_COMPUTE]->Program->info.workgroup_size_variable)
      _mesa_DispatchComputeGroupSizeARB(1, 1, 1, 1, 1, 1);
   else
      _mesa_DispatchCompute(1, 1, 1);
   nc_pause_observers(paused);
}

bool
nc_gl_run(struct nc_pipeline *pipeline)
{
   if (pipeline->stages[0].shader || pipeline->module->environment != NC_ENV_GLSL)
      return false;

   struct nc_gl_session session;
   nc_gl_begin(&session, pipeline);
   session.test = nc_shader_test_read(pipeline->mem_ctx, pipeline->module->text);
   const char *unmet = nc_gl_unmet_requirement(session.ctx, session.test);
   if (unmet)
      pipeline->skip = ralloc_asprintf(pipeline->mem_ctx, "it requires %s", unmet);

   /* Up to the driver, the steps are the target's and are followed as such. */
   session.chain = pipeline->chain;
   pipeline->chain = NULL;
   const bool linked = !has_ended(pipeline) && link_program(&session);
   pipeline->chain = session.chain;
   if (linked && !pipeline->chain)
      draw(&session);
   nc_gl_end();

   if (linked && pipeline->chain)
      nc_chain_run(pipeline->chain, pipeline, NULL);
   return true;
}
