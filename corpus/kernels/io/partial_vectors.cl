/* SPDX-License-Identifier: MIT */

/* Stores to some lanes of wide vectors, and loads of which few lanes are used. */

/*!
[config]
name: io partial vectors

[test]
name: first_six
kernel_name: first_six
global_size: 2 0 0
arg_in: 0 buffer uint8[2] 0xee95bf62 0x9f6983b9 0xb1f936ec 0xc5988e8a 0x737c8fa8 0xb5fad695 \
   0x2f200679 0x529afa64 0x930506c6 0x3597c448 0xe328ccf2 0x61afaab6 0x61f6d362 0xc214236f \
   0x8bc7104 0x5eda804b
arg_in: 1 buffer uint[2] 0x791de31c 0x30197a6d
arg_out: 0 buffer uint8[2] 0x791de31c 0x791de31d 0x791de31e 0x791de31f 0x86e21ce3 0x6b59a954 \
   0x2f200679 0x529afa64 0x30197a6d 0x30197a6e 0x30197a6f 0x30197a70 0xcfe68592 0x904c6f47 \
   0x8bc7104 0x5eda804b

[test]
name: first_eleven
kernel_name: first_eleven
global_size: 2 0 0
arg_in: 0 buffer uchar16[2] 250 177 38 132 185 125 159 148 167 24 255 228 165 205 174 36 176 143 \
   86 242 159 135 232 0 44 195 111 172 188 239 37 151
arg_in: 1 buffer uchar16[2] 215 74 208 28 9 54 168 96 78 90 64 228 61 73 58 160 152 185 46 33 \
   106 213 60 182 52 155 226 167 96 10 152 131
arg_out: 0 buffer uchar16[2] 78 90 64 228 61 73 58 160 208 74 215 228 165 205 174 36 52 155 226 \
   167 96 10 152 131 46 185 152 172 188 239 37 151

[test]
name: scattered
kernel_name: scattered
global_size: 2 0 0
arg_in: 0 buffer ushort8[2] 23725 29806 4089 57044 5510 65007 35141 58871 9891 15779 17245 35810 \
   53228 62148 21709 52044
arg_in: 1 buffer ushort8[2] 11748 30455 42854 41823 58325 59967 10766 37876 43502 16535 12415 \
   41811 38531 16891 34967 4043
arg_out: 0 buffer ushort8[2] 23725 11748 4089 42854 58325 65007 10766 58871 9891 43502 17245 \
   12415 38531 62148 34967 52044

[test]
name: middle_lanes
kernel_name: middle_lanes
global_size: 2 0 0
arg_in: 1 buffer uint16[2] 0xa776dff4 0xf805f40e 0x31ca1f6 0x8fd96ae0 0x45055252 0xb388edb9 \
   0xbab91ad8 0x2efdd36b 0xa910737c 0x1a4c60da 0x9a8a2c63 0x4535e83a 0xbd3aea1c 0xf773ceec \
   0x166f7fdb 0x9ec73b12 0x13395b48 0xda84c37a 0x38575521 0x936ae6af 0xba31f6e0 0xbdf04f9e \
   0xc89501aa 0x5673f373 0x6140287d 0x1ff1726c 0xd5795a33 0x8a240481 0x9772592b 0x3c904a2f \
   0x23dac698 0xdc7669be
arg_out: 0 buffer uint[2] 0x4c041f5b 0xff414ab5
!*/

kernel void first_six(global uint8 *out, global const uint *in)
{
   size_t i = get_global_id(0);
   uint value = in[i];
   uint8 v = out[i];
   v.lo = (uint4)(value, value + 1, value + 2, value + 3);
   v.s45 = (uint2)(~value, value * 3);
   out[i] = v;
}

kernel void first_eleven(global uchar16 *out, global const uchar16 *in)
{
   size_t i = get_global_id(0);
   uchar16 from = in[i];
   uchar16 v = out[i];
   v.lo = from.hi;
   v.s89a = from.s210;
   out[i] = v;
}

kernel void scattered(global ushort8 *out, global const ushort8 *in)
{
   size_t i = get_global_id(0);
   out[i].s1346 = in[i].even;
}

kernel void middle_lanes(global uint *out, global const uint16 *in)
{
   size_t i = get_global_id(0);
   uint16 v = in[i];
   out[i] = v.s5 ^ v.s6 ^ v.sb;
}
