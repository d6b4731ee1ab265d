/* SPDX-License-Identifier: MIT */

/* The .shader_test files of piglit and shader-db: a program in GLSL, what it requires of OpenGL,
 * and perhaps a script that draws with it. The format is that of piglit's shader_runner.c and
 * shader-db's run.c.
 */
#pragma once

#include "corpus/module.h"
#include "ir/interface/frame.h"

struct nc_section {
   const char *text; /* NULL if the file has none */
   unsigned line;    /* of the file, on which the text starts */
};

struct nc_test_shader {
   mesa_shader_stage stage;
   struct nc_section source; /* with a #version, which may be a line that the file lacks */
};

enum nc_requirement_kind {
   NC_NEEDS_GL,   /* in tenths: 32 for 3.2 */
   NC_NEEDS_GLES, /* likewise */
   NC_NEEDS_GLSL, /* in hundredths */
   NC_NEEDS_GLSL_ES,
   NC_NEEDS_EXTENSION, /* 1 if it is there, else 0 */
   NC_NEEDS_LIMIT,     /* what glGetIntegerv() gives */
};

struct nc_requirement {
   enum nc_requirement_kind kind;
   const char *text; /* as the file has it */
   const char *name; /* of an extension or a limit */
   enum compare_func comparison;
   long value;
};

/* Of an attribute, or of a fragment shader's output. */
struct nc_location_binding {
   const char *name;
   bool is_output;
   unsigned location, index;
};

struct nc_shader_test {
   const char *error;                 /* "LINE: cause" */
   const char *skip;                  /* why it is no program that we can give to OpenGL, or NULL */
   struct util_dynarray requirements; /* struct nc_requirement */
   struct util_dynarray bindings;     /* struct nc_location_binding */
   struct util_dynarray shaders;      /* struct nc_test_shader; a stage may have several */
   struct util_dynarray captured;     /* const char *, for glTransformFeedbackVaryings() */
   bool captures_separately;
   bool separable;
   bool must_link, must_not_link; /* its script says "link success", or "link error" */
   bool program_for_each_stage;
   uint32_t width, height;
   struct nc_section vertex_data, script;
};

/* Never NULL. It is a ralloc context. */
struct nc_shader_test *nc_shader_test_read(void *mem_ctx, const char *text);

/* Whether OpenGL meets the requirement, if this is what it has. */
bool nc_requirement_is_met(const struct nc_requirement *requirement, long value);

/* Makes `text` the module's, and adds an entry point for each program in it. Returns NULL, or
 * "LINE: cause".
 */
const char *nc_module_adopt_shader_test(struct nc_module *module, const char *text);

/* A shader test with one file of GLSL, and the macros that `flags` (const char *) define. */
char *nc_shader_test_of_glsl(void *mem_ctx, mesa_shader_stage stage, const char *glsl,
                             const struct util_dynarray *flags);

/* One with the shaders of a pipeline's stages, each of which came from the function above. */
char *nc_shader_test_of_stages(void *mem_ctx, const struct nc_module *pipeline);

/* Gives `inputs` the values of GL's state, under a projection matrix. */
typedef void nc_state_source(void *data, const float projection[16], struct nc_input *inputs);

/* Carries out the script, for the program's stages as glsl_to_nir has made them. On a line that is
 * wrong, returns NULL and sets `error` to "LINE: cause".
 */
struct nc_frame *nc_run_script(void *mem_ctx, const struct nc_shader_test *test,
                               const struct nc_stage *stages, nc_state_source *state, void *data,
                               char **error);
