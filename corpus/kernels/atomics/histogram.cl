/* SPDX-License-Identifier: MIT */

/* A histogram gathered in local memory and added to a global one. */

/*!
[config]
name: atomics histogram

[test]
name: histogram
kernel_name: histogram
global_size: 8 0 0
local_size: 4 0 0
arg_in: 0 buffer uint[4] 0 10 20 30
arg_in: 1 buffer uchar[8] 64 139 41 118 218 90 217 31
arg_out: 0 buffer uint[4] 2 13 21 32
!*/

kernel void histogram(global uint *bins, global const uchar *in)
{
   local uint counts[4];
   size_t lid = get_local_id(0), size = get_local_size(0);
   for (size_t b = lid; b < 4; b += size)
      counts[b] = 0;
   barrier(CLK_LOCAL_MEM_FENCE);
   atomic_inc(&counts[in[get_global_id(0)] >> 6]);
   barrier(CLK_LOCAL_MEM_FENCE);
   for (size_t b = lid; b < 4; b += size)
      atomic_add(&bins[b], counts[b]);
}
