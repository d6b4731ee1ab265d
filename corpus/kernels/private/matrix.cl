/* SPDX-License-Identifier: MIT */

/* Two-dimensional arrays that unrolling turns into plain values. */

/*!
[config]
name: private matrix

[test]
name: square
kernel_name: square
global_size: 1 0 0
arg_in: 1 buffer uint[9] 44 7 25 6 30 31 10 37 34
arg_out: 0 buffer uint[9] 2228 1443 2167 754 2089 2134 1002 2438 2553
!*/

kernel void square(global uint *out, global const uint *in)
{
   size_t base = 9 * get_global_id(0);
   uint m[3][3];
   for (int r = 0; r < 3; r++) {
      for (int c = 0; c < 3; c++)
         m[r][c] = in[base + 3 * r + c];
   }
   for (int r = 0; r < 3; r++) {
      for (int c = 0; c < 3; c++)
         out[base + 3 * r + c] = m[r][0] * m[0][c] + m[r][1] * m[1][c] + m[r][2] * m[2][c];
   }
}
