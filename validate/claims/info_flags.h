/* SPDX-License-Identifier: MIT */

/* Which flags of shader_info an instruction needs. */
#pragma once

#include "validate/claims/family.h"
#include "validate/claims/step_info.h"

/* The bit of system_values_read that it needs, or SYSTEM_VALUE_MAX. */
gl_system_value nc_system_value_of(const nir_instr *instr);
/* The bit of the stream to which it emits a vertex, or 0. */
unsigned nc_emitted_stream(const nir_instr *instr);

/* The member that the instruction needs and `info` lacks, or NULL. If `only` is given, one that it
 * has.
 */
const char *nc_missing_flag(const shader_info *info, const shader_info *only,
                            const nir_instr *instr);
