/* SPDX-License-Identifier: MIT */

/* libclc, the library behind OpenCL's built-in functions, as NIR. */
#pragma once

#include "corpus/module.h"

#include "nir_spirv.h"

struct nc_libclc {
   nir_shader *declarations;  /* every function, with no body: what spirv_to_nir needs */
   struct hash_table *pieces; /* a function's name to a struct blob_reader */
};

/* Whether `module` has an instruction that spirv_to_nir may turn into a call to the library. */
bool nc_libclc_needed(const struct nc_module *module);

/* The library for these options' pointer width, opened once a process. NULL if not installed. */
const struct nc_libclc *nc_libclc_open(const struct spirv_to_nir_options *options);

/* A shader to link `caller` against: the functions that it lacks, and those that they call. */
nir_shader *nc_libclc_extract(void *mem_ctx, const struct nc_libclc *library,
                              const nir_shader *caller);
