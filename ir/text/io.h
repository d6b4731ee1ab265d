/* SPDX-License-Identifier: MIT */

/* What the reader, the writer and the export share about inputs and outputs. */
#pragma once

#include "ir/compat/compat.h"

/* Mesa's name for a location, such as "VERT_ATTRIB_GENERIC0", which is also one in C; or NULL. */
const char *nc_location_name(mesa_shader_stage stage, nir_variable_mode mode, int location);

/* Returns false unless the name is that of one of the stage's inputs or outputs. */
bool nc_location_value(mesa_shader_stage stage, const char *name, uint32_t *location);

/* nir_var_shader_in or nir_var_shader_out: whose locations its nir_io_semantics counts in. */
nir_variable_mode nc_io_semantics_mode(mesa_shader_stage stage, const nir_intrinsic_instr *intrin);

/* What is captured from one component on. An older Mesa keeps two of the four in each of two
 * indices, which lie side by side.
 */
typedef __typeof__(((nir_io_xfb *)NULL)->out[0]) nc_xfb_range;

void nc_get_xfb_ranges(const nir_intrinsic_instr *intrin, nc_xfb_range ranges[4]);
void nc_set_xfb_ranges(nir_intrinsic_instr *intrin, const nc_xfb_range ranges[4]);
