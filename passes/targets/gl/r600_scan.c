/* SPDX-License-Identifier: MIT */

/* r600 takes a tessellation shader's modes from nir_tgsi_scan_shader(), which is empty in a Mesa
 * that is built without LLVM, as ours is. This is the one that other builds have.
 */

#undef DRAW_LLVM_AVAILABLE
#define DRAW_LLVM_AVAILABLE 1

#include "nir/nir_to_tgsi_info.c" /* NOLINT(bugprone-suspicious-include) */

void nc_r600_scan_shader(const nir_shader *shader, struct tgsi_shader_info *info);

void
nc_r600_scan_shader(const nir_shader *shader, struct tgsi_shader_info *info)
{
   nir_tgsi_scan_shader(shader, info, true);
}
