/* SPDX-License-Identifier: MIT */

/* Tightly packed triples, which vload3 and vstore3 reach at any multiple of four bytes. */

/*!
[config]
name: io vec3 stream

[test]
name: rotate_rgb
kernel_name: rotate_rgb
global_size: 4 0 0
arg_in: 1 buffer uint[12] 0x365a53e4 0x5ed368ad 0x2407406f 0xadfcb662 0x1bdd2521 0x8ec1de52 \
   0x3b3f4e03 0x252f6a5e 0xc650e3e5 0x3fff6ecb 0x36be30e5 0xbc034102
arg_out: 0 buffer uint[12] 0x5ed368ad 0x2407406f 0x365a53e4 0x1bdd2521 0x8ec1de52 0xadfcb662 \
   0x252f6a5e 0xc650e3e5 0x3b3f4e03 0x36be30e5 0xbc034102 0x3fff6ecb

[test]
name: widen_rgb
kernel_name: widen_rgb
global_size: 4 0 0
arg_in: 1 buffer uchar[12] 180 181 91 59 239 98 97 50 161 250 171 46
arg_out: 0 buffer ushort4[4] 46260 46517 23387 65535 15163 61423 25186 65535 24929 12850 41377 \
   65535 64250 43947 11822 65535
!*/

kernel void rotate_rgb(global uint *out, global const uint *in)
{
   size_t i = get_global_id(0);
   vstore3(vload3(i, in).yzx, i, out);
}

kernel void widen_rgb(global ushort4 *out, global const uchar *in)
{
   size_t i = get_global_id(0);
   out[i] = (ushort4)(convert_ushort3(vload3(i, in)) * (ushort)257, 0xffff);
}
