/* SPDX-License-Identifier: MIT */

/* A loop that treats its first round specially, and holds work that does not vary. */

/*!
[config]
name: control first iteration

[test]
name: deltas
kernel_name: deltas
global_size: 2 0 0
arg_in: 1 buffer uint[8] 0x117284a5 0xcd25ae8f 0xb8d0d457 0x8950700d 0x887325b6 0xdb91ca73 \
   0x490372f 0xfb0be0f4
arg_in: 2 uint 4
arg_in: 3 uint 3
arg_out: 0 buffer uint[8] 0xae792e72 0x54ffa324 0x34af79d0 0x24fc151c 0x547f791c 0x3f326f62 \
   0x99f03f58 0xa0d4a1b2
!*/

kernel void deltas(global uint *out, global const uint *in, uint count, uint scale)
{
   count &= 7;
   size_t base = get_global_id(0) * count;
   bool first = true;
   uint previous = 0;
   for (uint k = 0; k < count; k++) {
      uint value = in[base + k] * (scale * scale + 1);
      if (first)
         out[base] = value;
      else
         out[base + k] = value - previous;
      first = false;
      previous = value;
   }
}
