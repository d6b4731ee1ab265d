/* SPDX-License-Identifier: MIT */

/* Saturating conversions between integer types of either sign. */

/*!
[config]
name: convert saturate ints

[test]
name: narrow
kernel_name: narrow
global_size: 5 0 0
arg_in: 1 buffer long[5] -1 200 -40000 4294967299 -9223372036854775808
arg_out: 0 buffer int4[5] -1 0 -1 2147483647 127 200 200 200 -128 0 -40000 2147483647 127 65535 \
   2147483647 2147483647 -128 0 -2147483648 2147483647

[test]
name: change_sign
kernel_name: change_sign
global_size: 3 0 0
arg_in: 1 buffer int[3] -1 5 -2147483648
arg_out: 0 buffer ulong2[3] 0 32767 5 5 0 32767
!*/

kernel void narrow(global int4 *out, global const long *in)
{
   size_t i = get_global_id(0);
   long v = in[i];
   out[i] = (int4)(convert_char_sat(v), convert_ushort_sat(v), convert_int_sat(v),
                   convert_int_sat((ulong)v));
}

kernel void change_sign(global ulong2 *out, global const int *in)
{
   size_t i = get_global_id(0);
   out[i] = (ulong2)(convert_ulong_sat(in[i]), convert_short_sat((uint)in[i]));
}
