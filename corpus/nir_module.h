/* SPDX-License-Identifier: MIT */

/* A .nir file as a module: plain NIR, a reproducer, or a log of a failed validation. */
#pragma once

#include "corpus/module.h"

/* Never NULL: see `error`. A reproducer gives its entry point a binding map and a launch. */
struct nc_module *nc_nir_module_load(void *mem_ctx, const struct nc_source *source);

/* The text of a .nir file that loads with this binding map. */
char *nc_nir_module_write(void *mem_ctx, const nir_shader *shader,
                          const struct nc_interface *interface);
