/* SPDX-License-Identifier: MIT */

/* One function called with pointers to each address space. */

/*!
[config]
name: generic any space
build_options: -cl-std=CL2.0
clc_version_min: 20

[test]
name: sum_each
kernel_name: sum_each
global_size: 2 0 0
local_size: 2 0 0
arg_in: 1 buffer uint[4] 1 2 30 40
arg_out: 0 buffer uint[2] 17 247
!*/

uint sum_two(const uint *p)
{
   return p[0] + p[1];
}

__attribute__((reqd_work_group_size(2, 1, 1)))
kernel void sum_each(global uint *out, global const uint *in)
{
   local uint doubled[4];
   size_t i = get_global_id(0), lid = get_local_id(0);
   uint own[2] = {7, in[2 * i]};
   doubled[2 * lid] = 2 * in[2 * i];
   doubled[2 * lid + 1] = 2 * in[2 * i + 1];
   out[i] = sum_two(in + 2 * i) + sum_two(doubled + 2 * lid) + sum_two(own);
}
