/* SPDX-License-Identifier: MIT */

/* Half arithmetic on values that it holds exactly. */

/*!
[config]
name: floats halves
require_device_extensions: cl_khr_fp16

[test]
name: scale
kernel_name: scale
global_size: 2 0 0
arg_in: 1 buffer float4[2] 1 -2 3.5 8 -16 0.25 100 -3
arg_out: 0 buffer float4[2] 1.5 0 2.75 5 -1 1.125 51 -0.5
!*/

#pragma OPENCL EXTENSION cl_khr_fp16 : enable

kernel void scale(global float4 *out, global const float4 *in)
{
   size_t i = get_global_id(0);
   half4 v = convert_half4(in[i]) * (half)0.5f + (half)1.0f;
   out[i] = convert_float4(fmax(v, (half)-1.0f));
}
