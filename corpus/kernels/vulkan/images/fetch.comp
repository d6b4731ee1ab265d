/* SPDX-License-Identifier: MIT */

/* Texels are fetched from a combined image and sampler. */

/*!
[test]
dimensions: 2
global_size: 2 2 0
local_size: 2 2 0
arg_out: 0 buffer float4[4] 0.5 2.25 4 0 3 4.75 0.75 2.5 1.75 3.5 5.25 1.25 4.25 0.25 2 3.75
arg_in: 1 image float4 -1.5 0.25 2 -2 -0.25 1.5 3.25 -0.75 1 2.75 -1.25 0.5 2.25 -1.75 0 1.75 \
   image_type 2d image_width 2 image_height 2 \
   image_channel_order RGBA image_channel_data_type FLOAT
!*/

#version 450

layout(local_size_x = 2, local_size_y = 2) in;

layout(binding = 0) writeonly buffer Out { vec4 results[]; };
layout(binding = 1) uniform sampler2D source;

void main()
{
   ivec2 at = ivec2(gl_GlobalInvocationID.xy);
   ivec2 size = textureSize(source, 0);
   uint width = gl_NumWorkGroups.x * 2;
   if (gl_GlobalInvocationID.z == 0)
      results[at.y * width + at.x] = texelFetch(source, at.yx % size, 0) + size.x;
}
