/* SPDX-License-Identifier: MIT */

/* Loops without an exit, used as assertions, behind branches that are never taken. */

/*!
[config]
name: control trap loop

[test]
name: spin
kernel_name: spin
global_size: 4 0 0
arg_in: 1 buffer uint[4] 0x2e3fb1ac 0x57d85a52 0x7bc3db11 0x2e4bb56b
arg_out: 0 buffer uint[4] 0xbdf74b90 0x463dc244 0xcd5c1721 0x41427ab9

[test]
name: spin_and_count
kernel_name: spin_and_count
global_size: 4 0 0
arg_in: 1 buffer uint[4] 0xcb110914 0xb611d744 0x118410ed 0x72efcee1
arg_out: 0 buffer uint[4] 0xecfa6990 0xfc0b4a10 0xef867b69 0x534ce1c1
!*/

kernel void spin(global uint *out, global const uint *in)
{
   size_t i = get_global_id(0);
   uint square = in[i] * in[i];
   if (square % 4 == 2) {
      for (;;) {
      }
   }
   out[i] = square;
}

kernel void spin_and_count(volatile global uint *out, global const uint *in)
{
   size_t i = get_global_id(0);
   uint square = in[i] * in[i];
   if (square % 4 == 3) {
      for (uint spins = 0;;)
         out[i] = ++spins;
   }
   out[i] = square;
}
