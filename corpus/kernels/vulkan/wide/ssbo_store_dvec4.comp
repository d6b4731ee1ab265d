/* SPDX-License-Identifier: MIT */

/* A 64-bit double vec4 is stored whole to a storage buffer. */

/*!
[test]
global_size: 2 0 0
local_size: 2 0 0
arg_out: 0 buffer double4[2] -2.5 -3.75 -5 -6.25 1 1.5 2 2.5
arg_in: 1 buffer double[2] -1.25 0.5
!*/

#version 450

layout(local_size_x = 2) in;

layout(binding = 0) writeonly buffer Out { dvec4 vectors[]; };
layout(binding = 1) readonly buffer In { double seeds[]; };

void main()
{
   uint i = gl_GlobalInvocationID.x;
   vectors[i] = seeds[i] * dvec4(2, 3, 4, 5);
}
