/* SPDX-License-Identifier: MIT */

/* One variable written twice, with barriers that make both values visible. */

/*!
[config]
name: local broadcast

[test]
name: two_rounds
kernel_name: two_rounds
global_size: 4 0 0
local_size: 4 0 0
arg_in: 1 buffer uint[4] 0xbd943791 0x54de8790 0x4df32d7a 0x84ddada0
arg_out: 0 buffer uint[4] 0x38b689f1 0x38b689f2 0x38b689f3 0x38b689f4
!*/

kernel void two_rounds(global uint *out, global const uint *in)
{
   local uint message;
   size_t lid = get_local_id(0), i = get_global_id(0);
   if (lid == 0)
      message = in[i];
   barrier(CLK_LOCAL_MEM_FENCE);
   uint first = message;
   barrier(CLK_LOCAL_MEM_FENCE);
   if (lid == get_local_size(0) - 1)
      message = in[i];
   barrier(CLK_LOCAL_MEM_FENCE);
   out[i] = first - message + lid;
}
