/* SPDX-License-Identifier: MIT */

/* Arguments of every size, with padding between them. */

/*!
[config]
name: io mixed args

[test]
name: gather
kernel_name: gather
global_size: 1 0 0
arg_in: 0 uchar 46
arg_in: 1 ulong 0x53c1918794f5a1b3
arg_in: 2 ushort3 37231 25982 1199
arg_in: 4 uchar2 192 242
arg_in: 5 ulong3 0x2317f406687709de 0x12d574d647980ee7 0xc8169fe8c051d2ea
arg_in: 6 uint 0x9e460125
arg_out: 3 buffer ulong[4] 0x53c1918794f5a1e1 0x4af657e916f 0x1fbf775e07057cde \
   0xc8169fe8220bd1c5
!*/

kernel void gather(uchar a, ulong b, ushort3 c, global ulong *out, uchar2 d, ulong3 e, uint f)
{
   out[0] = a + b;
   out[1] = c.x | (ulong)c.y << 16 | (ulong)c.z << 32;
   out[2] = d.x * e.x + d.y * e.y;
   out[3] = e.z - f;
}
