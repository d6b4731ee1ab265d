/* SPDX-License-Identifier: MIT */

/* GLSL through Mesa's OpenGL and a gallium driver, with nircheck as the application.
 *
 * context.c makes the context, and program.c compiles, links and draws. linker_steps.c makes steps
 * of what the linker does between its passes, and variants.c follows a shader into the driver.
 * uniforms.c, varyings.c and captures.c keep the interface, and contracts/ checks the linker's
 * tables. r600.c is all that one driver needs.
 */
#pragma once

#include "corpus/piglit/shader_test.h"
#include "passes/target.h"

struct gl_context;
struct gl_shader_program;
struct pipe_screen;

struct nc_gl_driver {
   const char *const *settings; /* its environment: see nc_enter_driver_environment() */
   struct pipe_screen *(*create_screen)(const char *chip);
   /* Its passes, short of instruction selection. `next` is the next stage, or NULL. */
   void (*lower)(struct pipe_screen *screen, nir_shader *shader, const nir_shader *next);
   /* Optional: as nc_target_type::follow, for the driver's own passes. */
   void (*follow)(const struct nc_target *target, struct nc_stage *stage,
                  const struct nc_step *step);
};

/* nc_target::driver. */
struct nc_gl_device {
   const struct nc_gl_driver *driver;
   struct pipe_screen *screen;
   struct gl_context *ctx; /* NULL until this process, or the one that forked it, has needed it */
};

/* The one pipeline that a case's process gives to OpenGL. */
struct nc_gl_session {
   struct nc_pipeline *pipeline;
   struct gl_context *ctx;
   const struct nc_shader_test *test;
   struct gl_shader_program *program; /* NULL until it is made */
   const struct nc_chain *chain;      /* that is to run in place of the driver, or NULL */

   bool observed;        /* its steps are, unless they are paused for a draw */
   bool makes_shaders;   /* the step glsl_to_nir is under way */
   bool assigns;         /* so is one that assigns varyings' locations */
   unsigned unoptimized; /* stages that the linker has yet to optimise between those two */
   nir_shader *declared[NC_MAX_STAGES];        /* copies from the start of a step of the linker's */
   struct nc_interface *linked[NC_MAX_STAGES]; /* as each variant finds them */
};

/* NULL unless one is under way. */
extern struct nc_gl_session *nc_gl_session;

/* The members of a struct nc_target_type. */
void nc_gl_init(struct nc_target *target, const struct nc_gl_driver *driver);
void nc_gl_prepare(const struct nc_target *target, const struct nc_module *module);
bool nc_gl_run(struct nc_pipeline *pipeline);
void nc_gl_compile(struct nc_pipeline *pipeline);
void nc_gl_follow(const struct nc_target *target, struct nc_stage *stage,
                  const struct nc_step *step);

/* context.c */
/* Makes the target's context current, in the driver's environment. */
void nc_gl_begin(struct nc_gl_session *session, struct nc_pipeline *pipeline);
void nc_gl_end(void);
/* The first of the test's requirements that the context does not meet, or NULL. */
const char *nc_gl_unmet_requirement(struct gl_context *ctx, const struct nc_shader_test *test);
/* One vec4 of the context's state. */
void nc_gl_get_state(struct gl_context *ctx, const gl_state_index16 *tokens, uint32_t value[4]);

/* program.c */
/* Call when one of the linker's steps has refused the program. If the test says that it must link,
 * that is a finding. */
void nc_gl_check_refusal(const struct nc_gl_session *session);

/* linker_steps.c */
/* Begins the step glsl_to_nir, which ends once the linker has one shader for each stage. */
void nc_gl_begin_making_shaders(struct nc_gl_session *session);
/* Ends it without shaders, if it has not ended. */
void nc_gl_end_making_shaders(struct nc_gl_session *session);

/* variants.c */
/* Whether `handle`, from create_fs_state or its kin, is a variant of the session's program. */
bool nc_gl_owns(const struct nc_gl_session *session, const void *handle);

/* uniforms.c */
/* Adds an argument for each uniform, texture, image and buffer that the stages use. */
void nc_gl_add_uniforms(struct nc_interface *interface, nir_shader *const *shaders);
/* Adds the slots that the linker has given to the stage's textures, images and blocks. */
void nc_gl_bind_slots(const struct nc_gl_session *session, struct nc_stage *stage);
/* An nc_state_source. `data` is the session. */
void nc_gl_put_state(void *data, const float projection[16], struct nc_input *inputs);

/* captures.c */
/* One of the names that glTransformFeedbackVaryings() was given. All but `length` count words. */
struct nc_gl_capture {
   const char *name;
   unsigned index;          /* among those names */
   const nir_variable *var; /* NULL if the shader has no such output */
   unsigned length;         /* of an array, else 1 */
   unsigned first, size;    /* in the variable */
   unsigned buffer, offset;
};

/* What the application captures of this stage (struct nc_gl_capture), once blocks are lowered. */
struct util_dynarray nc_gl_list_captures(void *mem_ctx, const struct nc_gl_session *session,
                                         const nir_shader *shader);
void nc_gl_bind_captures(const struct nc_gl_session *session, struct nc_stage *stage);

/* varyings.c */
/* Gives each input and output without a location one that stands in for it, and adds the arguments
 * for the first stage's inputs to `interface`, which the stages are then given copies of.
 */
void nc_gl_place_variables(struct nc_pipeline *pipeline, struct nc_interface *interface);
/* These follow the linker's three steps that assign locations. */
void nc_gl_follow_attributes(struct nc_pipeline *pipeline);
void nc_gl_follow_matching(struct nc_pipeline *pipeline);
void nc_gl_follow_packing(struct nc_pipeline *pipeline);
/* Says that the step under way changes results on purpose. */
void nc_gl_excuse_step(struct nc_pipeline *pipeline);
