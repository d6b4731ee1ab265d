/* SPDX-License-Identifier: MIT */

/* A 64-bit field and a vector that are aligned to only one or two bytes. */

/*!
[config]
name: structs packed wide

[test]
name: bump
kernel_name: bump
global_size: 2 0 0
arg_in: 0 buffer uchar[38] 136 111 132 37 60 46 48 115 84 207 152 206 244 5 185 139 25 30 138 \
   167 156 89 57 33 159 34 62 65 188 72 23 170 241 12 93 198 181 121
arg_out: 0 buffer uchar[38] 136 111 11 149 60 46 49 115 84 207 152 30 138 139 25 5 185 206 244 \
   167 156 255 213 33 159 35 62 65 188 72 181 121 93 198 241 12 23 170
!*/

struct __attribute__((packed)) sample {
   ushort channel;
   ulong time;
   uchar flags;
   ushort4 levels;
};

kernel void bump(global struct sample *samples)
{
   size_t i = get_global_id(0);
   samples[i].time += 0xffffffffUL + samples[i].channel;
   samples[i].levels = samples[i].levels.wzyx;
}
