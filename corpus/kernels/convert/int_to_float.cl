/* SPDX-License-Identifier: MIT */

/* Integers too long for a float, under each rounding mode. */

/*!
[config]
name: convert int to float

[test]
name: from_int
kernel_name: from_int
global_size: 4 0 0
arg_in: 1 buffer int[4] 16777217 -16777219 2147483647 -5
arg_out: 0 buffer float4[4] 16777216 16777216 16777218 16777216 -16777220 -16777218 -16777218 \
   -16777220 2147483648 2147483520 2147483648 2147483520 -5 -5 -5 -5

[test]
name: from_ulong
kernel_name: from_ulong
global_size: 3 0 0
arg_in: 1 buffer ulong[3] 0xffffffffffffffff 0x10000000001 77
arg_out: 0 buffer float4[3] 1.84467441e+19 1.8446743e+19 1.84467441e+19 1.8446743e+19 \
   1.09951163e+12 1.09951163e+12 1.09951176e+12 1.09951163e+12 77 77 77 77

[test]
name: from_narrow
kernel_name: from_narrow
global_size: 3 0 0
arg_in: 1 buffer short[3] 8935 18583 -28464
arg_in: 2 buffer uchar[3] 200 138 133
arg_out: 0 buffer float2[3] 8935 200 18583 138 -28464 133
!*/

kernel void from_int(global float4 *out, global const int *in)
{
   size_t i = get_global_id(0);
   int v = in[i];
   out[i] = (float4)(convert_float_rte(v), convert_float_rtz(v), convert_float_rtp(v),
                     convert_float_rtn(v));
}

kernel void from_ulong(global float4 *out, global const ulong *in)
{
   size_t i = get_global_id(0);
   ulong v = in[i];
   out[i] = (float4)(convert_float_rte(v), convert_float_rtz(v), convert_float_rtp(v),
                     convert_float_rtn(v));
}

kernel void from_narrow(global float2 *out, global const short *a, global const uchar *b)
{
   size_t i = get_global_id(0);
   out[i] = (float2)(convert_float_rtn(a[i]), convert_float_rtp(b[i]));
}
