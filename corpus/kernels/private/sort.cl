/* SPDX-License-Identifier: MIT */

/* An insertion sort in a private array. */

/*!
[config]
name: private sort

[test]
name: median
kernel_name: median
global_size: 2 0 0
arg_in: 1 buffer int[10] 104170919 -1061128286 1639008612 -1462470076 -2082434333 -2072230498 \
   -1472344971 1964818535 975768043 937932832
arg_out: 0 buffer int[2] -1061128286 937932832
!*/

kernel void median(global int *out, global const int *in)
{
   size_t row = get_global_id(0);
   int sorted[5];
   for (int i = 0; i < 5; i++) {
      int value = in[5 * row + i], j = i;
      for (; j > 0 && sorted[j - 1] > value; j--)
         sorted[j] = sorted[j - 1];
      sorted[j] = value;
   }
   out[row] = sorted[2];
}
