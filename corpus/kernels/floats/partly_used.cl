/* SPDX-License-Identifier: MIT */

/* Vector arithmetic of which only some lanes are used. */

/*!
[config]
name: floats partly used

[test]
name: first_two
kernel_name: first_two
global_size: 2 0 0
arg_in: 1 buffer float4[2] -2.25 4.75 -5.25 5.25 -6.5 -2.25 2.25 4
arg_in: 2 buffer float4[2] -0.75 6.75 -3.25 -2.5 -4 0.75 1 -3.75
arg_out: 0 buffer float2[2] -3 11.5 -10.5 -1.5

[test]
name: last_two
kernel_name: last_two
global_size: 2 0 0
arg_in: 1 buffer float4[2] -2 3.25 6.25 -8 2.25 3.25 2.25 7.25
arg_in: 2 buffer float4[2] 2.5 -1.5 4.75 -2.25 4 -4 2.75 -8
arg_out: 0 buffer float[2] 10.625 -38

[test]
name: five_of_eight
kernel_name: five_of_eight
global_size: 2 0 0
arg_in: 1 buffer float8[2] -2.75 -2.75 -1 -5 -5 -4.5 -7 2.5 2.75 -4 4.25 -3.5 1.5 -6.75 1 6.5
arg_out: 0 buffer float[2] 62.8125 -58.25

[test]
name: shared_operands
kernel_name: shared_operands
global_size: 1 0 0
arg_in: 2 buffer float4[2] -7.5 -2.5 5 1.75 5 2.5 -7 -3.25
arg_out: 0 buffer float2[1] -2.5 0
arg_out: 1 buffer float4[1] -37.5 -6.25 -35 -5.6875
!*/

kernel void first_two(global float2 *out, global const float4 *a, global const float4 *b)
{
   size_t i = get_global_id(0);
   float4 sum = a[i] + b[i];
   out[i] = sum.xy;
}

kernel void last_two(global float *out, global const float4 *a, global const float4 *b)
{
   size_t i = get_global_id(0);
   float4 product = a[i] * b[i].wzyx;
   out[i] = product.z - product.w;
}

kernel void five_of_eight(global float *out, global const float8 *in)
{
   size_t i = get_global_id(0);
   float8 v = in[i] * in[i].s12345670;
   out[i] = v.s0 + v.s1 + v.s2 + v.s3 + v.s4;
}

/* Here the loads are used in full, so only the sum has lanes to lose. */
kernel void shared_operands(global float2 *out, global float4 *product, global const float4 *in)
{
   float4 a = in[0], b = in[1];
   *product = a * b;
   *out = (a + b).xy;
}
