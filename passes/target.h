/* SPDX-License-Identifier: MIT */

/* A target is a driver's compiler, or `generic`: its options, its limits and its pipeline. */
#pragma once

#include "passes/pipeline.h"

/* The most that a driver's screen advertises for a compute shader. All zero for `generic`. */
struct nc_limits {
   unsigned invocations, shared_bytes;
   unsigned ubos, ssbos, images, textures, samplers;
};

struct nc_screen_caps {
   /* Which of a fragment shader's built-in inputs it takes as system values. */
   bool position_is_sysval, face_is_sysval, point_is_sysval;
   bool only_gl3; /* it lacks the later features that state_tracker.c lists */
};

struct nc_target {
   const struct nc_target_type *type;
   const char *name; /* as the user spelled it: "r600", "r600:cayman" */
   const char *chip;
   const nir_shader_compiler_options *options;
   /* For a graphics stage that has others. See nc_target_options(). */
   const nir_shader_compiler_options *stage_options[MESA_SHADER_MESH + 1];
   uint32_t stages; /* a bit for each graphics stage that it runs */
   struct nc_caps caps;
   unsigned subgroup_size;
   bool images_as_deref; /* as rusticl asks of the screen */
   struct nc_limits limits;
   struct nc_screen_caps screen;
   const struct nc_vulkan_driver *vulkan; /* the chip's, or NULL */
   bool natural_arg_align;
   bool is_generic; /* no driver, so it takes whatever NIR's own passes can */
   void *driver;    /* the type's own */
};

struct nc_target_type {
   const char *name;
   const char *description;
   const char *const *chips; /* NULL-terminated, the default first; NULL if there is no choice */

   /* Fills in everything after `chip`. `target` is a ralloc context. */
   void (*init)(struct nc_target *target);

   /* Optional: loads in a worker what every case of `module` would otherwise load for itself. */
   void (*prepare)(const struct nc_target *target, const struct nc_module *module);

   /* Optional: for SPIR-V, in place of our models of the APIs. A chain still gets those. */
   const struct nc_front_end *front_end;

   /* Optional: for a driver that makes its own shaders, in place of the front end and `compile`. It
    * returns false, having done nothing, for a pipeline that is not of that kind.
    */
   bool (*run)(struct nc_pipeline *pipeline);

   /* Optional: runs inside the front end, after inlining and before memory is laid out. */
   nc_stage_func *on_variables;

   /* What the API driver and then its compiler do with the front end's shaders. */
   void (*compile)(struct nc_pipeline *pipeline);

   /* Optional: updates the interface after a step of the driver's that moved something. */
   void (*follow)(const struct nc_target *target, struct nc_stage *stage,
                  const struct nc_step *step);
};

/* Every target that nircheck knows. `type` is NULL for one that this build leaves out. */
struct nc_target_row {
   const char *name;
   const struct nc_target_type *type;
};
extern const struct nc_target_row nc_targets[];
extern const unsigned nc_num_targets;

/* `spec` is NAME[:CHIP]. */
struct nc_target *nc_target_create(void *mem_ctx, const char *spec, char **error);

static inline const nir_shader_compiler_options *
nc_target_options(const struct nc_target *target, mesa_shader_stage stage)
{
   const bool has_own = stage <= MESA_SHADER_MESH && target->stage_options[stage];
   return has_own ? target->stage_options[stage] : target->options;
}

/* The shader that follows one of a pipeline's stages, or NULL. */
static inline nir_shader *
nc_next_shader(const struct nc_pipeline *pipeline, const struct nc_stage *stage)
{
   return stage + 1 < pipeline->stages + NC_MAX_STAGES ? stage[1].shader : NULL;
}
