/* SPDX-License-Identifier: MIT */

/* A struct passed by value, indexed at run time. */

/*!
[config]
name: structs by value

[test]
name: apply
kernel_name: apply
global_size: 4 0 0
arg_in: 1 uint4 0x7354fbd4 0x7bbcfbe1 0xe86c718 0x684decc8
arg_out: 0 buffer uint[4] 31503 29756 31192 31503
!*/

struct parameters {
   uchar shift;
   ushort bias;
   uint weights[3];
};

kernel void apply(global uint *out, struct parameters p)
{
   size_t i = get_global_id(0);
   out[i] = (p.weights[i % 3] >> p.shift) + p.bias;
}
