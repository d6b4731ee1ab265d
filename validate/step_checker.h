/* SPDX-License-Identifier: MIT */

/* Runs the table of checks around each step. It returns verdicts, and never exits. */
#pragma once

#include "validate/shader_state.h"

struct nc_step_checker {
   struct nc_check_context *ctx;
   bool low_memory_mode; /* only validate */

   /* What the last change, or the last verdict, was about. */
   struct nc_shader_state *state;
   struct nc_snapshot *before; /* lasts as long as the verdict; may be NULL */
   bool changed;
   bool is_first;        /* the change is the front end's making the shader */
   bool needs_full_mode; /* without snapshots, it cannot tell whom to blame */

   /* Private. */
   bool has_shader, needs_validation;
   unsigned depth;
   const nir_shader *shaders[NC_MAX_STEP_DEPTH];  /* of the steps under way */
   unsigned inner_diagnostics[NC_MAX_STEP_DEPTH]; /* a bit for each check failed inside one */
};

/* Call as a step is about to begin. Returns whether the pipeline has changed its shader since the
 * last one: that is to be judged with no step.
 */
bool nc_checker_sees_gap(struct nc_step_checker *checker, const struct nc_stage *stage);

void nc_checker_begin_step(struct nc_step_checker *checker, const struct nc_step *step);

/* Returns whether the step has changed its shader. It is to be judged either way, if it has one. */
bool nc_checker_end_step(struct nc_step_checker *checker, const struct nc_step *step);

/* The verdict has only the diagnostics of checks that are on, and that no inner step has failed.
 * If the outcome of `invalid-ir` is NC_DIFFERS, on or off, no pass may be given the shader.
 */
struct nc_verdict *nc_checker_judge(struct nc_step_checker *checker, const struct nc_step *step,
                                    const struct nc_interface *interface);

/* The same for Mesa's own wish to have a shader validated. */
struct nc_verdict *nc_checker_validate(struct nc_step_checker *checker, nir_shader *shader);
