/* SPDX-License-Identifier: MIT */

/* Image loads, stores, atomics and queries. Mesa's format code packs and unpacks the texels. */

#include "validate/exec/image.h"

#include "validate/exec/alu.h"
#include "validate/exec/intrinsics.h"

#include "util/format/u_format.h"

#define CL_TARGET_OPENCL_VERSION 300
#include "CL/cl.h"

static enum pipe_format
format_of(const struct nc_input *input)
{
   static const struct {
      uint32_t cl;
      enum util_format_type type;
      unsigned bits;
      bool normalized;
   } types[] = {
      {CL_SNORM_INT8, UTIL_FORMAT_TYPE_SIGNED, 8, true},
      {CL_SNORM_INT16, UTIL_FORMAT_TYPE_SIGNED, 16, true},
      {CL_UNORM_INT8, UTIL_FORMAT_TYPE_UNSIGNED, 8, true},
      {CL_UNORM_INT16, UTIL_FORMAT_TYPE_UNSIGNED, 16, true},
      {CL_SIGNED_INT8, UTIL_FORMAT_TYPE_SIGNED, 8, false},
      {CL_SIGNED_INT16, UTIL_FORMAT_TYPE_SIGNED, 16, false},
      {CL_SIGNED_INT32, UTIL_FORMAT_TYPE_SIGNED, 32, false},
      {CL_UNSIGNED_INT8, UTIL_FORMAT_TYPE_UNSIGNED, 8, false},
      {CL_UNSIGNED_INT16, UTIL_FORMAT_TYPE_UNSIGNED, 16, false},
      {CL_UNSIGNED_INT32, UTIL_FORMAT_TYPE_UNSIGNED, 32, false},
      {CL_HALF_FLOAT, UTIL_FORMAT_TYPE_FLOAT, 16, false},
      {CL_FLOAT, UTIL_FORMAT_TYPE_FLOAT, 32, false},
   };
   const uint32_t order = input->image.order;
   if (order == CL_BGRA && input->image.channel_type == CL_UNORM_INT8)
      return PIPE_FORMAT_B8G8R8A8_UNORM;

   const unsigned channels = order == CL_RGBA ? 4
                             : order == CL_RG ? 2
                                              : order == CL_R || order == CL_DEPTH;
   for (unsigned i = 0; i < ARRAY_SIZE(types) && channels; i++) {
      if (types[i].cl == input->image.channel_type) {
         return util_format_get_array(types[i].type, types[i].bits, channels, types[i].normalized,
                                      !types[i].normalized &&
                                         types[i].type != UTIL_FORMAT_TYPE_FLOAT);
      }
   }
   return PIPE_FORMAT_NONE;
}

unsigned
nc_texel_size(const struct nc_input *input)
{
   return util_format_get_blocksize(format_of(input));
}

static unsigned
dimensions(const struct nc_arg *arg)
{
   return glsl_get_sampler_dim_coordinate_components(arg->image_dim);
}

uint32_t
nc_image_size(const struct nc_arg *arg, const struct nc_input *input, unsigned component)
{
   const uint32_t depth = MAX2(input->image.depth, 1);
   if (component == 0)
      return input->image.width;
   if (component == 1 && dimensions(arg) > 1)
      return MAX2(input->image.height, 1);
   return arg->image_dim == GLSL_SAMPLER_DIM_CUBE ? depth / 6 : depth;
}

bool
nc_find_image(struct nc_invocation *inv, uint32_t handle, enum nc_home home, struct nc_image *image)
{
   const struct nc_machine *machine = inv->machine;
   const struct nc_binding *row = nc_find_home(machine->bindings, home, handle);
   const uint32_t index = row ? row->index : handle ^ NC_HANDLE_ARG;
   if (index >= nc_num_args(machine->bindings))
      return false;

   image->arg = util_dynarray_element(&machine->bindings->args, struct nc_arg, index);
   image->input = &machine->launch->inputs[index];
   image->region = &machine->run->windows[NC_WINDOW_FIRST_ARG + index];
   if (image->arg->kind != NC_ARG_IMAGE)
      return false;

   image->format = format_of(image->input);
   if (image->format == PIPE_FORMAT_NONE)
      nc_abandon_run(inv, "an image format that the executor does not know");
   else if (image->arg->image_dim == GLSL_SAMPLER_DIM_MS)
      nc_abandon_run(inv, "a multisampled image");
   image->texel_size = util_format_get_blocksize(image->format);
   return !nc_stopped(machine);
}

void
nc_image_coords(const struct nc_image *image, const struct nc_value *given, unsigned count,
                struct nc_value coords[3])
{
   const unsigned used = dimensions(image->arg);
   for (unsigned i = 0; i < 3; i++)
      coords[i] = i < MIN2(used, count) ? given[i] : nc_defined(0);
   if (image->arg->image_array && used < MIN2(count, 3))
      coords[2] = given[used];
}

static bool
locate_texel(const struct nc_image *image, const int64_t at[3], struct nc_spot *spot)
{
   const int64_t width = image->input->image.width, height = MAX2(image->input->image.height, 1);
   if (at[0] < 0 || at[0] >= width || at[1] < 0 || at[1] >= height || at[2] < 0 ||
       at[2] >= MAX2(image->input->image.depth, 1))
      return false;

   const uint64_t offset = (((uint64_t)at[2] * height + at[1]) * width + at[0]) * image->texel_size;
   *spot = (struct nc_spot){image->region, offset, .high = image->region->size, .address = offset};
   return offset < image->region->size;
}

/* Such texels are moved a channel at a time, which keeps what is known of each. */
static bool
has_whole_channels(enum pipe_format format)
{
   const struct util_format_description *description = util_format_description(format);
   return description->is_array && description->channel[0].size == 32 &&
          !description->channel[0].normalized;
}

bool
nc_read_texel(struct nc_invocation *inv, const struct nc_site *site, const struct nc_image *image,
              const int64_t at[3], struct nc_value texel[4])
{
   struct nc_spot spot;
   if (!locate_texel(image, at, &spot))
      return false;

   const unsigned size = util_format_get_blocksize(image->format);
   if (has_whole_channels(image->format)) {
      texel[1] = texel[2] = nc_defined(0);
      texel[3] = nc_defined(util_format_is_pure_integer(image->format) ? 1 : fui(1));
      nc_read(inv, site, &spot, 32, size / 4, 4, texel);
      return true;
   }

   struct nc_value bytes[16];
   uint8_t packed[16];
   uint32_t channels[4];
   nc_read(inv, site, &spot, 8, size, 1, bytes);
   for (unsigned i = 0; i < size; i++)
      packed[i] = bytes[i].bits;
   util_format_unpack_rgba(image->format, channels, packed, 1);
   for (unsigned c = 0; c < 4; c++) {
      texel[c] = nc_defined(channels[c]);
      for (unsigned i = 0; i < size; i++)
         nc_taint(&texel[c], 32, &bytes[i]);
      if (!util_format_is_pure_integer(image->format))
         nc_add_noise(inv->machine, &texel[c], 32, fabsf(uif(channels[c])));
   }
   return true;
}

static struct nc_value
resize(struct nc_invocation *inv, struct nc_value value, nir_alu_type type, unsigned from,
       unsigned to)
{
   const nir_alu_type base = nir_alu_type_get_base_type(type);
   if (from == to)
      return value;
   return nc_compute(inv, nir_type_conversion_op(base | from, base | to, nir_rounding_mode_undef),
                     from, value, value);
}

void
nc_give_texel(struct nc_invocation *inv, const struct nc_site *site, nir_alu_type type,
              const struct nc_value texel[4])
{
   for (unsigned c = 0; c < MIN2(site->components, 4); c++)
      nc_dest(inv, site)[c] =
         resize(inv, texel[c], type ? type : nir_type_uint, 32, site->bit_size);
}

void
nc_give_undefined(struct nc_invocation *inv, const struct nc_site *site, uint32_t marks)
{
   for (unsigned c = 0; c < site->components; c++)
      nc_dest(inv, site)[c] = nc_undefined(site->bit_size, marks);
}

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
   return !marks && locate_texel(image, at, spot);
}

static void
write_texel(struct nc_invocation *inv, const struct nc_site *site, const struct nc_image *image,
            const struct nc_spot *spot, unsigned src)
{
   const nir_def *data = site->intr->src[src].ssa;
   const nir_alu_type type = nir_alu_type_get_base_type(nir_intrinsic_src_type(site->intr));
   const unsigned size = util_format_get_blocksize(image->format);
   struct nc_value texel[4];
   for (unsigned c = 0; c < 4; c++) {
      texel[c] = c < data->num_components ? resize(inv, nc_src(inv, site, src)[c],
                                                   type ? type : nir_type_uint, data->bit_size, 32)
                                          : nc_undefined(32, nc_marks(NC_CAUSE_UNDEF, site->op));
   }
   if (has_whole_channels(image->format)) {
      nc_write(inv, site, spot, 32, BITFIELD_MASK(size / 4), 4, texel);
      return;
   }

   uint32_t channels[4];
   uint8_t packed[16];
   struct nc_value bytes[16];
   for (unsigned c = 0; c < 4; c++) {
      /* How a float is rounded to a narrow channel is up to the hardware. */
      if (!util_format_is_pure_integer(image->format))
         nc_add_noise(inv->machine, &texel[c], 32, fabsf(uif(texel[c].bits)) * 4096);
      channels[c] = texel[c].bits;
   }
   util_format_pack_rgba(image->format, packed, channels, 1);
   for (unsigned i = 0; i < size; i++) {
      bytes[i] = nc_defined(packed[i]);
      for (unsigned c = 0; c < util_format_get_nr_components(image->format); c++)
         nc_taint(&bytes[i], 8, &texel[c]);
   }
   nc_write(inv, site, spot, 8, BITFIELD_MASK(size), 1, bytes);
}

void
nc_write_texel(struct nc_invocation *inv, const struct nc_site *site, const struct nc_image *image,
               const int64_t at[3], unsigned src)
{
   struct nc_spot spot;
   if (locate_texel(image, at, &spot))
      write_texel(inv, site, image, &spot, src);
}

static void
image_store(struct nc_invocation *inv, const struct nc_site *site)
{
   struct nc_image image;
   struct nc_spot spot;
   if (find_texel_to_write(inv, site, &image, &spot))
      write_texel(inv, site, &image, &spot, 3);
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
