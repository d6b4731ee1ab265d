/* SPDX-License-Identifier: MIT */

/* Arithmetic that fast math lets a compiler rearrange. */

/*!
[config]
name: floats relaxed
build_options: -cl-fast-relaxed-math

[test]
name: polynomial
kernel_name: polynomial
global_size: 4 0 0
arg_in: 1 buffer float[4] 2.5 -6.75 7 -3
arg_in: 2 float 0.5
arg_out: 0 buffer float[4] 1.765625 -82.2402344 17.375 -14.125 tolerance 0.001
!*/

kernel void polynomial(global float *out, global const float *in, float weight)
{
   size_t i = get_global_id(0);
   float x = in[i];
   float cubic = ((0.25f * x - 1.5f) * x + 2.0f) * x + 1.0f;
   out[i] = cubic * (1.0f - weight) + -(-x) * weight + fmin(fmax(x, 0.0f), 1.0f) / 4.0f;
}
