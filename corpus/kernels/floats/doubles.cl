/* SPDX-License-Identifier: MIT */

/* Double arithmetic, rounding, and double vectors as arguments. */

/*!
[config]
name: floats doubles
require_device_extensions: cl_khr_fp64

[test]
name: rounding
kernel_name: rounding
global_size: 4 0 0
arg_in: 1 buffer double[4] 2.5 -3.75 1000000000000000.5 0.125
arg_out: 0 buffer double4[4] 2 3 2 2 -4 -3 -3 -4 1000000000000000 1000000000000001 \
   1000000000000000 1000000000000000 0 1 0 0

[test]
name: quotient
kernel_name: quotient
global_size: 2 0 0
arg_in: 1 buffer double[2] 2 10000000000
arg_in: 2 double3 3 0.5 -7
arg_out: 0 buffer double2[2] -0.9285714285714286 1.4142135623730951 -4285714285.785714 100000 \
   tolerance 2 ulp

[test]
name: narrow
kernel_name: narrow
global_size: 3 0 0
arg_in: 2 buffer double[3] 0.1 -1000000000000.5 16777217
arg_out: 0 buffer float2[3] 0.100000001 0.099999994 -9.99999996e+11 -9.99999996e+11 16777216 \
   16777216
arg_out: 1 buffer long[3] 0 -1000000000001 16777217
!*/

#pragma OPENCL EXTENSION cl_khr_fp64 : enable

kernel void rounding(global double4 *out, global const double *in)
{
   size_t i = get_global_id(0);
   out[i] = (double4)(floor(in[i]), ceil(in[i]), trunc(in[i]), rint(in[i]));
}

kernel void quotient(global double2 *out, global const double *in, double3 k)
{
   size_t i = get_global_id(0);
   out[i] = (double2)(fma(in[i], k.x, k.y) / k.z, sqrt(fabs(in[i])));
}

kernel void narrow(global float2 *floats, global long *longs, global const double *in)
{
   size_t i = get_global_id(0);
   floats[i] = (float2)((float)in[i], convert_float_rtz(in[i]));
   longs[i] = convert_long_sat_rtn(in[i]);
}
