/* SPDX-License-Identifier: MIT */

/* Samplers that the program declares, read past the image's edges. */

/*!
[config]
name: images edges

[test]
name: gradient
kernel_name: gradient
dimensions: 2
global_size: 3 2 0
arg_in: 1 image float4 -1.25 1.5 -7 0.25 -0.25 -8 -2.75 -4.75 5 -1.25 -7.25 -6.25 -2.5 0 -5 0.75 \
   -8 8 -7.25 1.25 -4.25 -1.75 0.25 5.75 \
   image_type 2d image_width 3 image_height 2 \
   image_channel_order RGBA image_channel_data_type FLOAT
arg_out: 0 buffer float4[6] -0.25 -8 -2.75 -4.75 5 -1.25 -7.25 -6.25 5 -1.25 -7.25 -6.25 -6.75 \
   6.5 -0.25 1 -4 6.25 3 10.5 -9.25 -0.5 7.5 12
!*/

constant sampler_t to_edge =
   CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_NEAREST;
constant sampler_t to_border =
   CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP | CLK_FILTER_NEAREST;

kernel void gradient(global float4 *out, read_only image2d_t in)
{
   int x = get_global_id(0), y = get_global_id(1);
   out[y * get_global_size(0) + x] =
      read_imagef(in, to_edge, (int2)(x + 1, y)) - read_imagef(in, to_border, (int2)(x, y - 1));
}
