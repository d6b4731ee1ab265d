/* SPDX-License-Identifier: MIT */

/* Nested loops with break and continue. */

/*!
[config]
name: control nested loops

[test]
name: count_primes
kernel_name: count_primes
global_size: 3 0 0
arg_in: 1 buffer uint[3] 0 10 15
arg_out: 0 buffer uint[3] 0 4 6
!*/

kernel void count_primes(global uint *out, global const uint *limits)
{
   size_t i = get_global_id(0);
   uint count = 0;
   for (uint n = 2; n <= (limits[i] & 15); n++) {
      if (n > 2 && n % 2 == 0)
         continue;
      uint d = 3;
      for (; d * d <= n; d += 2) {
         if (n % d == 0)
            break;
      }
      count += d * d > n;
   }
   out[i] = count;
}
