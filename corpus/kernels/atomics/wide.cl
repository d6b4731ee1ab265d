/* SPDX-License-Identifier: MIT */

/* 64-bit atomics whose sums carry into the high word. */

/*!
[config]
name: atomics wide
require_device_extensions: cl_khr_int64_base_atomics

[test]
name: total
kernel_name: total
global_size: 4 0 0
arg_in: 0 buffer ulong[2] 0xfffffff0 0
arg_in: 1 buffer ulong[4] 0x3c10b9b63323ab4c 0xf32c5099fead693b 0xe9e6742d130acdef \
   0xcb3970e384f5d242
arg_out: 0 buffer ulong[2] 0xe45cef61c9d1b4a8 0xfa3746213e6c5c99
!*/

#pragma OPENCL EXTENSION cl_khr_int64_base_atomics : enable

kernel void total(global ulong *totals, global const ulong *in)
{
   ulong value = in[get_global_id(0)];
   atom_add(&totals[0], value);
   atom_sub(&totals[1], value >> 7);
}
