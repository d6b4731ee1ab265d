/* SPDX-License-Identifier: MIT */

/* Reads without a sampler, writes, and size queries. */

/*!
[config]
name: images copy

[test]
name: flip
kernel_name: flip
dimensions: 2
global_size: 2 2 0
arg_in: 1 image float4 -4.5 -5.75 -7.5 -6.25 2.5 -6.5 5 1.25 5 3.5 4.5 7.25 4 -5.5 -0.5 -1.5 \
   image_type 2d image_width 2 image_height 2 \
   image_channel_order RGBA image_channel_data_type FLOAT
arg_out: 0 image float4 5 -6.5 2.5 1.25 -7.5 -5.75 -4.5 -6.25 -0.5 -5.5 4 -1.5 4.5 3.5 5 7.25 \
   image_type 2d image_width 2 image_height 2 \
   image_channel_order RGBA image_channel_data_type FLOAT
!*/

kernel void flip(write_only image2d_t out, read_only image2d_t in)
{
   int2 at = (int2)(get_global_id(0), get_global_id(1));
   if (any(at >= min(get_image_dim(in), get_image_dim(out))))
      return;
   float4 texel = read_imagef(in, (int2)(get_image_width(in) - 1 - at.x, at.y));
   write_imagef(out, at, texel.zyxw);
}
