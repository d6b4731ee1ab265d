/* SPDX-License-Identifier: MIT */

/* Integers too long for a half, under directed rounding. */

/*!
[config]
name: convert int to half
require_device_extensions: cl_khr_fp16

[test]
name: from_ushort
kernel_name: from_ushort
global_size: 4 0 0
arg_in: 1 buffer ushort[4] 3 2049 4099 60001
arg_out: 0 buffer ushort[8] 16896 16896 26624 26625 27648 27649 31571 31572

[test]
name: from_short
kernel_name: from_short
global_size: 3 0 0
arg_in: 1 buffer short[3] -2049 32767 -7
arg_out: 0 buffer ushort[6] 59393 59392 30719 30720 50944 50944

[test]
name: from_uint
kernel_name: from_uint
global_size: 3 0 0
arg_in: 1 buffer uint[3] 5 8195 0xf4240
arg_out: 0 buffer ushort[3] 17664 28672 31743
!*/

#pragma OPENCL EXTENSION cl_khr_fp16 : enable

kernel void from_ushort(global ushort *out, global const ushort *in)
{
   size_t i = get_global_id(0);
   out[2 * i] = as_ushort(convert_half_rtz(in[i]));
   out[2 * i + 1] = as_ushort(convert_half_rtp(in[i]));
}

kernel void from_short(global ushort *out, global const short *in)
{
   size_t i = get_global_id(0);
   out[2 * i] = as_ushort(convert_half_rtn(in[i]));
   out[2 * i + 1] = as_ushort(convert_half_rtp(in[i]));
}

kernel void from_uint(global ushort *out, global const uint *in)
{
   size_t i = get_global_id(0);
   out[i] = as_ushort(convert_half_rtz(in[i]));
}
