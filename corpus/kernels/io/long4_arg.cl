/* SPDX-License-Identifier: MIT */

/* A 64-bit vector passed by value, after a pointer. */

/*!
[config]
name: io long4 arg

[test]
name: sum
kernel_name: sum
global_size: 1 0 0
arg_in: 1 long4 1 4294967296 -20 1970324836974595
arg_out: 0 buffer long[1] 1970329131941872
!*/

kernel void sum(global long *out, long4 v)
{
   *out = v.x + v.y + v.z + v.w;
}
