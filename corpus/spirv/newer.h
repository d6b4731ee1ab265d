/* SPDX-License-Identifier: MIT */

/* Telling a module that is newer than SPIRV-Tools from one that is invalid. */
#pragma once

#include "corpus/spirv/spirv.h"

struct nc_newer {
   const char *what; /* the first thing that SPIRV-Tools does not know; NULL if it is invalid */
   const char *skip; /* why it cannot be checked; NULL if Mesa knows it and the rest is valid */
};

/* For a module that the validator has refused with `error`. */
struct nc_newer nc_spirv_find_newer(void *mem_ctx, struct nc_spirv spirv, const char *error);

/* For text that nc_spirv_assemble() has refused with `error`. Returns why it is skipped, or NULL if
 * it is bad input.
 */
const char *nc_assembly_is_newer(void *mem_ctx, const char *text, const char *error);

/* The number that Mesa's grammar gives to a name, or -1. `kind` is in SPIRV-Tools' words:
 * "capability", "decoration", "execution mode" or "Opcode name".
 */
int nc_mesa_spirv_number(const char *kind, const char *name);
