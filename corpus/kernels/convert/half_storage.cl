/* SPDX-License-Identifier: MIT */

/* Halves as a storage format, which needs no half arithmetic. */

/*!
[config]
name: convert half storage

[test]
name: unpack
kernel_name: unpack
global_size: 2 0 0
arg_in: 1 buffer ushort[8] 15360 49408 31743 1024 0 13653 22080 47104
arg_out: 0 buffer float4[2] 1 -2.5 65504 6.10351562e-05 0 0.333251953 100 -0.5

[test]
name: pack
kernel_name: pack
global_size: 3 0 0
arg_in: 1 buffer float[3] 1.0012207 -2049 0.100000001
arg_out: 0 buffer ushort[9] 15361 15361 15361 59392 59392 59393 11878 11878 11878
!*/

kernel void unpack(global float4 *out, global const half *in)
{
   size_t i = get_global_id(0);
   out[i] = vload_half4(i, in);
}

kernel void pack(global half *out, global const float *in)
{
   size_t i = get_global_id(0);
   vstore_half_rte(in[i], 3 * i, out);
   vstore_half_rtz(in[i], 3 * i + 1, out);
   vstore_half_rtn(in[i], 3 * i + 2, out);
}
