/* SPDX-License-Identifier: MIT */

/* Several constants of different size and alignment, read at fixed and varying places. */

/*!
[config]
name: constant tables

[test]
name: lookup
kernel_name: lookup
global_size: 6 0 0
arg_out: 0 buffer ulong[6] 0x115b5 0x6150e0fdb066 0x12d71 0x4092f9c770b2 0x1a255 0x4607f5a5d066
!*/

struct unit {
   char letter;
   ulong factor;
   ushort3 digits;
};

constant char name[] = "kMG";
constant struct unit units[2] = {
   {'k', 1000, (ushort3)(1, 2, 3)},
   {'T', 1000000000000UL, (ushort3)(10, 11, 12)},
};
constant uchar order[3] = {2, 0, 1};
constant uint4 corners[2] = {(uint4)(1, 2, 3, 4), (uint4)(50, 60, 70, 80)};

kernel void lookup(global ulong *out)
{
   size_t i = get_global_id(0);
   constant struct unit *unit = &units[i & 1];
   out[i] = unit->factor * name[order[i % 3]] + unit->digits.z + corners[i >> 1 & 1].w +
            units[1].letter + corners[0].y;
}
