/* SPDX-License-Identifier: MIT */

/* The steps under way, as the wrappers of Mesa's functions drive them. */
#pragma once

#include "hooks/steps.h"

/* NIR_PASS only asks about NIR_SKIP if that is set. */
#define NC_SKIP_LIST "nircheck-watches-every-step"

/* Whether a pass that is called now is a step. */
bool nc_steps_observed(void);

/* The innermost step under way, or NULL. */
const struct nc_step *nc_current_step(void);

/* Makes ready the next step. Returns whether it is to run. */
bool nc_name_step(const char *pass, const char *chain);
void nc_begin_step(nir_shader *shader);
/* `when` is NULL or ends in " PATH:LINE". */
void nc_end_step(bool progress, const char *when);

/* nc_name_step() for NIR_PASS, whose names are string literals. A linking step is not named. */
enum nc_announcement {
   NC_STEP_RUNS,
   NC_STEP_IS_SKIPPED,
   NC_LINKING_STEP,
};
enum nc_announcement nc_announce_step(const char *literal);

/* As nc_begin_step(), for a step that may end unannounced, on the last step's shader. */
void nc_begin_open_step(void);

/* Whether a step on the shader is under way, or may still be. */
bool nc_in_step_on(const nir_shader *shader);

/* Names and begins a step whose pass does not say what it has changed. Returns whether it is to
 * run; one that `must_run` does. NULL ends `shaders`.
 */
bool nc_begin_unreported_step(const char *pass, const char *chain, nir_shader *const *shaders,
                              bool must_run);

/* The two halves of nc_run_source_step(), for steps that are observed. NULL ends `shaders`. */
void nc_begin_source_step(const char *name);
void nc_end_source_step(nir_shader *const *shaders);

/* Returns false if it is left to Mesa to validate the shader. */
bool nc_offer_validation(nir_shader *shader);

/* In wrap_mesa_*.c: NIR_PASS is about to call a pass. Returns whether that is to be skipped. */
bool nc_pass_announced(const char *name);

/* In wrap_graphics.c: likewise, and before that. */
void nc_end_bulk_linking_at(const char *name);

/* In wrap.c: makes a step of a pass that some driver calls without NIR_PASS. */
bool nc_run_bare_pass(const char *name, bool (*pass)(nir_shader *), nir_shader *shader);
