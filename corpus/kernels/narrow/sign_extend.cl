/* SPDX-License-Identifier: MIT */

/* Signed and unsigned narrow values, widened, shifted and compared. */

/*!
[config]
name: narrow sign extend

[test]
name: extend
kernel_name: extend
global_size: 4 0 0
arg_in: 1 buffer char[4] -128 -1 127 5
arg_in: 2 buffer ushort[4] 65535 32768 127 3
arg_out: 0 buffer int4[4] -32 32 128 0 -1 63 32768 0 31 31 16129 0 1 1 15 1
!*/

kernel void extend(global int4 *out, global const char *bytes, global const ushort *words)
{
   size_t i = get_global_id(0);
   char b = bytes[i];
   ushort w = words[i];
   out[i] = (int4)(b >> 2, (uchar)b >> 2, (short)w * b, (char)w < b);
}
