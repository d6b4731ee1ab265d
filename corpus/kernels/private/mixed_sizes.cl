/* SPDX-License-Identifier: MIT */

/* Private arrays of several element sizes side by side, indexed at run time. */

/*!
[config]
name: private mixed sizes

[test]
name: lookup
kernel_name: lookup
global_size: 3 0 0
arg_in: 1 buffer uint[3] 0xc628db9 0xa29662f1 0x9ffc72
arg_out: 0 buffer ulong[3] 0x64080bc88f 0x28a59919aa00f3 0x500838ce6
!*/

kernel void lookup(global ulong *out, global const uint *in)
{
   size_t i = get_global_id(0);
   uint seed = in[i];
   uchar bytes[3];
   ulong longs[3];
   ushort shorts[5];
   uint3 triples[2] = {(uint3)(seed, 1, 2), (uint3)(3, 4, ~seed)};
   for (int k = 0; k < 3; k++) {
      bytes[k] = seed >> 8 * k;
      longs[k] = (ulong)seed << 11 * k;
   }
   for (int k = 0; k < 5; k++)
      shorts[k] = seed * k;
   uint3 triple = triples[seed & 1];
   out[i] = bytes[seed % 3] + longs[(seed >> 4) % 3] + shorts[seed % 5] + triple.x + triple.z;
}
