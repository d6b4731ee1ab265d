/* SPDX-License-Identifier: MIT */

/* A matrix, passed by value, applied to points. */

/*!
[config]
name: floats transform

[test]
name: project
kernel_name: project
global_size: 2 0 0
arg_in: 1 buffer float3[2] 2.25 5.25 -0.75 6 4.5 4.25
arg_in: 2 float16 -6.25 -4.75 6.5 -7 -1.5 -5 2.25 -0.5 -1.75 -1.75 6 3 6.25 7.75 2.75 0
arg_out: 0 buffer float4[2] -14.375 -27.875 24.6875 -20.625 -45.4375 -50.6875 77.375 -31.5
!*/

kernel void project(global float4 *out, global const float3 *points, float16 m)
{
   size_t i = get_global_id(0);
   float3 p = points[i];
   out[i] = m.s0123 * p.x + m.s4567 * p.y + m.s89ab * p.z + m.scdef;
}
