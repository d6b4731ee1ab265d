/* SPDX-License-Identifier: MIT */

/* A byte array that is declared aligned, so that it may be read as vectors. */

/*!
[config]
name: private aligned bytes

[test]
name: checksum
kernel_name: checksum
global_size: 2 0 0
arg_in: 1 buffer uint[2] 0xccda1b82 0xf3ef41e2
arg_out: 0 buffer uint[2] 0xcc871b88 0xf3f341e8
!*/

typedef uint4 __attribute__((may_alias)) block;

kernel void checksum(global uint *out, global const uint *in)
{
   size_t i = get_global_id(0);
   uint seed = in[i];
   uchar before[3] = {seed, seed >> 8, seed >> 16};
   uchar message[32] __attribute__((aligned(16)));
   uchar after[5] = {1, 2, seed, 4, 5};
   ((block *)message)[0] = (uint4)(seed, 1, 2, 3);
   ((block *)message)[1] = (uint4)(4, 5, 6, ~seed);
   message[seed & 31] = before[seed % 3] + after[seed % 5];
   uint4 v = ((block *)message)[seed >> 4 & 1];
   out[i] = v.x + v.y + v.z + v.w;
}
