/* SPDX-License-Identifier: MIT */

/* Private arrays that start as zeros or as a table, and are then changed. */

/*!
[config]
name: private initialised

[test]
name: count_digits
kernel_name: count_digits
global_size: 2 0 0
arg_in: 1 buffer uint[2] 0x17658ee3 0x294d4b11
arg_out: 0 buffer uint[2] 769 513

[test]
name: day_of_year
kernel_name: day_of_year
global_size: 3 0 0
arg_in: 1 buffer uint[3] 1 14 23
arg_out: 0 buffer uint[3] 31 60 335
!*/

kernel void count_digits(global uint *out, global const uint *in)
{
   size_t i = get_global_id(0);
   uchar seen[10] = {0};
   uint most = 0;
   for (uint n = in[i]; n; n /= 10)
      most = max(most, (uint)++seen[n % 10]);
   out[i] = most << 8 | seen[in[i] % 7];
}

kernel void day_of_year(global uint *out, global const uint *months)
{
   size_t i = get_global_id(0);
   ushort days[12] = {31, 28, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31};
   if (months[i] / 12 & 1)
      days[1]++;
   uint sum = 0;
   for (uint m = 0; m < months[i] % 12; m++)
      sum += days[m];
   out[i] = sum;
}
