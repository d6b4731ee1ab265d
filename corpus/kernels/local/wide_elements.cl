/* SPDX-License-Identifier: MIT */

/* Local arrays of wide vectors and of 64-bit values. */

/*!
[config]
name: local wide elements

[test]
name: floats
kernel_name: floats
global_size: 2 0 0
local_size: 2 0 0
arg_in: 1 buffer float8[2] 4.75 -2 -7.75 -1.5 -2 7 6.25 -7.75 1.5 -6 6.25 -7.5 -1.5 -5 -0.25 -5
arg_out: 0 buffer float8[2] -5 -0.25 -5 -1.5 -7.5 6.25 -6 1.5 -7.75 6.25 7 -2 -1.5 -7.75 -2 4.75

[test]
name: longs
kernel_name: longs
global_size: 2 0 0
local_size: 2 0 0
arg_in: 1 buffer ulong[2] 0xd96417a0c3f06a2 0x46a43fd60bc10c46
arg_out: 0 buffer ulong[2] 0x46a43fd60bc10c46 0xd96417a0c3f06a2
!*/

__attribute__((reqd_work_group_size(2, 1, 1)))
kernel void floats(global float8 *out, global const float8 *in)
{
   local float8 rows[2];
   size_t lid = get_local_id(0), i = get_global_id(0);
   rows[lid] = in[i];
   barrier(CLK_LOCAL_MEM_FENCE);
   out[i] = rows[1 - lid].s76543210;
}

__attribute__((reqd_work_group_size(2, 1, 1)))
kernel void longs(global ulong *out, global const ulong *in)
{
   local ulong values[2];
   size_t lid = get_local_id(0), i = get_global_id(0);
   values[lid] = in[i];
   barrier(CLK_LOCAL_MEM_FENCE);
   out[i] = values[0] - values[lid] + values[1];
}
