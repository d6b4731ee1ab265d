/* SPDX-License-Identifier: MIT */

/* Saturating arithmetic on 8- and 16-bit samples. */

/*!
[config]
name: narrow saturate

[test]
name: mix_audio
kernel_name: mix_audio
global_size: 4 0 0
arg_in: 1 buffer short[4] 32767 -32768 100 -20000
arg_in: 2 buffer short[4] 1 1 -300 -20000
arg_out: 0 buffer short2[4] 32767 32766 -32767 -32768 -200 400 -32768 0

[test]
name: brighten
kernel_name: brighten
global_size: 2 0 0
arg_in: 1 buffer uchar8[2] 54 171 196 214 147 48 176 69 54 156 140 182 213 187 65 181
arg_in: 2 uchar 100
arg_out: 0 buffer uchar8[2] 154 255 255 255 47 0 76 0 154 255 240 255 113 87 0 81
!*/

kernel void mix_audio(global short2 *out, global const short *a, global const short *b)
{
   size_t i = get_global_id(0);
   out[i] = (short2)(add_sat(a[i], b[i]), sub_sat(a[i], b[i]));
}

kernel void brighten(global uchar8 *out, global const uchar8 *in, uchar amount)
{
   size_t i = get_global_id(0);
   out[i] = (uchar8)(add_sat(in[i].lo, (uchar4)amount), sub_sat(in[i].hi, (uchar4)amount));
}
