/* SPDX-License-Identifier: MIT */

/* A loop whose end depends on float arithmetic. */

/*!
[config]
name: control escape time

[test]
name: mandelbrot
kernel_name: mandelbrot
global_size: 4 0 0
arg_in: 1 buffer float2[4] 0 0 1 1 -1 0 0.5 0.5
arg_out: 0 buffer uint[4] 8 2 8 5
!*/

kernel void mandelbrot(global uint *out, global const float2 *points)
{
   size_t i = get_global_id(0);
   float2 c = points[i], z = 0;
   uint n = 0;
   while (n < 8 && z.x * z.x + z.y * z.y < 4.0f) {
      z = (float2)(z.x * z.x - z.y * z.y, 2 * z.x * z.y) + c;
      n++;
   }
   out[i] = n;
}
