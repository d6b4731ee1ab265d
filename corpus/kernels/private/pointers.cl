/* SPDX-License-Identifier: MIT */

/* Pointers to private variables: chosen at run time, and passed to functions. */

/*!
[config]
name: private pointers

[test]
name: choose
kernel_name: choose
global_size: 4 0 0
arg_in: 1 buffer uint[4] 1 2 7 12
arg_out: 0 buffer uint2[4] 6 300 2 315 12 300 12 315
!*/

void step_both(uint *a, uint *b)
{
   *a += 5;
   *b *= 3;
}

kernel void choose(global uint2 *out, global const uint *in)
{
   size_t i = get_global_id(0);
   uint x = in[i], y = 100;
   uint *chosen = x & 1 ? &x : &y;
   step_both(chosen, &y);
   out[i] = (uint2)(x, y);
}
