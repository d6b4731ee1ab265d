/* SPDX-License-Identifier: MIT */

/* Atomics on one of an array of storage images. */

/*!
[test]
global_size: 8 0 0
local_size: 4 0 0
arg_in: 0 image uint 1 2 \
   image_type 2d image_width 2 image_height 1 \
   image_channel_order R image_channel_data_type UNSIGNED_INT32
arg_out: 0 image uint 58 133 \
   image_type 2d image_width 2 image_height 1 \
   image_channel_order R image_channel_data_type UNSIGNED_INT32
arg_in: 1 image uint 1 2 \
   image_type 2d image_width 2 image_height 1 \
   image_channel_order R image_channel_data_type UNSIGNED_INT32
arg_out: 1 image uint 152 126 \
   image_type 2d image_width 2 image_height 1 \
   image_channel_order R image_channel_data_type UNSIGNED_INT32
arg_in: 2 buffer uint[8] 42 79 15 52 89 25 62 99
!*/

#version 450

layout(local_size_x = 4) in;

layout(binding = 0, r32ui) uniform uimage2D counters[2];
layout(binding = 1) readonly buffer In { uint values[]; };

void main()
{
   uint i = gl_GlobalInvocationID.x;
   imageAtomicAdd(counters[gl_WorkGroupID.x & 1], ivec2(i & 1, 0), values[i]);
}
