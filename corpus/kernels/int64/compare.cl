/* SPDX-License-Identifier: MIT */

/* Comparisons and selections in which either half may decide. */

/*!
[config]
name: int64 compare

[test]
name: order
kernel_name: order
global_size: 4 0 0
arg_in: 2 buffer long[4] 5 -1 4294967296 -1099511627776
arg_in: 3 buffer long[4] 5 1 4294967295 -1099511627775
arg_out: 0 buffer long[8] 5 10 -1 0 4294967295 8589934592 -1099511627776 1
arg_out: 1 buffer uint[4] 6 5 12 1
!*/

kernel void order(global long *out, global uint *flags, global const long *a, global const long *b)
{
   size_t i = get_global_id(0);
   long x = a[i], y = b[i];
   out[2 * i] = min(x, y);
   out[2 * i + 1] = max((ulong)x, (ulong)y) + abs(x);
   flags[i] = (x < y) | (x == y) << 1 | ((ulong)x >= (ulong)y) << 2 | (x > 0x7fffffffL) << 3;
}
