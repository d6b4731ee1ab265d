/* SPDX-License-Identifier: MIT */

/* Each commutative atomic, signed and unsigned. */

/*!
[config]
name: atomics statistics

[test]
name: gather
kernel_name: gather
global_size: 4 0 0
arg_in: 0 buffer int[2] 0 0
arg_in: 1 buffer uint[7] 0xffffffff 0 0xffffffff 0 0 1000 9
arg_in: 2 buffer int[4] -7 32527 -2147483633 51
arg_out: 0 buffer int[2] -2147483633 32527
arg_out: 1 buffer uint[7] 51 0xfffffff9 1 0xffffffff 0x7fff80ca 0x7fff849e 5
!*/

kernel void gather(global int *range, global uint *bits, global const int *in)
{
   int value = in[get_global_id(0)];
   atomic_min(&range[0], value);
   atomic_max(&range[1], value);
   atomic_min(&bits[0], (uint)value);
   atomic_max(&bits[1], (uint)value);
   atomic_and(&bits[2], value);
   atomic_or(&bits[3], value);
   atomic_xor(&bits[4], value);
   atomic_sub(&bits[5], value);
   atomic_dec(&bits[6]);
}
