/* SPDX-License-Identifier: MIT */

/* What observer.c, which follows a case's steps, shares with judge.c, which judges them. */
#pragma once

#include "runner/case/observer.h"
#include "validate/claims/analyses.h"
#include "validate/step_checker.h"

struct nc_case_observer {
   const struct nc_case *c;
   struct nc_pipeline *pipeline;
   struct nc_shared_state *shared;
   struct nc_observer callbacks;
   struct nc_step_checker checker;
   struct nc_analysis_plan analyses[NC_MAX_STAGES];
   struct nc_livelock *livelock;
   struct set *reported; /* signatures and kinds of input UB */
   bool broke_contract;

   /* By the checker's depth. */
   const struct nc_step *steps[NC_MAX_STEP_DEPTH];
   double started[NC_MAX_STEP_DEPTH];
   unsigned stages[NC_MAX_STEP_DEPTH];          /* as in nc_blame */
   struct nc_pass_count *counts[NC_MAX_PASSES]; /* in the shared state, by a step's pass_number */

   nir_shader *output[NC_MAX_STAGES + 1]; /* to hand over at the end; NULL ends them */
   unsigned steps_ended;
};

static inline struct nc_stage *
nc_case_stage_of(const struct nc_case_observer *obs, const nir_shader *shader)
{
   return nc_pipeline_stage(obs->pipeline, shader);
}

/* What the verdicts on a step's shaders have added to its pass's count. */
struct nc_step_tally {
   bool changed, compared, partial, proved, explained;
   bool is_last; /* the shader that is to be judged now */
};

void nc_case_report(struct nc_case_observer *obs, const struct nc_blame *blamed,
                    const struct nc_diagnostic *diagnostic);

NORETURN void nc_case_end(struct nc_case_observer *obs);

/* Writes a verdict on the step in `blame`, and frees it. */
void nc_case_record(struct nc_case_observer *obs, struct nc_verdict *verdict);

/* Judges one shader of what is in `blame`: the step or, if that is NULL, the gap before one. */
void nc_case_judge(struct nc_case_observer *obs, const struct nc_step *step,
                   struct nc_pass_count *count, struct nc_step_tally *tally);

/* Tests Mesa's analyses on a shader, which a finding names by what is in `blame`. */
void nc_case_check_analyses(struct nc_case_observer *obs, const struct nc_analysis_point *point);
