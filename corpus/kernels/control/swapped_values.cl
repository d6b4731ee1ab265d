/* SPDX-License-Identifier: MIT */

/* Values that trade places round a loop, which leaving SSA must not confuse. */

/*!
[config]
name: control swapped values

[test]
name: gcd
kernel_name: gcd
global_size: 3 0 0
arg_in: 1 buffer ushort2[3] 48 18 0 5 610 377
arg_out: 0 buffer uint[3] 6 5 1

[test]
name: rotate_three
kernel_name: rotate_three
global_size: 4 0 0
arg_in: 1 buffer uint[4] 0 1 2 7
arg_out: 0 buffer uint[4] 5121 0x1010114 0x14140102 0x1010714
!*/

kernel void gcd(global uint *out, global const ushort2 *in)
{
   size_t i = get_global_id(0);
   uint a = in[i].x, b = in[i].y;
   while (b) {
      uint rest = a % b;
      a = b;
      b = rest;
   }
   out[i] = a;
}

kernel void rotate_three(global uint *out, global const uint *turns)
{
   size_t i = get_global_id(0);
   uint a = 1, b = 20, c = turns[i], previous = 0;
   for (uint t = 0; t < (turns[i] & 7); t++) {
      previous = a;
      a = b;
      b = c;
      c = previous;
   }
   out[i] = a | b << 8 | c << 16 | previous << 24;
}
