/* SPDX-License-Identifier: MIT */

/* Built-ins on constants, which the compiler works out by itself. */

/*!
[config]
name: builtins folded

[test]
name: of_ints
kernel_name: of_ints
global_size: 1 0 0
arg_out: 0 buffer int[12] -7 -6 2147483643 -2 2147483647 0 -2 7 27 14 -59999 7108

[test]
name: of_other_widths
kernel_name: of_other_widths
global_size: 1 0 0
arg_out: 0 buffer ulong[8] 129 0xffffffffffffbffe 127 0x121fa00ac 0xfffffffffffffffd \
   0xc000000000000003 0x8000000000000000 31

[test]
name: of_floats
kernel_name: of_floats
global_size: 1 0 0
arg_out: 0 buffer float[8] -3 2 -7 -3 -4 -1 3 2147483520
!*/

kernel void of_ints(global int *out)
{
   out[0] = hadd(7, -20);
   out[1] = rhadd(7, -20);
   out[2] = rhadd(0xfffffff0u, 5u);
   out[3] = hadd(0xffffffffu, 0xfffffffdu);
   out[4] = add_sat(INT_MAX, 2);
   out[5] = sub_sat(3u, 4u);
   out[6] = mul_hi(-3, INT_MAX);
   out[7] = rotate(0x80000003u, 33u);
   out[8] = clz(0x1000) + popcount(0xf0f0);
   out[9] = abs_diff(-5, 9);
   out[10] = mad24(-300, 200, 1);
   out[11] = bitselect(0x1234, 0xabcd, 0x0ff0);
}

kernel void of_other_widths(global ulong *out)
{
   out[0] = rhadd((uchar)255, (uchar)2);
   out[1] = hadd((short)-32768, (short)-3);
   out[2] = add_sat((char)100, (char)100);
   out[3] = mul_hi(0xfedcba9876543210UL, 0x123456789UL);
   out[4] = mul_hi(-5L, LONG_MAX);
   out[5] = rhadd(LONG_MIN, 6L);
   out[6] = sub_sat(LONG_MIN, 1L);
   out[7] = clz(0x100000000UL);
}

kernel void of_floats(global float *out)
{
   out[0] = floor(-2.5f);
   out[1] = rint(2.5f);
   out[2] = trunc(-7.75f);
   out[3] = fmin(1.0f, -3.0f);
   out[4] = copysign(4.0f, -1.0f);
   out[5] = sign(-0.25f);
   out[6] = mix(2.0f, 6.0f, 0.25f);
   out[7] = convert_float_rtz(0x7fffffff);
}
