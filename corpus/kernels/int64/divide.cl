/* SPDX-License-Identifier: MIT */

/* 64-bit quotients and remainders, by variables and by constants. */

/*!
[config]
name: int64 divide

[test]
name: by_variable
kernel_name: by_variable
global_size: 3 0 0
arg_in: 1 buffer ulong[3] 0x4914191df5977e4f 0x2d6e641d187f2593 0x33ae3422ca484530
arg_in: 2 buffer ulong[3] 7 0x100000001 0x8000000000000005
arg_out: 0 buffer ulong[6] 0xa7095dfb55ec8e6 1 0x2d6e641c 0x3da25d5a 0 0x33ae3422ca484530

[test]
name: by_constant
kernel_name: by_constant
global_size: 3 0 0
arg_in: 1 buffer long[3] -1136689805264653432 -5070211472807785600 -5354091204073082717
arg_out: 0 buffer long[9] -1136689805 -3192 2472864895492128312 -5070211472 -1152 \
   1910933228700252288 -5354091204 -3933 1870378981376638414
!*/

kernel void by_variable(global ulong *out, global const ulong *a, global const ulong *b)
{
   size_t i = get_global_id(0);
   out[2 * i] = a[i] / (b[i] | 1);
   out[2 * i + 1] = (long)a[i] % (long)(b[i] >> 1 | 1);
}

kernel void by_constant(global long *out, global const long *nanoseconds)
{
   size_t i = get_global_id(0);
   out[3 * i] = nanoseconds[i] / 1000000000;
   out[3 * i + 1] = nanoseconds[i] % 4096;
   out[3 * i + 2] = (ulong)nanoseconds[i] / 7;
}
