/* SPDX-License-Identifier: MIT */

/* libclc, the library behind OpenCL's built-in functions, as NIR. */
#pragma once

#include "corpus/module.h"

#include "nir_spirv.h"

/* Whether `module` has an instruction that spirv_to_nir may turn into a call to the library. */
bool nc_libclc_needed(const struct nc_module *module);

/* The library for these options' pointer width, loaded once a process. NULL if not installed. */
const nir_shader *nc_libclc(const struct spirv_to_nir_options *options);
