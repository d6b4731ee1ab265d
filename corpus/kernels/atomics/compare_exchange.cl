/* SPDX-License-Identifier: MIT */

/* A saturating sum built from a compare-and-exchange loop. */

/*!
[config]
name: atomics compare exchange

[test]
name: saturating_sum
kernel_name: saturating_sum
global_size: 4 0 0
arg_in: 0 buffer uint[2] 5 0xffffff9c
arg_in: 1 buffer uint[4] 10 60 30 70
arg_out: 0 buffer uint[2] 45 0xffffffff
!*/

kernel void saturating_sum(global uint *sums, global const uint *in)
{
   size_t i = get_global_id(0);
   global uint *sum = &sums[i & 1];
   uint seen = 0, expected;
   do {
      expected = seen;
      seen = atomic_cmpxchg(sum, expected, add_sat(expected, in[i]));
   } while (seen != expected);
}
