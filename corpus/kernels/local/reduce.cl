/* SPDX-License-Identifier: MIT */

/* A tree reduction in workgroup memory that the host sizes. */

/*!
[config]
name: local reduce

[test]
name: sum
kernel_name: sum
global_size: 8 0 0
local_size: 4 0 0
arg_in: 1 buffer uint[8] 0x4ff0214e 0xfa79362e 0xaade20f3 0x9cca06ae 0xbd8e2e4d 0x4ca8148a \
   0x84d927b7 0x82a29cff
arg_in: 2 buffer uint[4] NULL
arg_out: 0 buffer uint[2] 0x92117f1d 0x11b2078d
!*/

kernel void sum(global uint *out, global const uint *in, local uint *partial)
{
   size_t lid = get_local_id(0), size = get_local_size(0);
   partial[lid] = in[get_global_id(0)];
   for (size_t stride = 1; stride < size; stride *= 2) {
      barrier(CLK_LOCAL_MEM_FENCE);
      if (lid % (2 * stride) == 0 && lid + stride < size)
         partial[lid] += partial[lid + stride];
   }
   if (lid == 0)
      out[get_group_id(0)] = partial[0];
}
