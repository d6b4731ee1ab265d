/* SPDX-License-Identifier: MIT */

/* Atomics whose results are used: places in a queue, and room from an allocator. Who gets which
 * depends on the order, so the tests expect only the counters.
 */

/*!
[config]
name: atomics tickets

[test]
name: enqueue
kernel_name: enqueue
global_size: 8 0 0
local_size: 4 0 0
arg_in: 0 buffer uint[8] repeat 0
arg_in: 1 buffer uint[1] 0
arg_in: 2 buffer uint[8] 66 3 39 76 12 49 86 21
arg_out: 1 buffer uint[1] 4

[test]
name: allocate
kernel_name: allocate
global_size: 4 0 0
arg_in: 0 buffer uint[4] repeat 0
arg_in: 1 buffer uint[1] 64
arg_in: 2 buffer uint[4] 5 16 17 40
arg_out: 1 buffer uint[1] 176
!*/

kernel void enqueue(global uint *queue, global uint *length, global const uint *in)
{
   uint item = in[get_global_id(0)];
   if (item & 1)
      queue[atomic_inc(length)] = item;
}

kernel void allocate(global uint *offsets, global uint *top, global const uint *sizes)
{
   size_t i = get_global_id(0);
   offsets[i] = atomic_add(top, (sizes[i] + 15) & ~15u);
}
