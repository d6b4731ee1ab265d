/* SPDX-License-Identifier: MIT */

/* A 64-bit double vec4 is loaded whole from a storage buffer. */

/*!
[test]
global_size: 2 0 0
local_size: 2 0 0
arg_out: 0 buffer double[2] -3 9.5
arg_in: 1 buffer double4[2] -1.5 0.25 2 -2 -0.25 1.5 3.25 -0.75
!*/

#version 450

layout(local_size_x = 2) in;

layout(binding = 0) writeonly buffer Out { double sums[]; };
layout(binding = 1) readonly buffer In { dvec4 vectors[]; };

void main()
{
   uint i = gl_GlobalInvocationID.x;
   dvec4 v = vectors[i];
   sums[i] = v.x + v.y * 2 + v.z * 3 + v.w * 4;
}
