/* SPDX-License-Identifier: MIT */

/* Mesa's validator, with its error as a value. */
#pragma once

#include "ir/compat/compat.h"

struct nc_validation_error {
   const char *condition;  /* what nir_validate asked for, without file and line */
   const char *where;      /* "nir_validate.c:123" */
   const nir_instr *instr; /* the first one that the error is about, or NULL */
   unsigned count;         /* errors in all */
   bool stale_metadata;    /* the IR is sound, but metadata marked valid is not */
};

/* nir_validate_shader(), quiet and not fatal. Returns NULL if the shader is valid; otherwise its
 * metadata is dropped.
 */
struct nc_validation_error *nc_validate(void *mem_ctx, nir_shader *shader);
