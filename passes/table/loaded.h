/* SPDX-License-Identifier: MIT */

/* Passes from a file of the user's. For `--load`, fuzz/coverage/load_passes.py links a copy of the
 * program with that file, and with a constructor that calls these.
 */
#pragma once

#include "passes/table/table.h"

struct nc_loaded {
   const char *program;      /* of which this is a copy; NULL if it is none */
   const char *const *files; /* their real paths, up to a NULL */
};

extern struct nc_loaded nc_loaded;

/* A pass that the table has already keeps its row, and the linker has given that the new code. */
void nc_load_pass(const char *name, bool (*pass)(nir_shader *), const char *declaration);

/* "--load FILE " for each file, for a printed command; with `names_only`, without its folder. */
char *nc_load_arguments(void *mem_ctx, bool names_only);
