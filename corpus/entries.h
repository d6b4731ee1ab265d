/* SPDX-License-Identifier: MIT */

/* A module's entry points, and what each kernel takes. */
#pragma once

#include "corpus/module.h"

/* Fills in the environment, address width and entries of a module whose words are valid. */
void nc_read_entries(struct nc_module *module);
