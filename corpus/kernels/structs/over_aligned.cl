/* SPDX-License-Identifier: MIT */

/* Fields with more alignment than their types ask for. */

/*!
[config]
name: structs over aligned

[test]
name: totals
kernel_name: totals
global_size: 2 0 0
arg_in: 1 buffer uint[32] 0xba6c4596 0x99301ece 0xbc870799 0x67190dc7 0x11680868 0xfdfa1366 \
   0x53e6c5f5 0x45835210 0x41216b05 0x3d0355bd 0xd2430fb5 0x5fc9f509 0xc6c05c35 0x598d91bd \
   0xe3fd99b2 0xcd7e73b6 0xdab4986e 0xad6c5827 0x6badfda 0x279c5039 0x6761ad4b 0x101bc0d6 \
   0x7aa37c4 0x5ed82e30 0x487139ac 0xddb7d8d0 0xd8964d65 0xc29087d5 0x390262c0 0xeae87aba \
   0x52484af3 0x81ea92a0
arg_out: 0 buffer uint[2] 0x1168736d 0x6762861b
!*/

struct bucket {
   uchar used;
   uint count __attribute__((aligned(16)));
   ushort keys[3] __attribute__((aligned(32)));
};

kernel void totals(global uint *out, global const struct bucket *buckets)
{
   size_t i = get_global_id(0);
   global const struct bucket *b = &buckets[i];
   out[i] = b->count + b->keys[b->used % 3];
}
