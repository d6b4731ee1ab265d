/* SPDX-License-Identifier: MIT */

/* A constant pointer that is either an argument or a table of the program's. */

/*!
[config]
name: constant either table

[test]
name: translate
kernel_name: translate
global_size: 4 0 0
arg_in: 1 buffer uint[4] 0x71fc0054 0x94500e82 0xc6b160a0 0x3f89d99d
arg_out: 0 buffer uint[4] 9 0xd3d9e81f 13 0x7f13b33a
!*/

constant uint squares[4] = {0, 1, 4, 9};

kernel void translate(global uint *out, constant uint *custom)
{
   size_t i = get_global_id(0);
   constant uint *table = i & 1 ? custom : squares;
   out[i] = table[i & 3] + table[3];
}
