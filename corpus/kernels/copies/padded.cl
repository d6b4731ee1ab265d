/* SPDX-License-Identifier: MIT */

/* Copies of structs with holes in them, which cannot become copies of their fields. */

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

[test]
name: swap_pairs
kernel_name: swap_pairs
global_size: 2 0 0
arg_in: 0 buffer uint[12] 0 0 0 0 0 0 0 0 0 0 0 0
arg_in: 1 buffer uint[12] 1 100 200 300 40 5000 2 111 222 333 44 5555
arg_out: 0 buffer uint[12] 2 111 222 333 44 5555 1 100 200 300 40 5000

[test]
name: copy_spans
kernel_name: copy_spans
global_size: 2 0 0
arg_in: 0 buffer ushort[14] 0 0 0 0 0 0 0 0 0 0 0 0 0 0
arg_in: 1 buffer ushort[14] 1 10 20 30 40 50 60 2 11 22 33 44 55 66
arg_out: 0 buffer ushort[14] 1 10 20 30 40 50 60 2 11 22 33 44 55 66
!*/

struct entry {
   uchar kind;
   uint values[3];
   ushort owner;
   uint stamp;
};

struct span {
   uchar kind;
   ushort points[6];
};

kernel void pick(global uint *out, global const struct entry *entries)
{
   size_t i = get_global_id(0);
   struct entry best = entries[2 * i];
   if (entries[2 * i + 1].stamp > best.stamp)
      best = entries[2 * i + 1];
   out[i] = best.values[best.kind % 3] + best.owner + best.stamp;
}

kernel void swap_pairs(global struct entry *out, global const struct entry *in)
{
   size_t i = get_global_id(0);
   out[i] = in[i ^ 1];
}

kernel void copy_spans(global struct span *out, global const struct span *in)
{
   size_t i = get_global_id(0);
   out[i] = in[i];
}
