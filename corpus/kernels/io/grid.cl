/* SPDX-License-Identifier: MIT */

/* Every work-item function, on a three-dimensional grid. */

/*!
[config]
name: io grid

[test]
name: describe
kernel_name: describe
dimensions: 3
global_size: 4 2 2
local_size: 2 1 2
arg_out: 0 buffer uint2[16] 0x3000000 0x122122 0x3000001 0x122122 0x3000010 0x122122 0x3000011 \
   0x122122 0x3001000 0x122122 0x3001001 0x122122 0x3001010 0x122122 0x3001011 0x122122 \
   0x3010000 0x122122 0x3010001 0x122122 0x3010010 0x122122 0x3010011 0x122122 0x3011000 \
   0x122122 0x3011001 0x122122 0x3011010 0x122122 0x3011011 0x122122
!*/

kernel void describe(global uint2 *out)
{
   size_t index = 0;
   uint place = get_work_dim(), shape = 0;
   for (int d = 2; d >= 0; d--) {
      index = index * get_global_size(d) + get_global_id(d) - get_global_offset(d);
      place = place << 8 | get_group_id(d) << 4 | get_local_id(d);
      shape = shape << 8 | get_num_groups(d) << 4 | get_local_size(d);
   }
   out[index] = (uint2)(place, shape);
}
