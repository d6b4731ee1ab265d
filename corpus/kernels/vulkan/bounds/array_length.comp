/* SPDX-License-Identifier: MIT */

/* Accesses are guarded by the lengths of the buffers. */

/*!
[test]
global_size: 8 0 0
local_size: 8 0 0
arg_out: 0 buffer uint[6] 305 90 137 83 999 999
arg_in: 1 buffer uint[6] 77 13 50 87 23 60
!*/

#version 450

layout(local_size_x = 8) in;

layout(binding = 0) buffer Out { uint count; uint results[]; };
layout(binding = 1) readonly buffer In { uvec2 pairs[]; };

void main()
{
   uint i = gl_GlobalInvocationID.x;
   if (i == 0)
      count = pairs.length() * 100 + results.length();
   if (i < results.length())
      results[i] = i < pairs.length() ? pairs[i].x + pairs[i].y : 999;
}
