/* SPDX-License-Identifier: MIT */

/* Images and their texels, which Mesa's format code packs and unpacks. */

#include "interp/intrinsics/image.h"

#include "interp/alu/alu.h"
#include "interp/random.h"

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
nc_image_extent(const struct nc_arg *arg, const struct nc_input *input, unsigned level,
                unsigned axis)
{
   const uint32_t sizes[3] = {input->image.width, input->image.height, input->image.depth};
   return u_minify(sizes[axis], axis < 2 || arg->image_dim == GLSL_SAMPLER_DIM_3D ? level : 0);
}

static uint32_t
size_as(const struct nc_arg *arg, const struct nc_input *input, enum glsl_sampler_dim dim,
        unsigned level, unsigned component)
{
   const bool linear = glsl_get_sampler_dim_coordinate_components(dim) == 1;
   const unsigned axis = component == 1 && linear ? 2 : MIN2(component, 2);
   return nc_image_extent(arg, input, level, axis) /
          (axis == 2 && dim == GLSL_SAMPLER_DIM_CUBE ? 6 : 1);
}

uint32_t
nc_image_size(const struct nc_arg *arg, const struct nc_input *input, unsigned component)
{
   return size_as(arg, input, arg->image_dim, 0, component);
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

   *image = (struct nc_image){.arg = nc_arg_at(machine, index),
                              .input = &machine->launch->inputs[index],
                              .region = &machine->run->buffers[NC_BUFFER_FIRST_ARG + index]};
   if (image->arg->kind != NC_ARG_IMAGE)
      return false;

   image->format = format_of(image->input);
   if (image->format == PIPE_FORMAT_NONE)
      nc_abandon_run(inv, "an image format that the executor does not know");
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
has_level(const struct nc_image *image)
{
   return image->level >= 0 && image->level < nc_image_levels(image->input);
}

static bool
is_inside(const struct nc_image *image, const int64_t at[3])
{
   if (!has_level(image) || image->sample < 0 || image->sample >= nc_image_samples(image->input))
      return false;
   for (unsigned i = 0; i < 3; i++) {
      if (at[i] < 0 || at[i] >= nc_image_extent(image->arg, image->input, image->level, i))
         return false;
   }
   return true;
}

static uint64_t
hash_position(const struct nc_image *image, const int64_t at[3], int64_t sample, uint32_t key)
{
   const int64_t position[] = {at[0], at[1], at[2], image->level, sample};
   return XXH64(position, sizeof(position), (uint64_t)key << 32 | image->input->image.scatter);
}

/* How many samples lie before this one. */
static uint64_t
sample_number(const struct nc_image *image, const int64_t at[3])
{
   uint64_t before = 0, size[3];
   for (unsigned level = 0;; level++) {
      for (unsigned i = 0; i < 3; i++)
         size[i] = nc_image_extent(image->arg, image->input, level, i);
      if (level == image->level)
         break;
      before += size[0] * size[1] * size[2];
   }
   return (before + (at[2] * size[1] + at[1]) * size[0] + at[0]) * nc_image_samples(image->input) +
          image->sample;
}

bool
nc_locate_texel(const struct nc_image *image, const int64_t at[3],
                struct nc_resolved_address *resolved)
{
   const uint32_t stored = image->region->size / image->texel_size;
   if (!stored || !(image->endless || is_inside(image, at)))
      return false;

   const uint64_t number = image->input->image.scatter
                              ? hash_position(image, at, image->sample, image->key) % stored
                              : sample_number(image, at);
   const uint64_t offset = number * image->texel_size;
   *resolved = (struct nc_resolved_address){image->region, offset, .high = image->region->size,
                                            .address = offset};
   return number < stored;
}

bool
nc_is_resident(const struct nc_image *image, const int64_t at[3])
{
   return hash_position(image, (int64_t[]){at[0] >> 2, at[1] >> 2, at[2]}, -1, 0) % 4 != 0;
}

/* Sample s is in fragment s + this, modulo their number. */
static unsigned
fragment_rotation(const struct nc_image *image, const int64_t at[3])
{
   return hash_position(image, at, -2, 0) % nc_image_samples(image->input);
}

uint32_t
nc_fragment_mask(const struct nc_image *image, const int64_t at[3])
{
   const unsigned samples = nc_image_samples(image->input), rotation = fragment_rotation(image, at);
   uint32_t mask = 0;
   for (unsigned sample = 0; sample < MIN2(samples, 8); sample++)
      mask |= (sample + rotation) % samples << 4 * sample;
   return mask;
}

int64_t
nc_sample_in_fragment(const struct nc_image *image, const int64_t at[3], int64_t fragment)
{
   const unsigned samples = nc_image_samples(image->input);
   return fragment >= 0 && fragment < samples
             ? (fragment + samples - fragment_rotation(image, at)) % samples
             : -1;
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
nc_give_image_size(struct nc_invocation *inv, const struct nc_image *image,
                   enum glsl_sampler_dim dim)
{
   if (!has_level(image)) {
      nc_give_undefined(inv, 0);
      return;
   }
   for (unsigned c = 0; c < inv->current->components; c++)
      nc_give(inv, c, size_as(image->arg, image->input, dim, image->level, c));
}
