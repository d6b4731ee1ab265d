/* SPDX-License-Identifier: MIT */

/* C entry points to the parts of r600's compiler that are C++. */
#pragma once

#include "nc_config.h"

#include "nir.h"

#ifdef __cplusplus
extern "C" {
#endif

bool nc_r600_nir_split_64bit_io(nir_shader *shader);
bool nc_r600_split_64bit_uniforms_and_ubo(nir_shader *shader);
bool nc_r600_nir_64_to_vec2(nir_shader *shader, bool support_fp64);
bool nc_r600_merge_vec2_stores(nir_shader *shader);
bool nc_r600_split_64bit_alu_and_phi(nir_shader *shader);

/* The driver's two pipelines. `level` is an amd_gfx_level, and `next` the next stage or NULL. */
void nc_r600_finalize(nir_shader *shader, unsigned level);
void nc_r600_compile(nir_shader *shader, const nir_shader *next, unsigned level);

#ifdef __cplusplus
}
#endif
