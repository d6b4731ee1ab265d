/* SPDX-License-Identifier: MIT */

/* Where a fuzzed shader comes from. */
#pragma once

#include "fuzz/gen/gen.h"

/* A shader and what it takes to run it. All of it belongs to one ralloc context. */
struct nc_sample {
   nir_shader *shader;
   struct nc_interface *interface;
   const struct nc_launch *launch; /* or NULL, to have inputs invented */
   struct nc_wishes wishes;
};

/* A new kernel, with variables and derefs. If `portable`, it is like spirv_to_nir's output, and
 * can go through the OpenCL front end to a driver. With `focus`, the name of a pass, algebraic
 * rules are that pass's if it has any. `wide_subgroups` may be wider than the target's, which only
 * a chain that is made up for the kernel allows for.
 */
struct nc_sample nc_generate(void *mem_ctx, struct nc_byte_stream *stream,
                             const struct nc_target *target, bool portable, const char *focus,
                             bool wide_subgroups);

/* Makes a few changes that add no undefined behaviour. `donor`, or NULL, gives pieces. */
void nc_mutate(struct nc_sample *sample, struct nc_byte_stream *stream,
               const struct nc_target *target, bool portable, nir_shader *donor);
