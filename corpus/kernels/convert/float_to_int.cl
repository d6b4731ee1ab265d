/* SPDX-License-Identifier: MIT */

/* Floats rounded each way and clamped to integer types. */

/*!
[config]
name: convert float to int

[test]
name: rounded
kernel_name: rounded
global_size: 5 0 0
arg_in: 1 buffer float[5] 2.5 -2.5 3.5 -0.25 1e+10
arg_out: 0 buffer int4[5] 2 2 3 2 -2 -2 -2 -3 4 3 4 3 0 0 0 -1 2147483647 2147483647 2147483647 \
   2147483647

[test]
name: clamped
kernel_name: clamped
global_size: 4 0 0
arg_in: 3 buffer float[4] -1.5 254.5 70000 -3.00000005e+12
arg_out: 0 buffer uchar[4] 0 254 255 0
arg_out: 1 buffer short[4] -1 254 32767 -32768
arg_out: 2 buffer long[4] -1 254 70000 -3000000053248
!*/

kernel void rounded(global int4 *out, global const float *in)
{
   size_t i = get_global_id(0);
   float v = in[i];
   out[i] = (int4)(convert_int_sat_rte(v), convert_int_sat_rtz(v), convert_int_sat_rtp(v),
                   convert_int_sat_rtn(v));
}

kernel void clamped(global uchar *bytes, global short *shorts, global long *longs,
                    global const float *in)
{
   size_t i = get_global_id(0);
   bytes[i] = convert_uchar_sat_rte(in[i]);
   shorts[i] = convert_short_sat(in[i]);
   longs[i] = convert_long_sat(in[i]);
}
