/* SPDX-License-Identifier: MIT */

/* Arguments of each size, and a string, in one format. */

/*!
[config]
name: printf scalars

[test]
name: report
kernel_name: report
global_size: 1 0 0
arg_in: 1 buffer int[1] -42
arg_out: 0 buffer int[1] -21
!*/

kernel void report(global int *out, global const int *in)
{
   int v = in[0];
   printf("%s: %d %hhu %hx %lu %c\n", "value", v, (uchar)v, (ushort)v, (ulong)v, 'k');
   out[0] = v / 2;
}
