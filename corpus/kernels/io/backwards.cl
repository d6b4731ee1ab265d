/* SPDX-License-Identifier: MIT */

/* Negative offsets, pointer differences and a pointer that may be null. */

/*!
[config]
name: io backwards

[test]
name: reverse
kernel_name: reverse
global_size: 1 0 0
arg_in: 0 buffer ushort[7] 8909 41395 54352 17598 16967 57952 65134
arg_in: 1 uint 7
arg_out: 0 buffer ushort[7] 65134 57952 16967 17598 54352 41395 8909

[test]
name: stencil
kernel_name: stencil
global_size: 4 0 0
arg_in: 1 buffer uint[6] 0xd64cf0a8 0x5fe68b63 0xcd597484 0x7afc6f22 0xb7946d5e 0x3afacf1f
arg_in: 2 buffer uint[1] NULL
arg_out: 0 buffer uint[4] 0xe3d94e66 0x4030117d 0x8ef5039e 0x46ce6385
!*/

kernel void reverse(global ushort *data, uint count)
{
   global ushort *low = data, *high = data + (count & 15);
   while (high - low > 1) {
      ushort t = *--high;
      *high = *low;
      *low++ = t;
   }
}

kernel void stencil(global uint *out, global const uint *in, global const uint *bias)
{
   size_t i = get_global_id(0);
   global const uint *centre = in + i + 1;
   out[i] = centre[-1] - 2 * centre[0] + centre[1] + (bias ? bias[i] : 0);
}
