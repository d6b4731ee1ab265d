/* SPDX-License-Identifier: MIT */

/* A counter is set, used by an atomic and set again: the atomic reads the first store. */

/*!
[config]
name: atomics reuse counter

[test]
name: in_global
kernel_name: in_global
global_size: 2 0 0
arg_in: 2 buffer uint[2] 0x97c5f7b6 0x45786bd0
arg_out: 0 buffer uint[2] 0x97c5f7b6 0x45786bd0
arg_out: 1 buffer uint[2] 0 0

[test]
name: in_local
kernel_name: in_local
global_size: 4 0 0
local_size: 4 0 0
arg_in: 1 buffer uint[4] 0x631f4afd 0x2cb21497 0xb7c13901 0xbc824dc8
arg_out: 0 buffer uint[4] 0x631f4b00 0x2cb21499 0xb7c13902 0xbc824dc8
!*/

kernel void in_global(global uint *tickets, global uint *counters, global const uint *start)
{
   size_t i = get_global_id(0);
   global uint *counter = &counters[i];
   *counter = start[i];
   uint ticket = atomic_add(counter, 5);
   *counter = 0;
   tickets[i] = ticket;
}

__attribute__((reqd_work_group_size(4, 1, 1)))
kernel void in_local(global uint *out, global const uint *in)
{
   local uint slots[4];
   size_t lid = get_local_id(0), i = get_global_id(0);
   local uint *slot = &slots[lid];
   *slot = in[i];
   uint old = atomic_xchg(slot, 1);
   *slot = lid;
   barrier(CLK_LOCAL_MEM_FENCE);
   out[i] = old + slots[3 - lid];
}
