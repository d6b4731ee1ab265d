/* SPDX-License-Identifier: MIT */

/* Bit fields taken out of and put into 16-bit pixels. */

/*!
[config]
name: narrow rgb565

[test]
name: swap_red_blue
kernel_name: swap_red_blue
global_size: 4 0 0
arg_in: 2 buffer ushort[4] 43144 1403 40700 1469
arg_out: 0 buffer ushort[4] 16533 56672 59123 60832
arg_out: 1 buffer uint[4] 0xff4210ad 0xffdeae00 0xffe7df9c 0xffefb600
!*/

kernel void swap_red_blue(global ushort *out, global uint *wide, global const ushort *in)
{
   size_t i = get_global_id(0);
   uint r = in[i] >> 11, g = in[i] >> 5 & 63, b = in[i] & 31;
   out[i] = b << 11 | g << 5 | r;
   wide[i] = as_uint((uchar4)(r << 3 | r >> 2, g << 2 | g >> 4, b << 3 | b >> 2, 255));
}
