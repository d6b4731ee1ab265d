/* SPDX-License-Identifier: MIT */

/* The intrinsics for image loads, stores, atomics and queries. */

#include "validate/exec/image.h"
#include "validate/exec/intrinsics.h"

#include "util/format/u_format.h"

#define CL_TARGET_OPENCL_VERSION 300
#include "CL/cl.h"

/* Finds the image of an intrinsic, seen in the format that the intrinsic names. */
static bool
open_image(struct nc_invocation *inv, const struct nc_site *site, enum nc_home home,
           struct nc_image *image)
{
   const struct nc_value *handle = nc_src(inv, site, 0);
   const nir_shader_compiler_options *options = inv->machine->program->shader->options;
   const bool has_base =
      nir_intrinsic_has_range_base(site->intr) && options->lower_image_offset_to_range_base;
   const uint32_t base = has_base ? nir_intrinsic_range_base(site->intr) : 0;
   if (handle->undefined || !nc_find_image(inv, base + handle->bits, home, image)) {
      nc_give_undefined(inv, site,
                        handle->undefined ? handle->marks : nc_marks(NC_CAUSE_OUTSIDE, site->op));
      if (!site->components || site->atomic)
         nc_fault(inv, NC_FAULT_BAD_STORE, site->instr, 0,
                  "a store goes to an image that is not bound");
      return false;
   }

   enum pipe_format format = nir_intrinsic_format(site->intr);
   const nir_variable *var =
      site->pointers[0] ? nir_deref_instr_get_variable(site->pointers[0]->deref) : NULL;
   if (format == PIPE_FORMAT_NONE && var && var->data.mode == nir_var_image)
      format = var->data.image.format;
   if (format != PIPE_FORMAT_NONE)
      image->format = format;

   const unsigned raw_bits = image->arg->raw_channel_bits;
   if (raw_bits && !(nir_intrinsic_access(site->intr) & ACCESS_NON_READABLE)) {
      image->format = util_format_get_array(UTIL_FORMAT_TYPE_UNSIGNED, raw_bits,
                                            MAX2(image->texel_size * 8 / raw_bits, 1), false, true);
   }
   if (site->bit_size == 64 || image->format == PIPE_FORMAT_NONE ||
       util_format_get_blocksize(image->format) > image->texel_size ||
       util_format_description(image->format)->channel[0].size > 32)
      nc_abandon_run(inv, "an image format that the executor does not know");
   return !nc_stopped(inv->machine);
}

/* Returns the marks of an undefined coordinate, or 0. */
static uint32_t
texel_position(const struct nc_invocation *inv, const struct nc_site *site,
               const struct nc_image *image, int64_t at[3])
{
   const nir_def *def = site->intr->src[1].ssa;
   struct nc_value coords[3];
   uint32_t marks = 0;
   nc_image_coords(image, nc_src(inv, site, 1), def->num_components, coords);
   for (unsigned i = 0; i < 3; i++) {
      at[i] = nc_signed(coords[i].bits, def->bit_size);
      marks = coords[i].undefined ? coords[i].marks : marks;
   }
   return marks;
}

static void
image_load(struct nc_invocation *inv, const struct nc_site *site)
{
   struct nc_image image;
   struct nc_value texel[4];
   int64_t at[3];
   if (!open_image(inv, site, NC_HOME_IMAGE, &image))
      return;

   const uint32_t marks = texel_position(inv, site, &image, at);
   if (!marks && nc_read_texel(inv, site, &image, at, texel))
      nc_give_texel(inv, site, nir_intrinsic_dest_type(site->intr), texel);
   else
      nc_give_undefined(inv, site, marks ? marks : nc_marks(NC_CAUSE_OUTSIDE, site->op));
}

/* Hardware drops a store outside an image. */
static bool
find_texel_to_write(struct nc_invocation *inv, const struct nc_site *site, struct nc_image *image,
                    struct nc_spot *spot)
{
   int64_t at[3];
   if (!open_image(inv, site, NC_HOME_IMAGE, image))
      return false;

   const uint32_t marks = texel_position(inv, site, image, at);
   if (marks)
      nc_use_undefined(inv, NC_FAULT_UNDEFINED_ADDRESS, site->instr, marks);
   return !marks && nc_locate_texel(image, at, spot);
}

static void
image_store(struct nc_invocation *inv, const struct nc_site *site)
{
   struct nc_image image;
   struct nc_spot spot;
   if (find_texel_to_write(inv, site, &image, &spot))
      nc_write_texel_at(inv, site, &image, &spot, 3);
}

static void
image_atomic(struct nc_invocation *inv, const struct nc_site *site)
{
   const bool swaps = nir_intrinsic_infos[site->intr->intrinsic].num_srcs > 4;
   struct nc_image image;
   struct nc_spot spot;
   if (find_texel_to_write(inv, site, &image, &spot))
      nc_update(inv, site, &spot, nc_src(inv, site, 3), swaps ? nc_src(inv, site, 4) : NULL);
   else
      nc_give_undefined(inv, site, nc_marks(NC_CAUSE_OUTSIDE, site->op));
}

static void
image_size(struct nc_invocation *inv, const struct nc_site *site)
{
   struct nc_image image;
   if (!open_image(inv, site, NC_HOME_IMAGE, &image))
      return;
   for (unsigned c = 0; c < site->components; c++)
      nc_give(inv, site, c, nc_image_size(image.arg, image.input, c));
}

static void
give_one(struct nc_invocation *inv, const struct nc_site *site)
{
   nc_give(inv, site, 0, 1);
}

/* OpenCL's read-only images are numbered as textures, and keep this intrinsic. */
static void
image_layout(struct nc_invocation *inv, const struct nc_site *site)
{
   const bool read_only = nir_intrinsic_access(site->intr) & ACCESS_NON_WRITEABLE;
   struct nc_image image;
   if (!open_image(inv, site, read_only ? NC_HOME_TEXTURE : NC_HOME_IMAGE, &image))
      return;

   if (site->intr->intrinsic == nir_intrinsic_image_deref_format)
      nc_give(inv, site, 0, image.input->image.channel_type - CL_SNORM_INT8);
   else
      nc_give(inv, site, 0, image.input->image.order - CL_R);
}

#define ROWS(name, function)                                                                       \
   {nir_intrinsic_image_deref_##name, .run = (function)},                                          \
      {nir_intrinsic_image_##name, .run = (function)},                                             \
   {                                                                                               \
      nir_intrinsic_bindless_image_##name, .run = (function)                                       \
   }

const struct nc_intrinsic nc_image_intrinsics[] = {
   ROWS(load, image_load),
   ROWS(store, image_store),
   ROWS(atomic, image_atomic),
   ROWS(atomic_swap, image_atomic),
   ROWS(size, image_size),
   ROWS(levels, give_one),
   ROWS(samples, give_one),
   {nir_intrinsic_image_deref_format, .run = image_layout},
   {nir_intrinsic_image_deref_order, .run = image_layout},
   {0},
};
