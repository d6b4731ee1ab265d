/* SPDX-License-Identifier: MIT */

/* Infinities, NaN and signed zero, which algebra must not lose. */

/*!
[config]
name: floats special values

[test]
name: classify
kernel_name: classify
global_size: 6 0 0
arg_in: 1 buffer uint[6] 0 0x80000000 0x7f800000 0xff800000 0x7fc00000 0xbfc00000
arg_out: 0 buffer uint[6] 4 12 98 10 177 12
!*/

kernel void classify(global uint *out, global const uint *bits)
{
   size_t i = get_global_id(0);
   float x = as_float(bits[i]);
   out[i] = isnan(x) | isinf(x) << 1 | isfinite(x) << 2 | signbit(x) << 3 | (x != x) << 4 |
            !(x < 1.0f) << 5 | (x >= 1.0f) << 6 | isunordered(x, 0.0f) << 7;
}
