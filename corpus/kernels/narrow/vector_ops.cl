/* SPDX-License-Identifier: MIT */

/* Vector arithmetic, which is not promoted to int and so stays 8 or 16 bits wide. */

/*!
[config]
name: narrow vector ops

[test]
name: bytes
kernel_name: bytes
global_size: 2 0 0
arg_in: 1 buffer uchar4[2] 117 42 127 155 162 90 132 106
arg_in: 2 buffer uchar4[2] 69 84 249 175 152 196 138 104
arg_out: 0 buffer uchar4[8] 160 160 254 128 31 13 123 105 174 162 254 205 4 5 7 6 162 160 16 106 \
   96 68 71 43 162 165 18 106 3 4 3 4

[test]
name: shorts
kernel_name: shorts
global_size: 2 0 0
arg_in: 1 buffer short2[2] 7198 14684 21465 -13871
arg_in: 2 buffer short2[2] 20565 27691 -32424 26172
arg_out: 0 buffer short2[6] 224 7 83 333 8 4 83 -4 241 -227 5 -1
!*/

kernel void bytes(global uchar4 *out, global const uchar4 *a, global const uchar4 *b)
{
   size_t i = get_global_id(0);
   out[4 * i] = a[i] << b[i];
   out[4 * i + 1] = mul_hi(a[i], b[i]);
   out[4 * i + 2] = rotate(a[i], b[i]);
   out[4 * i + 3] = clz(a[i]) + popcount(b[i]);
}

kernel void shorts(global short2 *out, global const short2 *a, global const short2 *b)
{
   size_t i = get_global_id(0);
   short2 divisor = (b[i] & (short)0xff) + (short)1;
   out[3 * i] = a[i] >> b[i];
   out[3 * i + 1] = a[i] / divisor;
   out[3 * i + 2] = a[i] % (short)10;
}
