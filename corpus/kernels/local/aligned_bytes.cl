/* SPDX-License-Identifier: MIT */

/* A local byte array that is declared aligned, among arrays of odd sizes. */

/*!
[config]
name: local aligned bytes

[test]
name: stage
kernel_name: stage
global_size: 2 0 0
local_size: 2 0 0
arg_in: 1 buffer uint4[2] 0xd85ef94 0xd02b5d5f 0xed9c028f 0xe3753421 0xc1a43be1 0x28f055d9 \
   0x9675b0e6 0x780a6060
arg_out: 0 buffer uint4[2] 0xc1a43df1 0x28f057e9 0x9675b2f6 0x780a6270 0xd85f157 0xd02b5f22 \
   0xed9c0452 0xe37535e4
!*/

typedef uint4 __attribute__((may_alias)) block;

__attribute__((reqd_work_group_size(2, 1, 1)))
kernel void stage(global uint4 *out, global const uint4 *in)
{
   local uchar flags[3];
   local uchar bytes[32] __attribute__((aligned(16)));
   local uchar marks[5];
   size_t lid = get_local_id(0), i = get_global_id(0);
   flags[lid] = in[i].x;
   marks[lid] = in[i].y;
   ((local block *)bytes)[lid] = in[i];
   barrier(CLK_LOCAL_MEM_FENCE);
   out[i] = ((local block *)bytes)[1 - lid] + (uint)(flags[1 - lid] + marks[0] + bytes[7]);
}
