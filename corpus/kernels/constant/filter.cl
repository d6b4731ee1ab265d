/* SPDX-License-Identifier: MIT */

/* A filter whose taps come through a constant pointer. */

/*!
[config]
name: constant filter

[test]
name: convolve
kernel_name: convolve
global_size: 4 0 0
arg_in: 1 buffer float[6] 2 0.25 -3 2.75 -3 1
arg_in: 2 buffer float[3] 3.75 4 -5.5
arg_in: 3 uint 3
arg_out: 0 buffer float[4] 25 -26.1875 16.25 -7.1875
!*/

kernel void convolve(global float *out, global const float *signal, constant float *taps,
                     uint count)
{
   size_t i = get_global_id(0);
   float sum = 0;
   for (uint t = 0; t < (count & 7); t++)
      sum += signal[i + t] * taps[t];
   out[i] = sum;
}
