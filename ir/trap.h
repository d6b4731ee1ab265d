/* SPDX-License-Identifier: MIT */

/* Mesa reports by assert() and abort(). These calls turn both into a return value. */
#pragma once

#include "ir/compat.h"

struct nc_assertion {
   const char *condition; /* NULL for a plain abort() */
   const char *file;
   const char *function;
   unsigned line;
};

/* Calls fn(data). Returns false, and fills `failure`, if it aborted; whatever it was changing is
 * then only good for freeing. Signals are not caught.
 */
bool nc_trap(void (*fn)(void *), void *data, struct nc_assertion *failure);

/* Has `listener` told of a failed assertion outside nc_trap(), just before the process dies. */
void nc_on_assertion(void (*listener)(const struct nc_assertion *));

struct nc_complaint {
   const char *condition;  /* what nir_validate asked for, without file and line */
   const char *where;      /* "nir_validate.c:123" */
   const nir_instr *instr; /* the first one complained of, or NULL */
   unsigned count;         /* complaints in all */
   bool stale_metadata;    /* the IR is sound, but metadata marked valid is not */
};

/* nir_validate_shader(), quiet and not fatal. Returns NULL if the shader is valid; otherwise its
 * metadata is dropped.
 */
struct nc_complaint *nc_validate(void *mem_ctx, nir_shader *shader);
