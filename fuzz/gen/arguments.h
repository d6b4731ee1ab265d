/* SPDX-License-Identifier: MIT */

/* The arguments that every generated kernel takes, and their values. */
#pragma once

#include "fuzz/sample.h"

/* Sets the generator's addresses, at the start of the kernel. */
void nc_gen_load_arguments(struct nc_gen *g);

/* A pointer into the UBO, or into the invocation's part of the SSBO. */
nir_def *nc_gen_buffer_pointer(struct nc_gen *g, nir_variable_mode mode, unsigned offset);

/* Once the kernel is whole. */
struct nc_interface *nc_gen_interface(void *mem_ctx, const struct nc_gen *g);
struct nc_launch *nc_gen_launch(void *mem_ctx, const struct nc_gen *g, uint64_t seed);
