/* SPDX-License-Identifier: MIT */

/* A pointer whose address space is known only at run time. */

/*!
[config]
name: generic chosen
build_options: -cl-std=CL2.0
clc_version_min: 20

[test]
name: update
kernel_name: update
global_size: 3 0 0
local_size: 3 0 0
arg_in: 1 buffer uint[3] 10 11 12
arg_in: 2 buffer uint[3] 0 1 2
arg_out: 0 buffer uint4[3] 15 20 30 15 11 25 30 25 12 20 35 35
arg_out: 1 buffer uint[3] 15 11 12
!*/

__attribute__((reqd_work_group_size(3, 1, 1)))
kernel void update(global uint4 *out, global uint *in_global, global const uint *choices)
{
   local uint in_local[3];
   size_t i = get_global_id(0), lid = get_local_id(0);
   uint in_private = 30;
   in_local[lid] = 20;

   uint *p = &in_private;
   if (choices[i] % 3 == 0)
      p = &in_global[i];
   else if (choices[i] % 3 == 1)
      p = &in_local[lid];
   *p += 5;
   out[i] = (uint4)(in_global[i], in_local[lid], in_private, *p);
}
