/* SPDX-License-Identifier: MIT */

/* Signed and unsigned integer images, two of them read at once. */

/*!
[config]
name: images integer texels

[test]
name: difference
kernel_name: difference
dimensions: 2
global_size: 2 2 0
arg_in: 1 image uchar4 180 85 109 116 97 74 179 160 63 239 33 28 28 254 222 196 \
   image_type 2d image_width 2 image_height 2 \
   image_channel_order RGBA image_channel_data_type UNSIGNED_INT8
arg_in: 2 image char4 72 -31 120 10 -112 -85 -78 114 88 -55 -120 3 -4 38 -81 113 \
   image_type 2d image_width 2 image_height 2 \
   image_channel_order RGBA image_channel_data_type SIGNED_INT8
arg_out: 0 image int4 108 116 -11 106 209 159 257 46 -25 294 153 25 32 216 303 83 \
   image_type 2d image_width 2 image_height 2 \
   image_channel_order RGBA image_channel_data_type SIGNED_INT32
!*/

constant sampler_t nearest =
   CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_NEAREST;

kernel void difference(write_only image2d_t out, read_only image2d_t a, read_only image2d_t b)
{
   int2 at = (int2)(get_global_id(0), get_global_id(1));
   uint4 result = read_imageui(a, nearest, at) - as_uint4(read_imagei(b, nearest, at));
   if (all(at < get_image_dim(out)))
      write_imagei(out, at, as_int4(result));
}
