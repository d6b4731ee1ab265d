/* SPDX-License-Identifier: MIT */

/* Loops with known trip counts, counted in every direction and with narrow counters. */

/*!
[config]
name: control trip counts

[test]
name: counted
kernel_name: counted
global_size: 2 0 0
arg_in: 1 buffer uint[2] 0xdad438e1 0x422b0717
arg_out: 0 buffer uint4[2] 0x3d260079 0x1a859005 0x409d5130 0xdad438fd 0xef9d3f8f 0x69fd0bb3 \
   0xb7408a5e 0x422b0733
!*/

kernel void counted(global uint4 *out, global const uint *in)
{
   size_t i = get_global_id(0);
   uint4 v = in[i];
   for (int k = 10; k > -3; k -= 4)
      v.x = v.x * 3 + k;
   for (uint k = 1; k <= 64; k <<= 2)
      v.y += v.y >> 3 ^ k;
   for (uchar k = 253; k != 2; k++)
      v.z = v.z * 5 + k;
   int k = 0;
   do {
      if (v.w % 8 == 3)
         break;
      v.w += 7;
   } while (++k < 4);
   out[i] = v;
}
