/* SPDX-License-Identifier: MIT */

/* Lighting with the geometric and common built-ins. */

/*!
[config]
name: builtins geometry

[test]
name: shade
kernel_name: shade
global_size: 2 0 0
arg_in: 1 buffer float3[2] 1 2 2 -3 0 4
arg_in: 2 float3 0 0.5 1
arg_out: 0 buffer float4[2] 1 -1 0.5 0.31640625 -2 3 -1.5 0.259259284 tolerance 0.001
!*/

kernel void shade(global float4 *out, global const float3 *normals, float3 light)
{
   size_t i = get_global_id(0);
   float3 n = normals[i];
   float diffuse = clamp(dot(n, light) / (length(n) + 1.0f), 0.0f, 1.0f);
   out[i] = (float4)(cross(n, light) * step(0.5f, diffuse), smoothstep(0.0f, 2.0f, diffuse));
}
