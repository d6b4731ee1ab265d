/* SPDX-License-Identifier: MIT */

/* A 64-bit multiplicative hash of a row of bytes. */

/*!
[config]
name: int64 hash

[test]
name: hash_rows
kernel_name: hash_rows
global_size: 2 0 0
arg_in: 1 buffer uchar[10] 90 243 30 14 40 129 0 227 60 90
arg_in: 2 uint 5
arg_out: 0 buffer ulong[2] 0x3e7f6e208039a71a 0x89ba70ef7102a904
!*/

kernel void hash_rows(global ulong *out, global const uchar *bytes, uint length)
{
   size_t row = get_global_id(0);
   length &= 7;
   ulong hash = 0xcbf29ce484222325UL;
   for (uint i = 0; i < length; i++)
      hash = (hash ^ bytes[row * length + i]) * 0x100000001b3UL;
   out[row] = hash ^ hash >> 33;
}
