/* SPDX-License-Identifier: MIT */

/* Buffers that are updated in turn and read again, and that a caller may well pass twice. */

/*!
[config]
name: io in place

[test]
name: transfer
kernel_name: transfer
global_size: 2 0 0
arg_in: 0 buffer uint[2] 100 70
arg_in: 1 buffer uint[2] 20 5
arg_in: 3 uint 30
arg_out: 0 buffer uint[2] 70 40
arg_out: 1 buffer uint[2] 50 35
arg_out: 2 buffer uint[2] 120 75

[test]
name: running_sums
kernel_name: running_sums
global_size: 2 0 0
arg_in: 1 buffer uint[8] 1 2 3 4 50 60 70 80
arg_out: 0 buffer uint[8] 1 3 6 10 50 110 180 260

[test]
name: publish
kernel_name: publish
global_size: 2 0 0
arg_in: 0 buffer uint[2] 9 9
arg_in: 1 buffer uint[2] 4 6
arg_out: 0 buffer uint[2] 5 7
arg_out: 2 buffer uint[2] 4 6
!*/

kernel void transfer(global uint *from, global uint *to, global uint *total, uint amount)
{
   size_t i = get_global_id(0);
   global uint *source = from + i, *target = to + i;
   *source -= amount;
   *target += amount;
   total[i] = *source + *target;
}

kernel void running_sums(global uint *out, global uint *in)
{
   global uint *to = out + 4 * get_global_id(0), *from = in + 4 * get_global_id(0);
   to[0] = from[0];
   to[1] = to[0] + from[1];
   to[2] = to[1] + from[2];
   to[3] = to[2] + from[3];
}

kernel void publish(global uint *state, global uint *in, global uint *seen)
{
   size_t i = get_global_id(0);
   global uint *mine = state + i;
   *mine = 0;
   uint value = in[i];
   *mine = value + 1;
   seen[i] = value;
}
