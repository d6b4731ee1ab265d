/* SPDX-License-Identifier: MIT */

/* Several formats, in a loop and behind branches. */

/*!
[config]
name: printf conditional

[test]
name: trace
kernel_name: trace
global_size: 1 0 0
arg_in: 1 buffer uint[4] 3 0 9 0
arg_out: 0 buffer uint[1] 2
!*/

kernel void trace(global uint *out, global const uint *in)
{
   uint zeros = 0;
   for (int i = 0; i < 4; i++) {
      if (in[i] == 0) {
         printf("word %d is zero\n", i);
         zeros++;
      }
   }
   if (zeros)
      printf("done\n");
   out[0] = zeros;
}
