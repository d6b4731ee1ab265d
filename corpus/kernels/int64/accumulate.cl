/* SPDX-License-Identifier: MIT */

/* 64-bit loads, sums that carry, and stores. */

/*!
[config]
name: int64 accumulate

[test]
name: add_scaled
kernel_name: add_scaled
global_size: 4 0 0
arg_in: 0 buffer ulong[4] 0x67f21218c05fa6a9 0xfe50981c09f026a9 0xddd21359ea9e97a1 \
   0xb9cfe7d5ec673082
arg_in: 1 buffer ulong[4] 0xffffffff 0x8000000000000000 0x123456789abcdef 0xffffffffffffffff
arg_in: 2 uint 3
arg_out: 0 buffer ulong[4] 0x67f2121bc05fa6a5 0x7e50981c09f026a8 0xe13be39087a2016d \
   0xb9cfe7d5ec67307e
!*/

kernel void add_scaled(global ulong *total, global const ulong *in, uint scale)
{
   size_t i = get_global_id(0);
   total[i] += in[i] * scale - 1;
}
