/* SPDX-License-Identifier: MIT */

#include "passes/targets/r600_shim.h"

#include "ir/compat/r600.h"

#include "r600_shader.h"
#include "sfn/sfn_nir.h"

#define EXPORT(pass)                                                                               \
   bool nc_##pass(nir_shader *shader)                                                              \
   {                                                                                               \
      return r600::pass(shader);                                                                   \
   }

EXPORT(r600_nir_split_64bit_io)
EXPORT(r600_split_64bit_uniforms_and_ubo)
EXPORT(r600_merge_vec2_stores)
EXPORT(r600_split_64bit_alu_and_phi)

bool
nc_r600_nir_64_to_vec2(nir_shader *shader, UNUSED bool support_fp64)
{
   return r600::r600_nir_64_to_vec2(shader NC_R600_FP64(, support_fp64));
}

void
nc_r600_compile(nir_shader *shader, unsigned level)
{
   const auto gfx_level = static_cast<amd_gfx_level>(level);
   const r600_shader_key key = {};
   pipe_stream_output_info no_stream_output = {};
   r600_finalize_nir_common(shader, gfx_level);
   r600_lower_and_optimize_nir(shader, &key, gfx_level, &no_stream_output);
}
