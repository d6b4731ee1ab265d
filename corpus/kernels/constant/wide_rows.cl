/* SPDX-License-Identifier: MIT */

/* Wide and 64-bit vectors from a constant buffer. */

/*!
[config]
name: constant wide rows

[test]
name: weigh
kernel_name: weigh
global_size: 2 0 0
arg_in: 1 buffer ulong4[2] 0x9765668c32abd091 0x13bedb25f0134b0f 0xacffec2cad934f27 \
   0x5feb7c5dbff2dbc3 0x204e788bd1f7e87b 0x99d4839ff6e22247 0xb49baa5f6b71aa21 \
   0x127218752471c8b8
arg_in: 2 buffer uchar16[2] 107 64 45 118 103 43 131 242 25 35 202 38 245 129 81 99 229 215 210 \
   174 100 167 25 222 24 49 38 33 213 153 16 24
arg_out: 0 buffer ulong[2] 0x32721f7ab235394f 0xc9a147923dd1647e
!*/

kernel void weigh(global ulong *out, constant ulong4 *rows, constant uchar16 *weights)
{
   size_t i = get_global_id(0);
   ulong4 row = rows[i] * convert_ulong4(weights[i].s05af);
   out[i] = row.x + row.y + row.z + row.w;
}
