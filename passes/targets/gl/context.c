/* SPDX-License-Identifier: MIT */

/* One context of the compatibility profile, made through the state tracker's interface for window
 * systems. It draws to a framebuffer object. A worker makes it, and each case gets it by its fork.
 */

#include "hooks/stack.h"
#include "passes/targets/drivers/environment.h"
#include "passes/targets/gl/gl.h"
#include "support/process.h"

#include "api_exec_decl.h"
#include "compiler/glsl/glsl_to_nir.h"
#include "main/enums.h"
#include "main/mtypes.h"
#include "pipe/p_screen.h"
#include "program/prog_parameter.h"
#include "program/prog_statevars.h"
#include "state_tracker/st_context.h"

#define FRAMEBUFFER_SIZE 16
#define BUFFER_SIZE 65536
#define LAST_GL_ENUM 0x9fff

struct nc_gl_session *nc_gl_session;

void
nc_gl_init(struct nc_target *target, const struct nc_gl_driver *driver)
{
   struct nc_gl_device *device = target->driver = rzalloc(target, struct nc_gl_device);
   nc_enter_driver_environment(driver->settings);
   struct pipe_screen *screen = driver->create_screen(target->chip);
   nc_leave_driver_environment();
   if (!screen)
      nc_give_up("start the driver");
   *device = (struct nc_gl_device){driver, screen, NULL};

   const struct pipe_shader_caps *caps = &screen->shader_caps[MESA_SHADER_COMPUTE];
   target->options = screen->nir_options[MESA_SHADER_COMPUTE];
   for (mesa_shader_stage stage = 0; stage <= MESA_SHADER_FRAGMENT; stage++) {
      target->stage_options[stage] = screen->nir_options[stage];
      target->stages |= screen->shader_caps[stage].max_instructions ? BITFIELD_BIT(stage) : 0;
   }
   target->caps = (struct nc_caps){
      .address_bits = 32,
      /* For NIR, which does not meet the linker and its software doubles. */
      .fp64 = !(target->options->lower_doubles_options & nir_lower_fp64_full_software),
      .images = caps->max_shader_images,
      .glsl = true,
   };
   target->subgroup_size = 1u << util_logbase2(screen->compute_caps.subgroup_sizes | 4);
   target->screen = (struct nc_screen_caps){screen->caps.fs_position_is_sysval,
                                            screen->caps.fs_face_is_integer_sysval,
                                            screen->caps.fs_point_is_sysval, false};
   target->limits = (struct nc_limits){
      .invocations = screen->compute_caps.max_threads_per_block,
      .shared_bytes = screen->compute_caps.max_local_size,
      .ubos = caps->max_const_buffers,
      .ssbos = caps->max_shader_buffers,
      .images = caps->max_shader_images,
      .textures = caps->max_sampler_views,
      .samplers = caps->max_texture_samplers,
   };
}

static int
no_parameter(UNUSED struct pipe_frontend_screen *screen, UNUSED enum st_manager_param parameter)
{
   return 0;
}

/* What a draw needs, whatever its program. */
static void
bind_objects(struct gl_context *ctx)
{
   GLuint framebuffer, renderbuffer, buffer;
   _mesa_GenFramebuffers(1, &framebuffer);
   _mesa_GenRenderbuffers(1, &renderbuffer);
   _mesa_BindFramebuffer(GL_FRAMEBUFFER, framebuffer);
   _mesa_BindRenderbuffer(GL_RENDERBUFFER, renderbuffer);
   _mesa_RenderbufferStorage(GL_RENDERBUFFER, GL_RGBA8, FRAMEBUFFER_SIZE, FRAMEBUFFER_SIZE);
   _mesa_FramebufferRenderbuffer(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_RENDERBUFFER,
                                 renderbuffer);
   _mesa_Viewport(0, 0, FRAMEBUFFER_SIZE, FRAMEBUFFER_SIZE);
   _mesa_CheckFramebufferStatus(GL_FRAMEBUFFER);

   _mesa_CreateBuffers(1, &buffer);
   _mesa_NamedBufferData(buffer, BUFFER_SIZE, NULL, GL_DYNAMIC_DRAW);
   for (unsigned i = 0; i < ctx->Const.MaxAtomicBufferBindings; i++)
      _mesa_BindBufferBase(GL_ATOMIC_COUNTER_BUFFER, i, buffer);
   for (unsigned i = 0; i < ctx->Const.MaxShaderStorageBufferBindings; i++)
      _mesa_BindBufferBase(GL_SHADER_STORAGE_BUFFER, i, buffer);
}

/* The first compile makes GLSL's built-in functions. */
static void
warm_up_compiler(void)
{
   const GLuint shader = _mesa_CreateShader(GL_VERTEX_SHADER);
   _mesa_ShaderSource(shader, 1, &(const char *){"void main() {}"}, NULL);
   _mesa_CompileShader(shader);
   _mesa_DeleteShader(shader);
}

static struct gl_context *
make_current(struct nc_gl_device *device)
{
   if (device->ctx) {
      st_api_make_current(device->ctx->st, NULL, NULL);
      return device->ctx;
   }

   struct pipe_frontend_screen *screen = rzalloc(NULL, struct pipe_frontend_screen);
   screen->screen = device->screen;
   screen->get_param = no_parameter;
   enum st_context_error error;
   struct st_context *st = st_api_create_context(
      screen, &(struct st_context_attribs){.profile = API_OPENGL_COMPAT, .major = 1}, &error, NULL);
   if (!st || !st_api_make_current(st, NULL, NULL))
      nc_give_up("make an OpenGL context");
   bind_objects(st->ctx);
   warm_up_compiler();
   return device->ctx = st->ctx;
}

__typeof__(glsl_float64_funcs_to_nir) __real_glsl_float64_funcs_to_nir,
   __wrap_glsl_float64_funcs_to_nir;

/* The library of software doubles is the context's, so its passes are no steps of a case. */
nir_shader *
__wrap_glsl_float64_funcs_to_nir(struct gl_context *ctx, const nir_shader_compiler_options *options)
{
   const bool paused = nc_pause_observers(true);
   nir_shader *library = __real_glsl_float64_funcs_to_nir(ctx, options);
   nc_pause_observers(paused);
   return library;
}

/* A wrong guess only costs time: the linker makes the library if it finds none. */
static bool
may_need_doubles(const char *text)
{
   return strcasestr(text, "double") || strstr(text, "dvec") || strstr(text, "dmat") ||
          strstr(text, "int64") || strstr(text, "64vec");
}

void
nc_gl_prepare(const struct nc_target *target, const struct nc_module *module)
{
   struct nc_gl_device *device = target->driver;
   nc_enter_driver_environment(device->driver->settings);
   const bool paused = nc_pause_observers(true);
   struct gl_context *ctx = make_current(device);
   if (module->environment == NC_ENV_GLSL && !ctx->SoftFP64 && ctx->Const.GLSLVersion >= 400 &&
       (target->options->lower_doubles_options & nir_lower_fp64_full_software) &&
       may_need_doubles(module->text))
      ctx->SoftFP64 = glsl_float64_funcs_to_nir(ctx, target->options);
   nc_pause_observers(paused);
   nc_leave_driver_environment();
}

void
nc_gl_begin(struct nc_gl_session *session, struct nc_pipeline *pipeline)
{
   struct nc_gl_device *device = pipeline->target->driver;
   nc_enter_driver_environment(device->driver->settings);
   const bool observed = nc_steps_observed(), paused = nc_pause_observers(true);
   *session = (struct nc_gl_session){pipeline, .ctx = make_current(device), .observed = observed};
   nc_pause_observers(paused);
   nc_gl_session = session;
}

void
nc_gl_end(void)
{
   nc_gl_session = NULL;
   nc_leave_driver_environment();
}

static bool
has_extension(const char *name)
{
   GLint count = 0;
   _mesa_GetIntegerv(GL_NUM_EXTENSIONS, &count);
   while (count && strcmp((const char *)_mesa_GetStringi(GL_EXTENSIONS, count - 1), name) != 0)
      count--;
   return count;
}

/* The version of OpenGL ES, in tenths, whose shaders the context takes. */
static unsigned
es_version(const struct gl_context *ctx)
{
   const struct gl_extensions *has = &ctx->Extensions;
   return has->ARB_ES3_2_compatibility   ? 32
          : has->ARB_ES3_1_compatibility ? 31
          : has->ARB_ES3_compatibility   ? 30
          : has->ARB_ES2_compatibility   ? 20
                                         : 0;
}

/* One that Mesa knows by another name is left to the compiler and the linker. */
static bool
meets_limit(const struct nc_requirement *requirement)
{
   for (GLenum name = 0; name <= LAST_GL_ENUM; name++) {
      GLint values[16] = {0};
      if (!strcmp(_mesa_enum_to_string(name), requirement->name) &&
          nc_starts_with(requirement->name, "GL_MAX_")) {
         _mesa_GetIntegerv(name, values);
         return _mesa_GetError() != GL_NO_ERROR || nc_requirement_is_met(requirement, values[0]);
      }
   }
   return true;
}

static bool
meets(const struct gl_context *ctx, const struct nc_requirement *requirement)
{
   switch (requirement->kind) {
   case NC_NEEDS_GL:
      return nc_requirement_is_met(requirement, ctx->Version);
   case NC_NEEDS_GLES:
      return nc_requirement_is_met(requirement, es_version(ctx));
   case NC_NEEDS_GLSL:
      return nc_requirement_is_met(requirement, ctx->Const.GLSLVersion);
   case NC_NEEDS_GLSL_ES:
      return nc_requirement_is_met(requirement, es_version(ctx) == 20 ? 100 : 10 * es_version(ctx));
   case NC_NEEDS_EXTENSION:
      return nc_requirement_is_met(requirement, has_extension(requirement->name));
   default:
      return meets_limit(requirement);
   }
}

const char *
nc_gl_unmet_requirement(struct gl_context *ctx, const struct nc_shader_test *test)
{
   util_dynarray_foreach(&test->requirements, struct nc_requirement, requirement) {
      if (!meets(ctx, requirement))
         return requirement->text;
   }
   return NULL;
}

void
nc_gl_get_state(struct gl_context *ctx, const gl_state_index16 *tokens, uint32_t value[4])
{
   struct gl_program_parameter_list *list = _mesa_new_parameter_list();
   _mesa_add_state_reference(list, tokens);
   _mesa_load_state_parameters(ctx, list);
   memcpy(value, list->ParameterValues, 4 * sizeof(*value));
   _mesa_free_parameter_list(list);
}
