/* SPDX-License-Identifier: MIT */

/* Images as the interpreter has them: one level and one sample, in rows without padding. */
#pragma once

#include "interp/intrinsics/intrinsics.h"

struct nc_image {
   const struct nc_arg *arg;
   const struct nc_input *input;
   struct nc_region *region;
   enum pipe_format format;
   unsigned texel_size;
};

/* In bytes. */
unsigned nc_texel_size(const struct nc_input *input);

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
/* Makes the result that of a query of the size. */
void nc_give_image_size(struct nc_invocation *inv, const struct nc_image *image);

/* texture.c */
/* NULL if the texture instruction has no such source. */
const struct nc_value *nc_tex_src(const struct nc_invocation *inv, nir_tex_src_type type);
/* The handle or slot of its texture. */
uint32_t nc_texture_handle(const struct nc_invocation *inv);
/* `unpacked` is NULL, or three 32-bit coordinates for an instruction that has no source for them.
 */
void nc_run_tex(struct nc_invocation *inv, const struct nc_value *unpacked);
