/* SPDX-License-Identifier: MIT */

/* What a pass that changes results on purpose must make a shader compute.
 *
 * nc_specify_PASS takes the arguments that Mesa's pass gets. It rewrites a copy of the earlier
 * shader by the API's formula, and the pass's output is compared with that. The copy is only run,
 * so it need not suit any back end. nc_observe_PASS makes a copy of the output show an effect that
 * no result would.
 */
#pragma once

#include "hooks/steps.h"
#include "passes/table/table.h"

/* Puts the two shaders that are to be compared in place of those before and after the step. Returns
 * false if there are none. Only for a call in a chain are the arguments known.
 */
bool nc_specify_step(void *mem_ctx, const struct nc_step *step, bool applies_state,
                     nir_shader *sides[2]);

/* textures.c */
enum nc_specified nc_specify_nir_lower_tex(nir_shader *shader,
                                           const nir_lower_tex_options *options);
enum nc_specified nc_specify_nir_lower_tex_shadow(nir_shader *shader, unsigned num_states,
                                                  const enum compare_func *functions,
                                                  const nir_lower_tex_shadow_swizzle *swizzles,
                                                  bool is_fixed_point);
enum nc_specified nc_specify_nir_remove_tex_shadow(nir_shader *shader, unsigned textures);

/* yuv.c. The colour of a lookup in a texture that has planes, or NULL if Mesa defines none. */
nir_def *nc_sample_yuv(nir_builder *b, const nir_tex_instr *tex, unsigned slot,
                       const nir_lower_tex_options *options);
/* A bit for each such texture. */
unsigned nc_yuv_textures(const nir_lower_tex_options *options);

/* invocations.c */
enum nc_specified
nc_specify_nir_lower_compute_system_values(nir_shader *shader,
                                           const nir_lower_compute_system_values_options *options);

/* memory.c */
enum nc_specified nc_specify_nir_lower_image(nir_shader *shader,
                                             const nir_lower_image_options *options);
enum nc_specified nc_specify_nir_clear_shared_memory(nir_shader *shader, unsigned size,
                                                     unsigned chunk_size);
void nc_observe_nir_clear_shared_memory(nir_shader *shader);
enum nc_specified nc_specify_nir_lower_robust_access(nir_shader *shader,
                                                     nir_intrin_filter_cb filter, const void *data);
