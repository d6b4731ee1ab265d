/* SPDX-License-Identifier: MIT */

/* The same bits as vectors of different element sizes. */

/*!
[config]
name: convert bitcasts

[test]
name: regroup
kernel_name: regroup
global_size: 2 0 0
arg_in: 2 buffer ushort4[2] 17858 12545 8178 6617 34504 32633 35537 56071
arg_in: 3 buffer ulong2[2] 0xb6dc7cf5290c01ac 0xdc727308debaa68e 0x3384b203e9cfeff2 \
   0xa346ef357446a6fe
arg_out: 0 buffer ulong[2] 0xd919f21f1b0ae237 0x7dbd18b54875357
arg_out: 1 buffer uchar16[2] 9 115 114 220 173 1 12 41 246 124 220 182 143 166 186 222 54 239 70 \
   163 243 239 207 233 4 178 132 51 255 166 70 116
!*/

kernel void regroup(global ulong *longs, global uchar16 *bytes, global const ushort4 *a,
                    global const ulong2 *b)
{
   size_t i = get_global_id(0);
   longs[i] = as_ulong(as_uchar8(a[i]).s10325476) + as_uint2(a[i]).y;
   bytes[i] = as_uchar16(as_uint4(b[i]).wxyz + 1);
}
