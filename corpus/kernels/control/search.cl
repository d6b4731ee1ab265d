/* SPDX-License-Identifier: MIT */

/* Leaving two loops at once, by goto and by return. */

/*!
[config]
name: control search

[test]
name: find_pair
kernel_name: find_pair
global_size: 3 0 0
arg_in: 1 buffer uchar[4] 3 9 20 41
arg_in: 2 buffer uint[3] 12 61 7
arg_out: 0 buffer int[3] 1 11 -1

[test]
name: binary_search
kernel_name: binary_search
global_size: 3 0 0
arg_in: 1 buffer int[7] -9 -2 0 4 8 15 99
arg_in: 2 buffer int[3] -9 15 5
arg_out: 0 buffer int[3] 0 5 -5
!*/

kernel void find_pair(global int *out, global const uchar *values, global const uint *sums)
{
   size_t i = get_global_id(0);
   int a, b;
   for (a = 0; a < 4; a++) {
      for (b = a + 1; b < 4; b++) {
         if (values[a] + values[b] == sums[i])
            goto found;
      }
   }
   out[i] = -1;
   return;
found:
   out[i] = 4 * a + b;
}

int position(global const int *sorted, int count, int key)
{
   int low = 0, high = count - 1;
   while (low <= high) {
      int middle = (low + high) / 2;
      if (sorted[middle] == key)
         return middle;
      if (sorted[middle] < key)
         low = middle + 1;
      else
         high = middle - 1;
   }
   return ~low;
}

kernel void binary_search(global int *out, global const int *sorted, global const int *keys)
{
   size_t i = get_global_id(0);
   out[i] = position(sorted, 7, keys[i]);
}
