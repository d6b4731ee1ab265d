/* SPDX-License-Identifier: MIT */

/* 64-bit vectors of each width that needs splitting into registers. */

/*!
[config]
name: int64 vectors

[test]
name: pairs
kernel_name: pairs
global_size: 2 0 0
arg_in: 1 buffer ulong2[2] 0xab612b4d8bea8433 0xc1dd6309a4af6e11 0x3c0bf53f305686e2 \
   0xcf60261fcadde4fa
arg_out: 0 buffer ulong2[2] 0xc1dd6309a4af6e12 0xab612b4e8bea8432 0xcf60261fcadde4fb \
   0x3c0bf540305686e1

[test]
name: triples
kernel_name: triples
global_size: 2 0 0
arg_in: 1 buffer ulong3[2] 0x5d55bd5720263b0e 0xbce7cee5f4ce0683 0x1087dca2930ec8f0 \
   0xad048655fb8c3a60 0x9f8e4b98751024cd 0xaf1f116d980bc630
arg_in: 2 ulong3 0xe84b877da2cd1ad7 0x10d9a3632a8b2a7c 0x8f2160ec07e09611
arg_out: 0 buffer ulong3[2] 0xf8cc5bdf31c3d227 0x4d8c1e340aad1172 0x33c6ae09f32e9092 \
   0x475496103ac6dce7 0xbddd2536d107101c 0x10af2b7472f0b2dc

[test]
name: octets
kernel_name: octets
global_size: 1 0 0
arg_in: 1 buffer ulong8[1] 0xff73aa073864a428 0xd44d0a88f201149b 0xff64d72aa84b194 \
   0x2f02c9b3fddfdd7f 0x66f11fc74d3a16c2 0x385f2082c3d98e20 0x30320c861a3d71c7 \
   0xe9fb6557e57f3e62
arg_out: 0 buffer ulong4[1] 0x2b269f7e46638f8d 0xe0f383beaca4d415 0x2e91ff44896088a2 \
   0x4636a72e34be3365
!*/

kernel void pairs(global ulong2 *out, global const ulong2 *in)
{
   size_t i = get_global_id(0);
   out[i] = in[i].yx + (ulong2)(1, 0xffffffffUL);
}

kernel void triples(global ulong3 *out, global const ulong3 *in, ulong3 bias)
{
   size_t i = get_global_id(0);
   out[i] = in[i].zxy ^ bias;
}

kernel void octets(global ulong4 *out, global const ulong8 *in)
{
   size_t i = get_global_id(0);
   out[i] = in[i].even - in[i].odd;
}
