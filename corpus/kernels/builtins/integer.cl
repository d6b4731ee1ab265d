/* SPDX-License-Identifier: MIT */

/* The integer built-ins, on loaded values. */

/*!
[config]
name: builtins integer

[test]
name: of_ints
kernel_name: of_ints
global_size: 4 0 0
arg_in: 1 buffer int[4] 2147483647 -2147483648 -7 1000
arg_in: 2 buffer int[4] 2147483646 3 2 -999
arg_out: 0 buffer int8[4] 2147483646 2147483647 2147483647 1 1073741822 1 4190209 100 \
   -1073741823 -1073741822 -2147483645 -2147483648 -2 -2147483645 0 -100 -3 -2 -5 -9 -1 9 0 -7 0 \
   1 1 1999 -1 1999 0 100

[test]
name: of_uints
kernel_name: of_uints
global_size: 4 0 0
arg_in: 1 buffer uint[4] 0xffffffff 0 7 0x80000001
arg_in: 2 buffer uint[4] 0xfffffffe 3 34 0x80000000
arg_out: 0 buffer uint8[4] 0xfffffffe 0xffffffff 0xffffffff 1 0xfffffffe 0xffffffff 31 \
   0xfffffffe 1 2 3 0 1 0 34 3 20 21 41 0 1 28 31 0x70022 0x80000000 0x80000001 0xffffffff 1 \
   0x40000001 0x80000001 1 0x10000
!*/

kernel void of_ints(global int8 *out, global const int *x, global const int *y)
{
   size_t i = get_global_id(0);
   int a = x[i], b = y[i];
   out[i] = (int8)(hadd(a, b), rhadd(a, b), add_sat(a, b), sub_sat(a, b), mul_hi(a, b),
                   (int)abs_diff(a, b), mul24(a >> 20, b >> 20), clamp(a, -100, 100));
}

kernel void of_uints(global uint8 *out, global const uint *x, global const uint *y)
{
   size_t i = get_global_id(0);
   uint a = x[i], b = y[i];
   out[i] = (uint8)(hadd(a, b), rhadd(a, b), add_sat(a, b), sub_sat(a, b), mad_hi(a, b, 1u),
                    rotate(a, b), clz(a) + popcount(b), upsample((ushort)a, (ushort)b));
}
