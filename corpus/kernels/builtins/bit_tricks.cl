/* SPDX-License-Identifier: MIT */

/* Idioms that algebraic rules and range analysis look for. */

/*!
[config]
name: builtins bit tricks

[test]
name: idioms
kernel_name: idioms
global_size: 4 0 0
arg_in: 1 buffer uint[4] 0 0x12345678 0xffffffff 0x80000040
arg_in: 2 buffer uint[4] 0 13 31 40
arg_out: 0 buffer uint8[4] 0 0 0 0 0 0 0 0 0x1e6a2c48 2767 52 0x8acf0246 0 120 22029 0x2345678 \
   0xffffffff 0x1fffffff 0xffffffff 0xffffffff 1 255 65311 0x7ffffff 0x2000001 8 0 16512 0 64 40 \
   64
!*/

uint reverse_bits(uint v)
{
   v = v << 16 | v >> 16;
   v = (v & 0x00ff00ff) << 8 | (v & 0xff00ff00) >> 8;
   v = (v & 0x0f0f0f0f) << 4 | (v & 0xf0f0f0f0) >> 4;
   v = (v & 0x33333333) << 2 | (v & 0xcccccccc) >> 2;
   return (v & 0x55555555) << 1 | (v & 0xaaaaaaaa) >> 1;
}

kernel void idioms(global uint8 *out, global const uint *x, global const uint *y)
{
   size_t i = get_global_id(0);
   uint a = x[i], n = y[i];
   out[i] = (uint8)(reverse_bits(a), a >> 3 & ((1u << n) - 1), (int)(a << 8) >> 24,
                    a << n | a >> (32 - n), a + n < a, min(a & 0xff, 300u) + (n & 7) / 8,
                    (a & 0xff00) | (n & ~0xff00), (a << 5) >> 5);
}
