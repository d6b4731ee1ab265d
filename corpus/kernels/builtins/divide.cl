/* SPDX-License-Identifier: MIT */

/* 32-bit quotients and remainders of either sign, by variables and by constants. */

/*!
[config]
name: builtins divide

[test]
name: by_variable
kernel_name: by_variable
global_size: 4 0 0
arg_in: 1 buffer int[4] 100 -100 2147483647 -2147483647
arg_in: 2 buffer int[4] 7 -7 -2 65536
arg_out: 0 buffer int4[4] 14 2 14 2 14 -2 0 -100 -1073741823 1 0 2147483647 -32767 -65535 32768 \
   1

[test]
name: by_constant
kernel_name: by_constant
global_size: 4 0 0
arg_in: 1 buffer int[4] 100 -100 2147483647 -2147483648
arg_out: 0 buffer int8[4] 14 -12 4 0 14 0 100 33 -14 12 -4 0 613566742 1 196 52 306783378 \
   -268435455 15 7 306783378 0 647 85 -306783378 268435456 0 -8 306783378 0 648 0
!*/

kernel void by_variable(global int4 *out, global const int *x, global const int *y)
{
   size_t i = get_global_id(0);
   int a = x[i], b = y[i];
   if (b == 0 || b == -1)
      b = 3;
   out[i] = (int4)(a / b, a % b, (uint)a / (uint)b, (uint)a % (uint)b);
}

kernel void by_constant(global int8 *out, global const int *x)
{
   size_t i = get_global_id(0);
   int a = x[i];
   uint u = a;
   out[i] = (int8)(a / 7, a / -8, a % 16, a % -10, u / 7, u / 0x80000001u, u % 1000, (u & 255) / 3);
}
