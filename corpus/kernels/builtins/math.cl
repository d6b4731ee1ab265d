/* SPDX-License-Identifier: MIT */

/* Functions from the maths library, some with results through pointers. */

/*!
[config]
name: builtins math

[test]
name: curves
kernel_name: curves
global_size: 3 0 0
arg_in: 1 buffer float[3] 0.5 2 7.25
arg_out: 0 buffer float2[3] 0.606530666 0.463647604 0.135335281 1.10714877 0.000710174383 \
   1.43373013 tolerance 16 ulp

[test]
name: parts
kernel_name: parts
global_size: 3 0 0
arg_in: 1 buffer float[3] 10.75 -0.375 4096
arg_out: 0 buffer float4[3] 0.671875 4 0.75 10 -0.75 -1 -0.375 -0 0.5 13 0 4096
!*/

kernel void curves(global float2 *out, global const float *in)
{
   size_t i = get_global_id(0);
   out[i] = (float2)(exp(-in[i]), atan(in[i]));
}

kernel void parts(global float4 *out, global const float *in)
{
   size_t i = get_global_id(0);
   int exponent;
   float whole;
   float mantissa = frexp(in[i], &exponent);
   float fraction = modf(in[i], &whole);
   out[i] = (float4)(mantissa, exponent, fraction, whole);
}
