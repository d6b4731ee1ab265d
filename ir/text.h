/* SPDX-License-Identifier: MIT */

/* NIR as text: what nir_print_shader() writes, plus what that loses. */
#pragma once

#include "ir/compat/compat.h"

#define NC_TEXT_FORMAT 1

/* What nc_nir_read() refuses. docs/nir-text.md lists these too. */
#define NC_TEXT_MAX_BYTES (256u << 20)
#define NC_TEXT_MAX_OBJECTS 4000000  /* instructions, ifs, loops, variables and functions */
#define NC_TEXT_MAX_JUMPS 10000      /* to one place; nir_validate takes quadratic time in this */
#define NC_TEXT_MAX_NESTING 256      /* of ifs and loops */
#define NC_TEXT_MAX_TYPE_DEPTH 32    /* of arrays and structs */
#define NC_TEXT_MAX_MEMBERS 4096     /* of a struct, those of nested structs included */
#define NC_TEXT_MAX_CONSTANTS 500000 /* elements of initialisers */

/* Text that nc_nir_read() turns back into the same shader. */
char *nc_nir_write(void *mem_ctx, const nir_shader *shader);

/* Reads and validates a shader. On failure returns NULL and sets `error` to
 * "LINE:COLUMN: cause". Lines that start with '#' or "//" are skipped, so a reproducer can be
 * passed whole.
 */
nir_shader *nc_nir_read(void *mem_ctx, const char *text, const nir_shader_compiler_options *options,
                        char **error);

/* The stage that the text says it is of, found without reading the rest. */
mesa_shader_stage nc_text_stage(const char *text);

/* Begins the cause when the text is well formed but nir_validate objects. Its condition follows. */
#define NC_TEXT_INVALID "invalid NIR: nir_validate requires "

/* One instruction, on one line. */
char *nc_instr_text(void *mem_ctx, const nir_instr *instr);

/* The lines that differ, marked "- " and "+ ", with `context` lines around them. Renumbering
 * alone is no difference.
 */
char *nc_nir_diff(void *mem_ctx, const nir_shader *before, const nir_shader *after,
                  unsigned context);
