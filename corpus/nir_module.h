/* SPDX-License-Identifier: MIT */

/* A .nir file as a module: plain NIR, a reproducer, or a log of a failed validation. */
#pragma once

#include "corpus/module.h"

/* Reads the module's source. A reproducer gives the entry point an interface and a launch. */
void nc_nir_module_load(struct nc_module *module);

/* The text of a .nir file that loads with this interface. */
char *nc_nir_module_write(void *mem_ctx, const nir_shader *shader,
                          const struct nc_interface *interface);
