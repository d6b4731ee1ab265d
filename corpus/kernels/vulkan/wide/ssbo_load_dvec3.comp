/* SPDX-License-Identifier: MIT */

/* A 64-bit double vec3 is loaded whole from a storage buffer. */

/*!
[test]
global_size: 2 0 0
local_size: 2 0 0
arg_out: 0 buffer double[2] 5 2
arg_in: 1 buffer double3[2] -1.5 0.25 2 -2 -0.25 1.5
!*/

#version 450

layout(local_size_x = 2) in;

layout(binding = 0) writeonly buffer Out { double sums[]; };
layout(binding = 1) readonly buffer In { dvec3 vectors[]; };

void main()
{
   uint i = gl_GlobalInvocationID.x;
   dvec3 v = vectors[i];
   sums[i] = v.x + v.y * 2 + v.z * 3;
}
