/* SPDX-License-Identifier: MIT */

/* What one case runs: a front end, then a target's pipeline or a chain. */
#pragma once

#include "corpus/module.h"
#include "hooks/steps.h"
#include "ir/stages.h"

struct nc_chain;
struct nc_frame;
struct nc_target;

struct nc_pipeline {
   /* Given. */
   const struct nc_target *target;
   const struct nc_module *module;
   const struct nc_entry *entry;
   const struct nc_chain *chain; /* in place of the target's pipeline, or NULL */
   bool no_front_end;
   bool wants_frame;

   /* The state of the run, which its pipeline owns. The stages are in the order in which they run,
    * and the first without a shader ends them. They may be given beforehand, in place of `module`
    * and `entry`; see nc_pipeline_infer_interfaces().
    */
   void *mem_ctx;
   struct nc_stage stages[NC_MAX_STAGES];
   /* If set, a list of stages that stands for the pipeline's own as the neighbours of a step. */
   const struct nc_stage *stand_ins;
   const nir_shader *library;    /* the built-ins that the shader calls, or NULL */
   const struct nc_frame *frame; /* what a shader test draws, from the first step on; or NULL */

   /* Set, and the run cut short, if the target would never be given this shader. */
   const char *skip;
   /* Likewise for bad input, and for a chain that misses a pass's precondition. */
   const char *error;
   const char *note; /* something for the user to know of a run that went on; or NULL */
   /* See nc_break_contract(). The observer takes it, and makes `kind` NULL again. */
   struct {
      const char *kind, *message;
   } broken_contract;
};

/* For a target to say that the step under way, or the one that it is following, has left something
 * wrong outside the shader: a `contract` finding. Only a step's first counts. `kind` goes into the
 * signature, and is kept.
 */
void nc_break_contract(struct nc_pipeline *pipeline, const char *kind, const char *format, ...)
   PRINTFLIKE(3, 4);

/* The one stage of a compute pipeline. */
static inline struct nc_stage *
nc_compute_stage(struct nc_pipeline *pipeline)
{
   return &pipeline->stages[0];
}

#define nc_foreach_stage(stage, pipeline) nc_foreach_stage_in(stage, (pipeline)->stages)

static inline unsigned
nc_num_stages(const struct nc_pipeline *pipeline)
{
   return nc_count_stages(pipeline->stages);
}

/* The stage that `shader` is, or is a copy of. */
struct nc_stage *nc_pipeline_stage(struct nc_pipeline *pipeline, const nir_shader *shader);

/* A bit for the mesa_shader_stage of each of the step's shaders; or 0 if there is only one stage.
 */
unsigned nc_pipeline_stages_of(const struct nc_pipeline *pipeline, const struct nc_step *step);

/* What the front end makes a stage of. */
static inline struct nc_entry_point
nc_stage_source(const struct nc_pipeline *pipeline, const struct nc_stage *stage)
{
   return pipeline->module->num_stages ? pipeline->module->stages[stage - pipeline->stages]
                                       : (struct nc_entry_point){pipeline->module, pipeline->entry};
}

/* Gives the stages, which have their shaders, one interface each. `slots` is as for
 * nc_interface_infer_within().
 */
void nc_pipeline_infer_interfaces(struct nc_pipeline *pipeline, void *mem_ctx,
                                  const unsigned *slots);

/* Fills `list` with the stages as they now are. `shaders`, which NULL ends, stand for theirs. */
void nc_pipeline_current(struct nc_pipeline *pipeline, nir_shader *const *shaders,
                         struct nc_stage *list);

/* Makes those stages, which must be valid, each other's neighbours. `step` may be NULL. */
void nc_pipeline_relink(struct nc_pipeline *pipeline, const struct nc_step *step);

/* Reads NIR text of one stage or several into `list`. They get `interfaces`, by their order; or, if
 * the first of those is NULL, inferred ones. Returns NULL, or "LINE:COLUMN: cause".
 */
char *nc_read_stages(void *mem_ctx, const struct nc_target *target, const char *text,
                     struct nc_interface *const *interfaces, struct nc_stage *list);

/* Works on one shader of a pipeline, and may set pipeline->skip or ->error. */
typedef void nc_stage_func(struct nc_pipeline *pipeline, struct nc_stage *stage);

/* The parts of a front end, in order. The target's `on_variables` comes after inlining.
 * `read_spirv` is called once, with the first stage, and makes them all.
 */
struct nc_front_end {
   nc_stage_func *read_spirv, *inline_functions, *lower[3];
};

extern const struct nc_front_end nc_opencl_front_end, nc_vulkan_front_end;

void nc_pipeline_run(struct nc_pipeline *pipeline);

/* Brings the interface up to date with a step that has just ended. */
void nc_pipeline_follow(struct nc_pipeline *pipeline, const struct nc_step *step);

/* Loads what every case of `module` would otherwise load for itself. */
void nc_pipeline_prepare(const struct nc_target *target, const struct nc_module *module);
