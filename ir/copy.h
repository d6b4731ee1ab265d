/* SPDX-License-Identifier: MIT */

/* Mesa's copies of a shader, in a time that does not grow with the depth of its ifs and loops. */
#pragma once

#include "ir/compat/compat.h"

/* As nir_shader_clone(). */
nir_shader *nc_shader_clone(void *mem_ctx, const nir_shader *shader);

/* For any other copy. Between these, no if or loop may be moved or freed. They do not nest, and
 * an abort that nc_trap() catches ends the copy.
 */
void nc_begin_copy(void);
void nc_end_copy(void);
