/* SPDX-License-Identifier: MIT */

/* Neighbouring scalar accesses that could be merged, some with a possible alias between them. */

/*!
[config]
name: io adjacent

[test]
name: butterfly
kernel_name: butterfly
global_size: 2 0 0
arg_in: 1 buffer uint[8] 0xc715232a 0x3d095650 0xc06de8f 0x17360d61 0x65a4f554 0x96a04f50 \
   0xac74775d 0x5ce9688c
arg_out: 0 buffer uint[8] 0xd31c01b9 0x543f63b1 0xbb0e449b 0x25d348ef 0x12196cb1 0xf389b7dc \
   0xb9307df7 0x39b6e6c4

[test]
name: aliased
kernel_name: aliased
global_size: 1 0 0
arg_in: 0 buffer uint[6] 0x8568e0be 0x3205320f 0xd890ee8 0x6d116c27 0xebe743e5 0xf89b8441
arg_in: 1 uint 1
arg_out: 0 buffer uint[6] 0x8568e0be 0x8568e0c5 0xd890ee8 0x6d116c27 0x8568e0be 0x8568e0c5

[test]
name: with_holes
kernel_name: with_holes
global_size: 2 0 0
arg_in: 0 buffer ushort[16] 7760 6992 39483 47634 51408 45693 41280 20295 55408 1013 49219 13767 \
   35949 52356 47750 50098
arg_in: 1 buffer ushort[16] 27772 48674 7541 59657 7837 12861 55588 21341 2218 41841 45620 17353 \
   58523 49233 8715 15847
arg_out: 0 buffer ushort[16] 7760 7541 7837 48674 51408 45693 21341 20295 55408 45620 58523 \
   41841 35949 52356 15847 50098
!*/

kernel void butterfly(global uint *restrict out, global const uint *restrict in)
{
   size_t i = get_global_id(0) * 4;
   uint a = in[i], b = in[i + 1], c = in[i + 2], d = in[i + 3];
   out[i] = a + c;
   out[i + 1] = b + d;
   out[i + 2] = a - c;
   out[i + 3] = b - d;
}

kernel void aliased(global uint *data, uint slot)
{
   uint first = data[0];
   data[slot & 3] = first + 7;
   uint second = data[1];
   data[4] = first;
   data[5] = second;
}

kernel void with_holes(global ushort *out, global const ushort *in)
{
   size_t i = get_global_id(0) * 8;
   ushort a = in[i + 1], b = in[i + 2], c = in[i + 4], d = in[i + 7];
   out[i + 3] = a;
   out[i + 1] = b;
   out[i + 2] = c;
   out[i + 6] = d;
}
