/* SPDX-License-Identifier: MIT */

/* A row-major matrix of doubles, whose columns are loaded with a stride. */

/*!
[test]
global_size: 1 0 0
local_size: 1 0 0
arg_in: 0 buffer double3[1] 0.75 2.5 -1.5
arg_out: 0 buffer double3[1] -3.5 -1.3125 9.5
arg_in: 1 buffer double4[3] -1.5 0.25 2 -2 -0.25 1.5 3.25 -0.75 1 2.75 -1.25 0.5
!*/

#version 450

layout(local_size_x = 1) in;

layout(binding = 0) buffer Vectors { dvec3 v[]; };
layout(binding = 1, row_major) uniform Matrix { dmat3 m; };

void main()
{
   uint i = gl_GlobalInvocationID.x;
   v[i] = m * v[i];
}
