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

/* Sets of stages have a bit for each mesa_shader_stage. */
#define NC_COMPUTE_STAGES (BITFIELD_BIT(MESA_SHADER_COMPUTE) | BITFIELD_BIT(MESA_SHADER_KERNEL))
#define NC_GRAPHICS_STAGES                                                                         \
   (BITFIELD_MASK(MESA_SHADER_FRAGMENT + 1) | BITFIELD_BIT(MESA_SHADER_TASK) |                     \
    BITFIELD_BIT(MESA_SHADER_MESH))

struct nc_wanted_stages {
   unsigned allowed, any_of;
   bool linked;       /* more than one */
   bool mostly_alone; /* each stage is run again for every other that is compared */
};

bool nc_stages_suit(unsigned mask, const struct nc_wanted_stages *wanted);
bool nc_can_generate_stages(const struct nc_wanted_stages *wanted);

/* Gives `pipeline`, which has a target and a context, a graphics stage or several that are linked.
 * They are like spirv_to_nir's output, and have no interfaces yet.
 */
void nc_generate_stages(struct nc_pipeline *pipeline, struct nc_byte_stream *stream,
                        const struct nc_wanted_stages *wanted, const char *focus);

/* A vertex shader that hardware without integers could run: its own are small, and stay inside. */
void nc_generate_without_integers(struct nc_pipeline *pipeline, struct nc_byte_stream *stream,
                                  const char *focus);

/* The bit sizes, ORed together, that no graphics shader on this target has. */
unsigned nc_lacked_integer_sizes(const struct nc_target *target);

/* Makes a few changes that add no undefined behaviour. `donor`, or NULL, gives pieces. */
void nc_mutate(struct nc_sample *sample, struct nc_byte_stream *stream,
               const struct nc_target *target, bool portable, nir_shader *donor);
