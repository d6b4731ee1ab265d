/* SPDX-License-Identifier: MIT */

/* Struct fields and vectors reached through a pointer that changes space in a loop. */

/*!
[config]
name: generic fields
build_options: -cl-std=CL2.0
clc_version_min: 20

[test]
name: alternate
kernel_name: alternate
global_size: 2 0 0
arg_in: 1 buffer uint[8] 1 0 2 4 10 0 20 40
arg_out: 0 buffer uint[2] 32 158
!*/

struct item {
   ushort weight;
   uint2 size;
};

kernel void alternate(global uint *out, global const struct item *items)
{
   size_t i = get_global_id(0);
   struct item spare = {5, (uint2)(6, 7)};
   const struct item *current = &items[i], *other = &spare;
   uint sum = 0;
   for (int round = 0; round < 3; round++) {
      sum += current->weight + current->size.x + current->size.y;
      const struct item *swap = current;
      current = other;
      other = swap;
   }
   out[i] = sum;
}
