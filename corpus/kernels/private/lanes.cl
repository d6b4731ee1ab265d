/* SPDX-License-Identifier: MIT */

/* Vector lanes chosen at run time. */

/*!
[config]
name: private lanes

[test]
name: permute
kernel_name: permute
global_size: 2 0 0
arg_in: 1 buffer uint4[2] 0x2528b7e7 0xab30912c 0x5d1360ed 0x4abd0c4b 0x4b080330 0x95822dc1 \
   0xcc430602 0xeb412182
arg_in: 2 buffer uint4[2] 0x8630e754 0x13fcfce9 0x47b34515 0xd7e2577e 0xb087c8ab 0x65aa9fac \
   0x4cc5e913 0xd7959776
arg_out: 0 buffer uint4[2] 0xdad74818 0xab30912c 0x54cf6ed3 0xdad74819 0x33bcf9fe 0xb4f7fccf \
   0xeb412182 0x33bcf9fd
!*/

kernel void permute(global uint4 *out, global const uint4 *in, global const uint4 *masks)
{
   size_t i = get_global_id(0);
   uint4 mask = masks[i];
   uint4 v = shuffle2(in[i], ~in[i], mask);
   v[mask.x >> 8 & 3] = v[mask.y >> 8 & 3] + 1;
   out[i] = v;
}
