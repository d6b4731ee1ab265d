/* SPDX-License-Identifier: MIT */

/* A 64-bit double vec3 comes from a uniform buffer, at a fixed and at a run-time offset. */

/*!
[test]
global_size: 2 0 0
local_size: 2 0 0
arg_out: 0 buffer double[2] 5.5 2.5
arg_in: 1 buffer double3[3] 1.5 3.25 -0.75 1 2.75 -1.25 0.5 2.25 -1.75
!*/

#version 450

layout(local_size_x = 2) in;

layout(binding = 0) writeonly buffer Out { double sums[]; };
layout(binding = 1) uniform In { dvec3 vectors[2]; dvec3 bias; };

void main()
{
   uint i = gl_GlobalInvocationID.x;
   dvec3 v = vectors[i & 1] + bias;
   sums[i] = v.x + v.y * 2 + v.z * 3;
}
