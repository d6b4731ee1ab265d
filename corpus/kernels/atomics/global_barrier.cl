/* SPDX-License-Identifier: MIT */

/* Invocations of a workgroup that talk through global memory. */

/*!
[config]
name: atomics global barrier

[test]
name: pass_along
kernel_name: pass_along
global_size: 4 0 0
local_size: 4 0 0
arg_in: 2 buffer uint[4] 0x88bca49 0x74184b86 0xcb123846 0xd42a0db4
arg_out: 0 buffer uint[4] 0x74184b86 0xcb123846 0xd42a0db4 0x88bca49
arg_out: 1 buffer uint[4] 0x74184b87 0xcb123847 0xd42a0db5 0x88bca4a
!*/

kernel void pass_along(global uint *out, global uint *mailboxes, global const uint *in)
{
   size_t i = get_global_id(0), lid = get_local_id(0);
   size_t next = i - lid + (lid + 1) % get_local_size(0);
   mailboxes[i] = in[i];
   barrier(CLK_GLOBAL_MEM_FENCE);
   uint received = mailboxes[next];
   barrier(CLK_GLOBAL_MEM_FENCE);
   mailboxes[i] = received + 1;
   mem_fence(CLK_GLOBAL_MEM_FENCE);
   out[i] = received;
}
