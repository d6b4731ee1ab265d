/* SPDX-License-Identifier: MIT */

/* One storage image is copied to another, upside down. */

/*!
[test]
dimensions: 2
global_size: 2 2 0
local_size: 2 2 0
arg_out: 0 image float4 2 5.5 -2.5 1 4.5 -3.5 0 3.5 -3 0.5 4 -4 -0.5 3 6.5 -1.5 \
   image_type 2d image_width 2 image_height 2 \
   image_channel_order RGBA image_channel_data_type FLOAT
arg_in: 1 image float4 -1.5 0.25 2 -2 -0.25 1.5 3.25 -0.75 1 2.75 -1.25 0.5 2.25 -1.75 0 1.75 \
   image_type 2d image_width 2 image_height 2 \
   image_channel_order RGBA image_channel_data_type FLOAT
!*/

#version 450

layout(local_size_x = 2, local_size_y = 2) in;

layout(binding = 0, rgba32f) writeonly uniform image2D destination;
layout(binding = 1, rgba32f) readonly uniform image2D source;

void main()
{
   ivec2 at = ivec2(gl_GlobalInvocationID.xy);
   ivec2 from = ivec2(at.x, imageSize(source).y - 1 - at.y);
   imageStore(destination, at, imageLoad(source, from) * 2);
}
