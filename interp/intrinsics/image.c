/* SPDX-License-Identifier: MIT */

/* Images and their texels, which Mesa's format code packs and unpacks. */

#include "interp/intrinsics/image.h"

#include "interp/alu/alu.h"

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
nc_find_image(struct nc_invocation *inv, uint32_t handle, enum nc_location location,
              struct nc_image *image)
{
   const struct nc_machine *machine = inv->machine;
   const struct nc_binding *row = nc_find_location(machine->interface, location, handle);
   const uint32_t index = row ? row->index : handle ^ NC_HANDLE_ARG;
   if (index >= nc_num_args(machine->interface))
      return false;

   image->arg = nc_arg_at(machine, index);
   image->input = &machine->launch->inputs[index];
   image->region = &machine->run->buffers[NC_BUFFER_FIRST_ARG + index];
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

bool
nc_locate_texel(const struct nc_image *image, const int64_t at[3],
                struct nc_resolved_address *resolved)
{
   const int64_t width = image->input->image.width, height = MAX2(image->input->image.height, 1);
   if (at[0] < 0 || at[0] >= width || at[1] < 0 || at[1] >= height || at[2] < 0 ||
       at[2] >= MAX2(image->input->image.depth, 1))
      return false;

   const uint64_t offset = (((uint64_t)at[2] * height + at[1]) * width + at[0]) * image->texel_size;
   *resolved = (struct nc_resolved_address){image->region, offset, .high = image->region->size,
                                            .address = offset};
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
nc_read_texel(struct nc_invocation *inv, const struct nc_image *image, const int64_t at[3],
              struct nc_value texel[4])
{
   struct nc_resolved_address resolved;
   if (!nc_locate_texel(image, at, &resolved))
      return false;

   const unsigned size = util_format_get_blocksize(image->format);
   if (has_whole_channels(image->format)) {
      texel[1] = texel[2] = nc_defined(0);
      texel[3] = nc_defined(util_format_is_pure_integer(image->format) ? 1 : fui(1));
      nc_read(inv, &resolved, 32, size / 4, 4, texel);
      return true;
   }

   struct nc_value bytes[16];
   uint8_t packed[16];
   uint32_t channels[4];
   nc_read(inv, &resolved, 8, size, 1, bytes);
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
nc_give_texel(struct nc_invocation *inv, nir_alu_type type, const struct nc_value texel[4])
{
   for (unsigned c = 0; c < MIN2(inv->current->components, 4); c++)
      nc_dest(inv)[c] =
         resize(inv, texel[c], type ? type : nir_type_uint, 32, inv->current->bit_size);
}

void
nc_write_texel(struct nc_invocation *inv, const struct nc_image *image,
               const struct nc_resolved_address *resolved, unsigned src)
{
   const nir_def *data = nc_src_def(inv, src);
   const nir_alu_type type = nir_alu_type_get_base_type(nir_intrinsic_src_type(inv->current->intr));
   const unsigned size = util_format_get_blocksize(image->format);
   struct nc_value texel[4];
   for (unsigned c = 0; c < 4; c++) {
      texel[c] =
         c < data->num_components
            ? resize(inv, nc_src(inv, src)[c], type ? type : nir_type_uint, data->bit_size, 32)
            : nc_undefined(32, nc_provenance(NC_CAUSE_UNDEF, inv->current->op));
   }
   if (has_whole_channels(image->format)) {
      nc_write(inv, resolved, 32, BITFIELD_MASK(size / 4), 4, texel);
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
   nc_write(inv, resolved, 8, BITFIELD_MASK(size), 1, bytes);
}

void
nc_give_image_size(struct nc_invocation *inv, const struct nc_image *image)
{
   for (unsigned c = 0; c < inv->current->components; c++)
      nc_give(inv, c, nc_image_size(image->arg, image->input, c));
}
