/* SPDX-License-Identifier: MIT */

/* Launches for a kernel that came with none. */
#pragma once

#include "interp/run.h"

/* Appends launches (const struct nc_launch *) to `launches`: a few kinds of input, each made as
 * extreme as the kernel allows, or as many as `count` if that is not 0. Runs that show faults of
 * the kernel's, or store nothing, are appended to `faulty_runs` (struct nc_run *). Everything is
 * allocated in `mem_ctx`. If no launch was found, returns why, and `ending` says how the last try
 * ended: after NC_GAVE_UP, another form of the shader may do.
 */
const char *nc_generate_inputs(void *mem_ctx, const struct nc_program *program, uint32_t seed,
                               unsigned count, struct util_dynarray *launches,
                               struct util_dynarray *faulty_runs, enum nc_ending *ending);

/* Gives a launch's buffers the sizes that a run uses, and repeats their contents to fill them.
 * Returns the steps that this took. If it cannot, `*fitted` is false and the launch is of no use.
 */
uint64_t nc_fit_buffers(struct nc_launch *launch, const struct nc_program *program,
                        uint64_t max_steps, bool *fitted);

/* How extreme the numbers in an input are. */
enum nc_style {
   NC_STYLE_TINY,   /* 1 and 2, which keep loops shortest */
   NC_STYLE_SMALL,  /* for floats, numbers that compute exactly */
   NC_STYLE_BOUNDS, /* small, but past every invocation's id */
   NC_STYLE_RANDOM,
   NC_STYLE_EDGES,
};

/* Fills `bytes` with scalars of `type`, which may be nir_type_invalid. */
void nc_generate_values(uint8_t *bytes, uint32_t size, nir_alu_type type, enum nc_style style,
                        uint64_t *random);

/* The shape, format, texels and sampler of the image that is argument `index`. */
void nc_generate_image(void *mem_ctx, struct nc_input *input, const struct nc_interface *interface,
                       unsigned index, bool for_kernel, enum nc_style style, uint64_t *random);
uint32_t nc_generate_sampler(bool for_kernel, uint64_t *random);

/* The edge values of a sized type start with `other`, which is what the value is combined with, and
 * its two neighbours. The type's extremes follow. Past the end of the list they are random.
 */
#define NC_EDGES_AROUND_OTHER 3
#define NC_EDGES_EXTREME 8
uint64_t nc_edge_value(nir_alu_type type, unsigned index, uint64_t other, uint64_t *random);

/* generate_draws.c */
/* Fills in one of a few shapes of draw or, with `least`, one in which as few invocations as can be
 * have side effects. Returns the size that suits each of its stage inputs.
 */
unsigned nc_generate_draw(struct nc_draw *draw, const struct nc_program *program, unsigned shape,
                          bool least, uint64_t *random);
/* Makes it such a least draw. */
void nc_shrink_draw(struct nc_draw *draw);
/* Changes one of its system values, perhaps to `constant`. */
void nc_mutate_draw(struct nc_draw *draw, uint32_t constant, uint64_t *random);
