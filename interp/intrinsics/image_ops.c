/* SPDX-License-Identifier: MIT */

/* The intrinsics for image loads, stores, atomics and queries. */

#include "interp/intrinsics/image.h"

#include "util/format/u_format.h"

#define CL_TARGET_OPENCL_VERSION 300
#include "CL/cl.h"

/* Finds the image of an intrinsic, seen in the format that the intrinsic names. */
static bool
find_image(struct nc_invocation *inv, enum nc_location location, struct nc_image *image)
{
   const struct nc_value *handle = nc_src(inv, 0);
   const nir_shader_compiler_options *options = inv->machine->program->shader->options;
   const bool has_base =
      nir_intrinsic_has_range_base(inv->current->intr) && options->lower_image_offset_to_range_base;
   const uint32_t base = has_base ? nir_intrinsic_range_base(inv->current->intr) : 0;
   if (handle->undefined || !nc_find_image(inv, base + handle->bits, location, image)) {
      nc_give_undefined(inv, handle->undefined ? handle->provenance : 0);
      const bool writes = !inv->current->components || inv->current->atomic;
      if (writes && handle->undefined)
         nc_use_undefined(inv, NC_FAULT_UNDEFINED_ADDRESS, inv->current->instr, handle->provenance);
      else if (writes)
         nc_fault(inv, NC_FAULT_BAD_STORE, inv->current->instr, 0,
                  "a store goes to an image that is not bound");
      return false;
   }

   enum pipe_format format = nir_intrinsic_format(inv->current->intr);
   const nir_variable *var = inv->current->pointers[0]
                                ? nir_deref_instr_get_variable(inv->current->pointers[0]->deref)
                                : NULL;
   if (format == PIPE_FORMAT_NONE && var && var->data.mode == nir_var_image)
      format = var->data.image.format;
   if (format != PIPE_FORMAT_NONE)
      image->format = format;

   const unsigned raw_bits = image->arg->raw_channel_bits;
   if (raw_bits && !(nir_intrinsic_access(inv->current->intr) & ACCESS_NON_READABLE)) {
      image->format = util_format_get_array(UTIL_FORMAT_TYPE_UNSIGNED, raw_bits,
                                            MAX2(image->texel_size * 8 / raw_bits, 1), false, true);
   }
   if (inv->current->bit_size == 64 || image->format == PIPE_FORMAT_NONE ||
       util_format_get_blocksize(image->format) > image->texel_size ||
       util_format_description(image->format)->channel[0].size > 32)
      nc_abandon_run(inv, "an image format that the executor does not know");
   return !nc_stopped(inv->machine);
}

static int64_t
read_number(const struct nc_invocation *inv, unsigned src, uint32_t *provenance)
{
   const struct nc_value *value = nc_src(inv, src);
   *provenance = value->undefined ? value->provenance : *provenance;
   return nc_signed(value->bits, nc_src_def(inv, src)->bit_size);
}

/* Returns the provenance of an undefined coordinate, or 0. */
static uint32_t
texel_position(struct nc_invocation *inv, const struct nc_image *image, int64_t at[3])
{
   const nir_def *def = nc_src_def(inv, 1);
   struct nc_value coords[3];
   uint32_t provenance = 0;
   nc_image_coords(image, nc_src(inv, 1), def->num_components, coords);
   for (unsigned i = 0; i < 3; i++) {
      at[i] = nc_signed(coords[i].bits, def->bit_size);
      provenance = coords[i].undefined ? coords[i].provenance : provenance;
   }

   /* A subpass input is read relative to the fragment, and all of its layers are alike. */
   if (nc_is_subpass(nir_intrinsic_image_dim(inv->current->intr))) {
      for (unsigned i = 0; i < 2; i++)
         at[i] += (int64_t)uif(nc_system_value(inv, SYSTEM_VALUE_FRAG_COORD, i));
   }
   return provenance;
}

/* The same, and chooses the sample and the level. `lod_src` is 0 if there is none. */
static uint32_t
sample_position(struct nc_invocation *inv, struct nc_image *image, unsigned lod_src, int64_t at[3])
{
   uint32_t provenance = texel_position(inv, image, at);
   if (nc_image_samples(image->input) > 1)
      image->sample = read_number(inv, 2, &provenance);
   if (lod_src && nc_image_levels(image->input) > 1)
      image->level = read_number(inv, lod_src, &provenance);
   return provenance;
}

static void
load(struct nc_invocation *inv, bool sparse)
{
   struct nc_image image;
   struct nc_value texel[4];
   int64_t at[3];
   if (!find_image(inv, NC_LOCATION_IMAGE, &image))
      return;

   const uint32_t provenance = sample_position(inv, &image, 3, at);
   if (nir_intrinsic_access(inv->current->intr) & ACCESS_FMASK_LOWERED_AMD)
      image.sample = nc_sample_in_fragment(&image, at, image.sample);
   if (provenance || !nc_read_texel(inv, &image, at, texel)) {
      nc_give_undefined(inv, provenance);
      return;
   }

   nc_give_texel(inv, nir_intrinsic_dest_type(inv->current->intr), texel);
   if (sparse)
      nc_give(inv, inv->current->components - 1, !nc_is_resident(&image, at));
}

static void
image_load(struct nc_invocation *inv)
{
   load(inv, false);
}

static void
image_sparse_load(struct nc_invocation *inv)
{
   load(inv, true);
}

static void
image_fragment_mask_load(struct nc_invocation *inv)
{
   struct nc_image image;
   int64_t at[3];
   if (!find_image(inv, NC_LOCATION_IMAGE, &image))
      return;

   const uint32_t provenance = texel_position(inv, &image, at);
   if (provenance)
      nc_give_undefined(inv, provenance);
   else
      nc_give(inv, 0, nc_fragment_mask(&image, at));
}

/* Hardware drops a store outside an image. */
static bool
find_texel_to_write(struct nc_invocation *inv, struct nc_image *image, unsigned lod_src,
                    struct nc_resolved_address *resolved)
{
   int64_t at[3];
   if (!find_image(inv, NC_LOCATION_IMAGE, image))
      return false;

   const uint32_t provenance = sample_position(inv, image, lod_src, at);
   if (provenance)
      nc_use_undefined(inv, NC_FAULT_UNDEFINED_ADDRESS, inv->current->instr, provenance);
   return !provenance && nc_locate_texel(image, at, resolved);
}

static void
image_store(struct nc_invocation *inv)
{
   struct nc_image image;
   struct nc_resolved_address resolved;
   if (find_texel_to_write(inv, &image, 4, &resolved))
      nc_write_texel(inv, &image, &resolved, 3);
}

static void
image_atomic(struct nc_invocation *inv)
{
   struct nc_image image;
   struct nc_resolved_address resolved;
   if (find_texel_to_write(inv, &image, 0, &resolved))
      nc_update(inv, &resolved, 3);
   else
      nc_give_undefined(inv, 0);
}

static void
image_size(struct nc_invocation *inv)
{
   struct nc_image image;
   uint32_t provenance = 0;
   if (!find_image(inv, NC_LOCATION_IMAGE, &image))
      return;

   if (nc_image_levels(image.input) > 1)
      image.level = read_number(inv, 1, &provenance);
   if (provenance)
      nc_give_undefined(inv, provenance);
   else
      nc_give_image_size(inv, &image, nir_intrinsic_image_dim(inv->current->intr));
}

static void
image_levels(struct nc_invocation *inv)
{
   struct nc_image image;
   if (find_image(inv, NC_LOCATION_IMAGE, &image))
      nc_give(inv, 0, nc_image_levels(image.input));
}

static void
image_samples(struct nc_invocation *inv)
{
   struct nc_image image;
   if (find_image(inv, NC_LOCATION_IMAGE, &image))
      nc_give(inv, 0, nc_image_samples(image.input));
}

static void
image_samples_identical(struct nc_invocation *inv)
{
   struct nc_image image;
   if (find_image(inv, NC_LOCATION_IMAGE, &image))
      nc_give(inv, 0, nc_image_samples(image.input) == 1 ? UINT64_MAX : 0);
}

/* A residency code is 0 if every texel was resident. */
static void
is_resident(struct nc_invocation *inv)
{
   nc_give(inv, 0, nc_src(inv, 0)->bits ? 0 : UINT64_MAX);
   nc_taint(nc_dest(inv), inv->current->bit_size, nc_src(inv, 0));
}

static void
join_residency(struct nc_invocation *inv)
{
   nc_give(inv, 0, nc_src(inv, 0)->bits | nc_src(inv, 1)->bits);
   for (unsigned i = 0; i < 2; i++)
      nc_taint(nc_dest(inv), inv->current->bit_size, nc_src(inv, i));
}

static void
load_texture_scale(struct nc_invocation *inv)
{
   struct nc_image image;
   if (nc_src(inv, 0)->undefined ||
       !nc_find_image(inv, nc_src(inv, 0)->bits, NC_LOCATION_TEXTURE, &image)) {
      nc_give_undefined(inv, 0);
      return;
   }
   for (unsigned c = 0; c < 2; c++) {
      nc_give(inv, c,
              nc_float_bits(1.0 / nc_image_extent(image.arg, image.input, 0, c),
                            inv->current->bit_size));
   }
}

/* OpenCL's read-only images are numbered as textures, and keep this intrinsic. */
static void
image_layout(struct nc_invocation *inv)
{
   const bool read_only = nir_intrinsic_access(inv->current->intr) & ACCESS_NON_WRITEABLE;
   struct nc_image image;
   if (!find_image(inv, read_only ? NC_LOCATION_TEXTURE : NC_LOCATION_IMAGE, &image))
      return;

   if (inv->current->intr->intrinsic == nir_intrinsic_image_deref_format)
      nc_give(inv, 0, image.input->image.channel_type - CL_SNORM_INT8);
   else
      nc_give(inv, 0, image.input->image.order - CL_R);
}

#define ROWS(name, function)                                                                       \
   {nir_intrinsic_image_deref_##name, .run = (function)},                                          \
      {nir_intrinsic_image_##name, .run = (function)},                                             \
      {0, "image_heap_" #name, .run = (function)},                                                 \
   {                                                                                               \
      nir_intrinsic_bindless_image_##name, .run = (function)                                       \
   }

const struct nc_intrinsic nc_image_intrinsics[] = {
   ROWS(load, image_load),
   ROWS(store, image_store),
   ROWS(atomic, image_atomic),
   ROWS(atomic_swap, image_atomic),
   ROWS(size, image_size),
   ROWS(levels, image_levels),
   ROWS(samples, image_samples),
   ROWS(samples_identical, image_samples_identical),
   ROWS(sparse_load, image_sparse_load),
   ROWS(fragment_mask_load_amd, image_fragment_mask_load),
   {nir_intrinsic_is_sparse_texels_resident, .run = is_resident},
   {nir_intrinsic_sparse_residency_code_and, .run = join_residency},
   {nir_intrinsic_load_texture_scale, .run = load_texture_scale},
   {nir_intrinsic_image_deref_format, .run = image_layout},
   {nir_intrinsic_image_deref_order, .run = image_layout},
   {0},
};
