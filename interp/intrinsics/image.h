/* SPDX-License-Identifier: MIT */

/* Images as the interpreter has them: level after level, in rows without padding, with a texel's
 * samples side by side. A scattered one has only a few texels: see nc_input::image.
 */
#pragma once

#include "interp/intrinsics/intrinsics.h"

struct nc_image {
   const struct nc_arg *arg;
   const struct nc_input *input;
   struct nc_region *region;
   enum pipe_format format;
   unsigned texel_size;
   /* The part that is accessed. nc_find_image() leaves these 0. */
   int64_t level, sample;
   uint32_t key; /* of the sampler, for a scattered image */
   bool endless; /* a scattered image that goes on past its edges and its last level */
};

static inline unsigned
nc_image_levels(const struct nc_input *input)
{
   return MAX2(input->image.levels, 1);
}

static inline unsigned
nc_image_samples(const struct nc_input *input)
{
   return MAX2(input->image.samples, 1);
}

static inline bool
nc_is_subpass(enum glsl_sampler_dim dim)
{
   return dim == GLSL_SAMPLER_DIM_SUBPASS || dim == GLSL_SAMPLER_DIM_SUBPASS_MS;
}

/* In bytes. */
unsigned nc_texel_size(const struct nc_input *input);

/* Of a level, along an axis. The third counts slices, layers or faces. */
uint32_t nc_image_extent(const struct nc_arg *arg, const struct nc_input *input, unsigned level,
                         unsigned axis);
/* A component of what image_size gives. */
uint32_t nc_image_size(const struct nc_arg *arg, const struct nc_input *input, unsigned component);

/* The image with this handle, or in this slot of `location`. Returns false if there is none. */
bool nc_find_image(struct nc_invocation *inv, uint32_t handle, enum nc_location location,
                   struct nc_image *image);

/* Puts the layer of a one-dimensional array third, as other arrays have it, and zeroes what the
 * image does not use.
 */
void nc_image_coords(const struct nc_image *image, const struct nc_value *given, unsigned count,
                     struct nc_value coords[3]);

/* Returns false if the texel is outside the image. */
bool nc_locate_texel(const struct nc_image *image, const int64_t at[3],
                     struct nc_resolved_address *resolved);

/* Four 32-bit channels. Returns false if the texel is outside the image. */
bool nc_read_texel(struct nc_invocation *inv, const struct nc_image *image, const int64_t at[3],
                   struct nc_value texel[4]);
/* Stores source `src`, which is of the intrinsic's src_type. */
void nc_write_texel(struct nc_invocation *inv, const struct nc_image *image,
                    const struct nc_resolved_address *resolved, unsigned src);
/* Makes the result of those channels, which are of `type`. */
void nc_give_texel(struct nc_invocation *inv, nir_alu_type type, const struct nc_value texel[4]);
/* Makes the result that of a query of the level's size, by an instruction of this dimension. */
void nc_give_image_size(struct nc_invocation *inv, const struct nc_image *image,
                        enum glsl_sampler_dim dim);

/* For a sparse access. Some tiles of every image are not resident, yet keep their contents. */
bool nc_is_resident(const struct nc_image *image, const int64_t at[3]);
/* AMD's FMASK of a texel: for each sample, four bits that say which fragment holds it. */
uint32_t nc_fragment_mask(const struct nc_image *image, const int64_t at[3]);
int64_t nc_sample_in_fragment(const struct nc_image *image, const int64_t at[3], int64_t fragment);
