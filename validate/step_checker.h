/* SPDX-License-Identifier: MIT */

/* Runs the table of checks around each step. It returns verdicts, and never exits. */
#pragma once

#include "validate/shader_state.h"

struct nc_step_checker {
   struct nc_check_context *ctx;
   bool low_memory_mode; /* only validate */
   /* Optional. May give other shaders to compare for a step than its own two. */
   bool (*specify)(void *mem_ctx, const struct nc_step *step, bool applies_state,
                   nir_shader *sides[2]);

   /* What the last change, or the last verdict, was about. */
   struct nc_shader_state *state;
   struct nc_snapshot *before; /* lasts as long as the verdict; may be NULL */
   bool changed;
   bool touched;         /* also if an instruction was only replaced by its twin */
   bool is_first;        /* the change is the front end's making the shader */
   bool needs_full_mode; /* without snapshots, it cannot tell whom to blame */

   /* Private. */
   bool has_shader, makes_shaders, needs_validation;
   unsigned depth;
   const struct nc_step *steps[NC_MAX_STEP_DEPTH]; /* under way */
   unsigned inner_diagnostics[NC_MAX_STEP_DEPTH];  /* a bit for each check failed inside one */
};

/* Call for each shader of a step that is about to begin. Returns whether the pipeline has changed
 * it since its last step: that is to be judged with no step.
 */
bool nc_checker_sees_gap(struct nc_step_checker *checker, const struct nc_stage *stage);

void nc_checker_begin_step(struct nc_step_checker *checker, const struct nc_step *step);

void nc_checker_end_step(struct nc_step_checker *checker, const struct nc_step *step);

/* Call for each shader of a step that has ended. Returns whether the step has changed it. It is to
 * be judged either way.
 */
bool nc_checker_sees_change(struct nc_step_checker *checker, const struct nc_step *step,
                            nir_shader *shader);

/* Call when each shader of a step, or a gap, has been judged. */
void nc_checker_leave_step(struct nc_step_checker *checker);

/* The verdict has only the diagnostics of checks that are on, and that no inner step has failed.
 * Runs of a pipeline show one fault from each of its stages, so only the first of them reports it.
 * If the outcome of `invalid-ir` is NC_DIFFERS, on or off, no pass may be given the shader.
 */
struct nc_verdict *nc_checker_judge(struct nc_step_checker *checker, const struct nc_step *step,
                                    const struct nc_interface *interface);

/* The same for a shader that is only to be validated. */
struct nc_verdict *nc_checker_validate(struct nc_step_checker *checker, nir_shader *shader);
