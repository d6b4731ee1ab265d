/* SPDX-License-Identifier: MIT */

/* What the hardware needs of some of RADV's steps, and no comparison of runs shows. */
#pragma once

#include "passes/pipeline.h"

struct radv_device;
struct radv_graphics_state_key;
struct radv_shader_stage;

/* After each step. `state` and `stage` are NULL outside radv_postprocess_nir(). */
void nc_radv_check_step(struct nc_pipeline *pipeline, const struct nc_step *step,
                        const struct radv_graphics_state_key *state,
                        const struct radv_shader_stage *stage);

/* Four bits for each colour. */
uint32_t nc_radv_stored_channels(const nir_shader *shader);

/* `ignoring` has a bit for each attachment whose format or blending loses the sign of a zero. */
void nc_radv_check_signed_zeros(struct nc_pipeline *pipeline, const nir_shader *shader,
                                unsigned ignoring);

/* accesses.c */
void nc_radv_check_scalar_loads(struct nc_pipeline *pipeline, const nir_shader *shader);
void nc_radv_check_access_sizes(struct nc_pipeline *pipeline, const struct nc_stage *stage);

/* The loads that may be speculated although their descriptor is made in a branch, or after the
 * invocation may have ended.
 */
unsigned nc_radv_count_guarded_speculation(const nir_shader *shader);

/* Before and after ac_nir_lower_global_access(). The caller frees the list. */
struct util_dynarray nc_radv_list_global_accesses(const nir_shader *shader);
void nc_radv_check_global_accesses(struct nc_pipeline *pipeline, const nir_shader *shader,
                                   const struct util_dynarray *before);

/* descriptors.c: after radv_nir_lower_descriptors(). */
void nc_radv_check_descriptors(struct nc_pipeline *pipeline, const nir_shader *shader,
                               const struct radv_device *device);

/* selectable.c */
void nc_radv_check_selectable(struct nc_pipeline *pipeline, const nir_shader *shader,
                              const struct radv_shader_stage *stage);

/* lowered.c. Each of the `names` of intrinsics is between spaces. */
void nc_radv_check_none_left(struct nc_pipeline *pipeline, const nir_shader *shader,
                             const char *names);
void nc_radv_check_lowered(struct nc_pipeline *pipeline, const struct nc_step *step,
                           const struct radv_graphics_state_key *state);
