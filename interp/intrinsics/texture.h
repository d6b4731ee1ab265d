/* SPDX-License-Identifier: MIT */

/* Texture instructions. tex_operands.c reads their sources, texture.c has a case for each
 * operation, and sampling.c chooses levels and filters texels.
 */
#pragma once

#include "interp/intrinsics/image.h"

/* What one invocation gives to a texture instruction, in whatever form the instruction has it. */
struct nc_tex_operands {
   nir_texop op;
   enum glsl_sampler_dim dim;
   uint32_t texture, sampler; /* handles or slots */
   double coord[3], layer;    /* after projection; a direction for a cube */
   unsigned coord_bits;
   double comparator, bias, lod, min_lod, max_lod, ddx[3], ddy[3];
   bool has_lod, has_gradients;
   double offset[3], sample, plane;
   /* Undefined if a handle or a coordinate is, and if any other operand is. */
   struct nc_value position_taint, taint;
};

/* Fills in what a driver has packed into sources of its own. `lane` is the invocation that runs the
 * instruction, or another of its quad.
 */
typedef void (*nc_tex_unpacker)(const struct nc_invocation *lane, struct nc_tex_operands *operands);

/* tex_operands.c */
/* NULL if the texture instruction has no such source. */
const struct nc_value *nc_tex_src(const struct nc_invocation *inv, nir_tex_src_type type);
/* The handle or slot of its texture. */
uint32_t nc_texture_handle(const struct nc_invocation *inv);
/* A value of a sized type as a number. If it is undefined, `taint` becomes so. */
double nc_tex_number(const struct nc_value *value, nir_alu_type type, struct nc_value *taint);
/* Turns a place on a face, and a layer that includes the face, back into a direction. */
void nc_restore_cube(struct nc_tex_operands *operands);
/* `unpack` may be NULL. Returns false if the instruction has a source that is not known. */
bool nc_read_tex_operands(const struct nc_invocation *lane, nc_tex_unpacker unpack,
                          struct nc_tex_operands *operands);

/* texture.c */
/* Whether the instruction takes derivatives, and so waits for its quad. */
bool nc_tex_reads_quad(const nir_shader *shader, const nir_tex_instr *tex);
void nc_run_tex(struct nc_invocation *inv, nc_tex_unpacker unpack);

struct nc_sampler {
   enum cl_sampler_addressing_mode addressing;
   enum compare_func compare;
   bool linear, mip_linear, normalized;
};

/* One use of a texture. */
struct nc_lookup {
   struct nc_invocation *inv;
   struct nc_image image;
   struct nc_sampler sampler;
   struct nc_tex_operands operands;
   bool shadow;
   bool nonresident; /* it has read a texel that is not resident */
};

/* sampling.c */
/* The direction to the point (s, t) of a cube's face, where both run from 0 to 1. */
void nc_cube_direction(unsigned face, double s, double t, double direction[3]);
/* The level of detail that the operands' gradients give. */
double nc_lod_of_gradients(const struct nc_lookup *lookup);
/* The same for the coordinates of the upper left, upper right and lower left lanes of a quad. */
double nc_lod_of_quad(const struct nc_lookup *lookup, const struct nc_tex_operands quad[3]);
/* Whether the level of detail can make a difference to a sample. */
bool nc_has_levels(const struct nc_lookup *lookup);
void nc_sample(struct nc_lookup *lookup, double lod, struct nc_value result[4]);
/* One channel of the four texels that a linear filter would read, in the order of textureGather. */
void nc_gather(struct nc_lookup *lookup, double lod, unsigned channel, struct nc_value result[4]);
/* The texel at a position, or what the sampler gives outside the image. */
void nc_fetch(struct nc_lookup *lookup, const int64_t at[3], struct nc_value texel[4]);
