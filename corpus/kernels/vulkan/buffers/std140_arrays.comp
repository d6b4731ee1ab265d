/* SPDX-License-Identifier: MIT */

/* In std140 an array of scalars has a stride of 16 bytes. */

/*!
[test]
global_size: 4 0 0
local_size: 4 0 0
arg_out: 0 buffer uint[4] 146 2480 960 334
arg_in: 1 buffer uint[16] 11 48 85 21 58 95 31 68 4 41 78 14 51 88 24 61
!*/

#version 450

layout(local_size_x = 4) in;

layout(binding = 0) writeonly buffer Out { uint results[]; };
layout(binding = 1, std140) uniform In { uint scalars[2]; uvec3 v; uint tail; uvec2 pair; };

void main()
{
   uint i = gl_GlobalInvocationID.x;
   results[i] = scalars[i & 1] * v[i % 3] + tail + pair.y;
}
