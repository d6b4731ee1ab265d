/* SPDX-License-Identifier: MIT */

/* A loop with two entries, which has to be made structured. */

/*!
[config]
name: control irreducible

[test]
name: two_entries
kernel_name: two_entries
global_size: 4 0 0
arg_in: 1 buffer uint[4] 0 3 6 13
arg_out: 0 buffer uint[4] 1 25 982 376
!*/

kernel void two_entries(global uint *out, global const uint *in)
{
   size_t i = get_global_id(0);
   uint left = in[i] & 7, value = in[i];
   if (value & 1)
      goto odd;
even:
   value = value * 3 + 1;
   if (left-- == 0)
      goto done;
odd:
   value ^= value >> 2;
   if (left-- != 0)
      goto even;
done:
   out[i] = value;
}
