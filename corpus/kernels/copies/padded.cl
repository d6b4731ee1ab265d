/* SPDX-License-Identifier: MIT */

/* Copies of a struct with holes in it, which cannot become a copy of its fields. */

/*!
[config]
name: copies padded

[test]
name: pick
kernel_name: pick
global_size: 2 0 0
arg_in: 1 buffer uint[24] 0x36ef5790 0x2caba5ec 0x761f50fe 0x280e9ca3 0x815b539e 0x9d463217 \
   0x67e91832 0x77205745 0x449206c4 0x94507a09 0x29f223c4 0x66bc7d11 0xfa40c088 0x4af7c366 \
   0x4996662a 0x784eb841 0x83a78b40 0xe05a598d 0x9d3c9dd 0x3d80f625 0x9028f9ce 0xd5c32177 \
   0x53d1ddb4 0xfd127f1c
arg_out: 0 buffer uint[2] 0xc9f22ba1 0xd2d67e47
!*/

struct entry {
   uchar kind;
   uint values[3];
   ushort owner;
   uint stamp;
};

kernel void pick(global uint *out, global const struct entry *entries)
{
   size_t i = get_global_id(0);
   struct entry best = entries[2 * i];
   if (entries[2 * i + 1].stamp > best.stamp)
      best = entries[2 * i + 1];
   out[i] = best.values[best.kind % 3] + best.owner + best.stamp;
}
