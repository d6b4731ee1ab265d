/* SPDX-License-Identifier: MIT */

/* Invents images and samplers.
 *
 * A texture of a Vulkan or OpenGL shader is scattered: large, with levels, and made of a few
 * texels. Its sampler filters, does not wrap, and has a key of its own. So a lookup with another
 * texture, sampler, coordinate or level gives another result, and a rounding error a close one.
 */

#include "interp/intrinsics/image.h"
#include "interp/random.h"
#include "ir/interface/descriptors.h"
#include "validate/inputs/generate_inputs.h"

#define CL_TARGET_OPENCL_VERSION 300
#include "CL/cl.h"

#define SCATTERED_TEXELS 31

uint32_t
nc_generate_sampler(bool for_kernel, uint64_t *random)
{
   if (for_kernel) {
      return nc_random_below(random, 2) ? SAMPLER_ADDRESSING_MODE_CLAMP_TO_EDGE
                                        : SAMPLER_ADDRESSING_MODE_CLAMP;
   }

   const uint64_t bits = nc_random(random);
   const uint32_t compare = bits & 1 ? COMPARE_FUNC_LEQUAL : COMPARE_FUNC_GREATER;
   return SAMPLER_ADDRESSING_MODE_NONE | SAMPLER_FILTER_MODE_LINEAR << 4 | 1 << 8 |
          NC_SAMPLER_MIP_LINEAR | compare << NC_SAMPLER_COMPARE_SHIFT |
          (uint32_t)(bits >> 1) << NC_SAMPLER_KEY_SHIFT;
}

static void
choose_format(struct nc_input *input, const struct nc_arg *arg)
{
   const nir_alu_type base = nir_alu_type_get_base_type(arg->type);
   input->image.order = CL_RGBA;
   input->image.channel_type = base == nir_type_int    ? CL_SIGNED_INT32
                               : base == nir_type_uint ? CL_UNSIGNED_INT32
                                                       : CL_FLOAT;
   input->type = base == nir_type_int || base == nir_type_uint ? base | 32 : nir_type_float32;
   if (arg->image_order && arg->image_channel_type) {
      input->image.order = arg->image_order;
      input->image.channel_type = arg->image_channel_type;
   }
   if (input->image.channel_type == CL_HALF_FLOAT)
      input->type = nir_type_float16;
}

static bool
is_multisampled(const struct nc_arg *arg)
{
   return arg->image_dim == GLSL_SAMPLER_DIM_MS || arg->image_dim == GLSL_SAMPLER_DIM_SUBPASS_MS;
}

static void
choose_small_shape(struct nc_input *input, const struct nc_arg *arg)
{
   const unsigned axes = glsl_get_sampler_dim_coordinate_components(arg->image_dim);
   const bool cube = arg->image_dim == GLSL_SAMPLER_DIM_CUBE;
   input->image.width = 9;
   input->image.height = axes == 1 ? 1 : cube ? 9 : 5;
   input->image.depth = cube ? 6 << arg->image_array : axes == 3 || arg->image_array ? 3 : 1;
   input->image.samples = is_multisampled(arg) ? 4 : 0;
   input->size = nc_texel_size(input) * input->image.width * input->image.height *
                 input->image.depth * nc_image_samples(input);
}

/* Small integers and window coordinates lie inside. Sizes are odd, so that round coordinates seldom
 * fall between two texels.
 */
static void
choose_scattered_shape(struct nc_input *input, const struct nc_arg *arg, uint64_t *random)
{
   const enum glsl_sampler_dim dim = arg->image_dim;
   const unsigned axes = glsl_get_sampler_dim_coordinate_components(dim);
   const bool cube = dim == GLSL_SAMPLER_DIM_CUBE;
   input->image.width = 193 + 2 * nc_random_below(random, 32);
   input->image.height = axes == 1 ? 1
                         : cube    ? input->image.width
                                   : 129 + 2 * nc_random_below(random, 32);
   input->image.depth = arg->image_array ? 14 + nc_random_below(random, 8) : 1;
   if (axes == 3)
      input->image.depth = cube ? 6 * input->image.depth : 65 + 2 * nc_random_below(random, 32);

   if (dim == GLSL_SAMPLER_DIM_1D || dim == GLSL_SAMPLER_DIM_2D || axes == 3)
      input->image.levels = 6 + nc_random_below(random, 3);
   /* ir3 takes it that there are no more, by its option max_samples. */
   input->image.samples = is_multisampled(arg) ? 4 : 0;
   input->image.scatter = 1 + nc_random_below(random, UINT16_MAX);
   input->size = nc_texel_size(input) * SCATTERED_TEXELS;
}

/* They are exact in 16 bits, lie around the small floats, and equal none of those. */
static void
generate_float_texels(struct nc_input *input, uint64_t *random)
{
   for (uint32_t at = 0; at < input->size; at += 4) {
      const float texel = (2 * nc_random_below(random, 256) + 1) / 256.0f;
      memcpy(input->bytes + at, &texel, 4);
   }
}

void
nc_generate_image(void *mem_ctx, struct nc_input *input, const struct nc_interface *interface,
                  unsigned index, bool for_kernel, enum nc_style style, uint64_t *random)
{
   const struct nc_arg *arg = util_dynarray_element(&interface->args, struct nc_arg, index);
   const bool scattered =
      !for_kernel && (nc_is_subpass(arg->image_dim) ||
                      nc_arg_descriptor_type(interface, index).location == NC_LOCATION_TEXTURE);
   choose_format(input, arg);
   if (scattered)
      choose_scattered_shape(input, arg, random);
   else
      choose_small_shape(input, arg);
   input->sampler = nc_generate_sampler(for_kernel, random);
   if (!input->size)
      return;

   /* A filter would spread an infinity, however small its weight. */
   input->bytes = ralloc_size(mem_ctx, input->size);
   if (scattered && input->type == nir_type_float32 && style != NC_STYLE_RANDOM)
      generate_float_texels(input, random);
   else
      nc_generate_values(input->bytes, input->size, input->type, style, random);
}
