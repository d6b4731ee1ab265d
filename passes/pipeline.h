/* SPDX-License-Identifier: MIT */

/* What one case runs: a front end, then a target's pipeline or a chain. */
#pragma once

#include "corpus/module.h"
#include "hooks/steps.h"

struct nc_chain;
struct nc_target;

struct nc_pipeline {
   /* Given. */
   const struct nc_target *target;
   const struct nc_module *module;
   const struct nc_entry *entry;
   const struct nc_chain *chain; /* in place of the target's pipeline, or NULL */
   bool no_front_end;

   /* The state of the run, which its pipeline owns. The stages may be given beforehand,
    * in place of `module` and `entry`.
    */
   void *mem_ctx;
   struct nc_stage stages[NC_MAX_STAGES];
   const nir_shader *library; /* the built-ins that the shader calls, or NULL */

   /* Set, and the run cut short, if the target would never be given this shader. */
   const char *skip;
   /* Likewise for bad input, and for a chain that misses a pass's precondition. */
   const char *error;
   const char *note; /* something for the user to know of a run that went on; or NULL */
};

/* The one stage of a compute pipeline. */
static inline struct nc_stage *
nc_compute_stage(struct nc_pipeline *pipeline)
{
   return &pipeline->stages[0];
}

/* Works on one shader of a pipeline, and may set pipeline->skip or ->error. */
typedef void nc_stage_func(struct nc_pipeline *pipeline, struct nc_stage *stage);

/* The parts of a front end, in order. The target's `on_variables` comes after inlining. */
struct nc_front_end {
   nc_stage_func *read_spirv, *inline_functions, *lower[3];
};

extern const struct nc_front_end nc_opencl_front_end, nc_vulkan_front_end;

void nc_pipeline_run(struct nc_pipeline *pipeline);

/* Brings the interface up to date with a step that has just ended. */
void nc_pipeline_follow(struct nc_pipeline *pipeline, const struct nc_step *step);

/* Loads what every case of `module` would otherwise load for itself. */
void nc_pipeline_prepare(const struct nc_module *module);
