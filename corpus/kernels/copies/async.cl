/* SPDX-License-Identifier: MIT */

/* Copies that a workgroup makes together. */

/*!
[config]
name: copies async

[test]
name: reverse_tile
kernel_name: reverse_tile
global_size: 4 0 0
local_size: 4 0 0
arg_in: 1 buffer uint[16] 0xbb30c1b 0xfc933ea3 0xdc1ccb1c 0x6bf70bd4 0x9e3f3102 0x197bf1f8 \
   0xdb199c19 0x44a3210b 0xc4aa9d39 0x60fa0ba1 0x4a74c95d 0xe8af7efb 0xbbe8755c 0xd314fcb3 \
   0xdb4bfc19 0x5f3e4f5f
arg_out: 0 buffer uint[8] 0xdb4bfc19 0xbbe8755c 0x4a74c95d 0xc4aa9d39 0xdb199c19 0x9e3f3102 \
   0xdc1ccb1c 0xbb30c1b
!*/

kernel void reverse_tile(global uint *out, global const uint *in)
{
   local uint from[8], to[8];
   size_t group = get_group_id(0);
   event_t done = async_work_group_strided_copy(from, in + 16 * group, 8, 2, 0);
   wait_group_events(1, &done);
   for (size_t i = get_local_id(0); i < 8; i += get_local_size(0))
      to[i] = from[7 - i];
   barrier(CLK_LOCAL_MEM_FENCE);
   done = async_work_group_copy(out + 8 * group, to, 8, 0);
   wait_group_events(1, &done);
}
