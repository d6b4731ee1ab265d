/* SPDX-License-Identifier: MIT */

/* Vector arguments, one of them with three lanes. */

/*!
[config]
name: printf vectors

[test]
name: show
kernel_name: show
global_size: 1 0 0
arg_in: 1 buffer uint4[1] 0x1d6ae5b3 0x93f2ed42 0xc765bf72 0x8bfd0d8a
arg_out: 0 buffer uint[1] 0x9697e839
!*/

kernel void show(global uint *out, global const uint4 *in)
{
   uint4 v = in[0];
   printf("%v4hlu | %v3hhx | %v2hlf\n", v, convert_uchar3(v.xyz), convert_float2(v.zw & 255));
   out[0] = v.x ^ v.w;
}
