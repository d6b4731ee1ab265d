/* SPDX-License-Identifier: MIT */

/* Alpha blending of 8-bit pixels in 16-bit arithmetic. */

/*!
[config]
name: narrow blend

[test]
name: over
kernel_name: over
global_size: 4 0 0
arg_in: 0 buffer uchar4[4] 138 210 4 15 130 134 45 117 244 40 105 176 214 105 248 204
arg_in: 1 buffer uchar4[4] 210 119 227 161 125 129 165 207 225 45 11 59 86 225 242 28
arg_out: 0 buffer uchar4[4] 183 153 145 107 126 130 142 190 240 41 83 149 200 118 247 185
!*/

kernel void over(global uchar4 *canvas, global const uchar4 *layer)
{
   size_t i = get_global_id(0);
   ushort4 top = convert_ushort4(layer[i]), bottom = convert_ushort4(canvas[i]);
   ushort4 mixed = top * top.w + bottom * (ushort)(255 - top.w) + (ushort)127;
   canvas[i] = convert_uchar4(mixed / (ushort)255);
}
