/* SPDX-License-Identifier: MIT */

/* Calls of Mesa's, in a time that does not grow with the depth of a shader's ifs and loops. */
#pragma once

#include "ir/compat/compat.h"

/* As nir_shader_clone(). */
nir_shader *nc_shader_clone(void *mem_ctx, const nir_shader *shader);

/* As nir_metadata_require(), with dominance and block indices. */
void nc_require_dominance(nir_function_impl *impl);

/* For any other call. Between these, no block, if or loop may be moved or freed. They do not nest,
 * and an abort that nc_trap() catches ends them.
 */
void nc_begin_shortcuts(void);
void nc_end_shortcuts(void);
