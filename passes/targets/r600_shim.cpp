/* SPDX-License-Identifier: MIT */

#include "passes/targets/r600_shim.h"

#include "ir/compat/r600.h"

#include "r600_shader.h"
#include "sfn/sfn_nir.h"
#include "util/u_prim.h"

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
nc_r600_finalize(nir_shader *shader, unsigned level)
{
   r600_finalize_nir_common(shader, static_cast<amd_gfx_level>(level));
}

/* From r600_shader_selector_key() in r600_state_common.c, with no fixed-function state. */
static r600_shader_key
key_for(const nir_shader *shader, const nir_shader *next)
{
   r600_shader_key key = {};
   const bool to_geometry = next && next->info.stage == MESA_SHADER_GEOMETRY;
   switch (shader->info.stage) {
   case MESA_SHADER_VERTEX:
      key.vs.as_ls = next && next->info.stage < MESA_SHADER_GEOMETRY;
      key.vs.as_es = to_geometry;
      break;
   case MESA_SHADER_TESS_CTRL:
      key.tcs.prim_mode = shader->info.tess._primitive_mode
                             ? u_tess_prim_from_shader(shader->info.tess._primitive_mode)
                             : MESA_PRIM_TRIANGLES;
      break;
   case MESA_SHADER_TESS_EVAL:
      key.tes.as_es = to_geometry;
      break;
   case MESA_SHADER_FRAGMENT:
      key.ps.nr_cbufs = util_last_bit64(shader->info.outputs_written >> FRAG_RESULT_DATA0);
      break;
   default:
      break;
   }
   return key;
}

void
nc_r600_compile(nir_shader *shader, const nir_shader *next, unsigned level)
{
   const r600_shader_key key = key_for(shader, next);
   pipe_stream_output_info no_stream_output = {};
   r600_lower_and_optimize_nir(shader, &key, static_cast<amd_gfx_level>(level), &no_stream_output);
}
