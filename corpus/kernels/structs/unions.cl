/* SPDX-License-Identifier: MIT */

/* One value seen as several types, through unions. */

/*!
[config]
name: structs unions

[test]
name: swap_bytes
kernel_name: swap_bytes
global_size: 3 0 0
arg_in: 1 buffer uint[3] 0x9fa2f1c0 0x6f313515 0x8ee9f647
arg_out: 0 buffer uint[3] 0xc0f1229e 0x9534316f 0x47f6698f

[test]
name: split_float
kernel_name: split_float
global_size: 3 0 0
arg_in: 1 buffer float[3] 1.5 6.75 4.25
arg_out: 0 buffer uint2[3] 127 0x400000 129 0x580000 129 0x80000
!*/

union word {
   uint whole;
   float real;
   ushort halves[2];
   uchar4 bytes;
};

kernel void swap_bytes(global uint *out, global const uint *in)
{
   size_t i = get_global_id(0);
   union word w;
   w.whole = in[i];
   w.bytes = w.bytes.wzyx;
   w.halves[i & 1] ^= 0x8001;
   out[i] = w.whole;
}

kernel void split_float(global uint2 *out, global const float *in)
{
   size_t i = get_global_id(0);
   union word w;
   w.real = in[i];
   out[i] = (uint2)(w.halves[1] >> 7 & 0xff, w.whole & 0x7fffff);
}
