/* SPDX-License-Identifier: MIT */

/* NIR as text: what nir_print_shader() writes, plus what that loses. */
#pragma once

#include "ir/compat.h"

/* Text that nc_nir_read() turns back into the same shader. */
char *nc_nir_write(void *mem_ctx, const nir_shader *shader);

/* Reads and validates a shader. On failure returns NULL and sets `error` to
 * "LINE:COLUMN: cause". Lines that start with '#' or "//" are skipped, so a reproducer can be
 * passed whole.
 */
nir_shader *nc_nir_read(void *mem_ctx, const char *text, const nir_shader_compiler_options *options,
                        char **error);

/* One instruction, on one line. */
char *nc_instr_text(void *mem_ctx, const nir_instr *instr);

/* The lines that differ, marked "- " and "+ ", with `context` lines around them. Renumbering
 * alone is no difference.
 */
char *nc_nir_diff(void *mem_ctx, const nir_shader *before, const nir_shader *after,
                  unsigned context);
