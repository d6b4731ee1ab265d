/* SPDX-License-Identifier: MIT */

/* The flags and masks of shader_info are not in a shader's hash, as they go stale and are gathered
 * anew between steps. These keep what happens to them with the step that does it.
 */
#pragma once

#include "ir/compat/compat.h"

void nc_copy_flags(shader_info *to, const shader_info *from);
void nc_copy_io_masks(shader_info *to, const shader_info *from);

bool nc_clears_a_flag(const nir_shader *before, const nir_shader *after);
bool nc_loses_a_slot(const nir_shader *before, const nir_shader *after);
