/* SPDX-License-Identifier: MIT */

/* A prefix sum that swaps two buffers at each barrier. */

/*!
[config]
name: local scan

[test]
name: prefix_sum
kernel_name: prefix_sum
global_size: 8 0 0
local_size: 8 0 0
arg_in: 1 buffer uint[8] 134 11 848 353 674 791 758 550
arg_out: 0 buffer uint[8] 134 145 993 1346 2020 2811 3569 4119
!*/

__attribute__((reqd_work_group_size(8, 1, 1)))
kernel void prefix_sum(global uint *out, global const uint *in)
{
   local uint first[8], second[8];
   local uint *from = first, *to = second;
   uint lid = get_local_id(0);
   from[lid] = in[get_global_id(0)];
   for (uint distance = 1; distance < 8; distance <<= 1) {
      barrier(CLK_LOCAL_MEM_FENCE);
      to[lid] = from[lid] + (lid >= distance ? from[lid - distance] : 0);
      local uint *swap = from;
      from = to;
      to = swap;
   }
   out[get_global_id(0)] = from[lid];
}
