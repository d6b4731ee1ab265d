/* SPDX-License-Identifier: MIT */

/* Shifts by loaded counts. OpenCL takes a count modulo the width. */

/*!
[config]
name: int64 shifts

[test]
name: shift
kernel_name: shift
global_size: 6 0 0
arg_in: 1 buffer ulong[6] 0x9bfa9ab63635f67d 0x79c6c020c892401f 0x3339cadc2eb6b560 \
   0x34c179e74bfe7097 0xe2bc2b7ae0d73513 0x5b1cfc0d5ec9ba90
arg_in: 2 buffer uint[6] 0 31 32 63 64 109
arg_out: 0 buffer ulong[24] 0x9bfa9ab63635f67d 0x9bfa9ab63635f67d 0x9bfa9ab63635f67d \
   0x9bfa9ab63635f67d 0x6449200f80000000 0xf38d8041 0xf38d8041 0x6449200fbce36010 \
   0x2eb6b56000000000 0x3339cadc 0x3339cadc 0x2eb6b5603339cadc 0x8000000000000000 0 0 \
   0x9a60bcf3a5ff384b 0xe2bc2b7ae0d73513 0xe2bc2b7ae0d73513 0xe2bc2b7ae0d73513 \
   0xe2bc2b7ae0d73513 0x3752000000000000 0x2d8e7 0x2d8e7 0x37520b639f81abd9
!*/

kernel void shift(global ulong *out, global const ulong *values, global const uint *counts)
{
   size_t i = get_global_id(0);
   ulong value = values[i];
   uint count = counts[i];
   out[4 * i] = value << count;
   out[4 * i + 1] = value >> count;
   out[4 * i + 2] = (long)value >> count;
   out[4 * i + 3] = rotate(value, (ulong)count);
}
