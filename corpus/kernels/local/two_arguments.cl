/* SPDX-License-Identifier: MIT */

/* Two local arguments of different alignment beside a local variable. */

/*!
[config]
name: local two arguments

[test]
name: neighbours
kernel_name: neighbours
global_size: 4 0 0
local_size: 4 0 0
arg_in: 1 buffer uint[4] 0xdb95cbf5 0xdcab9b32 0x87e8bc02 0x77454e22
arg_in: 2 buffer uchar[5] NULL
arg_in: 3 buffer uint2[4] NULL
arg_out: 0 buffer uint[4] 0xdcac6803 0xfd24480 0x65d0b6d2 52432
!*/

kernel void neighbours(global uint *out, global const uint *in, local uchar *tags,
                       local uint2 *pairs)
{
   local ushort origin;
   size_t lid = get_local_id(0), i = get_global_id(0);
   size_t next = (lid + 1) % get_local_size(0);
   tags[lid] = in[i] >> 24;
   pairs[lid] = (uint2)(in[i], lid);
   if (lid == 0)
      origin = in[i];
   barrier(CLK_LOCAL_MEM_FENCE);
   out[i] = tags[next] + pairs[next].x * pairs[next].y + origin;
}
