/* SPDX-License-Identifier: MIT */

/* What panfrost brings into a compute shader on Valhall. For buffers it keeps to NIR's common
 * intrinsics, with handles for slots. Image atomics and texel buffers go through the address of a
 * texel, and a conversion descriptor, which here is the texel's pipe_format.
 */

#include "interp/intrinsics/image.h"

/* A handle names its table, so only one of the two locations can have it. */
static bool
find_image(struct nc_invocation *inv, struct nc_image *image)
{
   const struct nc_value *handle = nc_src(inv, 0);
   if (!handle->undefined && (nc_find_image(inv, handle->bits, NC_LOCATION_IMAGE, image) ||
                              nc_find_image(inv, handle->bits, NC_LOCATION_TEXTURE, image)))
      return true;

   nc_give_undefined(inv, handle->undefined ? handle->provenance : 0);
   return false;
}

/* The address of the texel that the second source names. */
static uint64_t
texel_address(struct nc_invocation *inv, const struct nc_image *image)
{
   const uint32_t size[3] = {image->input->image.width, MAX2(image->input->image.height, 1),
                             MAX2(image->input->image.depth, 1)};
   struct nc_value at[3];
   nc_image_coords(image, nc_src(inv, 1), nc_src_def(inv, 1)->num_components, at);

   uint64_t index = 0;
   for (unsigned i = 3; i-- > 0;) {
      /* The hardware gives an address at which stores are dropped, and the interpreter has none. */
      if (at[i].undefined || at[i].bits >= size[i])
         nc_abandon_run(inv, "the address of a texel outside its image");
      index = index * size[i] + at[i].bits;
   }
   return image->region->address + index * image->texel_size;
}

static void
image_texel_address(struct nc_invocation *inv)
{
   struct nc_image image;
   if (find_image(inv, &image))
      nc_give(inv, 0, texel_address(inv, &image));
}

static void
load_texel_buffer_address(struct nc_invocation *inv)
{
   struct nc_image image;
   if (!find_image(inv, &image))
      return;

   const uint64_t address = texel_address(inv, &image);
   nc_give(inv, 0, address);
   nc_give(inv, 1, address >> 32);
   nc_dest(inv)[2] = nc_undefined(32, nc_provenance(NC_CAUSE_UNDEF, inv->current->op));
}

static void
load_conversion(struct nc_invocation *inv)
{
   struct nc_image image;
   if (find_image(inv, &image))
      nc_give(inv, 0, image.format);
}

/* Finds the texel buffer and the texel that an address and a conversion lead back to. */
static bool
find_texel(struct nc_invocation *inv, unsigned first_src, struct nc_image *image, int64_t at[3])
{
   const struct nc_value *conversion = nc_src(inv, first_src + 1);
   const struct nc_resolved_address resolved =
      nc_locate(inv, nc_address(NC_SPACE_GLOBAL, nc_src(inv, first_src), 1, 0), NULL);
   if (resolved.provenance || !resolved.region || resolved.region->arg < 0 ||
       conversion->undefined ||
       !nc_find_image(inv, NC_HANDLE_ARG | resolved.region->arg, NC_LOCATION_IMAGE, image) ||
       conversion->bits != image->format || resolved.offset % image->texel_size) {
      nc_abandon_run(inv, "a converting access that is not to a texel in its own format");
      return false;
   }

   at[0] = resolved.offset / image->texel_size;
   at[1] = at[2] = 0;
   return true;
}

static void
load_converted(struct nc_invocation *inv)
{
   struct nc_image image;
   struct nc_value texel[4];
   int64_t at[3];
   if (find_texel(inv, 0, &image, at) && nc_read_texel(inv, &image, at, texel))
      nc_give_texel(inv, nir_intrinsic_dest_type(inv->current->intr), texel);
   else
      nc_give_undefined(inv, 0);
}

static void
store_converted(struct nc_invocation *inv)
{
   struct nc_image image;
   int64_t at[3];
   struct nc_resolved_address resolved;
   if (find_texel(inv, 1, &image, at) && nc_locate_texel(&image, at, &resolved))
      nc_write_texel(inv, &image, &resolved, 0);
}

static const struct nc_intrinsic intrinsics[] = {
   {.name = "image_texel_address", .run = image_texel_address},
   {.name = "load_texel_buf_index_address_pan", .run = load_texel_buffer_address},
   {.name = "load_texel_buf_conv_pan", .run = load_conversion},
   {.name = "load_global_cvt_pan", .run = load_converted},
   {.name = "store_global_cvt_pan", .run = store_converted},
   {0},
};

const struct nc_dialect nc_panfrost_dialect = {.intrinsics = intrinsics};
