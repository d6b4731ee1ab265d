/* SPDX-License-Identifier: MIT */

/* Calling Mesa's analyses on a copy of a shader, and holding their answers against its runs. */
#pragma once

#include "validate/check.h"

/* A set of analyses has a bit for each. This is 0 unless the first `length` bytes of `name` are the
 * function of one.
 */
unsigned nc_analysis_bit(const char *name, size_t length);
const char *nc_analysis_name(unsigned index);

/* When a case's analyses are called, and on how many launches. It starts as zeros but for the first
 * three members.
 */
struct nc_analysis_plan {
   unsigned focus; /* the analysis that is in focus, for every shader and launch */
   bool only_focus;
   bool often; /* for a fuzzer, whose shaders are small */

   /* Private. */
   unsigned shaders_seen, tested_before_unrolling;
   bool has_unrolled, has_lowered_subgroups, has_seen_divergence, follows_focused_step;
};

/* A shader that a step is about to be given, or the last of its case. */
struct nc_analysis_point {
   struct nc_snapshot *snapshot;
   const char *pass;       /* of that step, or NULL */
   const nir_shader *live; /* with its metadata, or NULL */
};

struct nc_analysis_counts {
   unsigned answered; /* the analyses that claimed something, or could not be called */
   unsigned tested;   /* those of which a run then tested a claim */
};

/* Tests those that the plan wants here. If there are any, it makes a verdict, whose findings name
 * them in nc_diagnostic::analysis.
 */
struct nc_analysis_counts nc_check_analyses(struct nc_check_context *ctx,
                                            struct nc_analysis_plan *plan,
                                            const struct nc_analysis_point *point,
                                            struct nc_verdict **verdict);

/* What an analysis must answer, if the launch shows that it answers wrongly. */
struct nc_right_answer {
   const char *expression; /* in C, or NULL */
   int instr;              /* which instruction of the shader makes `def`, from 0; or -1 */
};

struct nc_right_answer nc_find_right_answer(void *mem_ctx, const char *analysis,
                                            const nir_shader *shader,
                                            const struct nc_interface *interface,
                                            const struct nc_launch *launch);
