/* SPDX-License-Identifier: MIT */

/* A texture is filtered through a sampler from another binding. */

/*!
[test]
global_size: 2 0 0
local_size: 2 0 0
arg_out: 0 buffer float4[2] -0.875 0.875 2.625 -1.375 1.625 0.5 -0.625 1.125 tolerance 0.01
arg_in: 1 image float4 -1.5 0.25 2 -2 -0.25 1.5 3.25 -0.75 1 2.75 -1.25 0.5 2.25 -1.75 0 1.75 \
   image_type 2d image_width 2 image_height 2 \
   image_channel_order RGBA image_channel_data_type FLOAT
arg_in: 2 sampler normalized_coords 1 addressing_mode CLAMP_TO_EDGE filter_mode LINEAR
!*/

#version 450

layout(local_size_x = 2) in;

layout(binding = 0) writeonly buffer Out { vec4 results[]; };
layout(binding = 1) uniform texture2D source;
layout(binding = 2) uniform sampler filtering;

void main()
{
   uint i = gl_GlobalInvocationID.x;
   results[i] = textureLod(sampler2D(source, filtering), vec2(0.5, 0.25 + 0.5 * i), 0);
}
