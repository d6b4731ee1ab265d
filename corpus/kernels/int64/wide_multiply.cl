/* SPDX-License-Identifier: MIT */

/* Both halves of 64-bit products, as big-number code needs them. */

/*!
[config]
name: int64 wide multiply

[test]
name: unsigned_product
kernel_name: unsigned_product
global_size: 4 0 0
arg_in: 1 buffer ulong[4] 0x9f6870b962bca639 0x45bb6bd4fb3f4cba 0x17dc594360ee00d4 \
   0x62996424781f28b3
arg_in: 2 buffer ulong[4] 0xbaaba93145abfb53 0x593f8ee8042dee84 0xf8e8cc4fe251d22 \
   0x9ee4bbce09138768
arg_out: 0 buffer ulong[8] 0x3abe8ea35f36c77b 0x743cc6049e5c3817 0xd4f37749caaa7be8 \
   0x184f7889bd90233a 0x228e36764c582028 0x17332935342fcca 0xce476df18b67edb8 0x3d32c4c119b25a04

[test]
name: signed_high
kernel_name: signed_high
global_size: 4 0 0
arg_in: 1 buffer long[4] 5457780129811395653 -1328842912716586711 -3790927065511851195 \
   -5464379490633302390
arg_in: 2 buffer long[4] -2468465372579731546 2280522652254252526 -7861085404243300045 \
   -5271657620203142883
arg_out: 0 buffer long[4] -730337083214269328 -164281368659346631 1615504682244626595 \
   1561594700201529972

[test]
name: from_words
kernel_name: from_words
global_size: 4 0 0
arg_in: 1 buffer int[4] 1008672805 -975752748 23649120 -969653559
arg_in: 2 buffer int[4] -295378427 1012021788 1384392732 -1685521237
arg_out: 0 buffer long[4] -297940186498577735 -987483040676873424 32739669846195840 \
   1634371666227132483
!*/

kernel void unsigned_product(global ulong *out, global const ulong *a, global const ulong *b)
{
   size_t i = get_global_id(0);
   out[2 * i] = a[i] * b[i];
   out[2 * i + 1] = mul_hi(a[i], b[i]);
}

kernel void signed_high(global long *out, global const long *a, global const long *b)
{
   size_t i = get_global_id(0);
   out[i] = mul_hi(a[i], b[i]);
}

kernel void from_words(global long *out, global const int *a, global const int *b)
{
   size_t i = get_global_id(0);
   out[i] = (long)a[i] * b[i];
}
