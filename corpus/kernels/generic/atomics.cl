/* SPDX-License-Identifier: MIT */

/* An atomic through a pointer that is global or local. */

/*!
[config]
name: generic atomics
build_options: -cl-std=CL2.0
clc_version_min: 20

[test]
name: count
kernel_name: count
global_size: 4 0 0
local_size: 4 0 0
arg_in: 1 buffer uint[1] 100
arg_in: 2 buffer uint[4] 1 2 5 8
arg_out: 0 buffer uint[1] 10
arg_out: 1 buffer uint[1] 106
!*/

kernel void count(global uint *evens, global atomic_uint *odds, global const uint *in)
{
   local atomic_uint in_group;
   if (get_local_id(0) == 0)
      atomic_init(&in_group, 0);
   barrier(CLK_LOCAL_MEM_FENCE);

   uint value = in[get_global_id(0)];
   atomic_uint *sum = &in_group;
   if (value & 1)
      sum = odds;
   atomic_fetch_add_explicit(sum, value, memory_order_relaxed, memory_scope_device);
   barrier(CLK_LOCAL_MEM_FENCE);
   if (get_local_id(0) == 0)
      evens[get_group_id(0)] = atomic_load_explicit(&in_group, memory_order_relaxed);
}
