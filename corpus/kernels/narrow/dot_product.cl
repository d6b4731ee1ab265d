/* SPDX-License-Identifier: MIT */

/* A quantised dot product, with a narrow value carried round the loop. */

/*!
[config]
name: narrow dot product

[test]
name: quantised
kernel_name: quantised
global_size: 2 0 0
arg_in: 2 buffer char4[6] 14 1 -41 111 -29 -38 -77 106 9 116 115 -60 -90 -58 127 -15 -93 41 87 \
   91 63 39 35 54
arg_in: 3 buffer uchar4[3] 91 212 159 31 62 168 16 145 210 252 203 210
arg_out: 0 buffer int[2] 46231 56454
arg_out: 1 buffer char[2] 14 63
!*/

kernel void quantised(global int *out, global char *peaks, global const char4 *weights,
                      global const uchar4 *activations)
{
   size_t row = get_global_id(0);
   int sum = 0;
   char peak = -128;
   for (int i = 0; i < 3; i++) {
      char4 w = weights[3 * row + i];
      int4 products = convert_int4(w) * convert_int4(activations[i]);
      sum += products.x + products.y + products.z + products.w;
      peak = max(peak, w.x);
   }
   out[row] = sum;
   peaks[row] = peak;
}
