/* SPDX-License-Identifier: MIT */

/* Adapters for the passes that put fixed-function state into a shader. */

#include "nir.h"

static inline bool
adapt_nir_lower_clip_vs(nir_shader *shader, unsigned planes, bool array)
{
   return nir_lower_clip_vs(shader, planes, !shader->info.io_lowered, array, NULL);
}

static inline bool
adapt_nir_lower_clip_gs(nir_shader *shader, unsigned planes, bool array)
{
   return nir_lower_clip_gs(shader, planes, array, NULL);
}

/* Only the position differs between views. */
static inline bool
adapt_nir_lower_multiview(nir_shader *shader, unsigned view_mask)
{
   const nir_lower_multiview_options options = {view_mask, VARYING_BIT_POS};
   return !shader->info.per_view_outputs && nir_can_lower_multiview(shader, options) &&
          nir_lower_multiview(shader, options);
}

static inline bool
adapt_nir_lower_patch_vertices(nir_shader *shader, unsigned count)
{
   return nir_lower_patch_vertices(shader, count, NULL);
}

static inline bool
adapt_nir_remove_outputs(nir_shader *shader, bool varyings, bool sysvals)
{
   return nir_remove_outputs(shader, MESA_SHADER_FRAGMENT, varyings ? UINT64_MAX : 0,
                             sysvals ? ~VARYING_BIT_POS : 0);
}

static inline bool
adapt_nir_lower_mediump_io(nir_shader *shader, nir_variable_mode modes, bool use_16bit_slots)
{
   return nir_lower_mediump_io(shader, modes, UINT64_MAX, use_16bit_slots);
}

static inline bool
adapt_nir_lower_alpha_to_coverage(nir_shader *shader, bool has_intrinsic)
{
   return nir_lower_alpha_to_coverage(shader, has_intrinsic, NULL);
}

static inline bool
adapt_nir_lower_bitmap(nir_shader *shader, unsigned sampler, bool swizzle_xxxx)
{
   const nir_lower_bitmap_options options = {sampler, swizzle_xxxx};
   return nir_lower_bitmap(shader, &options);
}

static inline bool
adapt_nir_lower_pntc_ytransform(nir_shader *shader)
{
   static const gl_state_index16 tokens[1][STATE_LENGTH] = {{1}};
   return nir_lower_pntc_ytransform(shader, tokens);
}

static inline bool
adapt_nir_lower_single_sampled(nir_shader *shader, bool sample_mask_in)
{
   const nir_lower_single_sampled_options options = {sample_mask_in};
   return nir_lower_single_sampled(shader, &options);
}

/* The arguments say what the hardware has. */
static inline bool
adapt_nir_lower_wpos_ytransform(nir_shader *shader, bool upper_left, bool integer_center)
{
   const nir_lower_wpos_ytransform_options options = {
      {2}, upper_left, !upper_left, integer_center, !integer_center};
   return nir_lower_wpos_ytransform(shader, &options);
}
